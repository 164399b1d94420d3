"""The plain data that a table is given, whether the game is here or on a host."""

from __future__ import annotations

from typing import Any, TypedDict

Json = Any


class Snapshot(TypedDict):
    """How things stand, for one seat."""

    view: dict[str, Json]  # View.to_data(), with every event, in a Log
    question: str | None  # names the decision that is due; it changes when a new one is
    names: list[str]
    seats: list[str]  # "human", or a bot such as "search"
    chat: list[dict[str, Json]]  # {"seat": int, or None for news of the table, "text": str}
    notice: str  # a standing warning, such as a save that failed
    stopped: str | None  # why play cannot go on, if it cannot


class Field(TypedDict):
    """One parameter of a decision: a machine Parameter, and what a form needs besides."""

    name: str
    form: str
    kind: str
    options: list[Json]
    low: int
    high: int
    whole: list[list[Json]] | None  # every legal selection, if they are few
    addable: list[Json]  # what may join the pieces chosen so far
    problem: str | None  # why those pieces are not yet an answer


class Hint(TypedDict):
    value: Json
    parts: list[Json]  # the move in words, for `tell`
