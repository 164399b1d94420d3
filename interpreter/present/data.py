"""The plain data that a table is given, whether the game is here or on a host."""

from __future__ import annotations

from typing import Literal, NotRequired, TypedDict

from ..machine.data import Item, Move, Part, VariableData, ViewData, ZoneData


class ChatLine(TypedDict):
    """What a seat said, or news of the table if `seat` is None."""

    seat: int | None
    text: str


class Criterion(TypedDict):
    """One step in ranking the players, such as the score or a tie-break."""

    label: str
    most: bool  # False if the least is best
    values: list[int]  # by seat


class Outcome(TypedDict):
    """What the end of a game lays open to every seat."""

    zones: list[ZoneData]  # those that were secret from anyone
    variables: list[VariableData]
    ranking: list[Criterion]  # empty unless `winners` ranks the players
    history: list[list[int]]  # each seat's score, at even steps through the game


class Snapshot(TypedDict):
    """How things stand, for one seat."""

    view: ViewData  # with every event, in a Log
    question: str | None  # names the decision that is due; it changes when a new one is
    names: list[str]
    seats: list[str]  # "human", or a bot such as "search"
    chat: list[ChatLine]
    notice: str  # a standing warning, such as a save that failed
    stopped: str | None  # why play cannot go on, if it cannot
    outcome: NotRequired[Outcome]  # once the game is over


class Field(TypedDict):
    """One parameter of a decision: a machine Parameter, and what a form needs besides."""

    name: str
    form: str
    kind: str
    options: list[Item]
    low: int
    high: int
    whole: list[list[Item]] | None  # every legal selection, if they are few
    addable: list[Item]  # what may join the pieces chosen so far
    problem: str | None  # why those pieces are not yet an answer
    barred: NotRequired[list[tuple[Item, str]]]  # why each other option may not join them
    labels: NotRequired[list[str]]  # the rulebook's words for each of `options`
    longest_word: NotRequired[int]  # any word this long may be typed; `options` are for bots


Sureness = Literal["clear", "likely", "close", "guess"]  # the last is not the expert's


class Hint(TypedDict):
    """A move that a bot suggests."""

    value: Move
    parts: list[Part]  # the move in words
    sureness: NotRequired[Sureness]
