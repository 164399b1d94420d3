"""What a game's box holds, as plain data: every sort of card, tile, token and die."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal

from ..check.rulebook import Rules
from ..loading.tables.rows import DISPLAY_COLUMNS
from ..machine.values import index_of
from ..model.types import Kind, Member, Type
from ..present.theme import Theme, spoken
from .english.context import piece_word
from .english.words import noun_of, value
from .pictures.shapes import PAPER, tint

Form = Literal["card", "tile", "token", "die"]
_QUALITIES = ("color", "colour", "kind", "shape", "sort", "suit", "type")
_PIECES = re.compile(r"(?:^|_)(card|chip|coin|counter|cube|disc|marker|pawn|stone|tile|token)s?$")


@dataclass(frozen=True)
class Face:
    """One sort of piece."""

    name: str  # of the member, as the rulebook spells it
    title: str
    copies: int | None  # None if it comes from a bank; for a die, how many sides show it
    text: str
    facts: tuple[tuple[str, str], ...]  # the attributes that the text does not tell
    mark: str  # its sign on a board
    symbol: str  # the rulebook's own, if it gives one
    colour: str  # a pale `#rrggbb`
    sides: tuple[Face, ...] = ()  # of a tile, clockwise from the top
    stack: str = ""  # where it starts, if the pieces of its kind start in several places


@dataclass(frozen=True)
class Component:
    """All the pieces of one kind."""

    kind: str
    noun: str  # for one piece, such as `island card`
    form: Form
    prose: str
    faces: tuple[Face, ...]

    @property
    def total(self) -> int | None:
        """How many pieces there are. None if there are as many as play needs."""
        copies = [face.copies for face in self.faces if face.copies is not None]
        return sum(copies) if len(copies) == len(self.faces) else None


def components(rules: Rules, theme: Theme, texts: Mapping[Member, str]) -> list[Component]:
    """The kinds that are pieces. `texts` add to a member's own: see `member_texts`."""
    found = []
    for kind in rules.checker.kinds:
        if stock := _stock(kind, rules):
            faces = tuple(
                face(theme, kind, number, copies, texts) for number, copies in stock.items()
            )
            stacks = _stacks(kind, rules)
            faces = tuple(replace(each, stack=stacks.get(each.name, "")) for each in faces)
            faces = _without_accidents(_without_stack_names(faces), kind)
            form = _form(kind, faces, rules, theme)
            faces = _like_places(faces, kind, rules, theme) if form == "token" else faces
            prose = kind.span.prose if kind.span else ""
            found.append(Component(kind.name, _noun(kind, form, rules), form, prose, faces))
    return found


def _stock(kind: Kind, rules: Rules) -> Mapping[int, int | None]:
    """How many there are of each member. Pieces may also start in a variable of each place."""
    stores = [store for store in rules.checker.stores if store.type.kind is kind]
    if dice := next((store.initial for store in stores if store.is_dice), None):
        return Counter(dice if isinstance(dice, tuple) else ())
    if any(store.unlimited for store in stores):
        return dict.fromkeys(kind.values)
    pieces = sum((store.stock for store in stores if store.is_zone), Counter[int]())
    places = {board.kind for board in rules.checker.boards}
    for store in stores:
        if store.is_field and store.indexes[0] in places and store.type.optional:
            starts = map(store.start, range(store.cells))
            pieces.update(start for start in starts if isinstance(start, int))
    return {number: pieces[number] for number in kind.values if pieces[number]}


def _stacks(kind: Kind, rules: Rules) -> dict[str, str]:
    """By member, unless they all start together or some start in more than one place."""
    homes = defaultdict[str, set[str]](set)
    for store in (s for s in rules.checker.stores if s.type.kind is kind and s.is_zone):
        label = spoken(store.label).removesuffix(" left")
        for cell in range(store.cells) if store.by_holder else [0]:
            holder = store.indexes[0].members[index_of(store, cell)[0]] if store.by_holder else None
            name = f"{holder.title} " if holder else ""
            for piece in start if isinstance(start := store.start(cell), tuple) else ():
                homes[kind.members[kind.plain(piece)].name].add(name + label)
    is_sorted = all(len(each) == 1 for each in homes.values())
    found = {name: min(each) for name, each in homes.items()}
    return found if is_sorted and len(set(found.values())) > 1 else {}


