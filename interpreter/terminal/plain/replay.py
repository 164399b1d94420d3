"""Steps through a saved game, from one seat's view or with everything shown."""

from __future__ import annotations

import sys
from collections.abc import Sequence

from rich.text import Text

from ...machine.data import EventData
from ...machine.internal import carry_knowledge
from ...machine.state import State
from ...present.data import Snapshot
from ...present.outcome import outcome_of
from ...present.phrase import FAINT
from ...present.story.entry import Level
from ...present.story.log import unread
from ...present.transcript import Transcripts
from ...session.autosave import Saved
from .lines import Lines
from .printer import Printer


class Replay:
    """A seat of None sees everything."""

    def __init__(
        self, saved: Saved, seats: Sequence[str], names: Sequence[str], seat: int | None
    ) -> None:
        self.seats, self.names, self.seat = list(seats), list(names), seat
        self.description = saved.state.game.description
        moves = [n for n, entry in enumerate(saved.inputs) if "seat" in entry]
        self.states: list[State] = [*(saved.states[n] for n in moves), saved.state]
        self.step, self._transcripts = 0, Transcripts()

    @property
    def last(self) -> int:
        """The number of the last step."""
        return len(self.states) - 1

    def go(self, step: int) -> None:
        """Carries the seats' memories forward, so that a step costs the same however late."""
        step = max(min(step, self.last), 0)
        if step > self.step:
            carry_knowledge(self.states[self.step], self.states[step])
        self.step = step

    def next_seat(self) -> None:
        """Switches to the next seat's view, and after the last to the view of everything."""
        order: list[int | None] = [*range(len(self.seats)), None]
        self.seat = order[(order.index(self.seat) + 1) % len(order)]

    def snapshot(self) -> Snapshot:
        """How things stood at this step."""
        state = self.states[self.step]
        view = state.open_view() if self.seat is None else state.view(self.seat)
        snapshot = Snapshot(
            view=self._transcripts.view_data(view),
            question=None,
            names=self.names,
            seats=self.seats,
            chat=[],
            notice="",
            stopped=None,
        )
        if state.over:
            snapshot["outcome"] = outcome_of(state, self.states[:-1])
        return snapshot


def replay_plain(replay: Replay, ascii_only: bool, level: Level = "story") -> None:
    """A pipe gets the whole game at once."""
    out = Printer(replay.description, ascii_only, level)
    out.banner()
    out.opening()
    keyboard = Lines() if sys.stdin and sys.stdin.isatty() and sys.stdout.isatty() else None
    if keyboard:
        out.print(Text("Enter shows the next move. Or type: look, back, end, quit.", FAINT))
    else:
        replay.go(replay.last)
    read: Sequence[EventData] = ()
    while True:
        snapshot = replay.snapshot()
        scene, events = out.scene(snapshot), snapshot["view"]["events"]
        out.lines(out.story(unread(read, events)))
        read = events
        if replay.step == replay.last or keyboard is None:
            break
        out.print(Text(f"{replay.step}/{replay.last}> ", FAINT), end="")
        try:
            while (line := keyboard.read(0.5)) is None:
                pass
        except (EOFError, KeyboardInterrupt):
            return out.print("")
        word = line.strip().lower()
        if word in ("quit", "q"):
            return
        replay.go(replay.step + {"look": 0, "back": -1, "end": replay.last}.get(word, 1))
        if word in ("look", "back"):
            out.forget()
            out.table(out.scene(replay.snapshot()), replay.snapshot())
    out.table(scene, snapshot)
    if snapshot["view"]["over"]:
        out.result(snapshot)
    else:
        out.print("The saved game stops here.")
