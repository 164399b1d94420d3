"""Views as plain data, at a cost that does not grow with the game."""

from __future__ import annotations

from ..machine.data import (
    EventData,
    ViewData,
)
from ..machine.events import Event
from ..machine.internal import knowledge_of
from ..machine.log import Log
from ..machine.views.view import View
from .score_breakdown import score_sources


class Transcripts:
    """Keeps each seat's events as data, so that only new ones have to be put into words."""

    def __init__(self) -> None:
        self._kept: dict[int | None, tuple[Log[Event], Log[EventData]]] = {}

    def view_data(self, view: View) -> ViewData:
        """`view.to_data()`, with the events in a Log. At the end it says where points came from."""
        events = knowledge_of(view).events
        before, told = self._kept.get(view.seat) or (Log(), Log())
        told = told.first(events.in_common(before))
        data = view.to_data(since=len(told))
        told.extend(data["events"])
        self._kept[view.seat], data["events"] = (events, told), told
        if view.over:
            data["score_parts"] = score_sources(view)
        return data
