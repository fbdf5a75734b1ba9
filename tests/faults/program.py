"""`fairtable` as the faults need it: with the usual limit on open files, a plug-in that can loop,
and a wall clock that is an hour fast from SIGUSR1 until SIGUSR2.
"""

import os
import resource
import signal
import time

from service.cli import main
from tests.faults import looping

HOUR = 3600
OPEN_FILES = 1024


def run(arguments, environment, folder, outputs):
    """Takes over a new process. `outputs` are the files for standard output and standard error."""
    for number, path in enumerate(outputs, 1):
        with path.open("ab") as output:
            os.dup2(output.fileno(), number)
    os.environ.clear()
    os.environ.update(environment)
    resource.setrlimit(resource.RLIMIT_NOFILE, (OPEN_FILES, OPEN_FILES))
    looping.install_from(folder)
    true_time = time.time
    signal.signal(signal.SIGUSR1, lambda *_: setattr(time, "time", lambda: true_time() + HOUR))
    signal.signal(signal.SIGUSR2, lambda *_: setattr(time, "time", true_time))
    main(arguments, prog_name="fairtable")
