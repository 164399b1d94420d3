"""The names of players, pieces and places in a sentence, and clauses that are made of them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain, groupby
from math import ceil
from typing import NamedTuple

from ...machine.data import Item, Part, Place, StoreData, Value, items_of
from ..phrase import Phrase, joined
from ..theme import Theme, label_of, spoken
from . import english

_MONEY = {"cash", "chips", "coins", "credits", "dollars", "gold", "money", "points", "score"}
_SUPPLIES = {"bank", "box", "reserve", "stock", "supply"}
_SURFACES = {"agenda", "board", "map", "mat", "offer", "shelf", "table", "track", "tray"}
_MOST_DEEDS = 4  # in one sentence
_DISCARDS = {"archive", "defeated", "discard", "discarded", "discards", "spent", "trash", "used"}
_DISCARDS |= {"muck", "scrapyard", "sunk"}


class Clause(NamedTuple):
    """What a seat does, worded as if to "you". With no seat, it is a whole sentence.

    Each string is made to agree with the subject, and each Phrase is left as it is.
    """

    seat: int | None
    parts: tuple[str | Phrase, ...]
    is_note: bool = False  # it has no verb, and goes in brackets after the seat's other clauses


def clause(seat: int | None, *parts: str | Phrase) -> Clause:
    return Clause(seat, parts)


def has_word(name: str, words: set[str]) -> bool:
    """Whether one of the words of a name is among these."""
    return not words.isdisjoint(name.lower().split("_"))


class Wording:
    """What the story can tell of a game's zones and variables from their declarations."""

    def __init__(self, theme: Theme) -> None:
        self.theme, about = theme, theme.description
        self._stores: dict[tuple[str, int], list[StoreData]] = {}
        for store in about["stores"]:
            self._stores.setdefault((store["name"], len(store["indexes"])), []).append(store)
        self.scored = set(about.get("scored", ()))
        self.boards = {board["kind"] for board in about["boards"]}
        for board in about["boards"]:
            self.boards.update(board["tiling"]["parts"].values() if "tiling" in board else ())
        self.pieces = {store["kind"] for store in about["stores"] if store["shape"] != "variable"}
        self.cards = {store["kind"] for store in about["stores"] if store["shape"] == "deck"}

    def store(self, place: Place) -> StoreData:
        """A place's declaration. Players and islands may each have a zone of one name."""
        namesakes = self._stores[place["name"], len(place["index"])]
        for store in namesakes[:-1]:
            kind, item = store["indexes"][0], place["index"][0]
            if isinstance(item, int) if kind == "Player" else self.theme.member(kind, item):
                return store
        return namesakes[-1]

    def owner(self, place: Place) -> int | None:
        """The seat whose zone or variable it is."""
        pairs = zip(self.store(place)["indexes"], place["index"], strict=True)
        return next((i for kind, i in pairs if kind == "Player" and isinstance(i, int)), None)

    def spot(self, place: Place) -> Phrase | None:
        """The name of the square or town, if this is one of its zones or variables."""
        kinds = self.store(place)["indexes"]
        is_spot = len(kinds) == 1 and kinds[0] in self.boards
        return self.one(kinds[0], place["index"][0]) if is_spot else None

    def is_money(self, place: Place) -> bool:
        """Whether its name is one for money or points."""
        return has_word(place["name"], _MONEY)

    def is_wealth(self, place: Place) -> bool:
        """Whether it is a seat's score or money, or counts towards the score."""
        matters = place["name"] in self.scored or self.is_money(place)
        return matters and self.owner(place) is not None

    def is_supply(self, place: Place) -> bool:
        """Whether it is the common stock, from which pieces come and to which they return."""
        store = self.store(place)
        if store["indexes"] or store["shape"] != "pile":
            return False
        return store["unlimited"] or has_word(store["name"], _SUPPLIES)

    def is_discards(self, place: Place) -> bool:
        """Whether pieces go there when they are done with."""
        return has_word(place["name"], _DISCARDS) or self.store(place)["quiet"]

    def label(self, place: Place) -> str:
        """What players know it as."""
        return label_of(self.store(place))

    def within(self, place: Place) -> str:
        """The word for being there: `in` or `on`, with spaces round it."""
        return " on " if self.spot(place) or has_word(place["name"], _SURFACES) else " in "

    def is_token(self, kind: str) -> bool:
        """Whether its pieces can be counted by name, as `2 white` can and `2 crate of 5` cannot."""
        return self.theme.is_token(kind) and not self.theme.kinds[kind]["combined"]

    def who(self, seat: int, whose: bool = False) -> Phrase:
        """A seat's name, or "you"."""
        name = self.theme.title("Player", seat) + "'s" * whose
        name = name if seat != self.theme.me else "your" if whose else "you"
        return Phrase((name, self.theme.style("Player", seat)))

    def one(self, kind: str, value: Item) -> Phrase:
        """One value."""
        if kind == "Player" and isinstance(value, int):
            return self.who(value)
        return self._mine(self.theme.one(kind, value))

    def _mine(self, title: Phrase) -> Phrase:
        if self.theme.me is None:
            return title
        mine = f"{self.theme.title('Player', self.theme.me)}'s "
        return Phrase(
            *[("your " + w[len(mine) :] if w.startswith(mine) else w, s) for w, s in title.runs]
        )

    def value(self, kind: str, value: Value) -> Phrase:
        """One value, or several, with like counted together."""
        if not isinstance(value, list):
            return self.one(kind, value)
        if not value:
            return Phrase("nobody" if kind == "Player" else "nothing")
        if self.theme.is_die(kind):
            return self.theme.several(kind, value)
        if kind in ("Player", "Number", "Flag"):
            return english.listed([self.one(kind, item) for item in value])
        counts = Counter(value).items()
        return english.listed([self._counted(kind, *pair) for pair in counts])

    def _counted(self, kind: str, piece: Item, copies: int) -> Phrase:
        if not self.is_token(kind):
            return Phrase(f"{copies:,} × " * (copies > 1), self.one(kind, piece))
        if copies == 1:
            title = self.theme.title(kind, piece)
            if english.is_plural(title):
                return Phrase((english.amount(1, title), self.theme.style(kind, piece)))
        return self._mine(self.theme.counted(kind, piece, copies))

    def unseen(self, kind: str, count: int | None) -> Phrase:
        """`3 cards`."""
        noun = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", spoken(kind)).lower()
        noun = "card" if kind in self.cards and "tile" not in noun else noun
        if self.theme.is_die(kind):
            return Phrase("dice" if count is None else "1 die" if count == 1 else f"{count:,} dice")
        if count is None:
            return Phrase(f"an unknown number of {english.counted(2, noun)[2:]}")
        return Phrase(english.counted(count, noun))

    def name(self, place: Place) -> Phrase:
        """`claims (white)`: a place's name, without whose it is."""
        store = self.store(place)
        index = list(zip(store["indexes"], place["index"], strict=True))
        if "Player" in store["indexes"]:
            del index[store["indexes"].index("Player")]
        elif store["is_field"]:
            del index[0]
        rest = (" (", joined(self.one(*pair) for pair in index), ")") if index else ()
        return Phrase(label_of(store), *rest)

    def place(self, place: Place, subject: int | None = None) -> Phrase:
        """`the bag`, `your hand`, `their hand`, or for a zone on a board, the square."""
        store, owner = self.store(place), self.owner(place)
        if owner is not None:
            is_theirs = owner == subject != self.theme.me
            return Phrase("their" if is_theirs else self.who(owner, True), " ", self.name(place))
        if store["shape"] != "variable" and (spot := self.spot(place)):
            return spot
        if store["is_field"]:
            holder = self.one(store["indexes"][0], place["index"][0])
            if holder.plain.islower() and holder.plain.isalpha():  # `the gear row`
                return Phrase("the ", holder, " ", self.name(place))
            return Phrase(holder, "' " if holder.plain.endswith("s") else "'s ", self.name(place))
        return Phrase("" if re.search(r"_[a-z\d]$", store["name"]) else "the ", self.name(place))

    def said(self, parts: Sequence[Part]) -> Phrase:
        """A sentence that the rulebook wrote."""
        return self.theme.sentence(english.addressed(parts, self.theme.me), you=False)

    def card(self, kind: str, value: Item) -> Phrase | None:
        """A card's title and text, if it has a text."""
        text = self.theme.hint(kind, value, "text")
        return Phrase(self.theme.one(kind, value), ": ", self.theme.words(text)) if text else None

    def sentences(self, clauses: Sequence[Clause]) -> list[Phrase]:
        """A seat's clauses in a row make one sentence, and seats that do the same share one."""
        runs: list[tuple[list[int], list[Clause]]] = []
        for seat, same in groupby(clauses, key=lambda c: c.seat):
            own = [c._replace(seat=None) for c in same]
            if seat is None:
                runs += [([], [c]) for c in own]
            elif runs and runs[-1][0] and runs[-1][1] == own and seat not in runs[-1][0]:
                runs[-1][0].append(seat)
            else:
                runs.append(([seat], own))
        return [self._sentence(seats, part) for seats, own in runs for part in _divided(own)]

    def _agreeing(self, words: str, opens: bool, seats: list[int], plural: bool) -> Phrase:
        """Words that were addressed to "you", said of these seats."""
        me = self.theme.me
        words = words if seats == [me] else english.of_another(words, opens, plural)
        if me is not None:  # a label names its seats as the machine does
            words = re.sub(rf"\bPlayer {me + 1}\b('s)?", lambda m: "your" if m[1] else "you", words)
        return self.theme.words(words)

    def _theirs(self, words: Phrase, seats: list[int]) -> Phrase:
        """A piece that is called after the subject, such as `Ann's duck`, is `their duck`."""
        own = f"{self.theme.title('Player', seats[0])}'s "
        if len(seats) > 1:
            return words
        return Phrase(
            *[(f"their {w[len(own) :]}" if w.startswith(own) else w, s) for w, s in words.runs]
        )

    def _sentence(self, seats: list[int], clauses: list[Clause]) -> Phrase:
        if not seats:
            return english.sentence(*clauses[0].parts)
        everyone = len(seats) == len(self.theme.names) > 2
        subject = Phrase("everyone") if everyone else english.listed([self.who(s) for s in seats])
        plural = len(seats) > 1 and not everyone
        deeds: list[list[Phrase]] = []  # those in a row with one verb share it
        notes = joined((Phrase(*c.parts) for c in clauses if c.is_note), "; ")
        verb: object = None
        for parts in _to_one_taker([c.parts for c in clauses if not c.is_note]):
            is_repeat, verb = (
                parts[0] == verb and len(parts) > 1 and str(verb).endswith(" "),
                parts[0],
            )
            agreeing = [
                self._agreeing(part, n == 0, seats, plural)
                if isinstance(part, str)
                else self._theirs(part, seats)
                for n, part in enumerate(parts)
            ]
            if is_repeat:
                deeds[-1].append(Phrase(*agreeing[1:]))
            else:
                deeds.append([Phrase(*agreeing)])
        if not deeds:
            whose = self.who(seats[0], True) if len(seats) == 1 else Phrase("for ", subject, ",")
            return english.sentence(whose, " ", notes)
        done = _in_turn([_in_turn(run, ", and ") for run in deeds], ", then ")
        if notes and done.plain.endswith(")"):
            return english.sentence(
                subject, " ", done.before(len(done.plain) - 1), "; ", notes, ")"
            )
        return english.sentence(subject, " ", done, *(" (", notes, ")") * bool(notes))


