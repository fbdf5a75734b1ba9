import pytest

from service.settings import read_settings
from tests.deploy.chart import pod_of, rendered, template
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
    environment = {
        "FAIRTABLE_WEBHOOKS": given["FAIRTABLE_WEBHOOKS"]["value"],
        "FAIRTABLE_WEBHOOK_SECRETS": f"push={new_secret()}",
    }
    (receiver,) = read_settings(environment).delivery.webhooks
    assert (receiver.name, receiver.url) == ("push", "https://a.example/?x=1&y=2")


def test_endpoints_without_secrets_are_refused():
    with pytest.raises(RuntimeError, match=r"webhooks\.existingSecret"):
        template(PUSH)
