"""A Windows Python under Wine, from a fresh checkout. docs/architecture.md says how to get one."""

import codecs
import csv
import os
import shutil
import subprocess
import sys

import pytest

PYTHON = os.environ.get("RULEWRIGHT_WINDOWS_PYTHON", "")
pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not shutil.which("wine"), reason="Wine is not installed."),
    pytest.mark.skipif(not PYTHON, reason="RULEWRIGHT_WINDOWS_PYTHON names no python.exe."),
]
CAFE = """\
---
language: 1
title: Café ♠
players: 2
---
kind Drink: thé, crème
order: Drink or none
play:
    players[1] chooses drink from Drink "Which?"
    order = drink
    end game "Fermé ♠"
score p: if order == crème then 1 else 0
"""


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


class Windows:
    def __init__(self, folder, environment):
        self.folder, self.environment = folder, environment

    def run(self, *words, typed="", **settings):
        """The output and the errors, which must be UTF-8."""
        done = subprocess.run(
            ["wine", *words],
            cwd=self.folder,
            env=self.environment | settings,
            input=typed.encode(),
            capture_output=True,
            timeout=600,
        )
        said = (done.stdout + done.stderr).decode().replace("\r\n", "\n")
        assert done.returncode == 0, said
        return said

    def cli(self, *words, **more):
        return self.run(PYTHON, "cli.py", *words, **more)

    def paste(self, line, **more):
        (self.folder / "pasted.bat").write_text(f"@{line.strip()}\r\n", encoding="ascii")
        return self.run("cmd", "/c", "pasted.bat", **more)


@pytest.fixture(scope="module")
def windows(checkout, project):
    home = checkout.parent
    unwanted = ("PIP_", "PYTHON", "XDG_", "VIRTUAL_ENV")
    environment = {k: v for k, v in os.environ.items() if not k.startswith(unwanted)}
    environment |= {"WINEPREFIX": str(home / "wine"), "WINEDEBUG": "-all", "LC_ALL": "C.UTF-8"}
    environment |= {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": windows_path(home / "wheels")}
    subprocess.run(["wine", "wineboot"], env=environment, stderr=subprocess.DEVNULL, check=True)
    found = Windows(checkout, environment | {"PROMPT": "$P$G", "PIP_COMPILE": "0"})
    version = found.run(PYTHON, "-c", "import sys; print('%d.%d' % sys.version_info[:2])").strip()
    download = ["download", "-q", "--dest", home / "wheels", "--only-binary", ":all:"]
    download += ["--platform", "win_amd64", "--python-version", version, "setuptools", "wheel"]
    download += ["rpds-py<=0.18.0"]  # later builds need a library of Windows that Wine 8 lacks
    subprocess.run([sys.executable, "-m", "pip", *download, *project["dependencies"]], check=True)
    (checkout / "cafe.rules").write_text(CAFE, encoding="utf-8")
    assert "Setting up Rulewright" in found.cli("list")
    # The compiler is not among the wheels, because it does not run under Wine.
    # Nor do several jobs: Python's own pool of processes hangs there.
    said = found.cli("playtest", "cafe.rules", "--games", "4", "--bots", "search:5", "--jobs", "1")
    assert "Fetching a C compiler" in said and said.count("-m pip install ziglang") == 1
    return found


def test_a_printed_command_can_be_pasted(windows):
    said = windows.cli("new", "my games\\Tom & Jo's")
    (line,) = [line for line in said.splitlines() if " check " in line]
    assert line.endswith('''cli.py check "my games\\Tom & Jo's.rules"''')
    assert "Tom & Jo's" in windows.paste(line)


def test_pipes_are_utf8(windows):
    said = windows.cli(
        "play",
        "cafe.rules",
        "--seats",
        "human,random",
        "--names",
        "Zoë",
        "--plain",
        typed="Crème\r\n",
    )
    assert "Café ♠" in said and "Zoë" in said and "Fermé ♠" in said and "Fetching" not in said


def test_accents_typed_at_the_console_survive(windows):
    pexpect = pytest.importorskip("pexpect")
    words = [PYTHON, "cli.py", "play", "cafe.rules", "--seats", "human,random", "--plain"]
    with pexpect.spawn(
        "wine", words, cwd=windows.folder, env=windows.environment, encoding="utf-8", timeout=60
    ) as console:
        console.expect("Which")
        assert console.waitnoecho()  # Wine takes over the keyboard only once a line is being read
        console.send("Crème\r")
        console.expect("Fermé")


def test_a_csv_file_is_marked_for_excel_and_its_commands_replay(windows):
    windows.cli("playtest", "cafe.rules", "--games", "2", "--bots", "random", "--csv", "games.csv")
    data = (windows.folder / "games.csv").read_bytes()
    assert data.startswith(codecs.BOM_UTF8) and "Fermé ♠".encode() in data
    assert data.count(b"\r\n") == data.count(b"\r") == 3
    row = next(csv.DictReader(data.decode("utf-8-sig").splitlines()))
    assert "Fermé ♠" in windows.paste(row["replay"])


@pytest.mark.parametrize("form", ["{}", '"{}" -O1'])
def test_cc_may_hold_backslashes_and_spaces(windows, form):
    (compiler := windows.folder / "new cc.bat").write_text("@echo error: I ran 1>&2\r\n@exit 1\r\n")
    words = ["playtest", "cafe.rules", "--games", "2", "--bots", "search:5"]
    assert "error: I ran" in windows.cli(*words, CC=form.format(windows_path(compiler)))
