"""Guesses at why a name is unknown. Only messages use this."""

from __future__ import annotations

import re
from functools import cache

from ..base.resources import data_folder
from ..syntax import nodes as ast

_LOOK_BACK = 60  # lines
_OURS = {
    **dict.fromkeys(("len", "length", "size"), "count(...)"),
    **dict.fromkeys(("dice", "die", "d6", "randint"), "roll(6)"),
    **dict.fromkeys(("next", "next_player"), "after(p)"),
    "range": "1..10",
    "print": 'say "..."',
    "break": "stop",
    "pass": "nothing",
}
OUR_TYPES = {
    **dict.fromkeys(("int", "integer"), "Number"),
    **dict.fromkeys(("bool", "boolean"), "Flag"),
    **dict.fromkeys(("str", "string"), "Text"),
}


@cache
def library_names() -> dict[str, str]:
    """The module that declares each of the library's names."""
    return {
        name: path.stem
        for path in sorted(data_folder("stdlib").glob("*.rules"))
        for name in re.findall(r"(?m)^(?:rule|phase) (\w+)", path.read_text(encoding="utf-8"))
    }


def likely_cause(name: ast.Name, seats: int | None) -> str | None:
    """A hint, if the cause can be guessed. In an example, `seats` is the number of players."""
    word, span = name.text, name.span
    if seats and re.fullmatch(r"p[0-9]+", word):
        return f"This example has `p1` to `p{seats}`. For more, give it `with N players`."
    naming = re.compile(rf"\b(let|for|turns|together|chooses|as) {re.escape(word)}\b")
    for number in range(span.line - 1, max(span.line - _LOOK_BACK, 0), -1):
        line = span.source.lines[number - 1][:200]
        if line[:1].isalpha():
            break
        if naming.search(line.partition("#")[0]):
            return (
                f"Line {number} names it, but a name lasts only to the end of its block. "
                "Check the indentation, or name it before that block."
            )
    if word in ("p", "me", "you"):
        return "Say which player: use `for p in players:`, or give the phase `(p: Player)`."
    if word in library_names():
        return f"It is in the library. Add the line `use {library_names()[word]}`."
    return f"Write `{_OURS[word]}`." if word in _OURS else None
