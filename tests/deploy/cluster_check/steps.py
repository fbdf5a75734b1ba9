"""What the check does, each step in a namespace of its own. It runs in the node's network."""

import base64
import json
import sys
import time
from concurrent.futures import ThreadPoolExecutor

from tests.deploy.cluster import STAND_IN_DEFINITIONS
from tests.deploy.cluster_check import node, proxy
from tests.deploy.cluster_check.site import CHANGE, Site, documented, until
from tests.stores.release import last_release

GUESTS_A_MINUTE = 8


def install_a_trial(site):
    site.add_volume()
    *commands, forward = documented("deploy.md", "kind load").splitlines()
    assert "Audit: clean" in site.run("\n".join(commands))
    return forward


def trial(site):
    forward = install_a_trial(site)
    demo = "for _ in {1..10}; do sleep 2; fairtable demo --url http://127.0.0.1:8000 && break; done"
    assert "Audit: clean" in site.run(f"{forward} >/dev/null &\ntrap 'kill $!' EXIT\n{demo}")
    secret = site.get("secret/fairtable-trial")["data"]
    with site.playing():
        site.run("kubectl scale deployment/fairtable-api --replicas 1")
        site.run(documented("deploy.md", "--set api.replicas=3"))
        assert site.ready_pods("api") == 3
        site.run("kubectl scale deployment/fairtable-api --replicas 4")
        site.run("helm rollback fairtable --wait")
        until(lambda: site.ready_pods("api") == 2, "the rollback left two pods")
        with ThreadPoolExecutor() as background:
            helm = background.submit(site.run, f"{CHANGE} --set api.autoscaling.enabled=true")
            while not helm.done():
                assert site.get("deployment/fairtable-api")["spec"]["replicas"] == 2
                time.sleep(0.5)
            helm.result()

    site.run("helm uninstall fairtable --wait")
    kinds = "all,secrets,pvc,roles,rolebindings,serviceaccounts,networkpolicies"
    kept = {"default", "fairtable-trial", "data-fairtable-postgres-0"}
    until(
        lambda: {each["metadata"]["name"] for each in site.get(kinds)["items"]} == kept,
        "the uninstall left only the Secret and the volume",
    )
    site.run("helm install fairtable deploy/helm/fairtable --wait")
    assert site.get("secret/fairtable-trial")["data"] == secret
    assert site.missing_moves() == []
    site.run("helm uninstall fairtable --wait")
    site.run(documented("deploy.md", "kubectl delete secret/fairtable-trial"))


def prepare_production(site):
    """Follows the docs up to the install. A stopped trial stands in for the managed stores."""
    site.add_volume()
    site.apply(*STAND_IN_DEFINITIONS)
    site.run("""
        helm install stores deploy/helm/fairtable --wait --set stopped=true
        kubectl delete deployment/stores-fairtable-tools
    """)
    secret = site.get("secret/stores-fairtable-trial")["data"]
    postgres, redis = (
        base64.b64decode(secret[f"{store}-password"]).decode() for store in ("postgres", "redis")
    )
    redis_url = f"redis://:{redis}@stores-fairtable-redis:6379/0"
    make_secret = documented("deploy.md", "generic fairtable-redis").partition("uri=")[0]
    site.run(f"{make_secret}uri={redis_url}", quiet=True)
    site.run(documented("deploy.md", "generic fairtable-key"))
    # The node has no registry, and no core for each pod.
    values = documented("deploy.md", "# my-values.yaml").replace("registry.example.org/", "")
    values += "api: {resources: {requests: {cpu: 50m}}}\n"
    values += "worker: {resources: {requests: {cpu: 50m}}}\n"
    (site.folder / "my-values.yaml").write_text(values)
    return f"postgresql://fairtable:{postgres}@stores-fairtable-postgres/fairtable"


def name_the_database(site, url):
    secret = {"metadata": {"name": "fairtable-db-app"}, "stringData": {"uri": url}}
    site.apply({"apiVersion": "v1", "kind": "Secret", **secret})


def production(site):
    url = prepare_production(site)
    install = documented("deploy.md", "helm install fairtable deploy/helm/fairtable --wait \\")
    logs = "kubectl logs job/fairtable-migration"

    name_the_database(site, url.replace("@", "-wrong@"))
    assert "password authentication failed" in site.run(install, check=False)
    assert "Postgres refused the password" in json.loads(site.run(logs))["message"]
    site.run("helm uninstall fairtable; kubectl delete job/fairtable-migration")

    name_the_database(site, url.replace("stores-", "wrong-"))
    with ThreadPoolExecutor() as background:
        impatient = install.replace("--wait", "--wait --set migration.waitSeconds=15")
        helm = background.submit(site.run, impatient, check=False)
        until(lambda: "Waiting for Postgres" in site.run(logs, check=False, quiet=True), "it spoke")
        assert "Can't reach Postgres" in helm.result()
    site.run("helm uninstall fairtable")

    name_the_database(site, url)
    install, test = install.split("helm test")
    site.run(install)
    assert (site.ready_pods("api"), site.ready_pods("worker")) == (3, 2)
    with site.playing():
        assert "Audit: clean" in site.run(f"helm test{test}")
    through_a_proxy(site)
    assert site.missing_moves() == []


