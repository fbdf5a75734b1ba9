import base64

import pytest

from service.settings import read_settings
from tests.deploy.chart import PRODUCTION, pod_of, rendered, template
from tests.harness.receiver import new_secret

PUSH = '--set-json=webhooks.endpoints=[{"name": "push", "url": "https://a.example/?x=1&y=2"}]'


def test_only_the_workers_get_the_endpoints_in_a_form_that_they_read():
    manifests = rendered(PUSH, "--set=webhooks.existingSecret=hooks")

    def variables(component):
        (container,) = pod_of(manifests[f"Deployment/fairtable-{component}"])["spec"]["containers"]
        return {one["name"]: one for one in container["env"] if "WEBHOOK" in one["name"]}

    given = variables("worker")
    secret = given["FAIRTABLE_WEBHOOK_SECRETS"]["valueFrom"]["secretKeyRef"]
    assert (secret, variables("api")) == ({"name": "hooks", "key": "secrets"}, {})
    endpoints = given["FAIRTABLE_WEBHOOKS"]["valueFrom"]["secretKeyRef"]
    stored = manifests[f"Secret/{endpoints['name']}"]["data"][endpoints["key"]]
    environment = {
        "FAIRTABLE_WEBHOOKS": base64.b64decode(stored).decode(),
        "FAIRTABLE_WEBHOOK_SECRETS": f"push={new_secret()}",
    }
    (receiver,) = read_settings(environment).delivery.webhooks
    assert (receiver.name, receiver.url) == ("push", "https://a.example/?x=1&y=2")


def test_a_url_is_in_no_pod_spec_and_a_new_one_restarts_the_workers():
    values = (*PRODUCTION, "--set=webhooks.existingSecret=hooks")
    assert "a.example" not in template(*values, PUSH)
    first, second = (rendered(*values, each) for each in (PUSH, PUSH.replace("x=1", "x=2")))
    assert first["Deployment/fairtable-worker"] != second["Deployment/fairtable-worker"]
    assert "helm.sh/hook" in first["Secret/fairtable-migration-webhooks"]["metadata"]["annotations"]


def test_endpoints_without_secrets_are_refused():
    with pytest.raises(RuntimeError, match=r"webhooks\.existingSecret"):
        template(PUSH)
