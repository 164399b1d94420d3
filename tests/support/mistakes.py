"""The corpus of mistakes: reading its files, and what `check` says of each case."""

import re
from dataclasses import dataclass
from pathlib import Path

from rulewright.base.diagnostics import RulebookError
from rulewright.loading.bundle import bundle_from_text
from rulewright.terminal.diagnostics import render
from rulewright.verify.stages import Review

CORPUS = Path(__file__).parents[1] / "check/mistakes/corpus"


@dataclass
class Case:
    title: str
    files: dict[str, str]
    messages: str


def cases():
    """See corpus/README.md for the format."""
    for path in sorted(CORPUS.glob("*.txt")):
        _, *parts = re.split(r"(?m)^=== (.*)\n", path.read_text(encoding="utf-8"))
        for title, text in zip(parts[::2], parts[1::2], strict=True):
            written, _, messages = text.partition("... says\n")
            rules, *others = re.split(r"(?m)^\.\.\. file (.*)\n", written)
            files = {"game.rules": rules, **dict(zip(others[::2], others[1::2], strict=True))}
            yield Case(f"{path.stem}: {title}", files, messages.strip())


def review(text, files=None, trials=3):
    found = Review()
    try:
        found.check(bundle_from_text(text, files=files))
    except RulebookError as error:
        found.check_unloaded(error)
    found.play_trials("game.rules", games=trials)
    return found


def said(case):
    files = {"base.rules": (CORPUS / "base.rules").read_text(encoding="utf-8"), **case.files}
    text = files.pop("game.rules")
    if text.startswith("...\n"):
        text = files["base.rules"].partition("# The cases go on from here.\n")[0] + text[4:]
    return "\n".join(render(found).plain for found in review(text, files).diagnostics)
