"""The likely mistakes in a line of a strategy or a measure that does not parse."""

from __future__ import annotations

from ..base.codes import Code

Hint = tuple[Code, str, str]  # with the message, and the cure
_OPENINGS = {
    "strategy": "Write `strategy NAME for p:`, with `prefer` lines indented under it.",
    "measure": 'Write `measure "Label" p: VALUE`, where `p` is the player who is measured.',
}
_ONLY = "A strategy holds only `prefer` lines, and a last `otherwise`."


def at_the_edge(words: list[str]) -> Hint | None:
    """For a line at the left edge. A string is `"` among the words."""
    if words[0] not in _OPENINGS or words[1] in (":", "[", "=") or words[:2] == ["strategy", '"']:
        return None
    opening = words[: words.index(":")] if ":" in words else words[:-1]
    if words[0] == "strategy":
        is_sound = len(opening) == 4 and opening[2] == "for"
    else:
        is_sound = len(opening) == 3 and opening[1] == '"'
    if is_sound:
        return None
    return "unexpected-word", f"A {words[0]} does not start like this.", _OPENINGS[words[0]]


def in_a_strategy(words: list[str], stuck: int) -> Hint | None:
    """For a line under `strategy`, which fails at the word with the position `stuck`."""
    if words[0] in ("else", "otherwise"):
        cure = "Write `otherwise random`, or another bot. For a last answer, write `prefer ANSWER`."
        return "unexpected-word", "A strategy ends with `otherwise` and the name of a bot.", cure
    if words[0] == "if":
        return "misplaced-line", _ONLY, "Put the test last: `prefer ANSWER if TEST`."
    if words[0] == "let":
        return "misplaced-line", _ONLY, "Work the value out in a `rule`, and call that."
    if words[0] != "prefer":
        is_close = words[0].casefold().startswith("pre")  # misspelt, which has its own message
        return None if is_close else ("misplaced-line", _ONLY, "Start this line with `prefer`.")
    if stuck == 2 and len(words) == 4 and words[1].isidentifier():
        cure = f"Write `{words[1]}({words[2]})`. Between two answers, put a comma."
        return "unexpected-word", "What an action is given goes in brackets.", cure
    return None


def in_a_phase(words: list[str]) -> Hint | None:
    """For a line among the steps of play."""
    if words[0] != "prefer" or not words[1].isidentifier() or "chooses" in words:
        return None
    return "misplaced-line", "`prefer` belongs in a strategy.", _OPENINGS["strategy"]
