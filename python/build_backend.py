"""Builds the wheel for pip, with CMake and the standard library alone.

The setting `build-dir` names a build that is configured already. Otherwise the engine is built afresh, without the
window and the tests, and with any options in the variable CMAKE_ARGS.
"""

import base64
import hashlib
import os
import re
import shlex
import shutil
import subprocess
import sysconfig
import tempfile
import tomllib
import zipfile
from collections.abc import Mapping
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
VERSION = re.findall(r"project\(Kiln VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[0]
STEM = f"{PROJECT['name']}-{VERSION}"
# Nothing is compiled against Python, so one wheel serves every version.
TAG = "py3-none-" + re.sub(r"\W", "_", sysconfig.get_platform())

Settings = Mapping[str, str] | None


def _metadata() -> str:
    lines = [
        "Metadata-Version: 2.2",
        f"Name: {PROJECT['name']}",
        f"Version: {VERSION}",
        f"Summary: {PROJECT['description']}",
        f"Requires-Python: {PROJECT['requires-python']}",
        *(f"Requires-Dist: {requirement}" for requirement in PROJECT["dependencies"]),
    ]
    return "\n".join(lines) + "\n"


def _cmake(*arguments: str | Path) -> None:
    subprocess.run(["cmake", *arguments], cwd=ROOT, check=True)


def _build(settings: Settings) -> Path:
    if settings and "build-dir" in settings:
        _cmake("--build", settings["build-dir"], "--target", "kiln_c")
        return ROOT / settings["build-dir"]
    launcher = "-DCMAKE_CXX_COMPILER_LAUNCHER=" + (shutil.which("ccache") or "")
    _cmake("--preset", "python", launcher, *shlex.split(os.environ.get("CMAKE_ARGS", "")))
    _cmake("--build", "--preset", "python")
    return ROOT / "build-python"


def _record_of(file: Path, name: str) -> str:
    content = file.read_bytes()
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(content)}\n"


def prepare_metadata_for_build_wheel(metadata_directory: str, config_settings: Settings = None) -> str:
    folder = Path(metadata_directory, f"{STEM}.dist-info")
    folder.mkdir()
    (folder / "METADATA").write_text(_metadata())
    (folder / "WHEEL").write_text(f"Wheel-Version: 1.0\nGenerator: kiln\nRoot-Is-Purelib: false\nTag: {TAG}\n")
    return folder.name


def build_wheel(wheel_directory: str, config_settings: Settings = None, metadata_directory: str | None = None) -> str:
    wheel = Path(wheel_directory, f"{STEM}-{TAG}.whl")
    with tempfile.TemporaryDirectory() as staged:
        _cmake("--install", _build(config_settings), "--component", "python", "--strip", "--prefix", staged)
        record = f"{prepare_metadata_for_build_wheel(staged)}/RECORD"
        files = {str(file.relative_to(staged)): file for file in sorted(Path(staged).rglob("*")) if file.is_file()}
        with zipfile.ZipFile(wheel, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
            for name, file in files.items():
                archive.write(file, name)
            lines = [_record_of(file, name) for name, file in files.items()]
            archive.writestr(record, "".join(lines) + f"{record},,\n")
    return wheel.name


def build_sdist(sdist_directory: str, config_settings: Settings = None) -> str:
    """The last commit of a checkout."""
    archive = Path(sdist_directory, f"{STEM}.tar.gz").resolve()
    options = [f"--prefix={STEM}/", f"--add-virtual-file={STEM}/PKG-INFO:{_metadata()}", f"--output={archive}"]
    subprocess.run(["git", "archive", *options, "HEAD"], cwd=ROOT, check=True)
    return archive.name
