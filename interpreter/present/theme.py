"""How a game's members, pieces and players are written and coloured."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from functools import cache, cached_property, partial

from ..base.plurals import agreeing
from ..base.text import capitalised, printable
from ..machine import values
from ..machine.data import Description, Item, MemberData, Part, StoreData, items_of
from .faces import faces_of
from .phrase import FAINT, Phrase, Run, joined

_SEAT_MARKS, _ASCII_SEAT_MARKS = "●▲■◆★▼", "@&%$=~"
SEAT_COLOURS = ("#5fd7ff", "#ff87af", "#afd75f", "#ffaf5f", "#af9fff", "#5fd7af", "#d7d787")
_STONES = re.compile(r"(^|_)(stone|disc|disk|counter)s?(_|$)")
CHESSMEN = dict(zip("♔♕♖♗♘♙♚♛♜♝♞♟", "KQRBNPkqrbnp", strict=True))  # with their letters
LOCATIONS = ("Location", "Place", "Room")  # kinds whose members one can be at
_SEAT = re.compile(r"\bPlayer (\d{1,2})\b")
_HINTS = ("x", "y", "colour", "symbol", "text")
_SORTS = ("sort", "category", "type", "terrain")  # attributes whose values speak for themselves
_NUMERALS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_SIGNS = {
    "==": "is",
    "!=": "is not",
    "<=": "is at most",
    ">=": "is at least",
    "<": "is below",
    ">": "is above",
}
# Chosen to be legible on a dark ground, where true black or navy is not.
COLOURS = {
    "red": "#ff6b6b",
    "orange": "#ffa94d",
    "yellow": "#ffe066",
    "green": "#69db7c",
    "blue": "#6cb2ff",
    "purple": "#c792ff",
    "violet": "#c792ff",
    "pink": "#ff9ecb",
    "brown": "#c49a6c",
    "black": "#9a9aa6",
    "grey": "#b0b6bf",
    "gray": "#b0b6bf",
    "white": "bold",
    "gold": "#ffd24a",
    "silver": "#c9d1d9",
    "copper": "#e0905a",
    "bronze": "#d09a5a",
    "cyan": "#66d9e8",
    "teal": "#4fd1b5",
    "magenta": "#f783ff",
}


def spoken(name: str) -> str:
    """A name from a rulebook, as words."""
    return values.spoken(printable(name))


def label_of(store: StoreData) -> str:
    """What players know a zone or variable as."""
    return spoken(store.get("display", {}).get("label", store["name"]))


def heading(name: str) -> str:
    """A name from a rulebook, as words with a capital."""
    return capitalised(spoken(name))


def reason(words: str) -> str:
    """A refusal, with the rulebook's signs spelled out."""
    for sign, meaning in _SIGNS.items():
        words = words.replace(f" {sign} ", f" {meaning} ")
    words = re.sub(r"\b(you|it)\.(?=\w)", lambda m: "your " if m[1] == "you" else "its ", words)
    return spoken(re.sub(r"(?<=[a-z])\.(?=[a-z])", "'s ", words))


def clock_face(seconds: int) -> str:
    """Minutes and seconds, as in `2:05`."""
    return f"{seconds // 60}:{seconds % 60:02}"


