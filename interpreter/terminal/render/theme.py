"""How a game's members, pieces and players are written and coloured."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property

from rich.color import Color, ColorParseError
from rich.text import Text

from ...base.text import capitalised, printable
from ...machine import values
from ...present.data import Json

ACCENT, FAINT, WARNING, GOOD = "#e5c07b", "#8a93a3", "#ff8787", "#87d787"
LINE, LIT, CURSOR = "#566073", "bold underline on #243524", "bold reverse"
_SEAT_MARKS, _ASCII_SEAT_MARKS = "●▲■◆★▼", "@&%$=~"
SEAT_COLOURS = ("#5fd7ff", "#ff87af", "#afd75f", "#ffaf5f", "#af9fff", "#5fd7af", "#d7d787")
_SEAT = re.compile(r"\bPlayer (\d{1,2})\b")
_HINTS = ("x", "y", "colour", "symbol", "text")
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
    return values.spoken(printable(name))


def heading(name: str) -> str:
    return capitalised(spoken(name))


def reason(words: str) -> str:
    """A refusal, with the rulebook's signs spelled out."""
    for sign, meaning in _SIGNS.items():
        words = words.replace(f" {sign} ", f" {meaning} ")
    words = re.sub(r"\b(you|it)\.(?=\w)", lambda m: "your " if m[1] == "you" else "its ", words)
    return spoken(re.sub(r"(?<=[a-z])\.(?=[a-z])", "'s ", words))


def clock_face(seconds: int) -> str:
    return f"{seconds // 60}:{seconds % 60:02}"


def joined(texts: Iterable[Text], between: str = ", ") -> Text:
    return Text(between).join(texts)


def _colour(word: str) -> str:
    word = word.strip().lower()
    if word in COLOURS:
        return COLOURS[word]
    try:
        return Color.parse(word.replace(" ", "_")).name
    except ColorParseError:
        return ""


