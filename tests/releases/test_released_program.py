"""Release 1 itself, taken from the repository's history, shares a table with today's program."""

import io
import os
import subprocess
import tarfile
from pathlib import Path
from unittest.mock import patch

import pytest
import rulewright
from support.remote import SMUGGLERS, Room

RELEASE = "377f97d"
ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    """A folder from which `import rulewright` gives release 1."""
    archive = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, capture_output=True)
    if archive.returncode:
        pytest.skip("This copy of the project has no history.")
    folder = tmp_path_factory.mktemp("release")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder / "checkout", filter="data")
    package = (folder / "checkout/interpreter").rename(folder / "rulewright")
    for data in ("grammar", "stdlib", "rulebooks"):
        (folder / "checkout" / data).rename(package / data)
    return folder


@pytest.mark.parametrize("old", ["host", "guests"])
def test_a_whole_game_between_releases(released, old, tmp_path):
    def run(who, *words, typed=None):
        with patch.dict(os.environ, {"PYTHONPATH": str(released)} if who == old else {}):
            return room.run(*words, typed=typed)

    save = tmp_path / "game.json"
    answers = ["raise\nraise\npass\nsouth\n2\n", "raise\npass\nsouth\n2\n", "pass\nnorth\n2\n"]
    with Room() as room:
        host = run("host", "host", SMUGGLERS, "--port", 0, "--save", save)
        guests = [
            run("guests", "join", address, "--name", name, typed=typed)
            for address, name, typed in zip(host.addresses(), "ABC", answers, strict=True)
        ]
        assert [each.status() for each in (*guests, host)] == [0] * 4
    # Nothing was stowed and the vote went south, so each scores their bribe.
    assert rulewright.restore(save.read_text("utf-8")).scores == (2, 1, 0)
    assert all("Game over" in guest.output for guest in guests)
