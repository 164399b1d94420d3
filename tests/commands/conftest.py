from dataclasses import dataclass

import pytest
from rulewright.commands.main import main


@dataclass
class Result:
    status: int
    out: str
    err: str


@pytest.fixture
def typed(capsys, tmp_path, monkeypatch):
    """Runs a command line in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*words):
        try:
            status = main([*words, "--debug"])
        except SystemExit as leaving:
            status = leaving.code
        return Result(status, *capsys.readouterr())

    return run
