"""Runs clang-format on every source, and clang-tidy on those that have changed since they last passed.

A pass is remembered under a hash of the checks, the compile command, the file and the project headers that it includes.
"""

import hashlib
import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
PASSED = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "kiln-lint"
TIDY = "clang-tidy-19"


@cache
def includes_of(file: Path) -> list[Path]:
    named = re.findall(r'^#include "([^"]+)"', file.read_text(), re.MULTILINE)
    return [ROOT / name for name in named if (ROOT / name).exists()]


def fingerprint(source: Path, command: str, tool: str) -> str:
    files = [ROOT / ".clang-tidy", source]
    for file in files:
        files.extend(header for header in includes_of(file) if header not in files)
    parts = [tool, command.replace(str(ROOT), "")] + [file.read_text() for file in files]
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()


def tidy(source: Path, marker: Path) -> bool:
    command = [TIDY, "--quiet", "-p", str(BUILD), f"--header-filter=^{re.escape(str(ROOT))}/(app|engine|gpu|tests|ui)/"]
    # The web runtime has a build rule of its own, so CMake lists no command for it.
    flags = ["--", "--target=wasm32", "-std=c++20", "-ffreestanding"] if source.parent.name == "web" else []
    result = subprocess.run([*command, str(source), *flags], capture_output=True, text=True, check=False)
    if result.returncode == 0:
        marker.touch()
    else:
        print(result.stdout + result.stderr, flush=True)
    return result.returncode == 0


def main() -> int:
    listing = ["git", "ls-files", "--cached", "--others", "--exclude-standard", "*.cpp", "*.h"]
    files = [ROOT / name for name in subprocess.check_output(listing, cwd=ROOT, text=True).splitlines()]
    files = [file for file in files if file.exists()]
    formatted = subprocess.run(["clang-format-19", "--dry-run", "--Werror", *files], check=False).returncode == 0

    tool = subprocess.check_output([TIDY, "--version"], text=True)
    entries = json.loads((BUILD / "compile_commands.json").read_text())
    commands = {Path(entry["file"]).resolve(): entry["command"] for entry in entries}
    sources = [file for file in files if file.suffix == ".cpp"]
    PASSED.mkdir(parents=True, exist_ok=True)
    markers = {source: PASSED / fingerprint(source, commands.get(source, ""), tool) for source in sources}
    changed = [source for source in sources if not markers[source].exists()]
    print(f"clang-tidy: {len(changed)} of {len(sources)} files have changed", flush=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(lambda source: tidy(source, markers[source]), changed))
    return 0 if formatted and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
