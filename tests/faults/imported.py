"""What each process of a `ForkingDeployment` has imported before it forks."""

import gc
from importlib import import_module

for name in (
    "service.cli.commands.serve",
    "service.store.drivers.postgres",
    "tests.faults.program",
    "uvloop",
):
    import_module(name)

gc.freeze()  # Or each fork's first collection would copy every page.
