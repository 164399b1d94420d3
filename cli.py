"""Starts Rulewright from a checkout, with nothing installed but Python.

    python3 cli.py play island-influence     any command of `rulewright`
    python3 cli.py --tests [ARGUMENTS]       the test suite

If this Python lacks what a command needs, it is installed in `.venv` here.
"""

from __future__ import annotations

import hashlib
import importlib.metadata
import importlib.util
import json
import os
import re
import runpy
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
TOOLCHAIN = ROOT / "interpreter/compile/native/toolchain.py"
WITH_BOTS = {"play", "resume", "host", "learn", "playtest", "compare"}
EXTRAS = {"--tests": "test", "lsp": "editor", "print": "print"}  # by command


def requirements(extras: list[str]) -> list[str]:
    import tomllib  # here, so that an older Python gets as far as being told so

    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    optional = project["optional-dependencies"]
    return [*project["dependencies"], *(each for extra in extras for each in optional[extra])]


def is_installed(requirement: str) -> bool:
    """For `name` or `name>=floor`, the forms that pyproject.toml uses."""

    def numbers(version: str) -> list[int]:
        return [int(part) for part in re.findall(r"\d+", version)]

    name, _, floor = requirement.partition(">=")
    try:
        return numbers(importlib.metadata.version(name)) >= numbers(floor)
    except importlib.metadata.PackageNotFoundError:
        return False


def is_ready(extras: list[str]) -> bool:
    """Whether this Python has this very checkout installed, with its libraries."""
    spec = importlib.util.find_spec("rulewright")
    here = spec and spec.origin and Path(spec.origin).resolve().parent == ROOT / "interpreter"
    return bool(here) and all(map(is_installed, requirements(extras)))


def needed_extras(arguments: list[str]) -> list[str]:
    if arguments and arguments[0] in EXTRAS:
        return [EXTRAS[arguments[0]]]
    return ["cluster"] if any(word.split("=")[0] == "--cluster" for word in arguments) else []


def needs_compiler(arguments: list[str]) -> bool:
    command = next((word for word in arguments or ["play"] if not word.startswith("-")), None)
    if command not in WITH_BOTS or {"-h", "--help"} & set(arguments) or os.environ.get("CC"):
        return False
    return not runpy.run_path(str(TOOLCHAIN))["system_compiler"]()


def succeeds(*command: str | Path) -> bool:
    return not subprocess.call(command, stdin=subprocess.DEVNULL, stdout=sys.stderr)


def install(*what: str) -> bool:
    return succeeds(PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", *what)


def marker(part: str) -> Path:
    """The file that says that this part was set up, for the project as it stands."""
    project = (ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)
    return ENVIRONMENT / f"installed-{part}-{hashlib.sha256(project).hexdigest()[:16]}"


def set_up(extras: list[str], with_compiler: bool) -> None:
    if not PYTHON.exists():
        for stale in ENVIRONMENT.glob("installed-*"):
            stale.unlink()
    if missing := [part for part in ["rulewright", *extras] if not marker(part).exists()]:
        what = "Rulewright" + "".join(f" with its `{extra}` extra" for extra in extras)
        print(f"Setting up {what} in .venv. This happens once.", file=sys.stderr)
        project = f"{ROOT}[{','.join(extras)}]" if extras else str(ROOT)
        is_made = "rulewright" not in missing or succeeds(sys.executable, "-m", "venv", ENVIRONMENT)
        if not (is_made and install("--editable", project)):
            sys.exit("Setting up failed; the lines above say why. Mend that, and run this again.")
        for part in missing:
            marker(part).touch()
    if with_compiler and not marker("zig").exists():
        print("Fetching a C compiler (100 MB) for the bots. This happens once.", file=sys.stderr)
        # Games run without it, so a failure is not tried again at every start.
        if not install(*requirements(["zig"])):
            print("That failed. Going on without it: bots will be slower.", file=sys.stderr)
        marker("zig").touch()


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Rulewright needs Python 3.11 or later, from https://www.python.org/downloads/")
    extras, with_compiler = needed_extras(arguments), needs_compiler(arguments)
    python = sys.executable
    if not is_ready(extras + ["zig"] * with_compiler):
        set_up(extras, with_compiler)
        python = str(PYTHON)
    if "test" in extras:
        os.chdir(ROOT)
        command = [python, "-m", "pytest", "-q", "-n", "auto", *arguments[1:]]
    else:
        os.environ["RULEWRIGHT_STARTED_BY"] = json.dumps([sys.executable, sys.argv[0]])
        command = [python, "-m", "rulewright", *arguments]
    if os.name != "nt":
        os.execv(python, command)
    signal.signal(signal.SIGINT, lambda number, frame: None)  # the command saves, and then stops
    return subprocess.call(command)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