def _without_stack_names(faces: tuple[Face, ...]) -> tuple[Face, ...]:
    """Leaves out a worded attribute that only says which stack a card belongs to."""
    idle = set()
    for name, held in faces[0].facts:
        pairs = {(each.stack, dict(each.facts).get(name)) for each in faces}
        stacks, sorts = map(set, zip(*pairs, strict=True))
        if held[:1].isalpha() and 1 < len(pairs) == len(stacks) == len(sorts) < len(faces) / 2:
            idle.add(name)
    return tuple(replace(f, facts=tuple(x for x in f.facts if x[0] not in idle)) for f in faces)


def _without_accidents(faces: tuple[Face, ...], kind: Kind) -> tuple[Face, ...]:
    """A colour that only a few names happen to hold, as Gold Ore does, would seem to matter."""
    is_given = any(member.display.get("colour") for member in kind.members)
    if is_given or 3 * sum(each.colour != PAPER for each in faces) >= len(faces):
        return faces
    return tuple(each if " " not in each.title else replace(each, colour=PAPER) for each in faces)


def _like_places(
    faces: tuple[Face, ...], kind: Kind, rules: Rules, theme: Theme
) -> tuple[Face, ...]:
    """Where a board's places are coloured by the token that they name, plain tokens match them."""
    if any(each.colour != PAPER for each in faces):
        return faces
    for places in (board.kind for board in rules.checker.boards):
        for name in (n for n, holds in places.attributes.items() if holds == Type(kind)):
            pairs = {
                (theme.attribute(places.name, place, name), tint(theme.style(places.name, place)))
                for place in theme.members[places.name]
            }
            colours = dict(pairs)
            if 1 < len(pairs) == len(colours) == len(set(colours.values())):
                return tuple(replace(f, colour=colours.get(f.name, PAPER)) for f in faces)
    return faces


def face(
    theme: Theme, kind: Kind, number: int, copies: int | None, texts: Mapping[Member, str]
) -> Face:
    """What one member shows."""
    member = kind.members[number]
    text = theme.hint(kind.name, member.name, "text")
    untold, price = theme.facts(kind.name, member.name), theme.price_name(kind.name)
    sides = _sides(theme, kind, member)
    facts = tuple(
        (spoken(name), "" if holds.kind.name == "Flag" else value(held, holds.kind))
        for name, holds in kind.attributes.items()
        if name not in DISPLAY_COLUMNS and not (sides and name == "sides")
        if (held := member.attributes.get(name)) not in (None, ())
        if (name == price and held == 0)
        or untold != theme.facts(kind.name, member.name, but=[name])
        or (kind.combined and value(held, holds.kind) not in member.title)
    )
    return Face(
        name=member.name,
        title=member.title,
        copies=copies,
        text=f"{text} {texts.get(member, '')}".strip(),
        facts=facts,
        mark=theme.mark(kind.name, member.name),
        symbol=theme.hint(kind.name, member.name, "symbol"),
        colour=tint(theme.style(kind.name, member.name)),
        sides=sides,
    )


def _sides(theme: Theme, kind: Kind, member: Member) -> tuple[Face, ...]:
    sides = member.attributes.get("sides")
    if not isinstance(sides, tuple) or len(sides) not in (4, 6):
        return ()
    holds = kind.attributes["sides"].kind
    if holds.name not in theme.members or "sides" in holds.attributes:
        return ()
    return tuple(face(theme, holds, side, 1, {}) for side in sides)


def _form(kind: Kind, faces: tuple[Face, ...], rules: Rules, theme: Theme) -> Form:
    stores = [store for store in rules.checker.stores if store.type.kind is kind]
    places = {board.kind for board in rules.checker.boards}
    if theme.is_die(kind.name):
        return "die"
    is_owned = all(theme.owner(kind.name, face.name) is not None for face in faces)
    is_held_up = any(store.is_zone and store.seen_by for store in stores)  # which a disc cannot be
    is_counted = theme.is_token(kind.name) and not is_held_up
    if is_counted or is_owned or not any(store.is_zone for store in stores):
        return "token"
    is_laid = any(store.shape == "slot" and places & set(store.indexes) for store in stores)
    return "tile" if is_laid or all(face.sides for face in faces) else "card"


def _noun(kind: Kind, form: Form, rules: Rules) -> str:
    """A zone such as `cubes` may say what a kind such as Colour is made of."""
    noun = noun_of(kind)
    if form == "die" or _PIECES.search(noun.replace(" ", "_")) or noun == "piece":
        return noun
    if form != "token":
        return f"{noun} {form}"
    return piece_word(kind, rules) or ("token" if noun in _QUALITIES else noun)
