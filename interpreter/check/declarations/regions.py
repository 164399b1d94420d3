"""The questions about a board's regions, rays and routes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import cast

from ...base import limits
from ...base.diagnostics import mistake
from ...model.expr import Cond, Const, ConstantTable, Expr, Fault, Let, Local, Lookup, Op, op
from ...model.operations.regions import OFF_BOARD, Rows
from ...model.types import FLAG, NUMBER, Kind, Member, Type
from ...syntax import nodes as ast
from ..bodies import expressions as ex
from ..context import Board, Context, Value

# Each query's arguments, and how many of them it needs.
QUERIES = {
    "around": (["places"], 1),
    "group": (["start", "places"], 2),
    "groups": (["places"], 1),
    "ray": (["start", "direction", "places_to_pass"], 2),
    "longest_route": (["places_or_roads", "places_to_pass"], 1),
}


def query(board: Board, name: ast.Name, given: Sequence[ast.Expression], cx: Context) -> Value:
    wanted, fewest = QUERIES[name.text]
    wanted = wanted[: max(fewest, len(given))]
    ex.check_count(name, given, f"{board.name}.{name.text}", wanted)
    places = Type(board.kind).listed
    if name.text == "ray":
        return Value(_ray(board, name, given, cx), places)
    if name.text == "longest_route":
        return Value(_longest_route(board, name, given, cx), NUMBER)
    links = _links(board, both_ways=name.text != "around")
    lists = tuple(_one_or_more(argument, board.kind, cx) for argument in given)
    return Value(Op(name.text, lists, None, links), places)


def _one_or_more(node: ast.Expression, kind: Kind, cx: Context) -> Expr:
    wanted = Type(kind).listed
    found = ex.value(node, cx, wanted)
    if found.type.many:
        return ex.conform(found, node, wanted)
    return op("make", ex.conform(found, node, wanted.item))


def _links(board: Board, both_ways: bool) -> ConstantTable:
    """The links to places in the game. Groups go back along one-way links, so none overlap."""
    key = "both ways" if both_ways else "onward"
    if key not in board.tables:
        links, kept = cast(Rows, board.links.rows), set(board.kind.values)
        joined = [set(near) for near in links]
        for here, near in enumerate(links if both_ways else ()):
            for there in near:
                joined[there].add(here)
        rows = tuple(tuple(sorted(near & kept)) for near in joined)
        board.tables[key] = ConstantTable(rows, board.links.type)
    return board.tables[key]


# Rays


def _ray(board: Board, name: ast.Name, given: Sequence[ast.Expression], cx: Context) -> Expr:
    start, directions = ex.typed(given[0], cx, Type(board.kind)), ex.value(given[1], cx)
    ex.check_kind_known(directions, given[1])
    kind, places = directions.type.kind, Type(board.kind).listed
    onward = _onward(board, kind, name, given[1], cx)
    through = ex.typed(given[2], cx, places) if given[2:] else Const(board.kind.values)
    if directions.type.many:
        return Op("ray", (start, directions.expr, through), None, onward)
    # The operation sorts its places, and a single ray reads from its start outwards.
    origin, way, found = Local("start", places.item), Local("way", Type(kind)), Local("ray", places)
    falls = tuple(
        int(any(OFF_BOARD != row[at] < here for here, row in enumerate(cast(Rows, onward.rows))))
        for at in range(len(kind.members))
    )
    outwards = Cond(Lookup(ConstantTable(falls, FLAG), way), op("reverse", found), found)
    ray = Let(found, Op("ray", (origin, op("make", way), through), None, onward), outwards)
    return Let(origin, start, Let(way, ex.conform(directions, given[1], Type(kind)), ray))


def _pair(member: Member, names: Sequence[str]) -> tuple[int, int]:
    first, second = (cast(int, member.attributes.get(name, 0)) for name in names)
    return first, second


def _onward(board: Board, kind: Kind, name: ast.Name, node: ast.Node, cx: Context) -> ConstantTable:
    """For each place, the next place in each direction of this kind."""
    if kind in board.tables:
        return board.tables[kind]
    lattice = board.lattice
    if not lattice:
        message = f"The board `{board.name}` is a map of links, so it has no straight lines."
        raise mistake("unknown-field", name.span, message, "Use `reach` or `walk`.")
    if lattice.growth:
        message = f"The map `{board.name}` has no rim, so a ray on it would never end."
        hint = f"For a row, write `{board.name}.group(start, laid where it.row == start.row)`."
        raise mistake("unknown-field", name.span, message, hint)
    steps = [each for each, holds in kind.attributes.items() if holds == NUMBER][:2]
    if len(steps) < 2 or kind is board.kind:
        raise mistake(
            "wrong-type",
            node.span,
            f"`{node.span.text}` is not a direction.",
            "A direction has two numbers, the columns and rows of one step. Declare some, as in "
            "`kind Way(east: Number, north: Number): up(0, 1), right(1, 0)`.",
        )
    members = board.kind.members
    cx.checker.spend(node.span, items=len(members) * len(kind.members))
    moves = [_pair(member, steps) for member in kind.members]
    ahead = ((lattice.beyond(c, m) if any(m) else None for m in moves) for c in lattice.cells)
    rows = tuple(
        tuple(OFF_BOARD if at is None or members[at].removed else at for at in row) for row in ahead
    )
    return board.tables.setdefault(kind, ConstantTable(rows, NUMBER.listed))


# Routes


def _longest_route(
    board: Board, name: ast.Name, given: Sequence[ast.Expression], cx: Context
) -> Expr:
    parts = ex.listed(given[0], cx, Type(board.kind).listed)
    fault = Fault(
        f"There are too many routes to try: the search stops after {limits.ROUTE_STEPS:,} steps.",
        name.span,
    )
    whole = board.whole or board
    if whole.lattice and "edges" in whole.parts and parts.type.kind is whole.parts["edges"].kind:
        # Edges that meet at a fork are all next to each other, so a route has to know its corners.
        pairs = [pair for _, pair in sorted(whole.lattice.ends().items())]
        roads = ConstantTable(tuple((*pair, 1) for pair in pairs), NUMBER.listed)
        every = Const(tuple(range(1 + max(map(max, pairs)))))
        through = _corners(whole, given[1], cx) if given[1:] else every
        return Op("longest_trail", (parts.expr, through), fault, roads)
    if Type(board.kind).listed.accepts(parts.type) and len(given) == 1:
        return Op("longest_path", (parts.expr,), fault, board.links)
    ends, roads = _roads(board, parts.type.kind, given[0])
    through = ex.typed(given[1], cx, Type(ends).listed) if given[1:] else Const(ends.values)
    return Op("longest_trail", (parts.expr, through), fault, roads)


def _corners(whole: Board, node: ast.Expression, cx: Context) -> Expr:
    if "corners" not in whole.parts:
        message = f"A route of edges passes corners, and `{whole.name}` has none declared."
        hint = f"Add `board crossings of Corner: corners of {whole.name}`."
        raise mistake("wrong-type", node.span, message, hint)
    return ex.typed(node, cx, Type(whole.parts["corners"].kind).listed)


def _roads(board: Board, kind: Kind, node: ast.Node) -> tuple[Kind, ConstantTable]:
    """The kind of a road's ends, and a row for each road: its two ends and its length."""
    names = [name for name, holds in kind.attributes.items() if holds.kind is board.kind]
    rows = []
    for member in kind.members:
        written = [member.attributes.get(name) for name in names]
        ends = [end for x in written for end in (x if isinstance(x, tuple) else [x])]
        length = member.attributes["length"] if kind.attributes.get("length") == NUMBER else 1
        if len(ends) != 2 or None in ends:
            break
        if not isinstance(length, int) or not 0 <= length <= limits.ROAD_LENGTH:
            message = f"The `length` of `{member.name}` is {length}."
            hint = f"A road's length runs from 0 to {limits.ROAD_LENGTH:,}."
            raise mistake("wrong-type", node.span, message, hint)
        rows.append((*cast(list[int], ends), length))
    if not rows or len(rows) < len(kind.members):
        place = board.kind.name
        raise mistake(
            "wrong-type",
            node.span,
            f"`{node.span.text}` is not a list of roads, each with two ends on `{board.name}`.",
            f"Give just a list of {place}, or declare roads: `kind Road(a: {place}, b: {place})`.",
        )
    return board.kind, ConstantTable(tuple(rows), NUMBER.listed)
