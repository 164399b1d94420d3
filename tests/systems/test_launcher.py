"""What `cli.py` installs, with pip played by a list."""

import importlib.util
import os
from pathlib import Path

import pytest


@pytest.fixture
def cli(tmp_path, monkeypatch):
    spec = importlib.util.spec_from_file_location("cli", Path(__file__).parents[2] / "cli.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.ENVIRONMENT, module.PYTHON, module.installed = tmp_path, tmp_path / "python", []
    module.PYTHON.touch()
    module.succeeds, module.is_ready = lambda *command: True, lambda extras: False
    module.install = lambda *what: module.installed.append(what[-1]) or "zig" not in what[-1]
    monkeypatch.setattr(os, "execv", lambda *command: None)
    monkeypatch.setattr("subprocess.call", lambda command: 0)
    monkeypatch.setattr("signal.signal", lambda *handler: None)
    monkeypatch.setattr(os, "environ", dict(os.environ, CC=""))
    return module


def test_each_need_is_set_up_once_when_it_arises(cli, project, capsys):
    os.environ["PATH"] = ""  # no compiler
    (zig,), root = project["optional-dependencies"]["zig"], str(cli.ROOT)
    for line, expected in [
        ("list", [root]),
        ("play --help", []),
        ("play kingmaker", [zig]),  # this fails, and the game goes on
        ("playtest kingmaker", []),
        ("playtest kingmaker --cluster=127.0.0.1:1", [f"{root}[cluster]"]),
        ("playtest kingmaker --cluster 127.0.0.1:1", []),
        ("print kingmaker", [f"{root}[print]"]),
    ]:
        cli.installed.clear()
        assert (cli.main(line.split()), cli.installed) == (0, expected)
    assert capsys.readouterr().err.count("Going on without it") == 1


def test_learning_fetches_a_compiler(cli, project):
    os.environ["PATH"] = ""
    cli.main(["learn", "kingmaker"])
    assert cli.installed[1:] == project["optional-dependencies"]["zig"]


def test_a_chosen_compiler_is_not_replaced(cli):
    os.environ |= {"PATH": "", "CC": "mine"}
    cli.main(["play"])
    assert cli.installed == [str(cli.ROOT)]


def test_a_library_below_its_floor_is_not_enough(cli):
    assert cli.is_installed("pytest>=2.10") and cli.is_installed("pytest")
    assert not cli.is_installed("pytest>=100") and not cli.is_installed("no-such-library")
