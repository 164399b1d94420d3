"""Boards: their declarations, and the questions that a rulebook can ask of them."""

from __future__ import annotations

import itertools
from collections.abc import Sequence

from ...base.diagnostics import did_you_mean, mistake
from ...loading.tables.reading import Table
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
    Op,
    all_of,
    op,
)
from ...model.types import NUMBER, Datum, Kind, Member, Type
from ...syntax import nodes as ast
from ..bodies import expressions
from ..context import Board, Context, Value
from . import kinds

_STRAIGHT = ((0, 1), (1, 0), (0, -1), (-1, 0))
_WITH_DIAGONALS = ((0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1))
_LARGEST_DISTANCE_TABLE = 1_000
QUERIES = {
    "next_to": "place",
    "distance": "place, other_place",
    "walk": "start, steps, places_to_pass",
    "reach": "start, steps, places_to_pass",
    "step": "square, columns, rows",
    "lines": "square, length",
}


def declare_grid(node: ast.Grid, kind: Kind, cx: Context) -> Board:
    columns, rows = (expressions.fixed_number(size, cx) for size in (node.columns, node.rows))
    if min(columns, rows) < 1:
        raise mistake(
            "empty-kind", node.span, "This grid has no squares.", "Make it 1 by 1 or more."
        )
    kinds.check_size(kind, columns * rows, node.span)
    cx.checker.spend(node.span, members=columns * rows)
    kind.attributes.update(column=NUMBER, row=NUMBER)
    kind.combined.update(column=tuple(range(1, columns + 1)), row=tuple(range(1, rows + 1)))
    squares = list(itertools.product(*kind.combined.values()))
    for column, row in squares:
        name = f"{chr(ord('a') + column - 1)}{row}" if columns <= 26 else f"c{column}r{row}"
        kind.add(Member(name, name, node.span, attributes={"column": column, "row": row}))

    def board(steps: tuple[tuple[int, int], ...]) -> Board:
        links = (
            tuple(
                (column + x - 1) * rows + row + y - 1
                for x, y in steps
                if 1 <= column + x <= columns and 1 <= row + y <= rows
            )
            for column, row in squares
        )
        table = ConstantTable(tuple(links), Type(kind, many=True))
        return Board(node.name.text, kind, node.span, table, (columns, rows))

    grid = board(_STRAIGHT)
    grid.diagonal = board(_WITH_DIAGONALS)
    grid.diagonal.lines = grid.lines
    return grid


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
            kinds.read_display(kind.members[here], row)
            for column in ("links", "one_way"):
                cell = row.cells.get(column)
                for entry in cell.entries() if cell and not cell.is_blank else []:
                    there = kinds.member_named(kind, entry.text, entry.span)
                    links[here].append(there)
                    returns += [(there, here)] if column == "links" else []
    for here, there in returns:
        links[here].append(there)
    rows = (tuple(x for x in dict.fromkeys(near) if not kind.members[x].removed) for near in links)
    return Board(node.name.text, kind, node.span, ConstantTable(tuple(rows), Type(kind, many=True)))


def query(board: Board, name: ast.Name, arguments: Sequence[ast.Expression], cx: Context) -> Value:
    wanted = QUERIES.get(name.text)
    if wanted is None or (name.text in ("step", "lines") and not board.size):
        known = list(QUERIES)[: None if board.size else 4]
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
            return Value(_step(board, start, arguments, cx), place.or_none)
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


def _step(board: Board, start: Expr, arguments: Sequence[ast.Expression], cx: Context) -> Expr:
    assert board.size
    square, column, row = Local("square", Type(board.kind)), Local("x", NUMBER), Local("y", NUMBER)
    inside: list[Expr] = []
    for local, size in zip((column, row), board.size, strict=True):
        inside += [op("less", Const(0), local), op("less", local, Const(size + 1))]
    rows = Const(board.size[1])
    landing = op("subtract", op("add", op("multiply", column, rows), row), Const(board.size[1] + 1))
    result: Expr = Cond(all_of(inside), landing, NOTHING)
    for local, name, argument in ((row, "row", arguments[2]), (column, "column", arguments[1])):
        origin = Lookup(expressions.attribute_table(board.kind, name, cx), square)
        moved = expressions.arithmetic(
            "add", origin, expressions.typed(argument, cx, NUMBER), argument
        )
        result = Let(local, moved, result)
    return Let(square, start, result)


def _add_lines(board: Board, length: int, cx: Context) -> None:
    """Straight lines of a grid, diagonals included, and which of them cross each square."""
    assert board.size
    columns, rows = board.size
    line = _line_kind(board)
    crossing: list[list[int]] = [[] for _ in board.kind.members]
    for column, row, (x, y) in itertools.product(range(columns), range(rows), _WITH_DIAGONALS[:4]):
        if column + x * (length - 1) < columns and 0 <= row + y * (length - 1) < rows:
            squares = tuple((column + x * n) * rows + row + y * n for n in range(length))
            name = "_".join(board.kind.members[end].name for end in (squares[0], squares[-1]))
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
