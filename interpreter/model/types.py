"""Kinds and types. At run time a value is an integer, none, or a list of integers."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from ..base.names import identifier, plain_name, spelt_out
from ..base.source import Span

if TYPE_CHECKING:
    from .copies import CopyState

Datum = int | None | tuple[int, ...]


@dataclass(eq=False)
class Member:
    """One of the things of a kind."""

    name: str
    title: str
    span: Span | None = None
    copies: int = 1
    removed: bool = False  # by a variant: the name still resolves, but no list holds it
    attributes: dict[str, Datum] = field(default_factory=dict)
    display: dict[str, str] = field(default_factory=dict)  # text, colour, symbol, legend, x, y
    original: int | None = None  # of a numbered copy, the member that it is a copy of


@dataclass(eq=False, repr=False)
class Kind:
    """A finite set of named things; also Number and Text, whose values are not listed."""

    name: str
    span: Span | None = None
    members: list[Member] = field(default_factory=list)
    attributes: dict[str, Type] = field(default_factory=dict)
    combined: dict[str, tuple[int, ...]] = field(default_factory=dict)  # each field's values
    numbers: dict[str, int] = field(default_factory=dict)  # member name -> value
    # Of Text, where players type: each member's value by its letters, without case or spacing.
    folded: dict[str, int] = field(default_factory=dict)
    is_die: bool = False  # it is rolled, so its members are written as faces
    is_piled: bool = False  # some pile holds it, so a list of it may be so many pieces
    board: str = ""  # every grid has its own kind of Line
    copy_state: CopyState | None = None  # from `each copy of KIND has:`

    def add(self, member: Member) -> int:
        """Adds a member, and gives its value."""
        self.numbers[member.name] = len(self.members)
        self.members.append(member)
        return len(self.members) - 1

    def find(self, text: str) -> int | None:
        """The member with this name or title. Signs count where they tell members apart."""
        if text in self.numbers:
            return self.numbers[text]
        spellings = (spelt_out(text), identifier(text), plain_name(text))
        return next((self.numbers[name] for name in spellings if name in self.numbers), None)

    @property
    def values(self) -> tuple[int, ...]:
        """The values of the members that no variant has removed, without numbered copies."""
        return tuple(value for value in self.pieces if self.members[value].original is None)

    @property
    def pieces(self) -> tuple[int, ...]:
        """As `values`, with the numbered copies."""
        return tuple(value for value, member in enumerate(self.members) if not member.removed)

    def plain(self, value: int) -> int:
        """The member that a numbered copy stands for. Any other value stands for itself."""
        original = self.members[value].original if self.copy_state else None
        return value if original is None else original

    @property
    def is_player(self) -> bool:
        """Whether its members are the seats."""
        return self.name == "Player"

    @property
    def is_finite(self) -> bool:
        """Whether all its values are known before play."""
        return self.name not in ("Number", "Text")

    def __repr__(self) -> str:
        return self.name


@dataclass(frozen=True)
class Type:
    """One value of a kind, a list of them, or one that may be none."""

    kind: Kind
    many: bool = False
    optional: bool = False

    @property
    def item(self) -> Type:
        """The type of one value of this kind."""
        return Type(self.kind)

    @property
    def listed(self) -> Type:
        """The type of a list of this kind."""
        return Type(self.kind, many=True)

    @property
    def or_none(self) -> Type:
        """This type, with none allowed."""
        return replace(self, optional=True)

    def accepts(self, other: Type) -> bool:
        """Whether a value of the other type may stand where this one is wanted."""
        return (
            self.many == other.many
            and other.kind in (self.kind, UNKNOWN)
            and (self.optional or not other.optional)
        )

    def __str__(self) -> str:
        if self.kind is UNKNOWN:
            return "an empty list" if self.many else "none"
        name = f"{self.kind.name} on `{self.kind.board}`" if self.kind.board else self.kind.name
        if self.many:
            return f"a list of {name}"
        article = "an" if self.kind.name[0] in "AEIOU" else "a"
        noun = "a yes or no" if self.kind is FLAG.kind else f"{article} {name}"
        return f"{noun} or none" if self.optional else noun


UNKNOWN = Kind("unknown")  # the kind of `none` and of `[]`
NUMBER = Type(Kind("Number"))
FLAG = Type(Kind("Flag"))
FLAG.kind.add(Member("no", "no"))
FLAG.kind.add(Member("yes", "yes"))
NONE = Type(UNKNOWN, optional=True)


def common_type(first: Type, second: Type) -> Type | None:
    """The type that holds both, if there is one."""
    kind = second.kind if first.kind is UNKNOWN else first.kind
    both = Type(kind, first.many, first.optional or second.optional)
    return both if both.accepts(first) and both.accepts(second) else None
