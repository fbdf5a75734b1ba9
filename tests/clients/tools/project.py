"""TypeScript, and the tools for which docs/api.md has recipes."""

import subprocess
from pathlib import Path

from tests.stores.node import node, npm_install

TOOLS = Path(__file__).parent


def tool(script: str, *arguments: object, cwd: Path) -> subprocess.CompletedProcess[str]:
    npm_install(TOOLS)
    command = [node(), TOOLS / "node_modules" / script, *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=240)


def compile_strictly(*arguments: object, cwd: Path) -> subprocess.CompletedProcess[str]:
    options = ("--strict", "--module", "nodenext", "--target", "es2022", "--skipDefaultLibCheck")
    return tool("typescript/bin/tsc", *options, *arguments, cwd=cwd)
