"""Command lines as this user's shell writes them, so that what is printed can be pasted."""

from __future__ import annotations

import importlib.util
import json
import os
import re
import shlex
import shutil
import sys
from collections.abc import Iterable
from pathlib import Path

_WINDOWS = sys.platform == "win32"


def _is_cmd() -> bool:
    """Of the Windows shells, cmd sets PROMPT and PowerShell does not."""
    return "PROMPT" in os.environ


def quote(word: str) -> str:
    """One argument. On Windows, double quotes suit both shells unless PowerShell would expand."""
    if not _WINDOWS:
        return shlex.quote(word)
    if re.fullmatch(r"[\w./:\\=+-]+", word):
        return word
    if re.search('[$`"“”„]', word) and not _is_cmd():
        return "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", word) + "'"
    # Backslashes are special only before a quote. In cmd, `%` can be escaped only outside quotes.
    parts = word.split("%") if _is_cmd() and word.count("%") > 1 else [word]
    parts = [re.sub(r'(\\*)(?="|\Z)', r"\1\1", part).replace('"', '""') for part in parts]
    return "^%".join(f'"{part}"' if part or not word else "" for part in parts)


def join(words: Iterable[str]) -> str:
    """Several arguments."""
    return " ".join(map(quote, words))


def split(line: str) -> list[str]:
    """The words of a setting such as CC. On Windows, a backslash is part of a path."""
    lexer = shlex.shlex(line, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    if _WINDOWS:
        lexer.escape, lexer.quotes = "", '"'
    return list(lexer)


def _line(program: str, *words: str) -> str:
    name = Path(program).name.removesuffix(".exe")
    if (found := shutil.which(name)) and Path(found) == Path(program):
        program = name
    needs_call = _WINDOWS and quote(program) != program and not _is_cmd()
    return "& " * needs_call + join([program, *words])


def command(*words: str) -> str:
    """A command line for this program, which begins as the user started it: by `cli.py` or not."""
    return _line(*json.loads(os.environ.get("RULEWRIGHT_STARTED_BY", '["rulewright"]')), *words)


def install_command(*packages: str) -> str:
    """Installs into the Python that is running, which is seldom the one that `pip` means."""
    if not importlib.util.find_spec("pip") and shutil.which("uv"):
        return _line("uv", "pip", "install", "--python", sys.executable, *packages)
    return _line(sys.executable, "-m", "pip", "install", *packages)