def through_a_proxy(site):
    rate = [{"name": "FAIRTABLE_GUESTS_PER_MINUTE", "value": str(GUESTS_A_MINUTE)}]
    site.run(f"""
        openssl req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=localhost \\
          -addext subjectAltName=DNS:localhost -keyout tls.key -out tls.crt
        kubectl create secret tls play-tls --key tls.key --cert tls.crt
        {CHANGE} --set-json 'extraEnv={json.dumps(rate)}' \\
          --set ingress.enabled=true,ingress.hosts[0]=localhost,ingress.tlsSecret=play-tls
    """)
    certificate = site.folder / "tls.crt"
    site.environment["SSL_CERT_FILE"] = str(certificate)
    one, other, third = (proxy.client(certificate, f"127.0.0.{last}") for last in (2, 3, 4))
    until(lambda: proxy.is_up(one), "Traefik served the Ingress")
    with site.playing(proxy.URL):
        print(f"A match of {proxy.play_over_an_event_stream(third)} entries came as events.")

    assert not all(proxy.may_be_a_guest(one) for _ in range(5 * GUESTS_A_MINUTE))
    time.sleep(1)  # The pods share their counts through Redis.
    claims = [{"X-Forwarded-For": f"192.0.2.{last}"} for last in range(GUESTS_A_MINUTE)]
    assert not all(proxy.may_be_a_guest(one, **claim) for claim in claims)
    assert all(proxy.may_be_a_guest(other) for _ in range(GUESTS_A_MINUTE - 1))


def upgrade_production(site):
    name_the_database(site, prepare_production(site))
    old = last_release() / "source"
    upgrade = documented("deploy.md", "helm upgrade fairtable deploy/helm/fairtable --wait \\")
    site.run(upgrade.replace("upgrade", "install").replace("deploy/", f"{old}/deploy/"))
    with site.playing(source=old):
        site.run(upgrade)
    assert (site.ready_pods("api"), site.ready_pods("worker")) == (3, 2)
    assert site.missing_moves() == []


def upgrade_a_trial(site):
    site.add_volume()
    old = last_release() / "source"
    site.run(f"helm install fairtable {old}/deploy/helm/fairtable --wait")
    secret = site.get("secret/fairtable-trial")["data"]
    with site.playing(source=old):
        site.run("helm upgrade fairtable deploy/helm/fairtable --wait")
    assert site.get("secret/fairtable-trial")["data"] == secret
    assert site.ready_pods("api") == 2
    assert site.missing_moves() == []


def faults(site):
    install_a_trial(site)
    ours = "deployment/fairtable-api deployment/fairtable-worker"
    delete = "kubectl delete pods --selector app.kubernetes.io/component="
    with site.playing():
        for fault in (
            f"kubectl rollout restart {ours}; kubectl rollout status {ours}",
            f"{CHANGE} --set api.replicas=1,worker.replicas=2",
            f"{delete}api",
            f"{delete}worker --force",
            f"{delete}redis",
            f"{delete}postgres",
        ):
            site.run(fault)
            site.play_goes_on()
    assert site.missing_moves() == []


def restore(site):
    turn_on, in_tools = documented("backup.md", "--set tools.enabled=true").splitlines()

    def follow(words):
        site.run(f"{in_tools}\n{documented('backup.md', words)}")

    install_a_trial(site)
    with site.playing():
        site.run(turn_on)
        backup_began = time.time()
        follow("in_tools postgres 'pg_dump")
        site.play_goes_on()
        site.expect_a_restore()
        follow("--set stopped=true")
        stopped = time.time()
        site.add_volume()
        follow("kubectl delete pvc/data-fairtable-postgres-0")
        follow("in_tools postgres 'psql")
        follow("--set stopped=false")
    lost = site.missing_moves()
    assert lost and all(backup_began < move["answered"] < stopped for move in lost), lost


STEPS = (production, upgrade_production, trial, upgrade_a_trial, faults, restore)


def main(names):
    steps = {step.__name__: step for step in STEPS}
    if unknown := set(names) - steps.keys():
        sys.exit(f"There is no step {min(unknown)}. Choose from: {', '.join(steps)}.")
    node.require_its_network()
    sys.stdout.reconfigure(line_buffering=True)
    for name in names or steps:
        print(f"== {name}")
        began = time.monotonic()
        with Site(name.replace("_", "-")) as site:
            steps[name](site)
        print(f"== {name} passed in {time.monotonic() - began:.0f} s")


if __name__ == "__main__":
    main(sys.argv[1:])
