"""Fairtable's images, from the real Dockerfiles, and stand-ins for the official ones."""

from pathlib import Path

import yaml

from tests import ROOT
from tests.deploy.chart import CHART
from tests.deploy.cluster_check.packages import PROGRAMS, node_root, pinned
from tests.deploy.images import Buildah
from tests.stores.cache import fetched_once
from tests.stores.release import COMMIT, last_release

VALUES = yaml.safe_load((CHART / "values.yaml").read_text())


def _stand_in(buildah, store, program, *configuration):
    """Debian with conda-forge's build of the store, and the official image's user."""
    trial = VALUES[store]["trial"]
    image = buildah.debian_with(pinned(program))
    buildah.ask("run", image, "--", "/usr/sbin/useradd", f"--uid={trial['user']}", store)
    buildah.ask("copy", "--chmod=755", image, Path(__file__).with_name("postgres.sh"), "/")
    buildah.ask("config", *configuration, image)
    return buildah.commit(image, f"docker.io/library/{trial['image']}")


def _postgres(buildah):
    official = ["--env=PGDATA=/var/lib/postgresql/18/docker", "--stop-signal=SIGINT"]
    return _stand_in(buildah, "postgres", "postgres", '--entrypoint=["/postgres.sh"]', *official)


def _redis(buildah):
    return _stand_in(buildah, "redis", "redis-server")


def _pause(buildah):
    image = buildah.ask("from", "scratch")
    buildah.ask("copy", image, node_root() / "usr/bin/catatonit", "/pause")
    buildah.ask("config", '--entrypoint=["/pause", "-P"]', "--user=65535", image)
    return buildah.commit(image, "localhost/pause:latest")


def _fairtable(buildah, source):
    chart = yaml.safe_load((source / CHART.relative_to(ROOT) / "Chart.yaml").read_text())
    return buildah.build(source, f"docker.io/library/fairtable:{chart['appVersion']}")


def _export(buildah, image, archive):
    buildah.ask("push", image, f"docker-archive:{archive}:{image}")
    return archive


def unchanging_archives():
    """Of every image but today's Fairtable. Each is built once."""
    buildah = Buildah()
    for name, make in {
        "pause": _pause,
        PROGRAMS["postgres"]: _postgres,
        PROGRAMS["redis-server"]: _redis,
        COMMIT: lambda buildah: _fairtable(buildah, last_release() / "source"),
    }.items():

        def fetch(folder, make=make):
            _export(buildah, make(buildah), folder / "image.tar")

        yield fetched_once(f"image-{name}", fetch) / "image.tar"


def todays_archive(folder):
    buildah = Buildah()
    (archive := folder / "image.tar").unlink(missing_ok=True)
    return _export(buildah, _fairtable(buildah, ROOT), archive)
