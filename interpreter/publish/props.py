"""What a real table needs besides the pieces: markers for the variables, dice, bags and so on."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..check.rulebook import Rules
from ..loading.header import Prop
from ..model.expr import Store
from ..model.types import FLAG, NUMBER, Kind
from ..syntax import nodes as ast
from .components import Component
from .english.context import is_library
from .english.words import amount, listed, lower

_MOST_FACES = 6  # a variable with more values than this is written down
_THINGS = ("card", "coin", "counter", "disc", "mark", "marker", "pawn", "stone", "token")
RESULTS = ("victor", "winner")  # known only once the game is over
_ENOUGH = 15  # markers for each player, however many share the board


def props_of(rules: Rules, pieces: Sequence[Component]) -> list[Prop]:
    """Those in the header, then a marker for each other variable that one can show."""
    boxed = {each.kind for each in pieces} - _places(rules)
    found = [
        replace(prop, copies=max(0, int(rules.options[prop.option]))) if prop.option else prop
        for prop in rules.bundle.header.props.values()
    ]
    tracked = {name for prop in found for name in prop.tracks}
    for store in _variables(rules):
        is_piece = store.type.kind.name in boxed and not (store.is_field and _is_own(store))
        if not store.quiet and not is_piece and store.name not in tracked:
            found += filter(None, [_marker(store, rules)])
    by_name: dict[str, Prop] = {}
    for prop in (*found, *_household(rules, pieces), *_ballots(rules)):
        by_name.setdefault(prop.name, prop)
    return [prop for prop in by_name.values() if prop.copies]


def own_lines(rules: Rules) -> list[ast.Node]:
    """Every part of the game's own rules and phases, and of its changes to the library's."""
    definitions = rules.checker.definitions
    bodies = (each.body for each in definitions if not is_library(each))
    changes = (change.node for each in definitions for change in each.changes)
    return list(ast.every_node(*bodies, *changes))


def is_coin(prop: Prop) -> bool:
    """Whether its faces are the two sides of one thing."""
    return prop.name.split()[-1:] == ["coin"] and len(prop.faces) == 2


def counted(prop: Prop) -> str:
    """`2 Loyalty cards for each player (A and B)`."""
    sorts = 1 if is_coin(prop) else len(prop.faces) or 1
    each = f"{prop.copies} each of " * (prop.copies > 1 and sorts > 1)
    faces = f" ({each}{listed(prop.faces)})" if prop.faces else ""
    return amount(prop.copies * sorts, prop.name) + " for each player" * prop.per_player + faces


def written_down(rules: Rules, pieces: Sequence[Component], props: Sequence[Prop]) -> list[Store]:
    """The variables that no piece or prop shows."""
    boxed = {each.kind for each in pieces if each.form != "die"} - _places(rules)
    declared = rules.bundle.header.props.values()
    tracked = {name for prop in (*props, *declared) for name in prop.tracks}
    return [
        store
        for store in _variables(rules)
        if not store.quiet and not store.is_clock and store.name not in tracked
        if store.type.kind.name not in boxed or len(store.indexes) > 1
    ]


def _variables(rules: Rules) -> list[Store]:
    stores = (s for s in rules.checker.stores if not s.internal and not s.is_zone)
    stores = (store for store in stores if store.name not in RESULTS)
    return [s for s in stores if s.span and not s.span.source.name.startswith("stdlib/")]


def _places(rules: Rules) -> set[str]:
    return {board.kind.name for board in rules.checker.boards}


def _is_own(store: Store) -> bool:
    return len(store.indexes) == 1 and store.indexes[0].is_player


def _faces(kind: Kind) -> tuple[str, ...]:
    is_few = bool(kind.span) and len(kind.values) <= _MOST_FACES
    return tuple(kind.members[each].title for each in kind.values) if is_few else ()


def _marker(store: Store, rules: Rules) -> Prop | None:
    holds, places = store.type, _places(rules)
    name, tracks = lower(store.label), (store.name,)
    name += " marker" * (name.rpartition(" ")[2] not in _THINGS)
    if holds.many or len(store.indexes) > 1 or store.is_clock:
        return None
    if not store.indexes or _is_own(store):
        own = bool(store.indexes)
        if holds == FLAG or holds.kind.name in places or (holds.kind.is_player and not own):
            is_open = store.visibility == "public"
            return Prop(name, 1, own, tracks=tracks) if is_open else None
        faces = _faces(holds.kind)
        return Prop(name, 1, own, faces, tracks=tracks) if faces else None
    if holds.kind.is_player:
        is_filled = any(
            b.kind is store.indexes[0] and b.lattice and not b.lattice.growth
            for b in rules.checker.boards
        )
        share = max(math.ceil(store.cells / rules.players) * is_filled, _ENOUGH)
        return Prop(name, min(store.cells, share, 200), True, tracks=tracks)
    is_on_table = store.indexes[0].name in places or bool(store.indexes[0].copy_state)
    if holds == FLAG:
        return Prop(name, min(store.cells, _ENOUGH), tracks=tracks)
    if holds == NUMBER and is_on_table:
        return Prop(f"{lower(store.label)} counter", 2 * _ENOUGH, tracks=tracks)
    return None


def _ballots(rules: Rules) -> Iterator[Prop]:
    """Paper for a secret vote, unless the header gives each player something with faces."""
    votes = (node for node in own_lines(rules) if isinstance(node, ast.Vote | ast.Ballot))
    has_own = any(prop.per_player and prop.faces for prop in rules.bundle.header.props.values())
    if not has_own and any(vote.mode.text != "open" for vote in votes):
        yield Prop("voting pad", per_player=True, is_printed=False)


def _household(rules: Rules, pieces: Sequence[Component]) -> Iterator[Prop]:
    forms = {each.kind: each.form for each in pieces}
    for store in rules.checker.stores:
        form = forms.get(store.type.kind.name) if store.is_zone and not store.internal else None
        if store.is_clock and store.span:
            yield Prop("timer", is_printed=False, tracks=(store.name,))
        elif form and store.name.rpartition("_")[2] in ("bag", "hat") and not store.indexes:
            yield Prop("bag", is_printed=False)
        elif (
            store.visibility == "private" and form and (form in ("token", "die") or store.screened)
        ):
            yield Prop("cup" if form == "die" else "screen", per_player=True, is_printed=False)
