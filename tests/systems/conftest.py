import shutil
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def project():
    return tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    """A fresh copy, in a folder whose name has a space and an accent."""
    skipped = shutil.ignore_patterns(".*", "__pycache__", "*.egg-info")
    return shutil.copytree(ROOT, tmp_path_factory.mktemp("home") / "Zoë games", ignore=skipped)
