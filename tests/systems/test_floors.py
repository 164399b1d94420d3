"""The oldest version of each library that pyproject.toml allows really works."""

import re
import subprocess
import sys

import pytest

EXTRAS = ["cluster", "editor", "openspiel", "pettingzoo", "print", "zig"]
# The tests that lean on libraries. The rest is our own code.
TESTS = ["tests/syntax", "tests/loading", "tests/session", "tests/editor"]
TESTS += ["tests/commands/test_schema.py", "tests/commands/test_colouring.py", "tests/publish"]
TESTS += ["tests/terminal", "tests/remote/test_guest.py"]
TESTS += ["tests/remote/test_refusals.py", "tests/playtest/test_outputs.py"]
BY_NAME = (
    "(cluster or worker_of_another or ziglang or kuhn and (pettingzoo or openspiel)) and not floors"
)


def requirements(project):
    optional = project["optional-dependencies"]
    return [*project["dependencies"], *(each for extra in EXTRAS for each in optional[extra])]


def test_every_library_has_a_floor(project):
    for requirement in requirements(project):
        assert re.fullmatch(r"[\w\[\]-]+>=[\d.]+", requirement), "cli.py reads only this form"


def succeed(folder, *command):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.fixture(scope="module")
def python(project, checkout):
    found = checkout / ".venv" / ("Scripts" if sys.platform == "win32" else "bin") / "python"
    oldest = [requirement.replace(">=", "==") for requirement in requirements(project)]
    succeed(checkout, sys.executable, "-m", "venv", ".venv")
    succeed(checkout, found, "-m", "pip", "install", "-q", "--no-compile", "-e", ".[test]", *oldest)
    return found


@pytest.mark.slow
@pytest.mark.parametrize("tests", [["-m", "", "-k", BY_NAME], TESTS], ids=["extras", "required"])
def test_the_floors(tests, python, checkout):
    succeed(checkout, python, "-m", "pytest", "-q", "--tb=short", *tests)
