"""`make cluster-check` runs the chart on a real Kubernetes node, and removes the node again."""

import argparse
import signal
import subprocess
import sys
from contextlib import nullcontext

from tests.deploy.cluster_check import images, node
from tests.deploy.images import require_root_and_tools


def main():
    parser = argparse.ArgumentParser(prog="make cluster-check", description=__doc__)
    parser.add_argument("steps", nargs="*", help="only these functions of steps.py")
    parser.add_argument("--hold", action="store_true", help="keep a node up for other runs to use")
    parser.add_argument("--no-build", action="store_true", help="use the image that it has")
    options = parser.parse_args()
    require_root_and_tools()
    if not node.cgroups():
        sys.exit("The node needs cgroup v1, which this machine lacks.")
    for ending in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, signal.default_int_handler)

    print("Fetching packages, and building images.", flush=True)
    archives = list(images.unchanging_archives())
    is_held = node.FOLDER.exists()
    with nullcontext() if is_held else node.running() as process:
        for archive in () if is_held else archives:
            node.load_image(archive)
        if not options.no_build:
            node.load_image(images.todays_archive(node.FOLDER))
        if options.hold:
            print("The node is up, for an hour at most. Ctrl-C removes it.", flush=True)
            return process.wait()
        steps = [sys.executable, "-m", f"{__package__}.steps", *options.steps]
        status = subprocess.call([*node.entering("--net"), *steps])
    if not is_held and (left := node.leftovers()):
        sys.exit(f"Left behind: {', '.join(map(str, left))}")
    return status


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit("Interrupted.")
