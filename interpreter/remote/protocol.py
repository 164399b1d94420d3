"""The messages between host and guest, as grammar/network.schema.json defines them.

Version 1 is public. Fields and kinds of message may be added, but none may change or go.
"""

from __future__ import annotations

import json
import logging
from functools import cache
from typing import NoReturn, cast

from jsonschema import Draft202012Validator, validators
from jsonschema.protocols import Validator

from ..base.resources import data_folder
from ..base.text import UNSAFE
from ..machine.log import as_log
from ..present.data import Snapshot
from .messages import GuestRequest, HostMessage, Join, Update

VERSION = 1
GUEST_MESSAGE_BYTES = 2**16
HOST_MESSAGE_BYTES = 2**25  # a guest who joins late gets the whole log at once
REQUESTS_PER_SECOND = 50
CHAT_LENGTH = 300
PING_SECONDS, SILENCE_SECONDS = 5, 20

# Why a host closes a connection. After a code from 4000 up, a guest does not try again.
TABLE_CLOSED, TOO_LARGE, TRY_LATER = 1001, 1009, 1013
MALFORMED, WRONG_CODE, WRONG_VERSION, FLOODING, SEAT_TAKEN = 4000, 4001, 4002, 4003, 4004
FAREWELL = "The host has closed the table."

# websockets would log tracebacks over the table, and at its debug level the seats' codes.
SILENT = logging.Logger("rulewright.remote", logging.CRITICAL + 1)

_DEPTH = 16
_REQUESTS = ("answer", "field", "say")  # those with more fields than every "request" has
_FROM_HOST = ("welcome", "update", "reply", "refusal")


class Malformed(Exception):
    """The other side has broken the protocol."""


class OtherVersion(Exception):
    """A guest speaks another version, so the rest of its message cannot be judged."""


@cache
def _validator(definition: str) -> Validator:
    schema = json.loads((data_folder("grammar") / "network.schema.json").read_bytes())
    # JSON Schema takes 1.0 for an integer, but Python cannot index a list with it.
    types = Draft202012Validator.TYPE_CHECKER.redefine("integer", lambda _, x: type(x) is int)
    strict = validators.extend(Draft202012Validator, type_checker=types)  # type: ignore[no-untyped-call]
    whole: Validator = strict(schema)
    return whole.evolve(schema=schema["$defs"][definition])


def conforms(value: object, definition: str) -> bool:
    """Whether a value passes one of the schema's definitions."""
    return _validator(definition).is_valid(value)  # type: ignore[arg-type]


def checked(value: object, definition: str) -> object:
    """The value, if it passes one of the schema's definitions. Otherwise raises Malformed."""
    if not conforms(value, definition):
        raise Malformed
    return value


def write(kind: str, **fields: object) -> str:
    """A message, ready to send."""
    return json.dumps({"type": kind, **fields}, separators=(",", ":"))


def read_join(text: str | bytes) -> Join:
    """A guest's first message."""
    message = _parsed(text)
    version = message.get("version")
    if message["type"] == "join" and type(version) is int and version != VERSION:
        raise OtherVersion
    return cast(Join, checked(message, "join"))


def read_request(text: str | bytes) -> GuestRequest:
    """A guest's later message. One of an unknown type is for the caller to refuse."""
    kind = str((message := _parsed(text))["type"])
    return cast(GuestRequest, checked(message, kind if kind in _REQUESTS else "request"))


def read_from_host(text: str | bytes) -> HostMessage:
    """A host's message. One of an unknown type is for the caller to pass over."""
    kind = str((message := _parsed(text))["type"])
    return cast(HostMessage, checked(message, kind) if kind in _FROM_HOST else message)


def _parsed(text: str | bytes) -> dict[str, object]:
    """A JSON object that has a type, with its control codes taken out."""
    if not isinstance(text, str):
        raise Malformed
    try:
        message = _cleaned(json.loads(text, parse_constant=_refuse), _DEPTH)
    except (ValueError, RecursionError):
        raise Malformed from None
    if not (isinstance(message, dict) and isinstance(message.get("type"), str)):
        raise Malformed
    return message


def _refuse(constant: str) -> NoReturn:
    raise Malformed


def _cleaned(value: object, depth: int) -> object:
    if isinstance(value, str):
        return UNSAFE.sub("", value)
    if depth == 0:
        raise Malformed
    if isinstance(value, list):
        return [_cleaned(item, depth - 1) for item in value]
    if isinstance(value, dict):
        return {UNSAFE.sub("", key): _cleaned(item, depth - 1) for key, item in value.items()}
    return value


def _fields(snapshot: Snapshot) -> dict[str, object]:
    view = dict(snapshot["view"])
    return {**snapshot, "view": view, "events": view.pop("events")}


def changes(old: Snapshot | None, new: Snapshot) -> dict[str, object]:
    """The fields of the update that turns one snapshot into another. Empty if they are the same."""
    before = _fields(old) if old else {}
    changed = {k: now for k, now in _fields(new).items() if k not in before or before[k] != now}
    if "events" in changed:
        # The log does not only grow: a move can be undone, and a secret block reorders it.
        events = as_log(new["view"]["events"])
        keep = events.in_common(as_log(old["view"]["events"])) if old else 0
        changed["events"] = {"keep": keep, "add": events[keep:]}
    return changed


def updated(old: Snapshot | None, update: Update) -> Snapshot:
    """The reverse of `changes`."""
    if not old and not update.keys() >= Update.__annotations__.keys() - {"outcome"}:
        raise Malformed
    new = cast(
        Snapshot,
        {**(old or {}), **{k: v for k, v in update.items() if k in Snapshot.__annotations__}},
    )
    events = as_log(old["view"]["events"] if old else ())
    if change := update.get("events"):
        events = events.first(change["keep"])
        events.extend(change["add"])
    new["view"] = {**new["view"], "events": events}
    return new
