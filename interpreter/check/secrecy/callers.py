"""Names the call that makes a line of a phase wrong, when the line alone would be sound."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from ...base.source import Span
from ...base.text import quoted
from ...model.expr import Call
from .labels import Secret


class OpenCall(NamedTuple):
    """A call whose routine is being traced."""

    call: Call
    secrets: set[str]  # the zones and variables that it passes, or from which its values come
    in_secret_block: bool


def who_brought(secret: Secret | None, calls: Sequence[OpenCall], span: Span) -> str:
    """A sentence on the call that first passed this secret on towards `span`, if one did."""
    chain = list(takewhile(lambda c: secret and secret.name in c.secrets, reversed(calls)))
    return _named("The secret comes here through", chain[-1].call, span) if chain else ""


def who_entered(call: Call | None, span: Span) -> str:
    """A sentence on the call by which a secret block leads to `span`."""
    return _named("The block comes here through", call, span) if call else ""


def _named(words: str, call: Call, span: Span) -> str:
    file = "" if call.span.source is span.source else f"{call.span.source.name} "
    return f" {words} {quoted(call.span.text)}, at {file}line {call.span.line}."
