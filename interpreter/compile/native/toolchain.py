"""Finds the system's C compiler. `cli.py` runs this file before anything is installed."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys


def _has_apples_tools() -> bool:
    try:
        asked = subprocess.run(["xcode-select", "--print-path"], capture_output=True)
    except OSError:
        return False
    return os.path.isdir(asked.stdout.strip())


def system_compiler() -> str | None:
    """Every Mac has `/usr/bin/cc`, but without Apple's tools it only opens a dialog."""
    found = [path for path in map(shutil.which, ("cc", "gcc", "clang")) if path]
    if sys.platform == "darwin" and not _has_apples_tools():
        found = [path for path in found if not path.startswith("/usr/bin/")]
    return found[0] if found else None