class Theme:
    """Every word that comes from a rulebook or a player becomes Text here, and never markup."""

    def __init__(self, description: dict[str, Json], ascii_only: bool = False) -> None:
        self.description, self.ascii_only = description, ascii_only
        self.kinds: dict[str, Json] = description["kinds"]
        self.members: dict[str, dict[str, Json]] = {
            name: {member["name"]: member for member in kind["members"]}
            for name, kind in self.kinds.items()
        }
        self.names = [f"Player {seat + 1}" for seat in range(description["players"])]
        self.me: int | None = None
        self._told: dict[tuple[str, str], bool] = {}
        self._marks: dict[str, dict[str, str]] = {}

    def member(self, kind: str, value: Json) -> Json:
        return self.members.get(kind, {}).get(value) if isinstance(value, str) else None

    def hint(self, kind: str, value: Json, name: str) -> str:
        member = self.member(kind, value)
        return printable(str(member["display"].get(name, ""))) if member else ""

    def owner(self, kind: str, value: Json) -> int | None:
        """Whose piece it is, if that is all there is to know about it."""
        member = self.member(kind, value)
        if member and list(self.kinds[kind]["attributes"].values()) == ["Player"]:
            seat: int | None = next(iter(member["attributes"].values()))
            return seat
        return None

    def style(self, kind: str, value: Json) -> str:
        if kind == "Player" and value is not None:
            return SEAT_COLOURS[int(value) % len(SEAT_COLOURS)]
        member = self.member(kind, value)
        if not member:
            return ""
        if hinted := member["display"].get("colour"):
            return _colour(hinted)
        if (owner := self.owner(kind, value)) is not None:
            return self.style("Player", owner)
        return next((COLOURS[w] for w in member["name"].split("_") if w in COLOURS), "")

    def title(self, kind: str, value: Json) -> str:
        if value is None:
            return "nobody" if kind == "Player" else "none"
        if kind == "Player":
            return printable(self.names[value])
        if isinstance(value, bool):
            return "yes" if value else "no"
        if isinstance(value, int):
            return f"{value:,}"
        member = self.member(kind, value)
        return self._named(member["title"] if member else str(value))

    def _named(self, words: str) -> str:
        """The machine says "Player 2" in titles and labels, knowing no names."""

        def name(found: re.Match[str]) -> str:
            seat = int(found[1]) - 1
            return self.names[seat] if 0 <= seat < len(self.names) else found[0]

        return printable(_SEAT.sub(name, words))

    def one(self, kind: str, value: Json) -> Text:
        you = " (you)" if kind == "Player" and value is not None and value == self.me else ""
        return Text.assemble((self.title(kind, value), self.style(kind, value)), you)

    def several(self, kind: str, values: Sequence[Json], ordered: bool = False) -> Text:
        """`3 white, 2 green`."""
        if not values:
            return Text("none", FAINT)
        if ordered or kind in ("Number", "Flag"):
            return joined(self.one(kind, value) for value in values)
        return joined(self.counted(kind, value, n) for value, n in Counter(values).items())

    def counted(self, kind: str, value: Json, copies: int) -> Text:
        title = self.title(kind, value)
        cross = "" if self.is_token(kind) and not title[:1].isdigit() else "× "
        plain = copies == 1 and not self.is_token(kind)
        return Text.assemble(
            (title if plain else f"{copies:,} {cross}{title}", self.style(kind, value))
        )

    def is_token(self, kind: str) -> bool:
        """Cubes and coins are counted, even one; cards are named."""
        return kind in self._tokens

    @cached_property
    def _tokens(self) -> set[str]:
        found = set()
        for store in self.description["stores"]:
            members = self.members.get(store["kind"], {})
            if store["shape"] == "pile" and 0 < len(members) <= 8:
                copies = Counter(store["initial"] or ()).values()
                is_plain = not any(
                    "text" in m["display"] or "'" in m["title"] for m in members.values()
                )
                if is_plain and (store["unlimited"] or max(copies, default=0) >= 5):
                    found.add(store["kind"])
        return found

    def mark(self, kind: str, value: Json) -> str:
        """A sign of a cell or two that stands for a member on a board."""
        if kind == "Player":
            marks = _ASCII_SEAT_MARKS if self.ascii_only else _SEAT_MARKS
            marks = "XO" if len(self.names) == 2 else marks
            return marks[value] if value < len(marks) else str(value + 1)
        if (owner := self.owner(kind, value)) is not None:
            return self.mark("Player", owner)
        if kind not in self.members:
            return self.title(kind, value)
        if kind not in self._marks:
            self._marks[kind] = self._distinct_marks(kind)
        return self._marks[kind].get(value, "?")

    def sign(self, kind: str, value: Json) -> Text:
        return Text.assemble((self.mark(kind, value), self.style(kind, value)))

    def _distinct_marks(self, kind: str) -> dict[str, str]:
        marks: dict[str, str] = {}
        for name in self.members[kind]:
            symbol = self.hint(kind, name, "symbol")[:3]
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

    def about(self, kind: str, value: Json) -> str:
        """A card's text, after any attributes that the texts of its kind do not tell."""
        member = self.member(kind, value)
        if not member or self.kinds[kind]["combined"]:
            return ""
        facts, text = [], self.hint(kind, value, "text")
        for name, holds in self.kinds[kind]["attributes"].items():
            held = member["attributes"][name]
            if held is None or (not held and holds != "Player") or name in _HINTS:
                continue
            # Where the text gives the numbers, a flag is most likely the rulebook's bookkeeping.
            telling = self.kinds[kind]["attributes"] if holds == "Flag" else [name]
            if not (text and any(self._is_told(kind, each) for each in telling)):
                many = isinstance(held, list | tuple)
                shown = (
                    self.several(holds, held, ordered=True).plain
                    if many
                    else self.title(holds, held)
                )
                facts.append(spoken(name) if held is True else f"{spoken(name)} {shown}")
        return " ".join(
            filter(None, (text, f"({'; '.join(facts)})" if text and facts else "; ".join(facts)))
        )

    def _is_told(self, kind: str, name: str) -> bool:
        """Whether an attribute's value shows in the text of a fair share of the members."""
        if (kind, name) not in self._told:
            holds, mentions = self.kinds[kind]["attributes"][name], []
            for member in self.members[kind].values():
                held, text = member["attributes"][name], member["display"].get("text", "").lower()
                if held and text:
                    first = held[0] if isinstance(held, list | tuple) else held
                    ways = [spoken(name) if first is True else self.title(holds, first).lower()]
                    if holds == "Number":
                        ways = [f"{abs(first):,}", str(abs(first)), *_NUMERALS[abs(first) :][:1]]
                    mentions.append(
                        bool(re.search(rf"(?<!\w)({'|'.join(map(re.escape, ways))})(?!\d)", text))
                    )
            self._told[kind, name] = 3 * sum(mentions) >= len(mentions) > 0
        return self._told[kind, name]

    @cached_property
    def _coloured(self) -> tuple[re.Pattern[str], dict[str, str]]:
        styles = {
            self.title(kind, name): style
            for kind, members in self.members.items()
            for name in members
            if (style := self.style(kind, name))
        }
        titles = "|".join(map(re.escape, sorted(filter(None, styles), key=len, reverse=True)))
        return re.compile(rf"(?<!\w)(?:{titles or '(?!)'})(?!\w)"), styles

    def words(self, words: str) -> Text:
        """Free text, with members in their colours and players under their names."""
        text = Text(self._named(words))
        pattern, styles = self._coloured
        for found in pattern.finditer(text.plain):
            text.stylize(styles[found[0]], *found.span())
        return text

    def sentence(self, parts: Sequence[Json], you: bool = True) -> Text:
        """The parts of an event or a prompt. A seat is a number, and `[seat]` means "whose"."""
        text = Text()
        for part in parts:
            if isinstance(part, str):
                text.append_text(self.words(part))
                continue
            seat, whose = (part, False) if isinstance(part, int) else (part[0], True)
            name = self.title("Player", seat) + ("'s" if whose else "")
            if you and seat == self.me:
                name = "your" if whose else "you"
                name = name if text else name.capitalize()
            text.append(name, self.style("Player", seat))
        return text
