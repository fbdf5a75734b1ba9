"""`fairtable`, with a wall clock that is an hour fast from SIGUSR1 until SIGUSR2."""

import runpy
import signal
import sys
import time

PROGRAM = [sys.executable, "-m", "tests.faults.fast_clock"]
HOUR = 3600

if __name__ == "__main__":
    true_time = time.time
    signal.signal(signal.SIGUSR1, lambda *_: setattr(time, "time", lambda: true_time() + HOUR))
    signal.signal(signal.SIGUSR2, lambda *_: setattr(time, "time", true_time))
    runpy.run_module("service.cli", run_name="__main__")
