"""What the chart renders and refuses, and whether its parts agree with each other."""

import re
import tomllib

import pytest
import yaml

from service.settings import read_settings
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


def variables(manifests, workload="Deployment/fairtable-api"):
    given = pod_of(manifests[workload])["spec"]["containers"][0]["env"]
    by_name = {each["name"]: each.get("value") for each in given}
    assert len(by_name) == len(given)
    return by_name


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


@pytest.mark.parametrize("values", [(), PRODUCTION], ids=["trial", "production"])
def test_the_chart_renders_the_same_each_time_as_argo_cd_needs(values):
    assert template(*values) == template.__wrapped__(*values)
    assert of_kind(rendered(*values), "Secret") == {}


def test_a_production_ingress_needs_tls():
    ingress = "--set=ingress.enabled=true,ingress.hosts[0]=a.example,settings.trustedProxies[0]=::1"
    with pytest.raises(RuntimeError, match=r"ingress\.tlsSecret"):
        template(*PRODUCTION, ingress)
    own = rendered(*PRODUCTION, ingress, "--set=ingress.tlsSecret=tls")["Ingress/fairtable"]
    assert own["spec"]["tls"] == [{"secretName": "tls", "hosts": ["a.example"]}]
    assert "Ingress/fairtable" in rendered(*PRODUCTION, ingress, "--set=ingress.tlsElsewhere=true")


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
        ("ingress.enabled=true,ingress.hosts[0]=a.example", "settings.trustedProxies"),
        ("httpRoute.enabled=true", "httpRoute.parentRefs"),
        ("httpRoute.enabled=true,httpRoute.parentRefs[0].name=a", "settings.trustedProxies"),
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
def test_only_the_api_the_workers_and_the_tools_may_reach_a_trial_store(store):
    manifests = rendered("--set=tools.enabled=true")
    [rule] = manifests[f"NetworkPolicy/fairtable-{store}"]["spec"]["ingress"]
    peers = [selected(manifests, peer["podSelector"]["matchLabels"]) for peer in rule["from"]]
    assert peers == [{f"Deployment/fairtable-{name}"} for name in ("api", "worker", "tools")]
    [port] = manifests[f"Service/fairtable-{store}"]["spec"]["ports"]
    assert rule["ports"] == [{"port": port["port"]}]


def test_no_pod_is_given_service_links_which_would_look_like_settings():
    workloads = of_kind(rendered() | rendered(*PRODUCTION), *WORKLOADS)
    assert {pod_of(each)["spec"]["enableServiceLinks"] for each in workloads.values()} == {False}


def test_helm_never_owns_the_number_of_replicas():
    for values, api, worker in [((), "2:2", "1:1"), (PRODUCTION, "3:10", "2:2")]:
        manifests = rendered(*values)
        for component in ("api", "worker"):
            assert "replicas" not in manifests[f"Deployment/fairtable-{component}"]["spec"]
        (job,) = pod_of(manifests["Job/fairtable-scale"])["spec"]["containers"]
        assert job["args"][-2:] == [f"fairtable-api:{api}", f"fairtable-worker:{worker}"]


def test_a_stopped_release_runs_only_the_tools_and_needs_no_database():
    manifests = rendered(*PRODUCTION, "--set=stopped=true")
    running = of_kind(manifests, "Deployment", "Job", "HorizontalPodAutoscaler")
    assert running.keys() == {"Deployment/fairtable-tools"}
    assert "Service/fairtable" in manifests


@pytest.mark.parametrize(
    ("limit", "size"), [(None, 2**31), ("512Mi", 2**29), ("1.5G", 1.5e9), ("1e9", 1e9)]
)
@pytest.mark.parametrize("values", [(), PRODUCTION], ids=["trial", "production"])
def test_a_full_api_pod_fits_in_its_memory_limit(values, limit, size):
    chosen = [f"--set=api.resources.limits.memory={limit}"] if limit else []
    connections = int(variables(rendered(*values, *chosen))["FAIRTABLE_MAX_CONNECTIONS"])
    full = 160e6 + connections * 51e3  # A little over what docs/performance.md measures.
    assert 0.5 * size < full < 0.8 * size


def test_an_extra_variable_replaces_ours():
    extra = '--set-json=extraEnv=[{"name": "FAIRTABLE_LOG_LEVEL", "value": "debug"}]'
    manifests = rendered(*PRODUCTION, extra)
    for name in ("Deployment/fairtable-api", "Job/fairtable-migration"):
        assert variables(manifests, name)["FAIRTABLE_LOG_LEVEL"] == "debug"


def test_the_chart_leaves_guests_off_beside_an_identity_provider():
    provider = "--set=settings.oidc.issuer=https://id.example.org,settings.oidc.audience=us"

    def takes_guests(*options):
        manifests = rendered(*options)
        given = {k: v for k, v in variables(manifests).items() if re.search("GUESTS|OIDC", k)}
        (test,) = pod_of(manifests["Pod/fairtable-test"])["spec"]["containers"]
        takes = read_settings(given).sign_in.takes_guests
        assert takes == ("demo" in test["args"])
        return takes

    assert takes_guests() and takes_guests(provider, "--set=settings.guests=true")
    assert not takes_guests(provider) and not takes_guests("--set=settings.guests=false")


def test_a_migration_gives_up_before_helm_does_and_helm_prints_why():
    job = rendered(*PRODUCTION)["Job/fairtable-migration"]
    wait = int(pod_of(job)["spec"]["containers"][0]["args"][-1])
    assert wait * (1 + job["spec"]["backoffLimit"]) < 200
    assert job["metadata"]["annotations"]["helm.sh/hook-output-log-policy"] == "hook-failed"


def test_the_test_pod_is_removed_whatever_its_result():
    annotations = rendered()["Pod/fairtable-test"]["metadata"]["annotations"]
    policies = annotations["helm.sh/hook-delete-policy"].split(",")
    assert {"hook-succeeded", "hook-failed"} <= set(policies)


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
