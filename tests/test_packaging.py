"""A wheel holds everything that the program needs, under one top-level name."""

import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
FOLDERS = {"interpreter": "", "grammar": "grammar/", "stdlib": "stdlib/", "rulebooks": "rulebooks/"}
LEFT_OUT = {"__pycache__", "vscode"}  # the extension is a package of its own


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    work = tmp_path_factory.mktemp("wheel")
    for folder in FOLDERS:
        shutil.copytree(
            ROOT / folder, work / "source" / folder, ignore=shutil.ignore_patterns(*LEFT_OUT)
        )
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, work / "source")
    build = "from setuptools import build_meta; build_meta.build_wheel('..')"
    subprocess.run(
        [sys.executable, "-c", build], cwd=work / "source", check=True, capture_output=True
    )
    zipfile.ZipFile(next(work.glob("*.whl"))).extractall(work / "site")
    return work / "site"


def test_the_wheel_has_every_file_and_runs_outside_the_checkout(unpacked):
    assert [path.name for path in unpacked.iterdir() if "dist-info" not in path.name] == [
        "rulewright"
    ]
    for folder, inside in FOLDERS.items():
        for path in (ROOT / folder).rglob("*.*"):
            if not LEFT_OUT & {*path.parts}:
                assert (unpacked / "rulewright" / inside / path.relative_to(ROOT / folder)).exists()
    play = (
        "import rulewright, rulewright.stdlib as library; print(library.__file__);"
        "from rulewright.commands.main import main;"
        "raise SystemExit(main(['play', 'island-influence', '--seats', 'random,random,random']))"
    )
    done = subprocess.run(
        [sys.executable, "-c", play], cwd=unpacked, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert done.stdout.startswith(str(unpacked))
