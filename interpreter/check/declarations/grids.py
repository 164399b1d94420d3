"""Boards of squares or hexes, with their own kinds: fixed, growing, or one for each player."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ...base import limits
from ...base.diagnostics import mistake
from ...model.expr import (
    NOTHING,
    Cond,
    Const,
    ConstantTable,
    Expr,
    Fault,
    Let,
    Local,
    Lookup,
    all_of,
    op,
)
from ...model.geometry import Cell, Lattice, Step
from ...model.types import NUMBER, Datum, Kind, Member, Type
from ...syntax import nodes as ast
from ..bodies import expressions
from ..context import Board, Context, Meaning, Value
from . import kinds

WITH_DIAGONALS = ((0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1))


def declare(node: ast.Grid, kind: Kind, owned: bool, cx: Context) -> Board:
    """Fills the kind with the board's places. If it is `owned`, each player has such a board."""
    lattice = replace(_lattice(node, cx), seats=len(cx.checker.player.members) * owned)
    kinds.check_size(kind, lattice.area, node.span)
    cx.checker.spend(node.span, members=lattice.area)
    if owned:
        kind.attributes["owner"] = Type(cx.checker.player)
        kind.combined["owner"] = cx.checker.player.values
    kind.attributes.update(column=NUMBER, row=NUMBER)
    kind.combined.update(column=tuple(lattice.columns), row=tuple(lattice.rows))
    for cell in lattice.cells:
        member = Member(*_named(cell, lattice), node.span)
        member.attributes.update(zip(kind.combined, cell[not owned :], strict=True))
        kind.add(member)
    is_rectangle = not (owned or lattice.hexes or lattice.growth)
    size = (len(lattice.columns), len(lattice.rows)) if is_rectangle else None

    def board(steps: tuple[Step, ...]) -> Board:
        table = ConstantTable(lattice.links(steps), Type(kind, many=True))
        return Board(node.name.text, kind, node.span, table, size, lattice=lattice, steps=steps)

    grid = board(tuple(lattice.steps.values()))
    if not lattice.hexes:
        grid.diagonal = board(WITH_DIAGONALS)
        grid.diagonal.lines = grid.lines
    return grid


def _lattice(node: ast.Grid, cx: Context) -> Lattice:
    layout = node.layout
    written = (size for size in layout.children if isinstance(size, ast.Expression))
    sizes = [expressions.fixed_number(size, cx) for size in written]
    hexes = isinstance(layout, ast.Hexes | ast.GrowingHexes)
    if min(sizes) < 1:
        message = f"This grid has no {'hexes' if hexes else 'squares'}."
        hint = f"Make it {' by '.join('1' * len(sizes))} or more."
        raise mistake("empty-kind", node.span, message, hint)
    if isinstance(layout, ast.Growing | ast.GrowingHexes):
        if sizes[0] > (most := Lattice.most_growth(limits.MEMBERS)):
            message = f"A map can grow up to {most} places."
            raise mistake("too-many-members", layout.span, message, "Use a smaller number.")
        return Lattice.growing(sizes[0], hexes)
    if len(sizes) == 1:
        return Lattice(range(1, 2 * sizes[0]), range(1, 2 * sizes[0]), hexes, hexagon=True)
    return Lattice(range(1, sizes[0] + 1), range(1, sizes[1] + 1), hexes)


def _named(cell: Cell, lattice: Lattice) -> tuple[str, str]:
    """A cell's name and title."""
    seat, column, row = cell
    if lattice.growth:
        ways = [("WE"[column > 0], column), ("SN"[row > 0], row)]
        title = "".join(f"{way}{abs(steps)}" for way, steps in ways if steps) or "centre"
    elif len(lattice.columns) <= 26:
        title = f"{chr(ord('a') + column - 1)}{row}"
    else:
        title = f"c{column}r{row}"
    if lattice.seats:
        return f"p{seat + 1}_{title.lower()}", f"Player {seat + 1}'s {title}"
    return title.lower(), title


