"""The chart's and the Compose file's own commands, run as local processes on real stores."""

import json
import re
from contextlib import suppress
from pathlib import Path

import pytest

from service.settings import declared_settings
from service.settings.fields import variable
from tests.deploy.chart import CHART, EVERYTHING, PRODUCTION, ROOT, rendered, run
from tests.deploy.local_pods import (
    IMAGE_ENVIRONMENT,
    LocalPods,
    set_up_as_the_image_would,
    wait_for,
)
from tests.stores import Postgres, Redis, free_port
from tests.stores.process import LocalProcess
from tests.stores.programs import from_conda_forge


@pytest.fixture(scope="module")
def postgres():
    """Not the shared one, since a test stops it."""
    with Postgres(durable=False) as server:
        yield server


def start_release(pods):
    api, worker = (pods.start(f"Deployment/fairtable-{name}") for name in ("api", "worker"))
    api.wait_until_ready()
    worker.wait_until_ready()
    pods.route("fairtable", api.ports)
    return api, worker


def test_a_trial_plays_a_match_and_exports_what_its_alerts_need(postgres, tmp_path, cleanup):
    pods = LocalPods(rendered(), tmp_path, cleanup)
    pods.start_trial_stores(postgres)
    api, worker = start_release(pods)

    assert "Audit: clean" in pods.run("Pod/fairtable-test")

    api.get("http", "/v1/matches/none")
    metrics = api.get("metrics", "/metrics").text + worker.get("metrics", "/metrics").text
    watching = "".join(path.read_text() for path in (CHART / "files").iterdir())
    watched = {
        re.sub("_(bucket|count)$", "", name) for name in re.findall(r"fairtable_\w+", watching)
    }
    assert watched <= set(re.findall(r"^# TYPE (\w+)", metrics, re.MULTILINE))
    assert 'fairtable_store_up{store="redis"} 1' in metrics
    assert api.get("http", "/metrics").status_code == 404


def test_production_plays_a_match_and_its_probes_follow_postgres(postgres, tmp_path, cleanup):
    pods = LocalPods(rendered(*PRODUCTION), tmp_path, cleanup)
    pods.add_secret("own-key", "key.pem", run("fairtable", "keygen", env=IMAGE_ENVIRONMENT))
    pods.add_secret("own-postgres", "uri", postgres.new_database())
    pods.add_secret("own-redis", "url", cleanup.enter_context(Redis()).url)
    pods.run("Job/fairtable-migration")
    containers = start_release(pods)

    assert "Audit: clean" in pods.run("Pod/fairtable-test")

    postgres.stop()
    try:
        for container in containers:
            wait_for(lambda c=container: not c.passes("readinessProbe"), container.process)
            assert container.passes("livenessProbe")
    finally:
        postgres.start()
    for container in containers:
        container.wait_until_ready()


def test_the_program_accepts_every_setting_that_the_chart_can_give(postgres, tmp_path, cleanup):
    provider = f"https://127.0.0.1:{free_port()}"
    on_loopback = f"--set=settings.oidc.issuer={provider},settings.oidc.jwksUrl={provider}/jwks"
    pods = LocalPods(rendered(*EVERYTHING, on_loopback), tmp_path, cleanup)
    edition = next((ROOT / "domain" / "games" / "glamour").glob("standard.*"))
    pods.manifests["ConfigMap/editions"] = {"data": {f"ours{edition.suffix}": edition.read_text()}}
    pods.start_trial_stores(postgres)
    api = pods.start("Deployment/fairtable-api")
    api.wait_until_ready()
    pods.route("fairtable", api.ports)

    assert pods.run("Pod/fairtable-test") == "200\n"
    assert api.get("http", "/").status_code == 404
    given = {name for name in api.environment if name.startswith("FAIRTABLE_")}
    assert given - set(map(variable, declared_settings())) == set()


def test_compose_makes_a_key_once_and_plays_a_match(postgres, tmp_path, cleanup):
    compose = [from_conda_forge("docker-compose", "docker-compose"), "-f", "deploy/compose.yaml"]
    printed = run(*compose, "config", "--format=json", cwd=ROOT, env=IMAGE_ENVIRONMENT)
    services = json.loads(printed)["services"]
    set_up_as_the_image_would(postgres, services["postgres"]["environment"])
    port, redis = free_port(), cleanup.enter_context(Redis())
    local = {
        "$$": "$",
        "@postgres:5432": f"@127.0.0.1:{postgres.port}",
        "//redis:6379": f"//127.0.0.1:{redis.port}",
        "0.0.0.0": "127.0.0.1",
        "8000": str(port),
        "9090": str(free_port()),
        services["fairtable"]["volumes"][0]["target"]: str(tmp_path),
    }
    anything_local = "|".join(map(re.escape, local))
    service = json.loads(
        re.sub(anything_local, lambda found: local[found[0]], json.dumps(services["fairtable"]))
    )
    environment = IMAGE_ENVIRONMENT | service["environment"]
    key_file = Path(environment["FAIRTABLE_SIGNING_KEY_FILE"])
    server = LocalProcess(service["entrypoint"] + service["command"], environment=environment)
    cleanup.callback(server.remove)

    def is_healthy():
        with suppress(RuntimeError):
            return run(*service["healthcheck"]["test"][1:], env=environment) == ""
        return False

    server.start()
    wait_for(is_healthy, server)
    key = key_file.read_text()
    server.stop()
    server.start()
    wait_for(is_healthy, server)

    assert key_file.read_text() == key
    demo = run("fairtable", "demo", "--url", f"http://127.0.0.1:{port}", env=IMAGE_ENVIRONMENT)
    assert "Audit: clean" in demo
