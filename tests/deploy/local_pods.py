"""Stands in for the kubelet: runs a rendered pod's containers as processes of this machine.

Commands, variables and mounted files are the chart's own. Only addresses and paths are changed.
"""

import base64
import os
import re
import secrets
import sys
import time
from contextlib import suppress
from pathlib import Path

import httpx
import psycopg
from psycopg import sql

from tests.deploy.chart import pod_of, run
from tests.stores import free_port, program
from tests.stores.process import LocalProcess

# All that a container inherits, as from the image.
IMAGE_ENVIRONMENT = {"PATH": os.pathsep.join([str(Path(sys.executable).parent), os.defpath])}


class LocalPods:
    def __init__(self, manifests, folder, cleanup):
        self.manifests = manifests
        self._folder = folder
        self._cleanup = cleanup
        self._addresses = {}

    def add_secret(self, name, key, text):
        secret = self.manifests.setdefault(f"Secret/{name}", {"data": {}})
        secret["data"][key] = base64.b64encode(text.encode()).decode()

    def start_trial_stores(self, postgres):
        """Redis runs as rendered. For Postgres we do what its image would with the variables."""
        key = run("fairtable", "keygen", env=IMAGE_ENVIRONMENT)
        self.add_secret("fairtable-trial", "signing-key.pem", key)
        for store in ("postgres", "redis"):
            self.add_secret("fairtable-trial", f"{store}-password", secrets.token_hex())
        redis = self._containers("Deployment/fairtable-redis")[0]
        redis.command[0] = program("redis-server", "redis-server")
        self._cleanup.callback(redis.start().remove)
        self.route("fairtable-redis", redis.ports)
        set_up_as_the_image_would(
            postgres, self._containers("StatefulSet/fairtable-postgres")[0].environment
        )
        self.route("fairtable-postgres", {"postgres": postgres.port})

    def route(self, service, ports):
        """Send a Service's traffic to the local ports, which are given by name."""
        for port in self.manifests[f"Service/{service}"]["spec"]["ports"]:
            self._addresses[f"{service}:{port['port']}"] = f"127.0.0.1:{ports[port['targetPort']]}"

    def run(self, workload):
        """Run a Job or a Pod to its end, and return what it printed."""
        return "".join(container.run() for container in self._containers(workload))

    def start(self, workload):
        """Run the init containers, then start the main one."""
        *first, main = self._containers(workload)
        for container in first:
            container.run()
        self._cleanup.callback(main.start().remove)
        return main

    def _containers(self, workload):
        pod = pod_of(self.manifests[workload])["spec"]
        volumes = {volume["name"]: self._volume(volume) for volume in pod.get("volumes", [])}
        return [
            LocalContainer(each, self._variables(each), volumes, self._addresses)
            for each in pod.get("initContainers", []) + pod["containers"]
        ]

    def _variables(self, container):
        variables = {}
        for variable in container.get("env", []):
            if "value" in variable:
                variables[variable["name"]] = expand(variable["value"], variables)
            else:
                variables[variable["name"]] = self._secret(**variable["valueFrom"]["secretKeyRef"])
        return variables

    def _secret(self, name, key):
        return base64.b64decode(self.manifests[f"Secret/{name}"]["data"][key]).decode()

    def _volume(self, volume):
        files = {}
        if secret := volume.get("secret"):
            name = secret["secretName"]
            files = {item["path"]: self._secret(name, item["key"]) for item in secret["items"]}
        elif source := volume.get("configMap"):
            files = self.manifests[f"ConfigMap/{source['name']}"]["data"]
        folder = self._folder / volume["name"]
        if not folder.exists():
            # As the kubelet lays them out: links into a hidden folder.
            (folder / "..data").mkdir(parents=True)
            for name, text in files.items():
                (folder / "..data" / name).write_text(text)
                (folder / name).symlink_to(f"..data/{name}")
        return folder


class LocalContainer:
    def __init__(self, spec, variables, volumes, addresses):
        self.spec = spec
        self.ports = {port["name"]: free_port() for port in spec.get("ports", [])}
        whole = {str(p["containerPort"]): str(self.ports[p["name"]]) for p in spec.get("ports", [])}
        whole |= {"*": "127.0.0.1", "-::*": "-::1"}
        mounts = {m["mountPath"]: volumes.get(m["name"]) for m in spec.get("volumeMounts", [])}

        def localise(text):
            for path, folder in mounts.items():
                if Path(text).is_relative_to(path):
                    return str(folder / Path(text).relative_to(path))
            # A Service that wasn't routed is a KeyError here, and never a lookup in DNS.
            text = re.sub(r"(?<=[/@])fairtable[\w-]*:\d+(?=/|$)", lambda m: addresses[m[0]], text)
            return whole.get(text, text)

        command = spec.get("command", []) + spec.get("args", [])
        self.command = [localise(expand(word, variables)) for word in command]
        self.environment = IMAGE_ENVIRONMENT | {k: localise(v) for k, v in variables.items()}

    def run(self):
        return run(*self.command, env=self.environment, cwd="/", timeout=120)

    def start(self):
        self.process = LocalProcess(self.command, environment=self.environment)
        self.process.start()
        return self.process

    def get(self, port, path):
        return httpx.get(f"http://127.0.0.1:{self.ports[port]}{path}", timeout=20, trust_env=False)

    def passes(self, probe):
        with suppress(httpx.TransportError):
            return self.get(**self.spec[probe]["httpGet"]).is_success
        return False

    def wait_until_ready(self):
        wait_for(
            lambda: self.passes("startupProbe") and self.passes("readinessProbe"), self.process
        )


def wait_for(condition, process):
    deadline = time.monotonic() + 90
    while not condition():
        assert process.is_running() and time.monotonic() < deadline, process.log()
        time.sleep(0.1)


def expand(text, variables):
    """Kubernetes's $(NAME), which sees only the variables defined before it."""
    return re.sub(r"\$\((\w+)\)", lambda reference: variables[reference[1]], text)


def set_up_as_the_image_would(postgres, variables):
    user, database = (sql.Identifier(variables[name]) for name in ("POSTGRES_USER", "POSTGRES_DB"))
    with psycopg.connect(postgres.url, autocommit=True) as connection:
        for statement in (
            "DROP DATABASE IF EXISTS {database} WITH (FORCE)",
            "DROP ROLE IF EXISTS {user}",
            "CREATE ROLE {user} LOGIN",
            "CREATE DATABASE {database} OWNER {user}",
        ):
            connection.execute(sql.SQL(statement).format(user=user, database=database))
