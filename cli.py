"""Starts Rulewright from a checkout, with nothing installed but Python.

    python3 cli.py play island-influence     any command of `rulewright`
    python3 cli.py --tests [ARGUMENTS]       the test suite

If this Python lacks the libraries, the first run makes `.venv` here and installs them there.
"""

import hashlib
import importlib.util
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
LIBRARIES = ["jsonschema", "lark", "pygments", "rich", "textual", "websockets", "yaml"]
TEST_LIBRARIES = ["hypothesis", "interegular", "pexpect", "pyte", "pytest", "xdist"]


def is_ready(libraries: list[str]) -> bool:
    """Whether this Python has this very checkout installed, with its libraries."""
    spec = importlib.util.find_spec("rulewright")
    here = spec and spec.origin and Path(spec.origin).resolve().parent == ROOT / "interpreter"
    return bool(here) and all(importlib.util.find_spec(name) for name in libraries)


def prepared_python(extras: str) -> str:
    python = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    project = (ROOT / "pyproject.toml").read_bytes() + f"{ROOT}{extras}".encode()
    done = ENVIRONMENT / f"installed-{hashlib.sha256(project).hexdigest()[:16]}"
    if not (done.exists() and python.exists()):
        print("Setting up Rulewright in .venv. This happens once.", file=sys.stderr)
        install = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--editable"]
        for step in (
            [sys.executable, "-m", "venv", str(ENVIRONMENT)],
            [str(python), *install, f"{ROOT}{extras}"],
        ):
            if subprocess.call(step, stdin=subprocess.DEVNULL, stdout=sys.stderr):
                sys.exit(
                    "Setting up failed; the lines above say why. Mend that, and run this again."
                )
        done.touch()
    return str(python)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Rulewright needs Python 3.11 or later.")
    testing = arguments[:1] == ["--tests"]
    python = sys.executable
    if not is_ready(LIBRARIES + TEST_LIBRARIES * testing):
        python = prepared_python("[test]" if testing else "")
    command = [python, "-m", "rulewright", *arguments]
    if testing:
        os.chdir(ROOT)
        command = [python, "-m", "pytest", "-q", "-n", "auto", *arguments[1:]]
    if os.name != "nt":
        os.execv(python, command)
    return subprocess.call(command)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
