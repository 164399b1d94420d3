"""The corners, edges and sides of a board's squares or hexes. Each is a board with its own kind."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping

from ...base import limits
from ...base.diagnostics import did_you_mean, mistake
from ...model.expr import ConstantTable
from ...model.geometry import PARTS, Lattice, Part
from ...model.types import NUMBER, Datum, Kind, Member, Type
from ...syntax import nodes as ast
from ..context import Board, Context

_SHAPES = "Write `8 by 8`, `hexes 3`, `hexes 11 by 11`, `growing up to 40` or `corners of BOARD`."


def declare(node: ast.Grid, written: ast.Expression, kind: Kind, cx: Context) -> Board:
    """Fills the kind for `corners of BOARD`, `edges of BOARD` or `sides of BOARD`."""
    part, whole, lattice = _read(written, cx)
    cells, numbers = whole.kind.members, lattice.parts(part)
    touching = _turned_round(dict(enumerate(numbers)))
    if len(touching) > limits.MEMBERS:
        cx.checker.broken_kinds.add(whole.kind)  # or each use of its parts would be reported too
        message = f"`{whole.name}` would have more than {limits.MEMBERS:,} {part}."
        most = Lattice.most_growth(limits.MEMBERS * lattice.area // len(touching))
        hint = f"Let it grow up to {most} at most." if lattice.growth else "Make it smaller."
        raise mistake("too-many-members", written.span, message, hint)
    cx.checker.spend(node.span, members=len(touching))
    points = list(lattice.points(part))
    for number, around in touching.items():
        at, cell = min((numbers[cell].index(number), cell) for cell in around)
        name = f"{cells[cell].name}_{points[at]}_{part[:-1]}"
        title = f"{cells[cell].title} {points[at].upper()} {part[:-1]}"
        kind.add(Member(name, title, node.span))
    _give(whole.kind, part, Type(kind, many=True), numbers)
    if lattice.seats:
        owners = (cells[around[0]].attributes["owner"] for around in touching.values())
        _give(kind, "owner", Type(cx.checker.player), owners)
    links = ConstantTable((), Type(kind, many=True))
    board = whole.parts[part] = Board(node.name.text, kind, node.span, links, whole=whole)
    if part == "sides":
        links.rows = _link_sides(kind, whole.kind, lattice, numbers)
    else:
        cell_word = "hexes" if lattice.hexes else "squares"
        _give(kind, cell_word, Type(whole.kind, many=True), map(tuple, touching.values()))
        links.rows = _link_along_edges(part, whole, lattice)
    return board


def remove_stranded(whole: Board) -> None:
    """Removes the parts that belong only to removed cells, and the links that ran along them."""
    lattice, cells = whole.lattice, whole.kind.values
    if not lattice or len(cells) == len(whole.kind.members):
        return
    kept = {}
    for part in PARTS:
        numbers = lattice.parts(part)
        kept[part] = {number for cell in cells for number in numbers[cell]}
    for part, board in whole.parts.items():
        for number, member in enumerate(board.kind.members):
            member.removed |= number not in kept[part]
    if corners := whole.parts.get("corners"):
        ends = lattice.ends()
        corners.links.rows = tuple(
            tuple(sum(ends[edge]) - corner for edge in edges if edge in kept["edges"])
            for corner, edges in _turned_round(ends).items()
        )


def _read(written: ast.Expression, cx: Context) -> tuple[Part, Board, Lattice]:
    word, name = written.children if isinstance(written, ast.Of) else (None, None)
    if not (isinstance(word, ast.Name) and isinstance(name, ast.Name)):
        raise mistake("bad-board", written.span, "This is not the shape of a board.", _SHAPES)
    if word.text not in PARTS:
        hint = did_you_mean(word.text, PARTS, "Write `corners`, `edges` or `sides`.")
        raise mistake("bad-board", word.span, f"A board has no `{word.text}`.", hint)
    whole = cx.find(name)
    if not (isinstance(whole, Board) and whole.lattice):
        known = [board.name for board in cx.checker.boards if board.lattice]
        cure = f"Name one, such as `{known[0]}`." if known else "Declare one, as with `hexes 3`."
        message = f"`{name.text}` is not a board of squares or hexes."
        raise mistake("bad-board", name.span, message, did_you_mean(name.text, known, cure))
    part = next(part for part in PARTS if part == word.text)
    if earlier := whole.parts.get(part):
        message = f"The {part} of `{whole.name}` are already the board `{earlier.name}`."
        raise mistake("duplicate-name", written.span, message, "Use that one.")
    return part, whole, whole.lattice


def _turned_round(lists: Mapping[int, Iterable[int]]) -> dict[int, list[int]]:
    """For each item of any list, in order, the keys of the lists that hold it."""
    found = defaultdict[int, list[int]](list)
    for key, items in sorted(lists.items()):
        for item in items:
            found[item].append(key)
    return dict(sorted(found.items()))


def _give(kind: Kind, name: str, holds: Type, values: Iterable[Datum]) -> None:
    kind.attributes[name] = holds
    for member, value in zip(kind.members, values, strict=True):
        member.attributes[name] = value


def _link_sides(
    kind: Kind, cells: Kind, lattice: Lattice, numbers: list[tuple[int, ...]]
) -> tuple[Datum, ...]:
    """A side is next to the other sides of its cell, and to the side that it touches."""
    count, opposites = len(lattice.steps), list[int | None]()
    for cell in lattice.cells:
        for at, step in enumerate(lattice.steps.values()):
            near = lattice.beyond(cell, step)
            opposites.append(None if near is None else numbers[near][at - count // 2])
    sides = range(len(opposites))
    _give(kind, "hex" if lattice.hexes else "square", Type(cells), (n // count for n in sides))
    _give(kind, "number", NUMBER, (n % count + 1 for n in sides))
    _give(kind, "opposite", Type(kind, optional=None in opposites), opposites)
    return tuple(
        tuple(
            near
            for near in (*numbers[side // count], opposite)
            if near is not None and near != side
        )
        for side, opposite in enumerate(opposites)
    )


def _link_along_edges(part: Part, whole: Board, lattice: Lattice) -> tuple[Datum, ...]:
    """Corners are next to each other if an edge joins them, and edges if they share a corner."""
    ends = lattice.ends()
    meeting = _turned_round(ends)
    if "corners" in whole.parts and "edges" in whole.parts:
        corner, edge = whole.parts["corners"].kind, whole.parts["edges"].kind
        _give(corner, "edges", Type(edge, many=True), map(tuple, meeting.values()))
        _give(edge, "corners", Type(corner, many=True), (ends[e] for e in sorted(ends)))
    if part == "corners":
        return tuple(tuple(sum(ends[e]) - c for e in near) for c, near in meeting.items())
    return tuple(
        tuple(near for end in ends[e] for near in meeting[end] if near != e) for e in sorted(ends)
    )
