"""The fullest level of the log: a sentence for every event."""

from __future__ import annotations

from ...machine.data import EventData
from ..phrase import FAINT, Phrase
from .entry import Entry
from .votes import tally
from .wording import Wording


def entry(event: EventData, wording: Wording) -> Entry:
    """An event in the machine's own words."""
    kind = event["kind"]
    if event["kind"] == "vote":
        return tally(event, [], wording)
    if kind in ("say", "end"):
        words = Phrase(wording.said(event["parts"]), style="bold")
        return Entry(words, (event,), is_headline=True, is_result=True)
    style = "" if kind in ("choice", "show") else FAINT
    words = Phrase(wording.theme.sentence(event["parts"]), style=style)
    return Entry(words, (event,), is_indented=kind != "choice")
