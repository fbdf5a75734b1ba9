"""What the chart renders and refuses, and whether its parts agree with each other."""

import re
import tomllib

import pytest
import yaml

from tests.deploy.chart import CHART, EVERYTHING, PRODUCTION, ROOT, helm, pod_of, rendered, template

WORKLOADS = ("Deployment", "StatefulSet", "Job", "Pod")


def of_kind(manifests, *kinds):
    return {name: each for name, each in manifests.items() if each["kind"] in kinds}


def selected(manifests, labels):
    return {
        name
        for name, workload in of_kind(manifests, *WORKLOADS).items()
        if labels.items() <= pod_of(workload)["metadata"]["labels"].items()
    }


def test_helm_lint_finds_nothing():
    assert "0 chart(s) failed" in helm("lint", "--strict", CHART, "--kube-version=1.34.0")


def test_the_chart_installs_this_version_of_the_program():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert yaml.safe_load((CHART / "Chart.yaml").read_text())["appVersion"] == version


def test_production_names_every_secret_that_is_missing():
    with pytest.raises(RuntimeError) as refusal:
        template(PRODUCTION[0])
    missing = re.findall(r"set (\w+)\.existingSecret", str(refusal.value))
    assert missing == ["signingKey", "postgres", "redis"]


def test_production_renders_the_same_each_time_as_argo_cd_needs():
    assert template(*PRODUCTION) == template.__wrapped__(*PRODUCTION)


@pytest.mark.parametrize(
    ("mistake", "complaint"),
    [
        ("api.replica=3", "replica"),
        ("api.replicas=many", "replicas"),
        ("settings.guests=off", "guests"),
        ("settings.playerMatches=few", "playerMatches"),
        ("settings.logFormat=xml", "logFormat"),
        ("postgres.existingSecret=own", "signingKey.existingSecret"),
        ("settings.oidc.issuer=https://id.example.org", "settings.oidc.audience"),
        ("settings.oidc.jwksUrl=https://id.example.org/jwks", "settings.oidc.issuer"),
        ("ingress.enabled=true", "ingress.hosts"),
        ("httpRoute.enabled=true", "httpRoute.parentRefs"),
        ("monitoring.alerts.enabled=true", "monitoring.serviceMonitor.enabled"),
        ("api.autoscaling.enabled=true,api.autoscaling.minReplicas=11", "maxReplicas"),
    ],
)
def test_a_mistake_in_the_values_is_refused_by_name(mistake, complaint):
    with pytest.raises(RuntimeError, match=complaint):
        template(f"--set={mistake}")


def test_each_service_budget_and_policy_selects_one_workload():
    manifests = rendered(*EVERYTHING)
    selecting = of_kind(manifests, "Service", "PodDisruptionBudget", "NetworkPolicy")
    assert len(selecting) == 11
    for name, manifest in selecting.items():
        selector = manifest["spec"].get("selector") or manifest["spec"]["podSelector"]
        assert len(selected(manifests, selector.get("matchLabels", selector))) == 1, name


@pytest.mark.parametrize("store", ["postgres", "redis"])
def test_only_the_api_and_the_workers_may_reach_a_trial_store(store):
    manifests = rendered()
    [rule] = manifests[f"NetworkPolicy/fairtable-{store}"]["spec"]["ingress"]
    peers = [selected(manifests, peer["podSelector"]["matchLabels"]) for peer in rule["from"]]
    assert peers == [{"Deployment/fairtable-api"}, {"Deployment/fairtable-worker"}]
    [port] = manifests[f"Service/fairtable-{store}"]["spec"]["ports"]
    assert rule["ports"] == [{"port": port["port"]}]


def test_no_pod_is_given_service_links_which_would_look_like_settings():
    workloads = of_kind(rendered() | rendered(*PRODUCTION), *WORKLOADS)
    assert {pod_of(each)["spec"]["enableServiceLinks"] for each in workloads.values()} == {False}


def test_an_upgrade_leaves_the_number_of_replicas_to_the_autoscaler():
    assert rendered()["Deployment/fairtable-api"]["spec"]["replicas"] == 2
    assert "replicas" not in rendered(*PRODUCTION)["Deployment/fairtable-api"]["spec"]


def test_the_chart_runs_as_the_images_user():
    ids = pod_of(rendered()["Deployment/fairtable-api"])["spec"]["securityContext"]
    dockerfile = (ROOT / "deploy" / "Dockerfile").read_text().splitlines()
    assert f"USER {ids['runAsUser']}:{ids['runAsGroup']}" in dockerfile


def test_no_pod_names_a_user_where_the_platform_assigns_them():
    workloads = of_kind(rendered("--set=platformAssignsUserIds=true"), *WORKLOADS)
    assert {"StatefulSet/fairtable-postgres", "Deployment/fairtable-redis"} < workloads.keys()
    for workload in workloads.values():
        context = pod_of(workload)["spec"]["securityContext"]
        assert context["runAsNonRoot"]
        assert not context.keys() & {"runAsUser", "runAsGroup", "fsGroup"}


def test_a_routes_timeouts_can_be_left_out_for_a_gateway_that_rejects_them():
    def rule(*options):
        return rendered(*EVERYTHING, *options)["HTTPRoute/fairtable"]["spec"]["rules"][0]

    assert rule()["timeouts"] == {"request": "0s"}
    assert "timeouts" not in rule("--set=httpRoute.requestTimeout=")


def test_nothing_listens_on_ipv4_alone():
    assert "0.0.0.0" not in template()


def test_the_test_plays_no_match_where_players_may_not_create_one():
    def arguments(*options):
        (pod,) = of_kind(rendered(*options), "Pod").values()
        return pod["spec"]["containers"][0]["args"]

    assert "demo" in arguments()
    assert "demo" not in arguments("--set=settings.playerMatches=quick")
