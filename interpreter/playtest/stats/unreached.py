"""The lines of a rulebook that no game ran."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ...base.source import Span
from ...base.text import counted
from ...machine.game import Game
from ...machine.internal import engine_of
from ...model.tree import Return
from ..run.tally import Line, Tally
from .schema import Finding, UnreachedBlock
from .wording import listing


def _opens(span: Span, later: Span) -> bool:
    """Whether `later` lies inside the block that starts at `span`."""
    lines = span.source.lines[span.line : later.line]
    code = (line for line in lines if line.strip() and not line.lstrip().startswith("#"))
    inside = all(len(line) - len(line.lstrip()) >= span.column - 1 for line in code)
    return span.source.name == later.source.name and inside


def _start(span: Span) -> Line:
    return span.source.name, span.line, span.column


def _from_start(span: Span) -> str:
    """The block's first line. A » marks where it starts in a line such as `if TEST: stop`."""
    before, rest = span.source_line[: span.column - 1], span.source_line[span.column - 1 :]
    text = f"{before.strip()} »{rest}" if before.strip() else rest
    return re.sub(r"\s{2,}#.*", "", text).strip()


def _within(span: Span) -> str:
    """The declaration around a block, such as `phase turn` or `phase effect of pilot`."""
    heads, depth = list[str](), len(span.source_line)
    for line in reversed(span.source.lines[: span.line]):
        indent = len(line) - len(line.lstrip())
        if indent < depth and line.strip() and not line.lstrip().startswith("#"):
            heads, depth = [re.split(r"[(:=,]| of ", line)[0].strip(), *heads], indent
    # A member's own phase or rule is under the member's name, inside its kind.
    own = next((at for at in (2, 1) if re.match("(phase|rule) ", "".join(heads[at:]))), 0)
    return f"{heads[own]} of {heads[own - 1]}" if own == 2 else heads[own]


def never_ran(played: list[tuple[Game, Tally]]) -> list[UnreachedBlock]:
    """The first line of each of the author's blocks that no game reached, outermost only."""
    ran = {line for _, tally in played for line in tally.ran}
    # A rule of one expression may be inlined, and then its runs are not recorded.
    bodies = (routine.body for game, _ in played for routine in engine_of(game).rules.graph)
    ran |= {
        _start(body[0].span) for body in bodies if len(body) == 1 and isinstance(body[0], Return)
    }
    blocks = {
        _start(span): span
        for game, tally in played
        if tally.games
        for span in engine_of(game).program.blocks
        if not span.source.name.startswith(("stdlib/", "(built in)"))
        if span.text.partition(" ")[0] != "fail"  # which is not meant to run
    }
    missed: list[Span] = []
    for place in sorted(blocks.keys() - ran):
        if not (missed and _opens(missed[-1], blocks[place])):
            missed.append(blocks[place])
    return [
        {"file": s.source.name, "line": s.line, "text": _from_start(s), "within": _within(s)}
        for s in missed
    ]


def findings(missed: list[UnreachedBlock]) -> Iterator[Finding]:
    """A sentence that says where they are."""
    if missed:
        places = listing([f"`{name}`" for name in dict.fromkeys(b["within"] for b in missed)], 3)
        text = f"{counted(len(missed), 'part')} of the rulebook never ran, in {places}."
        yield {"level": "note", "text": text}
