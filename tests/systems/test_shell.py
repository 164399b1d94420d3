"""Printed commands, and finding a compiler, as on systems other than this one."""

import json
import os
import subprocess
import sys

import pytest
from rulewright.base import shell
from rulewright.compile.native import build, toolchain
from support.playtest import COMMAND, DIE, run, write


@pytest.fixture
def windows(monkeypatch):
    monkeypatch.setattr(shell, "_WINDOWS", True)
    monkeypatch.delenv("PROMPT", raising=False)


@pytest.mark.parametrize(
    ("word", "powershell", "cmd"),
    [
        (r"C:\Zoë\a.rules", r"C:\Zoë\a.rules", r"C:\Zoë\a.rules"),
        ("Tom & Jo's", '"Tom & Jo\'s"', '"Tom & Jo\'s"'),
        ("human,random", '"human,random"', '"human,random"'),
        ("Jo's $5", "'Jo''s $5'", '"Jo\'s $5"'),
        ("%OS% a", '"%OS% a"', '^%"OS"^%" a"'),
    ],
)
def test_quoting_on_windows(word, powershell, cmd, windows, monkeypatch):
    assert shell.quote(word) == powershell
    monkeypatch.setenv("PROMPT", "$P$G")
    assert shell.quote(word) == cmd


def test_powershell_is_told_to_run_a_quoted_program(windows, monkeypatch):
    monkeypatch.setenv("RULEWRIGHT_STARTED_BY", json.dumps([r"C:\My Python\python.exe", "cli.py"]))
    assert shell.command("list") == r'& "C:\My Python\python.exe" cli.py list'


def test_a_setting_keeps_its_backslashes_on_windows(windows):
    assert shell.split(r'"C:\My Tools\cc.exe" -IC:\x') == [r"C:\My Tools\cc.exe", r"-IC:\x"]


def test_whoever_starts_by_the_script_is_told_to_use_it(monkeypatch, tmp_path):
    monkeypatch.setenv("RULEWRIGHT_STARTED_BY", json.dumps(["python3", "cli.py"]))
    monkeypatch.chdir(tmp_path)
    assert "  python3 cli.py play mine.rules\n" in run("new", "mine")[1]


def test_advice_installs_into_this_python(monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.delenv("CC", raising=False)
    monkeypatch.setitem(sys.modules, "ziglang", None)
    assert build.cure().endswith(f"{shell.quote(sys.executable)} -m pip install ziglang")


@pytest.mark.skipif(os.name != "posix", reason="It uses a shell script.")
@pytest.mark.parametrize(
    ("select", "others", "expected"),
    [
        ("echo /", {}, "/usr/bin/cc"),
        ("exit 2", {}, None),
        ("echo /removed/by/an/upgrade", {}, None),
        ("exit 2", {"gcc": "/opt/bin/gcc"}, "/opt/bin/gcc"),
    ],
)
def test_a_mac_has_a_compiler_only_with_its_tools(select, others, expected, monkeypatch, tmp_path):
    (tmp_path / "xcode-select").write_text(f"#!/bin/sh\n{select}\n")
    (tmp_path / "xcode-select").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr("shutil.which", lambda name: others.get(name, f"/usr/bin/{name}"))
    assert toolchain.system_compiler() == expected


def test_advice_is_given_once_however_many_jobs_run(tmp_path):
    words = ["playtest", write(tmp_path, DIE), "--games", "40", "--bots", "search:5", "--jobs", "2"]
    settings = os.environ | {"CC": "no-such-compiler"}
    done = subprocess.run(COMMAND + words, env=settings, capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("No C compiler")) == (0, 1)