def finish(board: Board, cx: Context) -> None:
    """Closes the gaps that `remove` left, and makes `p.NAME` the list of a player's own places."""
    places = board.kind.members
    for each in filter(None, () if board.size else (board, board.diagonal)):
        each.links.rows = tuple(_kept(row, board.kind) for row in each.links.rows)
    for name, holds in board.kind.attributes.items():
        if holds.kind.is_finite and len(holds.kind.values) < len(holds.kind.members):
            for place in places if holds.many or name == "opposite" else ():
                place.attributes[name] = _kept(place.attributes[name], holds.kind)
            board.kind.attributes[name] = holds.or_none if name == "opposite" else holds
    if "owner" in board.kind.attributes:
        player = cx.checker.player
        player.attributes[board.name] = Type(board.kind, many=True)
        for seat, member in enumerate(player.members):
            own = (at for at in board.kind.values if places[at].attributes["owner"] == seat)
            member.attributes[board.name] = tuple(own)


def _kept(value: Datum, kind: Kind) -> Datum:
    if isinstance(value, tuple):
        return tuple(item for item in value if not kind.members[item].removed)
    return None if value is None or kind.members[value].removed else value


def places_in_box(board: Board) -> ConstantTable:
    """The place for each seat, column and row, or none where the board has no such place."""
    assert board.lattice
    if board.box is None:
        members, values = board.kind.members, map(board.lattice.cells.get, board.lattice.box)
        rows = tuple(None if v is None or members[v].removed else v for v in values)
        board.box = ConstantTable(rows, Type(board.kind, optional=None in rows))
    return board.box


def from_box(number: Expr, kind: Kind, node: ast.Node, cx: Context) -> Expr:
    """The member that `KIND(...)` names, given its number among all the combinations."""
    for board in cx.checker.boards:
        if board.kind is kind and board.lattice and board.lattice.hexagon:
            fault = Fault(f"No {kind.name} has that column and row.", node.span)
            rows = tuple(map(board.lattice.cells.get, board.lattice.box))
            table = ConstantTable(rows, Type(kind).or_none)
            return op("present", Lookup(table, number), fault=fault)
    return number


def whole_board(found: Meaning, node: ast.Node, cx: Context) -> Board | None:
    """The board that `p.NAME` is a share of. It answers queries for every player's."""
    if isinstance(node, ast.Field) and isinstance(found, Value) and found.type.many:
        for board in cx.checker.boards:
            if board.kind is found.type.kind and board.name == node.name.text:
                return board if board.name in cx.checker.player.attributes else None
    return None


def step(board: Board, start: Expr, moves: Sequence[tuple[Expr, ast.Node]], cx: Context) -> Expr:
    """The place so many columns and rows away, or none. Each move comes with how it is written."""
    lattice, place = board.lattice, Local("square", Type(board.kind))
    assert lattice

    def attribute(name: str) -> Expr:
        return Lookup(expressions.attribute_table(board.kind, name, cx), place)

    column, row = Local("x", NUMBER), Local("y", NUMBER)  # counted from 1
    columns, rows = len(lattice.columns), len(lattice.rows)
    landing = op("add", op("multiply", column, Const(rows)), row)
    result: Expr = op("subtract", landing, Const(rows + 1))
    if lattice.seats:
        result = op("add", result, op("multiply", attribute("owner"), Const(columns * rows)))
    if not board.size and places_in_box(board).type.optional:
        result = Lookup(places_in_box(board), result)
    if not lattice.growth:
        inside: list[Expr] = []
        for local, size in ((column, columns), (row, rows)):
            inside += [op("less", Const(0), local), op("less", local, Const(size + 1))]
        result = Cond(all_of(inside), result, NOTHING)
    for local, name, (move, written) in ((row, "row", moves[1]), (column, "column", moves[0])):
        moved = expressions.arithmetic("add", attribute(name), move, written)
        if lattice.growth:
            moved = expressions.arithmetic("add", moved, Const(-lattice.rows.start), written)
            moved = expressions.arithmetic("modulo", moved, Const(rows), written)
            moved = op("add", moved, Const(1))
        result = Let(local, moved, result)
    return Let(place, start, result)
