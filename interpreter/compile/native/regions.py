"""Writes regions and rays as operations on a whole board at once, held as bits (bitboards)."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...model.expr import Cond, ConstantTable, Expr, Let, Op
from ...model.operations.regions import OFF_BOARD
from .shapes import Packing
from .unit import rows_of

if TYPE_CHECKING:
    from .writer import Writer

ON_BITS = ("around", "group", "groups", "ray")
_MOST_SHIFTS = 8


def _shifted(bag: str, words: int, mask: int, distance: int, word: int) -> list[str]:
    """The terms of one word of `(bag & mask) << distance`. The distance may be negative."""
    terms = []
    for source in range(words):
        bits, by = mask >> 64 * source & 2**64 - 1, distance + 64 * (source - word)
        if abs(by) < 64 and (bits << by if by > 0 else bits >> -by) & 2**64 - 1:
            terms.append(f"({bag}.w[{source}] & {bits:#x}ull) {'<<' if by > 0 else '>>'} {abs(by)}")
    return terms


class RegionWriter:
    """Writes one board operation whose result is a bag with this packing."""

    def __init__(self, c: Writer, table: ConstantTable, packing: Packing) -> None:
        self.c, self.table, self.packing, self.kind = c, table, packing, c.unit.bag(packing)

    def bag(self, expr: Op) -> str:
        """The operation's result."""
        c, kind = self.c, self.kind
        if expr.name == "ray":
            return self._ray(*expr.args)
        *starts, places = (c.variable(self._set(arg), kind) for arg in expr.args)
        if expr.name == "around":
            return f"{kind}_outside({self._neighbours(places)}, {places})"
        if expr.name == "group":
            left = c.variable(places, kind)
            self._flood(f"{kind}_common({starts[0]}, {left})", left)
            return f"{kind}_outside({places}, {left})"
        firsts = c.empty_bag(self.packing)
        with c.under(f"while ({kind}_any({places}))"):
            first = c.empty_bag(self.packing)
            c.line(f"{kind}_put(&{first}, {kind}_lowest({places}));")
            c.line(f"{firsts} = {kind}_either({firsts}, {first});")
            self._flood(first, places)
        return firsts

    def _set(self, expr: Expr) -> str:
        """A list's items as a bag, however often each comes."""
        c, kind = self.c, self.kind
        if c.lists.fits(expr, self.packing):
            return c.lists.bag(expr, self.packing)
        if isinstance(expr, Let):
            with c.lists.let(expr):
                return self._set(expr.body)
        made = c.empty_bag(self.packing)
        match expr:
            case Cond():
                c.lists.either(expr, lambda way: c.line(f"{made} = {self._set(way)};"))
            case Op(name="join") if not c.shapes.may_overflow(expr):
                for part in expr.args:
                    c.line(f"{made} = {kind}_either({made}, {self._set(part)});")
            case _:
                c.lists.each_line(expr, lambda x: c.line(f"{kind}_put(&{made}, {x});"))
        return made

    def _flood(self, starts: str, left: str) -> None:
        """Takes the starts, and all that they are joined to, out of the variable `left`."""
        c, kind = self.c, self.kind
        front = c.variable(starts, kind)
        with c.under(f"while ({kind}_any({front}))"):
            c.line(f"{left} = {kind}_outside({left}, {front});")
            c.line(f"{front} = {kind}_common({self._neighbours(front)}, {left});")

    def _neighbours(self, bag: str) -> str:
        """All that the bag's places link to. On a regular board, that is a few shifts."""
        c, kind, words, links = self.c, self.kind, self.packing.words, rows_of(self.table)
        masks: dict[
            int, int
        ] = {}  # by the difference between a link's ends, where such links start
        for here, near in enumerate(links):
            for there in near:
                masks[there - here] = masks.get(there - here, 0) | 1 << here
        if len(masks) <= _MOST_SHIFTS:
            terms = (
                [x for by, mask in masks.items() for x in _shifted(bag, words, mask, by, word)]
                for word in range(words)
            )
            return c.variable(f"{{{{{', '.join(' | '.join(x) or '0' for x in terms)}}}}}", kind)
        table = c.unit.bags(self.packing, (sorted(set(near)) for near in links))
        made = c.empty_bag(self.packing)
        add = f"{made} = {kind}_either({made}, {table}[rw_index(m, {{}}, {len(links)})]);"
        c.lists.each_in_bag(bag, self.packing, lambda place: c.line(add.format(place)))
        return made

    def _ray(self, start: Expr, directions: Expr, through: Expr) -> str:
        """Each whole ray comes from a table, less the whole ray from its nearest obstacle."""
        c, kind, onward = self.c, self.kind, rows_of(self.table)
        count = len(onward[0])
        if (self.table, "rays") not in c.unit.tables:
            rays = (
                _whole_ray(onward, at, way) for at in range(len(onward)) for way in range(count)
            )
            c.unit.tables[self.table, "rays"] = c.unit.bags(self.packing, rays)
        table = c.unit.tables[self.table, "rays"]
        origin = c.named(c.index(start, len(onward)))
        ways = c.lists.array(directions)
        passable, made = c.variable(self._set(through), kind), c.empty_bag(self.packing)

        def follow(direction: str) -> None:
            way = c.variable(f"rw_index(m, {direction}, {count})")
            whole = c.variable(f"{table}[{origin} * {count} + {way}]", kind)
            stops = c.variable(f"{kind}_outside({whole}, {passable})", kind)
            if self.packing.words == 1:
                c.line(f"{made}.w[0] |= ray_until({whole}.w[0], {stops}.w[0], {origin});")
                return
            with c.under(f"if ({kind}_any({stops}))"):
                # Places are numbered along each ray, upwards or downwards.
                low = c.variable(f"{kind}_lowest({stops})")
                nearest = f"({low} > {origin} ? {low} : {kind}_highest({stops}))"
                c.line(f"{whole} = {kind}_outside({whole}, {table}[{nearest} * {count} + {way}]);")
            c.line(f"{made} = {kind}_either({made}, {whole});")

        c.lists.each_in_array(ways, follow)
        return made


def _whole_ray(onward: list[tuple[int, ...]], place: int, direction: int) -> list[int]:
    found = []
    while (place := onward[place][direction]) != OFF_BOARD:
        found.append(place)
    return found