class Theme:
    """Words and colours for one game. Text from a rulebook or a player is made printable here.

    `other_colour` gives the style for a colour that is not in COLOURS, or "" if there is none.
    `names` are the players', and `me` is the seat that is called "you".
    """

    def __init__(
        self,
        description: Description,
        ascii_only: bool = False,
        other_colour: Callable[[str], str] = lambda word: "",
    ) -> None:
        self.description, self.ascii_only = description, ascii_only
        self.kinds, self._other_colour = description["kinds"], other_colour
        self.members = {
            name: {member["name"]: member for member in kind["members"]}
            for name, kind in self.kinds.items()
        }
        self.names = [f"Player {seat + 1}" for seat in range(description["players"])]
        self.me: int | None = None
        self._is_told, self._marks = cache(self._find_if_told), cache(self._distinct_marks)
        self._faces = cache(partial(faces_of, self.kinds))
        self._styles = cache(self._member_style)

    def member(self, kind: str, value: Item) -> MemberData | None:
        """The member that a value names, or None for a number, seat or flag."""
        return self.members.get(kind, {}).get(value) if isinstance(value, str) else None

    def plain(self, kind: str, value: Item) -> Item:
        """The member that a numbered copy stands for. Any other value stands for itself."""
        member = self.member(kind, value)
        return member.get("copy_of", value) if member else value

    def hint(self, kind: str, value: Item, name: str) -> str:
        """A member's `text`, `symbol` or other display column, or ""."""
        member = self.member(kind, value)
        return printable(str(member["display"].get(name, ""))) if member else ""

    def attribute(self, kind: str, value: Item, name: str) -> Item:
        """One of a member's attributes, or the first of them if it is a list."""
        member = self.member(kind, value)
        return next(iter(items_of(member["attributes"].get(name))), None) if member else None

    def rank(self, kind: str, value: Item, name: str) -> tuple[int, str]:
        """Sorts members by an attribute: numbers upward, and members in their kind's order."""
        held, holds = self.attribute(kind, value, name), self.kinds[kind]["attributes"][name]
        if isinstance(held, str) and held in self.members.get(holds, ()):
            return list(self.members[holds]).index(held), ""
        return (held, "") if isinstance(held, int) else (0, held or "")

    def label(self, name: str) -> str:
        """What players know a zone or variable as, given its name in the rulebook."""
        stores = self.description["stores"]
        return next((label_of(store) for store in stores if store["name"] == name), spoken(name))

    def legend(self, kind: str, value: Item) -> str:
        """What a member's symbol means, if the rulebook's `legend` column says."""
        is_own = kind in self.kinds and "legend" in self.kinds[kind]["attributes"]
        return "" if is_own else self.hint(kind, value, "legend")

    def owner(self, kind: str, value: Item) -> int | None:
        """Whose piece it is, if that is all there is to know about it."""
        member = self.member(kind, value)
        if member and list(self.kinds[kind]["attributes"].values()) == ["Player"]:
            seat = next(iter(member["attributes"].values()))
            return seat if isinstance(seat, int) else None
        return None

    def style(self, kind: str, value: Item) -> str:
        """A value's colour: the rulebook's, its owner's or one in its name. Otherwise ""."""
        if kind == "Player" and isinstance(value, int):
            return SEAT_COLOURS[value % len(SEAT_COLOURS)]
        return self._styles(kind, value) if isinstance(value, str) else ""

    def _member_style(self, kind: str, value: str) -> str:
        member = self.member(kind, value)
        if not member:
            return ""
        if hinted := member["display"].get("colour"):
            return COLOURS.get(word := hinted.strip().lower()) or self._other_colour(word)
        if (owner := self.owner(kind, value)) is not None:
            return self.style("Player", owner)
        if self.kinds[kind]["combined"]:  # a card takes the colour of its suit
            for name, holds in self.kinds[kind]["attributes"].items():
                part = member["attributes"][name]
                if isinstance(part, str) and self.hint(holds, part, "colour"):
                    return self.style(holds, part)
        if self.face(kind, value).endswith(("♥", "♦")):
            return COLOURS["red"]
        return next((COLOURS[w] for w in member["name"].split("_") if w in COLOURS), "")

    def title(self, kind: str, value: Item) -> str:
        """What a value is called."""
        if value is None:
            return "nobody" if kind == "Player" else "none"
        if kind == "Player" and isinstance(value, int):
            return printable(self.names[value])
        if isinstance(value, bool):
            return "yes" if value else "no"
        if isinstance(value, int):
            return f"{value:,}"
        member = self.member(kind, value)
        return self._named(member["title"] if member else str(value))

    def _named(self, words: str) -> str:
        """Puts each player's name for the "Player 2" that the machine writes."""

        def name(found: re.Match[str]) -> str:
            seat = int(found[1]) - 1
            return self.names[seat] if 0 <= seat < len(self.names) else found[0]

        return printable(_SEAT.sub(name, words) if "Player " in words else words)

    def one(self, kind: str, value: Item) -> Phrase:
        """A value's title in its colour."""
        if value is not None and self.is_die(kind):
            return Phrase((f"[{self.title(kind, value)}]", self.style(kind, value) or "bold"))
        you = " (you)" if kind == "Player" and value is not None and value == self.me else ""
        return Phrase((self.title(kind, value), self.style(kind, value)), you)

    def several(self, kind: str, values: Sequence[Item], ordered: bool = False) -> Phrase:
        """`3 white, 2 green`."""
        if not values:
            return Phrase("none", style=FAINT)
        if self.is_die(kind):
            return joined((self._die(kind, value) for value in values), " ")
        if ordered or kind in ("Number", "Flag"):
            return joined(self.one(kind, value) for value in values)
        return joined(self.counted(kind, value, n) for value, n in Counter(values).items())

    def has_faces(self, kind: str) -> bool:
        """Whether its members are known by a few signs, as playing cards are."""
        return bool(self._faces(kind))

    def face(self, kind: str, value: Item) -> str:
        """A playing card's signs, such as `10♦`, or ""."""
        return printable(self._faces(kind).get(str(value), ""))

    def price_name(self, kind: str) -> str:
        """The attribute that says what a member costs, or ""."""
        attributes = self.kinds[kind]["attributes"] if kind in self.kinds else {}
        return next((name for name in ("cost", "price") if attributes.get(name) == "Number"), "")

    @cached_property
    def _on_boards(self) -> list[StoreData]:
        """The stores that put a seat's sign on a board."""
        boards = self.description["boards"]
        places = {board["kind"] for board in boards}
        places |= {k for b in boards if "tiling" in b for k in b["tiling"]["parts"].values()}
        owned = {k for k, kind in self.kinds.items() if "Player" in kind["attributes"].values()}
        return [
            store
            for store in self.description["stores"]
            if not store["quiet"] and (kinds := {store["kind"], *store["indexes"]}) & places
            if kinds & {"Player", *owned}
        ]

    @property
    def seats_are_on_board(self) -> bool:
        """Whether a board may show a seat's sign."""
        return bool(self._on_boards)

    def is_die(self, kind: str) -> bool:
        """Whether its members are the faces of a die."""
        return kind in self.kinds and self.kinds[kind].get("is_die", False)

    def _die(self, kind: str, value: Item) -> Phrase:
        face = (
            self.mark(kind, value) if self.hint(kind, value, "symbol") else self.title(kind, value)
        )
        return Phrase((f"[{face}]", self.style(kind, value) or "bold"))

    def counted(self, kind: str, value: Item, copies: int) -> Phrase:
        """`3 white` for tokens, and `3 × Inn` or `Inn` for cards."""
        title = self.title(kind, value)
        cross = "" if self.is_token(kind) and not title[:1].isdigit() else "× "
        plain = copies == 1 and not self.is_token(kind)
        title = title if cross else agreeing(copies, title)
        return Phrase((title if plain else f"{copies:,} {cross}{title}", self.style(kind, value)))

    def is_token(self, kind: str) -> bool:
        """Whether its pieces are counted like cubes ("1 white"), and not named like cards."""
        return kind in self._tokens

    @cached_property
    def _tokens(self) -> set[str]:
        found = set()
        for store in self.description["stores"]:
            members = self.members.get(store["kind"], {})
            if (
                store["shape"] == "pile"
                and 0 < len(members) <= 8
                and not self.is_die(store["kind"])
            ):
                copies = Counter(items_of(store["initial"])).values()
                is_plain = not any(
                    "text" in m["display"] or "'" in m["title"] for m in members.values()
                )
                is_plain &= not any("copy_of" in m for m in members.values())
                if is_plain and (store["unlimited"] or max(copies, default=0) >= 5):
                    found.add(store["kind"])
        return found

    def mark(self, kind: str, value: Item) -> str:
        """A sign of a cell or two that stands for a member on a board."""
        if kind == "Player" and isinstance(value, int):
            marks = _ASCII_SEAT_MARKS if self.ascii_only else _SEAT_MARKS
            if len(self.names) == 2:
                stones = any(_STONES.search(store["name"]) for store in self._on_boards)
                marks = "●○" if stones and not self.ascii_only else "XO"
            return marks[value] if value < len(marks) else str(value + 1)
        if (owner := self.owner(kind, value)) is not None:
            return self.mark("Player", owner)
        if kind not in self.members:
            return self.title(kind, value)
        return self._marks(kind).get(str(value), "?")

    def sign(self, kind: str, value: Item) -> Phrase:
        """A value's mark in its colour."""
        return Phrase((self.mark(kind, value), self.style(kind, value)))

    def _distinct_marks(self, kind: str) -> dict[str, str]:
        marks: dict[str, str] = {}
        for name in self.members[kind]:
            symbol = self.hint(kind, name, "symbol")[:3]
            symbol = CHESSMEN.get(symbol, symbol) if self.ascii_only else symbol
            if symbol and (symbol.isascii() or not self.ascii_only):
                marks[name] = symbol
        looks = {(symbol, self.style(kind, name)) for name, symbol in marks.items()}
        twins = [symbol for symbol, uses in Counter(s for s, _ in looks).items() if uses > 1]
        for name in self.members[kind]:
            if name not in marks or marks[name] in twins:  # colour must not be all that differs
                letters = [c for c in name if c.isalnum()] or ["?"]
                initials = [word[0] for word in name.split("_") if word]
                wanted = [
                    *(c.upper() for c in initials),
                    *(letters[0].upper() + c for c in letters[1:]),
                ]
                wanted = [mark.lower() for mark in wanted] if self.is_token(kind) else wanted
                marks[name] = next((m for m in wanted if m not in marks.values()), name[:3])
        return marks

    def about(self, kind: str, value: Item) -> str:
        """A card's text, and then any attributes that the texts of its kind do not tell."""
        facts = "; ".join(self.facts(kind, value))
        text = self.hint(kind, value, "text")
        return f"{text} ({facts})" if text and facts else text or facts

    def facts(self, kind: str, value: Item, but: Collection[str] = ()) -> tuple[str, ...]:
        """The attributes that a card's name and text do not tell, each in a few words."""
        member = self.member(kind, value)
        if not member or self.kinds[kind]["combined"] or self.has_faces(kind):
            return ()
        if list(self.kinds[kind]["attributes"]) == ["columns", "rows"]:
            return ()  # a direction, whose name says it all
        facts, text = [], self.hint(kind, value, "text")
        is_place = any(board["kind"] == kind for board in self.description["boards"])
        for name, holds in self.kinds[kind]["attributes"].items():
            held = member["attributes"][name]
            if is_place and text and holds in (kind, "Flag"):
                continue  # the map shows where a place leads, and its text what happens there
            if held is None or (not held and holds != "Player") or name in (*_HINTS, *but):
                continue
            if holds == "Text" and isinstance(held, list):
                continue  # words for the rules to match, and not for a card's face
            # A flag is left out if the texts tell any attribute, since they then tell its effect.
            telling = self.kinds[kind]["attributes"] if holds == "Flag" else [name]
            if not (text and any(self._is_told(kind, each) for each in telling)):
                shown = self.several(holds, items_of(held), ordered=True).plain
                named = shown if name in _SORTS else f"{spoken(name)} {shown}"
                if f"({named} ".lower() in member["title"].lower():
                    continue  # as in "Tax Holiday (Approval 6)"
                facts.append(spoken(name) if held is True else named)
        return tuple(facts)

    def _find_if_told(self, kind: str, name: str) -> bool:
        """Whether an attribute's value shows in the text of a fair share of the members."""
        holds, mentions = self.kinds[kind]["attributes"][name], []
        for member in self.members[kind].values():
            held, text = member["attributes"][name], member["display"].get("text", "").lower()
            if held and text:
                first = items_of(held)[0]
                ways = [spoken(name) if first is True else self.title(holds, first).lower()]
                if holds == "Number" and isinstance(first, int):
                    ways = [f"{abs(first):,}", str(abs(first)), *_NUMERALS[abs(first) :][:1]]
                mentions.append(
                    bool(re.search(rf"(?<!\w)({'|'.join(map(re.escape, ways))})(?!\d)", text))
                )
        return 3 * sum(mentions) >= len(mentions) > 0

    @cached_property
    def _coloured(self) -> tuple[re.Pattern[str], dict[str, str]]:
        styles = {
            self.title(kind, name): style
            for kind, members in self.members.items()
            for name in members
            if (style := self.style(kind, name))
        }
        titles = "|".join(map(re.escape, sorted(filter(None, styles), key=len, reverse=True)))
        return re.compile(rf"(?<!\w)({titles or '(?!)'})(?!\w)"), styles

    def words(self, words: str) -> Phrase:
        """Free text, with members in their colours and players under their names."""
        pattern, styles = self._coloured
        pieces = enumerate(pattern.split(self._named(words)))  # every second one is a title
        return Phrase(*[(piece, styles[piece] if n % 2 else "") for n, piece in pieces])

    def sentence(self, parts: Sequence[Part], you: bool = True) -> Phrase:
        """The parts of an event or a prompt. A seat is a number, and `[seat]` means "whose"."""
        runs: list[Run] = []
        for part in parts:
            if isinstance(part, str):
                runs += self.words(part).runs
                continue
            seat, whose = (part, False) if isinstance(part, int) else (part[0], True)
            name = self.title("Player", seat) + ("'s" if whose else "")
            if you and seat == self.me:
                name = "your" if whose else "you"
                name = name if runs else name.capitalize()
            runs.append((name, self.style("Player", seat)))
        return Phrase(*runs)
