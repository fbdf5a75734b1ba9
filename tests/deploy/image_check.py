"""`make image-check` builds deploy/Dockerfile with buildah, and plays a match in the image."""

import json

from tests import ROOT
from tests.deploy.images import Buildah, require_root_and_tools
from tests.stores.ports import free_port

# Run by the image's own Python, as its own user, with a port and the image's entry point.
PLAY = """
import os, socket, subprocess, sys, time

port, *fairtable = sys.argv[1:]
print(f"Python {sys.version.split()[0]}, user {os.getuid()}, in {os.getcwd()}", flush=True)
assert os.getuid() != 0
server = subprocess.Popen([*fairtable, "serve", "--port", port])
try:
    while server.poll() is None and socket.socket().connect_ex(("127.0.0.1", int(port))):
        time.sleep(0.2)
    subprocess.run([*fairtable, "demo", "--url", f"http://127.0.0.1:{port}"], check=True)
finally:
    server.terminate()
sys.exit(server.wait())
"""


def main() -> None:
    require_root_and_tools()
    buildah = Buildah()
    image = buildah.build(ROOT, "localhost/fairtable")
    entry_point = json.loads(buildah.ask("inspect", image))["OCIv1"]["config"]["Entrypoint"]
    container = buildah.ask("from", "--pull-never", image)
    try:
        play = ["python", "-c", PLAY, str(free_port()), *entry_point]
        print(buildah.ask("run", container, "--", *play))
    finally:
        buildah.ask("rm", container)
    print("The image builds, and a match plays in it.")


if __name__ == "__main__":
    main()
