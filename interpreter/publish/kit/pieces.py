"""Everything that is cut out, at its real size."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

from ...base.text import capitalised
from ...check.rulebook import Rules
from ...loading.header import Prop
from ...present.boards.positions import Point
from ...present.theme import COLOURS, Theme, spoken
from ..components import Component, Face
from ..english.words import plural, sentences
from ..pictures.pieces import piece_picture, wording_of
from ..pictures.shapes import PAPER, Picture, scaled, tint
from ..props import is_coin
from . import chits

POKER = (63.0, 88.0)
_SQUARE: tuple[Point, ...] = ((0, 0), (36, 0), (36, 36), (0, 36))
_PLAIN = ("marker", "token", "counter", "coin")  # words that a piece need not bear
_BANK_TOKENS = 8  # of each sort, for each player


@dataclass(frozen=True)
class Card:
    """The typesetter lays it out, since only it knows how much room the words take."""

    title: str
    text: str = ""
    facts: tuple[tuple[str, str], ...] = ()
    sign: str = ""  # in the corner, where it shows in a fanned hand
    colour: str = PAPER
    footer: str = ""
    picture: str = ""  # the name of a file in `Kit.pictures`


@dataclass(frozen=True)
class Piece:
    """Some copies that are all alike."""

    group: str  # the pile into which it is sorted
    title: str
    copies: int
    front: Card | Picture
    back: Card | Picture | None = None

    @property
    def size(self) -> Point:
        """Its width and height, in millimetres."""
        front = self.front
        return POKER if isinstance(front, Card) else (front.width, front.height)


@dataclass
class Cutter:
    """Makes one game's pieces. `cells` has the outline of a board's cell, by the cell's kind."""

    rules: Rules
    theme: Theme
    cells: Mapping[str, tuple[Point, ...]]
    pictures: Mapping[tuple[str, str], str]  # by kind and member

    def __post_init__(self) -> None:
        self._colour_coded = cache(self._find_colour_coded)

    def pieces(self, component: Component) -> Iterator[Piece]:
        """A bank gets enough for an ordinary game."""
        group, players = capitalised(plural(component.noun)), self.rules.players
        if component.form == "die":
            sides = [(f.symbol or f.title, f.copies or 1, f.colour) for f in component.faces]
            yield from die_faces(f"{capitalised(component.kind)} faces", sides)
            return
        stock, has_words = self._stock(component), any(map(wording_of, component.faces))
        base = self.rules.bundle.layers[0].header or self.rules.bundle.header
        has_decks = self._has_separate_decks(component)
        for face in sorted(component.faces, key=lambda face: face.stack):
            has_picture = (component.kind, face.name) in self.pictures
            if component.form == "token":
                copies = face.copies or max(_BANK_TOKENS * players, stock[face.name])
                copies = copies if face.copies else min(copies, max(400 // len(component.faces), 4))
                yield Piece(group, face.title, copies, self._token(component, face))
                if face.copies is None and not has_words:
                    five = chits.token("5", face.title, face.colour, is_heavy=True)
                    yield Piece(group, f"{face.title}, worth 5", players, five)
            elif component.form == "tile":
                copies = face.copies or 2 * players
                yield Piece(group, face.title, copies, self._tile(component, face))
            else:
                copies = face.copies or stock[face.name]
                if face.copies is None and (has_words or has_picture):
                    copies += max(2, min(10, 60 // len(component.faces)))
                elif face.copies is None:
                    slip = chits.slip(face.title, face.colour)
                    yield Piece(f"{group}, small, for the bank", face.title, players, slip)
                deck = capitalised(face.stack if has_decks else component.noun)
                back = Card(deck, footer=base.title)
                pile = f"{group}: {face.stack}" if face.stack else group
                if copies:
                    yield Piece(pile, face.title, copies, self._card(component, face), back)

    def _stock(self, component: Component) -> Counter[str]:
        """What starts outside any bank."""
        found = Counter[str]()
        for store in self.rules.checker.stores:
            kind = store.type.kind
            if kind.name == component.kind and store.is_zone and not store.unlimited:
                found.update({kind.members[n].name: count for n, count in store.stock.items()})
        return found

    def _has_separate_decks(self, component: Component) -> bool:
        """Whether each stack may have its own back: none could be told by it from another."""
        zones = [s for s in self.rules.checker.stores if s.type.kind.name == component.kind]
        zones = [store for store in zones if store.is_zone and not store.internal]
        stacks = Counter(face.stack for face in component.faces for _ in range(face.copies or 0))
        is_apart = all(bool(s.stock) == (s.visibility != "public") for s in zones)
        return is_apart and "" not in stacks and min(stacks.values(), default=0) >= 5

    def _card(self, component: Component, face: Face) -> Card:
        sign = self.theme.face(component.kind, face.name) or face.symbol
        sorts = self._sorts(component.kind, face)
        is_short = all(len(each.title) <= 3 for each in component.faces) and not wording_of(face)
        footer = [component.noun, *[face.stack] * bool(face.stack)]
        return Card(
            capitalised(face.title),
            face.text,
            tuple((capitalised(name), held) for name, held in (*face.facts, *sorts)),
            sign or face.title * is_short,
            face.colour,
            " · ".join(map(capitalised, footer)),
            self.pictures.get((component.kind, face.name), ""),
        )

    def _sorts(self, kind: str, face: Face) -> Iterator[tuple[str, str]]:
        """The attribute that a card's colour stands for, which would be lost in black and white."""
        said = f"{face.title} {wording_of(face)} {face.stack}".casefold()
        if name := self._colour_coded(kind):
            holds = self.theme.kinds[kind]["attributes"][name]
            held = self.theme.title(holds, self.theme.attribute(kind, face.name, name))
            yield from [(spoken(name), held)] * (held.casefold() not in said)

    def _find_colour_coded(self, kind: str) -> str:
        theme, members = self.theme, self.theme.members[kind]
        for name, holds in theme.kinds[kind]["attributes"].items():
            pairs = {(theme.attribute(kind, m, name), theme.style(kind, m)) for m in members}
            sorts, colours = map(set, zip(*pairs, strict=True))
            if holds in theme.members and 1 < len(pairs) == len(sorts) == len(colours):
                return "" if theme.kinds[kind]["combined"] else name
        return ""

    def _token(self, component: Component, face: Face) -> Picture:
        if (words := wording_of(face)) and (face.text or not face.symbol):
            return chits.tile(_SQUARE, face.title, face.symbol, words, face.colour)
        seat = self.theme.owner(component.kind, face.name)
        if seat is not None:
            return chits.token(f"P{seat + 1}", component.noun, face.colour)
        return chits.token(face.symbol, face.title, face.colour)

    def _tile(self, component: Component, face: Face) -> Picture:
        if face.sides:
            picture = piece_picture(component, face)
            cell = self._cell(component)
            return scaled(picture, max(x for x, _ in cell) / picture.width)
        return chits.tile(
            self._cell(component), face.title, face.symbol, wording_of(face), face.colour
        )

    def _cell(self, component: Component) -> tuple[Point, ...]:
        stores = (s for s in self.rules.checker.stores if s.type.kind.name == component.kind)
        cells = (self.cells.get(index.name) for store in stores for index in store.indexes)
        return next(filter(None, cells), _SQUARE)

    def props(self, prop: Prop) -> Iterator[Piece]:
        """Its name says whether it is a card or a coin. Anything else is a token."""
        noun, _, last = prop.name.rpartition(" ")
        is_alone = prop.copies == 1 and not prop.per_player and not prop.faces
        group = capitalised(prop.name if is_alone else plural(prop.name))
        label = noun if last in _PLAIN else prop.name
        for seat in range(self.rules.players) if prop.per_player else [None]:
            whose = "" if seat is None else f"P{seat + 1}"
            colour = PAPER if seat is None else tint(self.theme.style("Player", seat))
            if is_coin(prop):
                coin = chits.coin(prop.faces, f"{whose} {label}".strip(), colour)
                yield Piece(group, f"{whose} {prop.name}".strip(), prop.copies, coin)
                continue
            for face in prop.faces or ("",):
                title = " ".join(filter(None, [whose, prop.name, face]))
                if last == "card":
                    owner = "" if seat is None else f"Player {seat + 1}"
                    back = Card(capitalised(prop.name), colour=colour, footer=owner)
                    footer = " · ".join(filter(None, [back.title, owner]))
                    text = self._said_of(face, prop)
                    card = replace(back, title=face or back.title, text=text, footer=footer)
                    yield Piece(group, title, prop.copies, card, back)
                else:
                    words = f"{whose} {label or last}".strip() if face else label or last
                    named = COLOURS.get(face.lower())  # an orange marker is orange, whosever it is
                    token = chits.token(face or whose, words, tint(named) if named else colour)
                    yield Piece(group, title, prop.copies, token)

    def _said_of(self, face: str, prop: Prop) -> str:
        """The sentences that name a face, from the prose of the kind that its prop tracks."""
        kinds = {s.type.kind: 0 for s in self.rules.checker.stores if s.name in prop.tracks}
        said = (each for kind in kinds if kind.span for each in sentences(kind.span.prose))
        name = re.compile(rf"\b{re.escape(face)}\b", re.IGNORECASE)
        return " ".join(filter(name.search, said)) if len(face) > 2 else ""


def die_faces(group: str, sides: Sequence[tuple[str, int, str]]) -> Iterator[Piece]:
    """Each side is a sign, how often it appears, and a colour."""
    for sign, copies, colour in sides:
        yield Piece(group, sign, copies, chits.die_face(sign, colour))
