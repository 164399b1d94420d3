"""Boards: their declarations, and the questions that a rulebook can ask of them."""

from __future__ import annotations

import itertools
from collections.abc import Sequence

from ...base.diagnostics import did_you_mean, mistake
from ...loading.tables.reading import Table
from ...model.expr import (
    Const,
    ConstantTable,
    Fault,
    Lookup,
    Op,
    op,
)
from ...model.types import NUMBER, Datum, Kind, Member, Type
from ...syntax import nodes as ast
from ..bodies import expressions
from ..context import Board, Context, Value
from . import grids, kinds, regions

_LARGEST_DISTANCE_TABLE = 1_000
QUERIES = {
    "next_to": "place",
    "distance": "place, other_place",
    "walk": "start, steps, places_to_pass",
    "reach": "start, steps, places_to_pass",
    "step": "square, columns, rows",
    "lines": "square, length",
}
OF_LATTICES = ("step", "lines", "ray")  # a map cannot answer these


def declare_map(node: ast.Board, table: Table, cx: Context) -> Board:
    kind = cx.finite_kind(node.kind)
    if not {"links", "one_way"} & set(table.columns):
        raise mistake(
            "missing-column",
            node.table.span,
            f"{table.source.name} does not say which places are linked.",
            "Give it a column `links`, listing each place's neighbours.",
        )
    links: list[list[int]] = [[] for _ in kind.members]
    returns: list[tuple[int, int]] = []
    for row in table.rows:
        with cx.checker.recovering():
            here = kinds.member_named(kind, row.cells["name"].text, row.cells["name"].span)
            cx.checker.listener.cell(row.cells["name"].span, kind, here)
            kinds.read_display(kind.members[here], row)
            for column in ("links", "one_way"):
                cell = row.cells.get(column)
                for entry in cell.entries() if cell and not cell.is_blank else []:
                    there = kinds.member_named(kind, entry.text, entry.span)
                    cx.checker.listener.cell(entry.span, kind, there)
                    links[here].append(there)
                    returns += [(there, here)] if column == "links" else []
    for here, there in returns:
        links[here].append(there)
    rows = (tuple(x for x in dict.fromkeys(near) if not kind.members[x].removed) for near in links)
    return Board(node.name.text, kind, node.span, ConstantTable(tuple(rows), Type(kind, many=True)))


def query(board: Board, name: ast.Name, arguments: Sequence[ast.Expression], cx: Context) -> Value:
    wanted = QUERIES.get(name.text)
    if wanted is None or (name.text in OF_LATTICES and not board.lattice):
        known = [*QUERIES, *regions.QUERIES]
        known = [query for query in known if board.lattice or query not in OF_LATTICES]
        raise mistake(
            "unknown-field",
            name.span,
            f"The board `{board.name}` has no `{name.text}`.",
            did_you_mean(name.text, known, f"It has: {', '.join(known)}."),
        )
    expressions.check_count(name, arguments, f"{board.name}.{name.text}", wanted.split(", "))
    place = Type(board.kind)
    start = expressions.typed(arguments[0], cx, place)
    match name.text:
        case "next_to":
            return Value(Lookup(board.links, start), place.listed)
        case "distance":
            other = expressions.typed(arguments[1], cx, place)
            pair = op("add", op("multiply", start, Const(len(board.kind.members))), other)
            if board.distances is None:
                cx.checker.spend(name.span, items=min(len(board.kind.members), 1_000) ** 2)
                board.distances = _distances(board, name)
            return Value(Lookup(board.distances, pair), board.distances.type)
        case "step":
            assert board.lattice
            moves = [(expressions.typed(move, cx, NUMBER), move) for move in arguments[1:]]
            landing = grids.step(board, start, moves, cx)
            return Value(landing, place if board.lattice.growth else place.or_none)
        case "lines":
            length, squares = max(expressions.fixed_number(arguments[1], cx), 1), board.kind.members
            if length not in board.lines:
                cx.checker.spend(name.span, len(squares), 4 * len(squares) * min(length, 100))
                _add_lines(board, length, cx)
            return Value(Lookup(board.lines[length], start), board.lines[length].type)
    steps = expressions.typed(arguments[1], cx, NUMBER)
    through = expressions.typed(arguments[2], cx, place.listed)
    fault = Fault("There are too many walks of this length to try.", name.span)
    return Value(Op(name.text, (start, steps, through), fault, board.links), place.listed)


def _distances(board: Board, name: ast.Node) -> ConstantTable:
    size = len(board.kind.members)
    if size > _LARGEST_DISTANCE_TABLE:
        raise mistake(
            "too-many-members",
            name.span,
            f"`distance` works on boards of up to {_LARGEST_DISTANCE_TABLE:,} places.",
            "Use `reach`, or work it out from columns and rows.",
        )
    rows: list[Datum] = []
    for start in range(size):
        found, queue = {start: 0}, [start]
        for here in queue:
            near = board.links.rows[here]
            assert isinstance(near, tuple)
            for there in near:
                if there not in found:
                    found[there] = found[here] + 1
                    queue.append(there)
        rows += map(found.get, range(size))
    return ConstantTable(tuple(rows), NUMBER.or_none if None in rows else NUMBER)


def _add_lines(board: Board, length: int, cx: Context) -> None:
    """Straight lines of a grid, diagonals included, and which of them cross each square."""
    lattice, members = board.lattice, board.kind.members
    assert lattice
    line, ways = _line_kind(board), (board.diagonal or board).steps
    longest = max(len(lattice.columns), len(lattice.rows))
    crossing: list[list[int]] = [[] for _ in members]
    for cell, (x, y) in itertools.product(lattice.cells, ways[: len(ways) // 2]):
        if length > longest or lattice.beyond(cell, (x * (length - 1), y * (length - 1))) is None:
            continue
        squares = tuple(lattice.beyond(cell, (x * n, y * n)) or 0 for n in range(length))
        if board.size or not any(members[square].removed for square in squares):
            name = "_".join(members[end].name for end in (squares[0], squares[-1]))
            value = line.add(Member(name, name, attributes={"squares": squares}))
            for square in squares:
                crossing[square].append(value)
    board.lines[length] = ConstantTable(tuple(map(tuple, crossing)), Type(line, many=True))
    # Rules that were checked earlier may be given the new lines too.
    for (kind, name), table in cx.checker.tables.items():
        if kind is line:
            table.rows = expressions.table_rows(line, name)


def _line_kind(board: Board) -> Kind:
    """One kind holds a grid's lines of every length, so that they can share a list."""
    for table in board.lines.values():
        return table.type.kind
    return Kind("Line", attributes={"squares": Type(board.kind, many=True)}, board=board.name)
