import re
import subprocess
import sys
from pathlib import Path

from conftest import BUILD, SOURCE, cli, python

import kiln


def examples_in(page):
    blocks = re.findall(r"^```python\n(.*?)^```", (SOURCE / page).read_text(), re.MULTILINE | re.DOTALL)
    assert blocks
    return "".join(blocks)


def test_the_manuals_examples_run():
    exec(examples_in("docs/python.md"), {})
    assert Path("wine.c").exists()


def test_the_version_is_the_engines():
    assert cli("--version").stdout.split() == ["kiln-cli", kiln.__version__]


def test_the_wheel_installs_and_runs_the_readme_by_itself(monkeypatch):
    pip = [sys.executable, "-m", "pip", "--quiet"]
    offline = ["--no-index", "--no-build-isolation", "--no-deps"]
    monkeypatch.delenv("PYTHONPATH", raising=False)
    subprocess.run([*pip, "wheel", *offline, "--config-settings", f"build-dir={BUILD}", SOURCE], check=True)
    (wheel,) = Path().glob(f"kiln-{kiln.__version__}-py3-none-linux_*.whl")
    subprocess.run([*pip, "install", *offline, "--target", "site", wheel], check=True)

    monkeypatch.setenv("PYTHONPATH", str(Path("site").absolute()))
    child = python(examples_in("README.md") + "print(open('/proc/self/maps').read())")
    maps, errors = child.communicate()
    assert child.returncode == 0, errors
    assert {Path(name).parent for name in re.findall(r"/.*/libkiln.*", maps)} == {Path("site/kiln/lib").resolve()}
    presets = Path("site/kiln/share/kiln/experiments")
    for name in kiln.presets():
        preset = presets / f"{name}.toml"
        assert all((preset.parent / file).exists() for file in re.findall(r'"(\.\./.*)"', preset.read_text()))
