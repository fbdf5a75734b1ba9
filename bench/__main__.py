"""`make bench ARGS="NAME ..."` runs the named benchmarks; with none, moves and all stalls."""

import importlib
import os
import platform
import sys

NAMES = (
    "moves",
    "move_costs",
    "stalls",
    "queries",
    "spectators",
    "long_match",
    "many_moves",
    "soak",
    "overload",
    "log",
    "replay",
    "unreadable",
    "clocks",
    "history",
    "ratings",
    "export",
    "dear_requests",
    "seeks",
    "cheating",
    "notices",
    "libraries",
)

chosen = sys.argv[1:] or ["moves", "stalls", "ratings"]
del sys.argv[1:]  # A benchmark with options of its own runs as `python -m bench.NAME`.
if chosen == ["all"]:
    chosen = list(NAMES)
if unknown := [name for name in chosen if name not in NAMES]:
    sys.exit(f"There is no benchmark {unknown[0]!r}. Choose from: all, {', '.join(NAMES)}.")
print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
for name in chosen:
    benchmark = importlib.import_module(f"bench.{name}")
    print(f"\n== {name}: {(benchmark.__doc__ or '').splitlines()[0]}", flush=True)
    benchmark.main()
