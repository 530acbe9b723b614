"""Runs clang-format on every source, and clang-tidy on the translation units that have changed since they last passed.

A unit is one of the build's: a folder's files, or a file that is compiled alone. A pass is remembered under a hash of
the checks, the compile command, and every file of the project in the unit.
"""

import hashlib
import json
import os
import re
import shlex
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


def files_in(unit: Path) -> list[Path]:
    files = [unit]
    for file in files:
        files.extend(header for header in includes_of(file) if header not in files)
    return files


def flags_of(command: str) -> list[str]:
    """A compile command's flags, without its files and without the precompiled header, which only GCC can read."""
    flags = []
    words = iter(shlex.split(command)[1:])
    for word in words:
        if word in ("-o", "-c", "-include"):
            next(words)
        elif "pch" not in word:
            flags.append(word)
    return flags


def fingerprint(unit: Path, flags: list[str], tool: str) -> str:
    parts = [tool, *flags] + [file.read_text() for file in [ROOT / ".clang-tidy", *files_in(unit)]]
    return hashlib.sha256("\0".join(parts).replace(str(ROOT), "").encode()).hexdigest()


def tidy(unit: Path, flags: list[str], marker: Path) -> bool:
    own_files = f"^{re.escape(str(ROOT))}/(app|engine|gpu|tests|ui)/"
    command = [TIDY, "--quiet", f"--config-file={ROOT / '.clang-tidy'}", f"--header-filter={own_files}"]
    result = subprocess.run([*command, str(unit), "--", *flags], capture_output=True, text=True, check=False)
    if result.returncode == 0:
        marker.touch()
    else:
        print(result.stdout + result.stderr, flush=True)
    return result.returncode == 0


def units_with(sources: set[Path]) -> dict[Path, list[str]]:
    """The units that hold these sources, with their flags."""
    entries = json.loads((BUILD / "compile_commands.json").read_text())
    units = {Path(entry["file"]).resolve(): flags_of(entry["command"]) for entry in entries}
    # The web runtimes have a build rule of their own, so CMake lists no command for them.
    for runtime in (ROOT / "resources/web").glob("*.cpp"):
        units[runtime] = ["--target=wasm32", "-std=c++20", "-ffreestanding", "-msimd128"]
    units = {unit: flags for unit, flags in units.items() if sources.intersection(files_in(unit))}
    left_out = sources.difference(*(files_in(unit) for unit in units))
    if left_out:
        sys.exit(f"the build does not compile {', '.join(map(str, sorted(left_out)))}")
    return units


def main() -> int:
    listing = ["git", "ls-files", "--cached", "--others", "--exclude-standard", "*.cpp", "*.h"]
    files = [ROOT / name for name in subprocess.check_output(listing, cwd=ROOT, text=True).splitlines()]
    files = [file for file in files if file.exists()]
    formatted = subprocess.run(["clang-format-19", "--dry-run", "--Werror", *files], check=False).returncode == 0

    tool = subprocess.check_output([TIDY, "--version"], text=True)
    units = units_with({file for file in files if file.suffix == ".cpp"})
    PASSED.mkdir(parents=True, exist_ok=True)
    markers = {unit: PASSED / fingerprint(unit, flags, tool) for unit, flags in units.items()}
    changed = [unit for unit in units if not markers[unit].exists()]
    print(f"clang-tidy: {len(changed)} of {len(units)} units have changed", flush=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(lambda unit: tidy(unit, units[unit], markers[unit]), changed))
    return 0 if formatted and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
