"""The types of the plain data that leaves the machine: descriptions, views and events.

All of it can be written as JSON, and its keys are public. A tuple comes back from JSON as a list.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Literal, NotRequired, TypedDict

from ..model.expr import StoreDisplay

Item = str | int | bool | None  # a member's name, a number or seat, a flag, or nothing
Value = Item | list[Item]
Picked = Value | Mapping[str, int]  # one parameter; a split has a count for each share
Move = Picked | Mapping[str, Picked]  # for a menu: the "action", and each parameter by its name
Part = str | int | tuple[int]  # of a sentence: words, a seat, or (seat,) for "that seat's"


def items_of(value: Value) -> list[Item]:
    """A value as a list: its items, itself alone, or none if it is None."""
    return value if isinstance(value, list) else [] if value is None else [value]


# A game's description


class MemberData(TypedDict):
    """One member of a kind, such as a card."""

    name: str
    title: str
    copies: int
    display: dict[str, str]  # any of text, colour, symbol, legend, x and y
    attributes: dict[str, Value]
    copy_of: NotRequired[str]  # of a numbered copy, such as `goblin#2`


class KindData(TypedDict):
    """A kind and its members."""

    help: str
    attributes: dict[str, str]  # the name of the kind that each holds
    combined: bool  # whether its members are all the combinations of its attributes
    members: list[MemberData]
    is_die: NotRequired[bool]  # its members are the faces of a die


class StoreData(TypedDict):
    """The declaration of a zone or variable. It has a cell for each value of its `indexes`."""

    name: str
    shape: str  # pile, deck, slot, variable or clock
    kind: str
    indexes: list[str]
    list: bool
    is_field: bool
    visibility: str
    screened: bool
    unlimited: bool
    quiet: bool
    range: tuple[int, int] | None
    initial: Value
    help: str
    display: NotRequired[StoreDisplay]


class TilingData(TypedDict):
    """The shape of a board whose places have a `column`, a `row` and perhaps an `owner`."""

    hexes: bool
    growing: bool
    parts: dict[str, str]  # the kind of its "corners", "edges" and "sides", where it has them


class BoardData(TypedDict):
    """A grid, which has a `size` in columns and rows, or a map, which has `links`.

    Any other board of squares or hexes has a `tiling`. To a reader that does not know that key,
    it is a map whose places have an `x` and a `y`.
    """

    name: str
    kind: str
    size: tuple[int, int] | None
    links: dict[str, list[str]]
    tiling: NotRequired[TilingData]


class Outline(TypedDict):
    """The shape of a game, for a player who is new to it."""

    phases: list[str]  # those that `play` runs, in order
    actions: list[str]  # the labels on its longest menu, if that has three or more
    endings: list[str]  # the reasons for which it may end
    ending_prose: NotRequired[dict[str, str]]  # by reason: the rulebook's words on when that is
    by_score: bool  # whether the highest score wins, with no more said


class Description(TypedDict):
    """A game's fixed facts, from which a table can draw it without the rulebook."""

    name: str
    title: str
    summary: str
    players: int
    options: Mapping[str, int | bool | str]
    timed: bool
    kinds: dict[str, KindData]
    stores: list[StoreData]
    boards: list[BoardData]
    help: dict[str, str]
    answering: NotRequired[list[str]]  # the phases that give a value, and so are no stage of play
    scored: NotRequired[list[str]]  # the zones and variables that the score reads
    outline: NotRequired[Outline]
    has_headlines: NotRequired[bool]  # whether any `say` is marked as one


# Events


class Place(TypedDict):
    """One zone or variable."""

    name: str
    index: list[Item]


PASSAGE = 200  # the most events that one `say` stands in for, or one entry of the story tells


class Setting(TypedDict, total=False):
    """How an event stands to the seats, and to the events before it."""

    by: int  # who rolled or drew
    fresh: bool  # a go, or a round of the table, ended just before it
    turn: int  # whose go starts with it
    within: bool  # a `say` that stands in for this event and the one before may follow
    covers: int  # of a `say`: how many events before it, quiet ones included, it stands in for


class Told(TypedDict):
    """What every event has: its sentence, and whether the log leaves it out.

    A host of release 1 sends none of the keys that help to tell the story, such as `setting`.
    """

    parts: list[Part]
    quiet: bool
    setting: NotRequired[Setting]


_Route = TypedDict("_Route", {"from": Place, "to": Place})


class MoveEvent(Told, _Route):
    """Pieces went from one zone to another. What the seat did not see is None."""

    kind: Literal["move"]
    count: int | None
    drawn: bool
    pieces: list[Item] | None


