"""The types of the messages, once grammar/network.schema.json has passed them."""

from __future__ import annotations

from typing import Literal, NotRequired, TypedDict

from ..machine.data import Description, EventData, Item, Move, Value, ViewData
from ..present.data import ChatLine, Outcome


class Join(TypedDict):
    """A guest's first message."""

    version: int
    code: str
    name: str
    reading: NotRequired[bool]  # a `ready` will follow


class AnswerRequest(TypedDict):
    """A move. The machine, and not the schema, judges `value`."""

    type: Literal["answer"]
    id: int
    question: str
    seen: int
    value: Move


class FieldRequest(TypedDict):
    """Asks for the next parameter of a move."""

    type: Literal["field"]
    id: int
    partial: dict[str, Value]
    chosen: list[Item]


class SayRequest(TypedDict):
    """A line of chat."""

    type: Literal["say"]
    id: int
    text: str


class BareRequest(TypedDict):
    """A request with nothing to add to its type."""

    type: Literal["hint", "undo", "ready"]
    id: int


class Welcome(TypedDict):
    """The host's first message."""

    type: Literal["welcome"]
    version: int
    game: Description


class LogChange(TypedDict):
    """The guest keeps its first `keep` events, and adds the others."""

    keep: int
    add: list[EventData]


class Update(TypedDict):
    """Those parts of a Snapshot that have changed. The view's events come apart from it."""

    type: Literal["update"]
    view: NotRequired[ViewData]
    events: NotRequired[LogChange]
    question: NotRequired[str | None]
    names: NotRequired[list[str]]
    seats: NotRequired[list[str]]
    chat: NotRequired[list[ChatLine]]
    notice: NotRequired[str]
    stopped: NotRequired[str | None]
    outcome: NotRequired[Outcome]


class Reply(TypedDict):
    """A request was met. What `value` is depends on the request."""

    type: Literal["reply"]
    id: int
    value: object


class Refusal(TypedDict):
    """A request was not met."""

    type: Literal["refusal"]
    id: int
    reason: str


# A later release may send a type that is not listed here.
GuestRequest = AnswerRequest | FieldRequest | SayRequest | BareRequest
HostMessage = Welcome | Update | Reply | Refusal
