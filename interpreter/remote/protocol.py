"""The messages between host and guest, as docs/network.md gives them.

Version 1 is public. Fields and kinds of message may be added, but none may change or go.
"""

from __future__ import annotations

import json
import logging
from collections.abc import Mapping
from typing import NoReturn

from ..base import limits
from ..base.text import UNSAFE
from ..machine.log import as_log
from ..present.data import Json

VERSION = 1
GUEST_MESSAGE_BYTES = 2**16
HOST_MESSAGE_BYTES = 2**25  # a guest who joins late gets the whole log at once
REQUESTS_PER_SECOND = 50
CHAT_LENGTH = 300
PING_SECONDS, SILENCE_SECONDS = 5, 20

# Why a host closes a connection. After a code from 4000 up, a guest does not try again.
TABLE_CLOSED, TOO_LARGE, TRY_LATER = 1001, 1009, 1013
MALFORMED, WRONG_CODE, WRONG_VERSION, FLOODING, SEAT_TAKEN = 4000, 4001, 4002, 4003, 4004

# websockets would log tracebacks over the table, and at its debug level the seats' codes.
SILENT = logging.Logger("rulewright.remote", logging.CRITICAL + 1)

_DEPTH = 16
_PARTS = [(str, int, [int])]

# A shape is a type, a range, None, [the shape of each item], {field: shape} or (any, of, these).
FROM_GUEST: dict[str, Json] = {
    "join": {"version": int, "code": str, "name": str},
    "answer": {"id": int, "question": str, "seen": int, "value": object},
    "field": {"id": int, "partial": dict, "chosen": list},
    "hint": {"id": int},
    "undo": {"id": int},
    "say": {"id": int, "text": str},
}
FROM_HOST: dict[str, Json] = {
    "welcome": {"version": int, "game": {"title": str, "players": range(1, limits.PLAYERS + 1)}},
    "update": {},
    "reply": {"id": int, "value": object},
    "refusal": {"id": int, "reason": str},
}
# An update has those of these that have changed.
TABLE: dict[str, Json] = {
    "view": {"seat": range(limits.PLAYERS), "over": bool, "decision": (None, dict)},
    "events": {"keep": range(2**31), "add": [{"kind": str, "parts": _PARTS, "quiet": bool}]},
    "question": (None, str),
    "names": [str],
    "seats": [str],
    "chat": [{"seat": (None, int), "text": str}],
    "notice": str,
    "stopped": (None, str),
}


class Malformed(Exception):
    """The other side has broken the protocol."""


def fits(value: Json, shape: Json) -> bool:
    if isinstance(shape, tuple):
        return any(fits(value, one) for one in shape)
    if isinstance(shape, list):
        return isinstance(value, list) and all(fits(item, shape[0]) for item in value)
    if isinstance(shape, dict):
        return isinstance(value, dict) and all(
            key in value and fits(value[key], part) for key, part in shape.items()
        )
    if isinstance(shape, range):
        return type(value) is int and value in shape
    return value is None if shape is None else shape is object or type(value) is shape


def write(kind: str, **fields: Json) -> str:
    return json.dumps({"type": kind, **fields}, separators=(",", ":"))


def read(text: str | bytes, shapes: Mapping[str, Json]) -> dict[str, Json]:
    """A message with no control codes in it. One of an unknown type is for the caller to judge."""
    if not isinstance(text, str):
        raise Malformed
    try:
        message: dict[str, Json] = _cleaned(json.loads(text, parse_constant=_refuse), _DEPTH)
    except (ValueError, RecursionError):
        raise Malformed from None
    if not (fits(message, {"type": str}) and fits(message, shapes.get(message["type"], {}))):
        raise Malformed
    return message


def _refuse(constant: str) -> NoReturn:
    raise Malformed


def _cleaned(value: Json, depth: int) -> Json:
    if isinstance(value, str):
        return UNSAFE.sub("", value)
    if depth == 0:
        raise Malformed
    if isinstance(value, list):
        return [_cleaned(item, depth - 1) for item in value]
    if isinstance(value, dict):
        return {UNSAFE.sub("", key): _cleaned(item, depth - 1) for key, item in value.items()}
    return value


def changes(old: Mapping[str, Json], new: Mapping[str, Json]) -> dict[str, Json]:
    """The fields of the update that turns one table into another. Empty if they are the same."""
    changed = {key: new[key] for key in TABLE if key not in old or old[key] != new[key]}
    if "events" in changed:
        # The log does not only grow: a move can be undone, and a secret block reorders it.
        keep = as_log(old.get("events", ())).in_common(as_log(new["events"]))
        changed["events"] = {"keep": keep, "add": new["events"][keep:]}
    return changed


def updated(old: Mapping[str, Json], update: Mapping[str, Json]) -> dict[str, Json]:
    """The reverse of `changes`."""
    changed = {key: update[key] for key in TABLE if key in update}
    if not all(fits(value, TABLE[key]) for key, value in changed.items()):
        raise Malformed
    if events := changed.get("events"):
        changed["events"] = as_log(old.get("events", ())).first(events["keep"])
        changed["events"].extend(events["add"])
    table = {**old, **changed}
    if len(table) < len(TABLE):
        raise Malformed
    return table
