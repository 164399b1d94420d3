"""What lies where when play begins, found by setting the game up many times."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

from ...base.source import Source
from ...loading.bundle import Document
from ...machine.data import ViewData
from ...machine.game import Game
from ...machine.internal import bundle_of, engine_of, position_of
from ...machine.values import index_of
from ...model.expr import Store
from ...model.types import Datum, Kind, Type
from ...syntax import nodes as ast
from ...syntax.parser import parse_declarations
from ..english.words import amount, listed, plural, value

# What is the same in this many set-ups is taken to be always so.
_TRIES, _MOST_CELLS = 120, 200_000
_MOST_SORTS, _MOST_GROUPS = 8, 16
_LONGEST = 150  # letters
_NO_PLAY = "change play: nothing\nchange score(p) = 0\nchange winners = players\n"
_VARIES = "as set-up decides"


class Opening:
    """The table after `setup`. Raises GameFault if the game cannot be set up."""

    def __init__(self, game: Game) -> None:
        bundle, source = bundle_of(game), Source("(built in)", _NO_PLAY)
        tests = ast.Always | ast.EndWhen
        layers = [
            replace(layer, declarations=[n for n in layer.declarations if not isinstance(n, tests)])
            for layer in bundle.layers
        ]
        layers.append(Document(source, bundle.header, parse_declarations(source), [], {}))
        short = Game(replace(bundle, layers=layers), game.players, game.options, "python")
        engine = engine_of(short)
        cells = sum(store.cells for store in engine.stores)
        states = [short.start(seed) for seed in range(min(_TRIES, 20 + _MOST_CELLS // (cells + 1)))]
        for state in states:
            state.playout()
        slots = [position_of(state).slots for state in states]
        self._held: dict[Store, list[Sequence[Datum]]] = {
            ours: [[engine.contents(s, cell, each) for each in slots] for cell in range(s.cells)]
            for ours, s in zip(engine_of(game).stores, engine.stores, strict=True)
        }
        self.view: ViewData = states[0].open_view().to_data()
        self.view["events"] = []  # so that nothing is marked as having just moved
        secret = {store.name for store in engine.stores if store.visibility != "public"}
        self.view["zones"] = [zone for zone in self.view["zones"] if zone["name"] not in secret]
        self.view["variables"] = [v for v in self.view["variables"] if v["name"] not in secret]

    def varies_on(self, places: set[Kind]) -> bool:
        """Whether set-up may leave something else to be seen on these places."""
        return any(
            len(set(found)) > 1
            for store, cells in self._held.items()
            if places & {*store.indexes, store.type.kind} and store.visibility == "public"
            if not store.quiet
            and (places & set(store.indexes) or store.shape in ("variable", "slot"))
            for found in cells
        )

    def holds(self, store: Store, noun: str) -> str:
        """What a zone or variable holds. `noun` is for one of its pieces."""
        return contents(store, noun, self._held[store].__getitem__)


def before_setup(store: Store, noun: str) -> str:
    """What a zone or variable is declared to hold."""
    return contents(store, noun, lambda cell: [store.start(cell)])


def contents(store: Store, noun: str, held: Callable[[int], Sequence[Datum]]) -> str:
    """`held` gives a cell's value in each of several set-ups. Blank if there is nothing."""
    if store.unlimited:
        return f"as many {plural(noun)} as are needed"
    if not store.indexes:
        return _said(store, noun, held(0))
    groups, by_holder = defaultdict[str, list[str]](list), defaultdict[int, list[int]](list)
    for cell in range(store.cells):
        members = [k.members[v] for k, v in zip(store.indexes, index_of(store, cell), strict=True)]
        if not any(member.removed or member.original is not None for member in members):
            groups[_said(store, noun, held(cell))].append(" and ".join(m.title for m in members))
            by_holder[index_of(store, cell)[0]].append(cell)
    if list(store.type.kind.attributes.values()) == [Type(store.indexes[0])] and store.is_zone:
        own = {
            re.sub(r" \xd7 .*", "", text) for text, holders in groups.items() if holders[0] in text
        }
        if len(own) == 1 and len(groups) == store.cells and (count := own.pop()).isdigit():
            return f"each: {amount(int(count), noun)} of their own"
    if any(text.endswith(_VARIES) for text in groups):
        return _in_all(store, noun, held, list(by_holder.values()))
    if len(groups) == 1:
        return "".join(f"each: {text}" if text not in ("", "0", "no") else text for text in groups)
    usual = max(reversed(groups), key=lambda text: (len(groups[text]), not text))
    if len(groups) > _MOST_GROUPS:
        return "each has its own"
    if store.is_zone and sum(map(len, groups)) > _LONGEST and _sizes(store, held):
        return f"each: its own {amount(_sizes(store, held), noun)}"
    named = [
        f"{listed(places)}: {text or 'none'}" for text, places in groups.items() if text != usual
    ]
    rest = f"{listed(groups[usual])}: " if len(groups[usual]) < 3 else "the others: "
    return "; ".join([*named, rest + (usual or "none")])


def _sizes(store: Store, held: Callable[[int], Sequence[Datum]]) -> int:
    """The size of every cell of a zone, or 0 if they differ."""
    found = (each for cell in range(store.cells) for each in held(cell))
    sizes = {len(each) for each in found if isinstance(each, tuple)}
    return sizes.pop() if len(sizes) == 1 else 0


def _in_all(
    store: Store, noun: str, held: Callable[[int], Sequence[Datum]], holders: list[list[int]]
) -> str:
    """Where the cells differ from game to game, their total may not."""
    everything = [cell for cells in holders for cell in cells]
    for groups, how in ((holders, "each"), ([everything], "in all")):
        tries = (each for cells in groups for each in zip(*map(held, cells), strict=True))
        totals = {sum(len(v) if isinstance(v, tuple) else v is not None for v in t) for t in tries}
        if len(totals) == 1 and (store.is_zone or store.type.optional):
            total = totals.pop()
            return f"{amount(total, noun) if store.is_zone else total} {how}, {_VARIES}"
    return _VARIES


def _said(store: Store, noun: str, found: Sequence[Datum]) -> str:
    first, kind = found[0], store.type.kind
    if not isinstance(first, tuple) or not store.is_zone:
        unit = " seconds" * store.is_clock
        return value(first, kind) + unit if len(set(found)) == 1 else _VARIES
    pieces = {tuple(sorted(map(kind.plain, each))) for each in found if isinstance(each, tuple)}
    sizes = sorted({len(each) for each in pieces})
    if len(sizes) > 1:
        return _VARIES
    tally = Counter(map(kind.plain, first))
    if not first or len(pieces) > 1:
        return amount(len(first), noun) if first else ""
    if len(tally) == len(kind.values) > 3 and len(set(tally.values())) == 1:
        each = len(first) // len(tally)
        return f"all {amount(len(first), noun)}" + f", {each} of each" * (each > 1)
    named = value(tuple(tally.elements()), kind)
    return amount(len(first), noun) if len(tally) > _MOST_SORTS or len(named) > 90 else named