def _divided(clauses: list[Clause]) -> list[list[Clause]]:
    """One seat's clauses, in sentences of about equal length. What is done again is counted."""
    deeds: list[Clause] = []
    for deed, same in groupby(c for c in clauses if not c.is_note):
        times = len(list(same))
        again = () if times == 1 else (Phrase(" twice" if times == 2 else f" {times} times"),)
        is_sum = any(re.search(r"\d", Phrase(part).plain) for part in deed.parts)
        deeds += [deed] * times if is_sum else [deed._replace(parts=(*deed.parts, *again))]
    runs = [list(run) for _, run in groupby(deeds, key=lambda c: c.parts[0])]
    size = ceil(len(runs) / ceil(len(runs) / _MOST_DEEDS)) if runs else 1
    parts = [list(chain(*runs[n : n + size])) for n in range(0, len(runs), size)] or [[]]
    parts[-1] += [c for c in clauses if c.is_note]
    return parts


def _to_one_taker(deeds: list[tuple[str | Phrase, ...]]) -> list[tuple[str | Phrase, ...]]:
    """`give A to Ann` and then `give B to Ann` become `give A and B to Ann`."""

    def frame(parts: tuple[str | Phrase, ...]) -> object:
        told = [part for part in parts if part]
        is_gift = len(told) == 4 and told[2] == " to " and not Phrase(told[1]).plain[0].isdigit()
        return (told[0], told[3]) if is_gift else object()

    merged = []
    for _, same in groupby(deeds, key=frame):
        run = list(same)
        if len(run) > 1:
            told = [[part for part in parts if part] for parts in run]
            alike = [(name, len(list(n))) for name, n in groupby(Phrase(t[1]) for t in told)]
            things = english.listed([Phrase(f"{n} × " * (n > 1), name) for name, n in alike])
            run = [(told[0][0], things, *told[0][2:])]
        merged += run
    return merged


def _in_turn(deeds: list[Phrase], joint: str) -> Phrase:
    """A list, with `joint` before its last item if a plain "and" could be misread."""
    is_busy = any(re.search(r" and |, ", deed.plain) for deed in deeds)
    return english.listed(deeds, joint if is_busy else " and ")


def mentions(value: Value, others: Sequence[Item]) -> bool:
    """Whether all of a value is among these. To Python, though not here, `yes` is 1."""
    items = items_of(value)
    return bool(items) and all(any(i == o and type(i) is type(o) for o in others) for i in items)
