"""Two replicas and a worker, as processes, on stores of their own."""

import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from tests.faults.forking import ForkingDeployment
from tests.faults.proxy import Proxy
from tests.faults.studio import Studio, flaky_receiver
from tests.harness import Deployment
from tests.harness.receiver import Receiver, settings_for
from tests.stores import Postgres, Redis
from tests.stores.address import Address
from tests.stores.reaper import reap_later

COMMANDS = [("serve", "--no-worker"), ("serve", "--no-worker"), ("worker",)]


@dataclass
class Rig:
    postgres: Postgres
    redis: Redis
    proxy: Proxy
    deployment: Deployment
    replicas: list
    worker: object
    spare_redis: Redis = None
    redis_address: Address = None
    receiver: Receiver = None
    studio: Studio = None
    expected_errors: list = field(default_factory=list)
    """What a fault must make a process log as an error. Each text names its match."""

    @property
    def processes(self):
        return [*self.replicas, self.worker]

    def start(self, **options):
        """`options` go to `Deployment.spawn`. All start at once, so that they race to migrate."""
        with ThreadPoolExecutor() as pool:
            *self.replicas, self.worker = pool.map(
                lambda command: self.deployment.spawn(*command, **options), COMMANDS
            )

    def in_redis(self, *command):
        return self.redis.command(*command)

    def root(self):
        """What the keys of the newest format begin with. None while Redis is empty."""
        keys = self.in_redis("KEYS", "fairtable:*:generation")
        return max(keys).removesuffix(b"generation") if keys else None

    def generation(self):
        root = self.root()
        return root and self.in_redis("GET", root + b"generation")


@contextmanager
def empty_rig(kind=Deployment):
    """The stores, with no process on them yet."""
    with ExitStack() as held:
        folder = Path(held.enter_context(tempfile.TemporaryDirectory(prefix="fairtable-faults-")))
        reap_later(folder)
        postgres, store = held.enter_context(Postgres()), held.enter_context(Redis())
        proxy = held.enter_context(Proxy(postgres.port))
        deployment = held.enter_context(kind(folder, postgres, store))
        # A failed run may leave it down, and the deployment drops its database on the way out.
        held.callback(postgres.start)
        held.callback(postgres.thaw)
        yield Rig(postgres, store, proxy, deployment, [], None)


@contextmanager
def running_rig():
    with (
        empty_rig(ForkingDeployment) as rig,
        Redis() as rig.spare_redis,
        Address(rig.redis.port) as rig.redis_address,
        flaky_receiver() as rig.receiver,
    ):
        # A killed Postgres loses nothing that it has written, so flushing would only take time.
        rig.deployment.sql("ALTER SYSTEM SET fsync = off")
        rig.deployment.sql("SELECT pg_reload_conf()")
        rig.start(
            request_seconds=600,  # So that silent connections don't just time out.
            database_url=rig.proxy.url_for(rig.deployment.database_url),
            redis_url=f"redis://127.0.0.1:{rig.redis_address.port}/0",
            **settings_for(rig.receiver),
        )
        yield rig