class VariableEvent(Told):
    """A variable was set, or a secret block changed it."""

    kind: Literal["set", "change"]
    place: Place
    value: Value
    old: NotRequired[Value]
    reset: NotRequired[bool]  # the rulebook put it back as it was at the start
    reason: NotRequired[list[Part]]
    source: NotRequired[str]  # the reason as far as any colon, without what was filled in


class ZoneEvent(Told):
    """A secret block changed a zone. Of one that the seat does not see, only `count` is told."""

    kind: Literal["change"]
    place: Place
    count: NotRequired[int]
    before: NotRequired[int]
    gained: NotRequired[list[Item]]
    lost: NotRequired[list[Item]]


class ShuffleEvent(Told):
    """A deck was shuffled."""

    kind: Literal["shuffle"]
    place: Place


class ShowEvent(Told):
    """Something was shown `to` some seats. Only they have `seen` its value."""

    kind: Literal["show"]
    to: list[int]
    seen: bool
    value: Value


class SayEvent(Told):
    """A sentence of the rulebook's own."""

    kind: Literal["say"]
    headline: NotRequired[bool]


class ChanceEvent(Told):
    """A die was rolled, or something was picked at random."""

    kind: Literal["chance"]
    value: Value
    of: NotRequired[str]
    die: NotRequired[bool]


class Asked(TypedDict):
    """The decision behind a choice."""

    label: list[Part]  # of the action, or of what was passed on
    question: str  # as far as its sentences never vary
    kinds: dict[str, str]  # of each parameter, secret or not
    ballot: bool
    options: dict[str, list[Part]]  # the rulebook's words for what was chosen, by parameter
    typed: bool
    aside: bool  # all that was offered was one action with no parameters
    tie: bool  # it was among options that were level


class ChoiceEvent(Told):
    """A seat chose or passed. `values` has the parameters that were not secret."""

    kind: Literal["choice"]
    seat: int
    action: str | None
    passed: bool
    values: NotRequired[dict[str, Picked]]
    asked: NotRequired[Asked]


class OptionVotes(TypedDict):
    """The votes for one option. Each backer is a seat and how many votes it cast."""

    option: Item
    votes: int
    backers: list[list[int]]


class VoteEvent(Told):
    """A vote was counted, or counted again with extra votes `added`."""

    kind: Literal["vote"]
    name: str
    of: str
    tally: list[OptionVotes]
    added: bool
    question: str | None


class EndEvent(Told):
    """The game ended."""

    kind: Literal["end"]
    reason: str


EventData = (
    MoveEvent
    | VariableEvent
    | ZoneEvent
    | ShuffleEvent
    | ShowEvent
    | SayEvent
    | ChanceEvent
    | ChoiceEvent
    | VoteEvent
    | EndEvent
)


# A view


class CellData(TypedDict):
    """What a zone and a variable have in common."""

    name: str
    index: tuple[Item, ...]
    owner: int | None
    kind: str
    closed: NotRequired[bool]  # a table shows no more than its size; the rest is left to memory


class ZoneData(CellData):
    """The fields of a `Zone`."""

    size: int | None
    pieces: tuple[Item, ...]
    complete: bool
    top: tuple[Item, ...]


class VariableData(CellData):
    """The fields of a `Variable`."""

    value: Value
    known: bool


class ActionData(TypedDict):
    """The fields of an `Action`."""

    name: str
    label: str
    help: str
    parameters: tuple[str, ...]
    blocked_by: str | None
    sole: NotRequired[tuple[str, Item]]  # at a table: the kind and value of its only option
    idle: NotRequired[bool]  # at a table: nothing comes of it


class DecisionData(TypedDict):
    """What a seat is being asked. `actions` is empty unless it is a menu."""

    prompt: list[Part]
    actions: list[ActionData]
    may_pass: bool


class ViewData(TypedDict):
    """All that one seat knows. The keys are the attributes of a `View`, and `place`."""

    seat: int | None
    over: bool
    ending: str | None
    scores: tuple[int, ...] | None
    score_parts: Sequence[Sequence[tuple[str, int]]]
    winners: tuple[int, ...]
    teams: NotRequired[Mapping[str, Sequence[int]]]  # in a game that has any
    waiting: tuple[int, ...]
    phases: tuple[str, ...]
    real_clock: bool
    in_race: bool
    race_seconds: int | None
    zones: list[ZoneData]
    variables: list[VariableData]
    decision: DecisionData | None
    place: NotRequired[list[int | list[int] | None]]  # where play stands; not sent to a guest
    events: Sequence[EventData]
