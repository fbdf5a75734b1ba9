import json
import subprocess
from pathlib import Path

import pytest

from tests.stores.node import node


@pytest.mark.parametrize("method", ["POST", "GET"])
def test_apollos_persisted_query_link_sends_one_hash_and_then_documents(api, apollo, method):
    ran = subprocess.run(
        [node(), "--input-type=module", "-", f"{api.url}/graphql", method],
        input=Path(__file__).with_name("persisted_queries.mjs").read_text(),
        cwd=apollo,
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert ran.returncode == 0, ran.stderr
    assert json.loads(ran.stdout) == {"answers": [True, True], "methods": [method, "POST", "POST"]}
