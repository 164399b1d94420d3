"""A game being played: it alone holds the State, and runs the bots, the clock and the saving."""

from __future__ import annotations

import threading
import time
from collections import Counter
from collections.abc import Callable, Mapping, Sequence

from ..base.text import printable
from ..bots.own import OWN_BOT
from ..machine.data import (
    Item,
    Move,
    Value,
    ViewData,
)
from ..machine.errors import BotError, GameFault, IllegalMove
from ..machine.internal import engine_of, is_under_cover, knowledge_of, position_of, site_of
from ..machine.position import is_covered
from ..machine.state import State
from ..machine.views.view import View
from ..present.data import ChatLine, Field, Hint, Outcome, Snapshot
from ..present.forms.fields import annotate, is_vast, next_field, refusals_in_words
from ..present.outcome import Moments, outcome_of
from ..present.transcript import Transcripts
from . import pacing, undo
from .autosave import Saved, SaveFile
from .names import distinct_name, distinct_names
from .thinking import SEARCH, Thinkers

HUMAN = "human"
_PAINTING = 0.1  # seconds that bots wait after a person's move, so that it is drawn first
_CHAT_LINES, _CHAT_LENGTH = 200, 300


class Session:
    """Any thread may call it. Either `start` it, or call `step` to make the bots move.

    A `scripted` session repeats exactly: its bots count iterations, and never seconds.
    """

    def __init__(
        self,
        state: State,
        seats: Sequence[str],
        names: Sequence[str] = (),
        save: SaveFile | None = None,
        *,
        is_open: bool = False,
        scripted: bool = False,
    ) -> None:
        self.state, self.game, self.seats, self.save = state, state.game, list(seats), save
        self.names = distinct_names(names, len(seats))
        self.is_open, self.scripted = is_open, scripted
        self.extra: dict[str, object] = {}  # kept in the save, beside the seats and names
        self.fault: Exception | None = None
        self.listeners: list[Callable[[], None]] = []  # told of each change; they must not wait
        self.paused = False  # stops the real clock, and with it the bots in a race
        self.lock, self.thinkers = threading.RLock(), Thinkers(self.game, self.tell)
        self.stand_in = SEARCH  # the bot that plays for a person who has left
        self._news, self._closed = threading.Event(), threading.Event()
        self._chat: list[ChatLine] = []
        self.notice = ""
        self._answers: Counter[int] = Counter()
        self._history: list[tuple[int, State]] = []  # before each answer at a person's seat
        self._moments = Moments()
        self._outcome: Outcome | None = None
        self._views: dict[int, View] = {}
        self._data: dict[int, ViewData] = {}
        self._transcripts = Transcripts()
        self._forced: dict[int, bool] = {}
        self._started, self._painted = False, 0.0
        self._pacing = pacing.Pacing(state.seed)
        self._now = self._ticked = 0.0
        self._real_clock = bool(position_of(state).slots[engine_of(self.game).real_clock])

    def recall(self, saved: Saved) -> None:
        """Takes up the past of a resumed game, so that undo and the bots go on as they would."""
        self.extra = dict(saved.table)
        for state, entry in zip(saved.states, saved.inputs, strict=False):
            if "seat" in entry and "value" in entry:
                self._answers[entry["seat"]] += 1
                self._moments.add(state, len(self._history))
                if self.seats[entry["seat"]] == HUMAN:
                    self._history.append((entry["seat"], state))

    @property
    def humans(self) -> list[int]:
        """The seats that people play."""
        return [seat for seat, kind in enumerate(self.seats) if kind == HUMAN]

    @property
    def finished(self) -> bool:
        """Whether the game is over, or a failure has stopped it."""
        return self.state.over or self.fault is not None

    # What a seat may ask

    def _view(self, seat: int) -> View:
        if seat not in self._views:
            self._views[seat] = self.state.view(seat)
        return self._views[seat]

    def _question(self, seat: int) -> str | None:
        """Names the decision that is due, using only what the seat knows.

        A race with no time limit keeps its name until the seat answers, whatever others do.
        """
        if self.finished or seat not in self.state.waiting:
            return None
        view = self._view(seat)
        lasting = view.real_clock and view.in_race and view.race_seconds is None
        heard = 0 if lasting else len(knowledge_of(view).events)
        return f"{site_of(view)}.{self._answers[seat]}.{heard}"

    def is_asked(self, seat: int) -> bool:
        """Whether a person has a real choice to make. The table makes forced moves for them."""
        with self.lock:
            due = not self.finished and self.seats[seat] == HUMAN and seat in self.state.waiting
            if due and seat not in self._forced:
                try:
                    self._forced[seat] = self._is_forced(self.state, seat)
                except GameFault as fault:
                    self._fail(fault)
                    return False
            return due and not self._forced[seat]

    def _is_forced(self, state: State, seat: int) -> bool:
        """Whether the table answers for a person who has only one move.

        It does not where another person could learn a secret from the instant answer.
        """
        decision = state.decision(seat)
        watched = len(self.humans) > 1 and is_covered(engine_of(self.game), position_of(state))
        if watched or is_vast(decision):
            return False
        return decision.forced or (len(self.humans) == 1 and decision.picks() == [None])

    def snapshot(self, seat: int | None) -> Snapshot:
        """How things stand for a seat, or with all shown if None. It names no bot's file."""
        with self.lock:
            asked = seat is not None and self.is_asked(seat)
            culprit = "bot" if isinstance(self.fault, BotError) else "rule"
            snapshot = Snapshot(
                view=self._view_data(seat),
                question=self._question(seat) if asked and seat is not None else None,
                names=self.names[:],
                seats=["bot" if OWN_BOT.fullmatch(kind) else kind for kind in self.seats],
                chat=self._chat[:],
                notice=self.notice or ("" if self.finished else self.thinkers.notice),
                stopped=None
                if self.fault is None
                else f"A {culprit} failed, so the game has stopped.",
            )
            if self.state.over:
                self._outcome = self._outcome or outcome_of(self.state, self._moments.states)
                snapshot["outcome"] = self._outcome
            return snapshot

    def _view_data(self, seat: int | None) -> ViewData:
        if seat is None:
            return self._transcripts.view_data(self.state.open_view())
        if seat not in self._data:
            view = self._transcripts.view_data(self._view(seat))
            if view["decision"]:
                annotate(self.state.decision(seat), view["decision"]["actions"])
            self._data[seat] = _opened(view, self._view_data(None)) if self.is_open else view
        return self._data[seat]

    def field(
        self, seat: int, partial: Mapping[str, Value], chosen: Sequence[Item] = ()
    ) -> Field | None:
        """The next parameter of a seat's answer, or None if it is complete."""
        with self.lock:
            if partial and not self.scripted:
                self._pacing.form_opened(self._now)
            try:
                with refusals_in_words(decision := self.state.decision(seat)):
                    return next_field(decision, partial, chosen)
            except GameFault as fault:
                self._fail(fault)
                raise IllegalMove("A rule failed.") from None

    def submit(self, seat: int, value: Move, question: str) -> None:
        """Makes a person's move, if `question` is still the one that is due."""
        with self.lock:
            if question is None or question != self._question(seat):
                raise IllegalMove("Too late: the game has moved on.")
            with refusals_in_words(self.state.decision(seat)):
                self.thinkers.person_moved()
                self._apply(seat, value, by_person=True)
            self._painted = time.monotonic() + _PAINTING

    def hint(self, seat: int) -> Hint:
        """What the strongest bot that is ready would do in this seat."""
        with self.lock:
            decision, view = self.state.decision(seat), self.state.view(seat)
        try:
            value, sureness = self.thinkers.hint(view, self._seed_of(view), not self.scripted)
        except GameFault:
            raise IllegalMove(
                "There is no hint: a rule failed while the bot looked ahead."
            ) from None
        hint = Hint(value=value, parts=[decision.describe(value)])
        return {**hint, "sureness": sureness} if sureness else hint

    def undo(self, seat: int, friends: Sequence[int] = ()) -> int:
        """Takes back the last choice, if it was this seat's or a friend's. Says whose it was."""
        with self.lock:
            for place in reversed(range(len(self._history))):
                mover, before = self._history[place]
                if self._is_forced(before, mover):
                    continue
                reason = undo.obstacle(before, self.state, mover)
                if mover not in (seat, *friends):
                    reason = f"{self.names[mover]} has moved since you did"
                if reason and not self.is_open:
                    raise IllegalMove(f"You cannot take that back: {reason}.")
                del self._history[place:]
                self._moments.forget_after(place)
                self.state, self.fault = before.copy(), None
                self._answers[mover] += 1
                self._changed()
                return mover
            raise IllegalMove("There is no move to take back.")

    def say(self, seat: int | None, text: str) -> None:
        """A seat of None gives news of the table."""
        if text := printable(text[:_CHAT_LENGTH]).strip():
            with self.lock:
                self._chat = [*self._chat[1 - _CHAT_LINES :], {"seat": seat, "text": text}]
                self.tell()

    def reseat(self, seat: int, kind: str | None = None, name: str | None = None) -> None:
        """Hands a seat to a bot or back to a person, or renames it."""
        with self.lock:
            self.seats[seat] = kind or self.seats[seat]
            if name is not None:
                others = self.names[:seat] + self.names[seat + 1 :]
                self.names[seat] = distinct_name(name, seat, others)
            self._changed()

    # Inputs

    def _apply(self, seat: int, value: Move, by_person: bool) -> None:
        view, before = self._view(seat), self.state.copy()
        try:
            self.state.apply(seat, value)
        except GameFault as fault:
            return self._fail(fault)
        self._moments.add(before, len(self._history))
        if self.seats[seat] == HUMAN:
            self._history.append((seat, before))
        self._answers[seat] += 1
        self._pacing.answered(view, self._now, by_person)
        self._changed()

    def _fail(self, fault: Exception) -> None:
        self.fault = (
            GameFault(fault.args[0], self.state.seed) if type(fault) is GameFault else fault
        )
        self.tell()

    def _changed(self) -> None:
        self._views, self._data, self._forced, self._outcome = {}, {}, {}, None
        self.write()
        self.tell()

    def tell(self) -> None:
        """Wakes whoever is waiting for news."""
        self._news.set()
        for listener in self.listeners:
            listener()

    def write(self) -> None:
        """Saves. A failure is shown at the table, and play goes on."""
        with self.lock:
            if self.save is None:
                return
            table = {"seats": self.seats, "names": self.names, "over": self.state.over}
            notice = ""
            try:
                self.save.write(self.state, {**self.extra, **table})
            except OSError as error:
                notice = f"The game is not being saved: {error.strerror or error}."
            if notice != self.notice:
                self.notice = notice
                self.tell()

    @property
    def is_saved(self) -> bool:
        """Whether there is a save file, and the last write to it succeeded."""
        return self.save is not None and not self.notice

    def pass_time(self, seconds: float) -> None:
        """The game hears of it in whole seconds."""
        with self.lock:
            if self.paused or not self._real_clock:
                return
            self._now += seconds
            while self._now - self._ticked >= 1 and not self.finished:
                self._ticked += 1
                try:
                    self.state.tick(1)
                except GameFault as fault:
                    return self._fail(fault)
                self._changed()

    # Bots

    def _next_job(self) -> tuple[float, int] | None:
        """When the table next answers for a seat, and which."""
        seats = () if self.finished else self.state.waiting
        jobs = [seat for seat in seats if not self.is_asked(seat)]
        if not self._real_clock:
            people_first = sorted(jobs, key=lambda seat: self.seats[seat] != HUMAN)
            return (self._now, people_first[0]) if jobs else None
        return min(((self._pacing.due(self._view(s), self._now), s) for s in jobs), default=None)

    def step(self, skip: float = 0.0) -> bool:
        """Makes one bot's move or forced move, if one is due within `skip` seconds of game time."""
        with self.lock:
            job = self._next_job()
            if job is None or job[0] > self._now + skip:
                return False
            due, seat = job
            question, spec = self._question(seat), self.seats[seat]
            self.pass_time(max(due - self._now, 0))
            if question != self._question(seat) or (self.paused and self._real_clock):
                return not self.paused
            view, bots = self.state.view(seat), len(self.seats) - len(self.humans)
            seconds = self._pacing.thinking_seconds(seat, bots, self._real_clock)
        try:
            assert view.decision is not None
            started = time.monotonic()
            value = (
                next(view.decision.values()) if spec == HUMAN else self._think(spec, view, seconds)
            )
            if is_under_cover(view) and spec != HUMAN and self.humans and not self.scripted:
                # A bot with nothing to decide must seem to think as long as any other.
                self._closed.wait(max(started + seconds - time.monotonic(), 0))
            if time.monotonic() - started > seconds / 2:
                self._pacing.thought(seat)
        except (GameFault, BotError) as fault:
            self._fail(fault)
            return False
        with self.lock:
            unhurried = view.real_clock and view.in_race and view.race_seconds is None
            if value is None and unhurried and any(map(self.is_asked, self.humans)):
                self._pacing.postpone(view)  # after a pass, it could not act until a person did
            elif (question, spec) == (self._question(seat), self.seats[seat]):
                self._apply_if_legal(seat, value)
        return True

    def _apply_if_legal(self, seat: int, value: Move) -> None:
        try:
            if not self._closed.is_set():
                self._apply(seat, value, by_person=False)
        except IllegalMove:
            if not self._real_clock:  # there, the game may move on while a bot thinks
                raise

    def _seed_of(self, view: View) -> int:
        from ..verify.trials import bot_seed

        assert view.seat is not None
        return bot_seed(self.state.seed, view.seat)

    def _think(self, spec: str, view: View, seconds: float) -> Move:
        limit = seconds if self.humans else None
        return self.thinkers.move(spec, view, self._seed_of(view), limit, not self.scripted)

    def spend(self, seconds: float) -> None:
        """Lets game time pass at once, with the bots moving as they would have."""
        end = self._now + seconds
        while self._real_clock and self.step(skip=end - self._now):
            pass
        self.pass_time(max(end - self._now, 0))

    # Running by itself

    def start(self) -> None:
        """Runs the bots and the real clock in the background until `close`."""
        with self.lock:
            if self._started:
                return
            self._started = True
        for job in (self._run_bots, self._run_clock) if self._real_clock else (self._run_bots,):
            threading.Thread(target=self._guarded, args=(job,), daemon=True).start()

    def close(self) -> None:
        """Stops the bots and the clock, and lets go of the save file."""
        with self.lock:  # so that no save is half written
            self._closed.set()
            self.paused = True
            if self.save:
                self.save.release()
        self._news.set()
        self.thinkers.close()

    def _guarded(self, job: Callable[[], None]) -> None:
        try:
            job()
        except Exception as error:  # the command raises it again once the table has closed
            self._fail(error)

    def _run_bots(self) -> None:
        if self.humans and not self.scripted:
            self.thinkers.prepare(self.seats)
        while not self._closed.is_set():
            self._news.clear()
            with self.lock:
                pause = self._painted - time.monotonic()
            if not self._closed.wait(max(pause, 0)) and not self.step():
                self._news.wait(0.1 if self._real_clock else None)

    def _run_clock(self) -> None:
        last = time.monotonic()
        while not self._closed.wait(0.1):
            now = time.monotonic()
            self.pass_time(min(now - last, 5))  # a suspended computer loses no game time
            last = now


def _opened(own: ViewData, everything: ViewData) -> ViewData:
    """A seat's view with all secrets shown. Its own things may be ahead, inside a secret block."""
    zones = {(z["name"], z["index"]): z for z in own["zones"] if z["complete"]}
    variables = {(v["name"], v["index"]): v for v in own["variables"] if v["known"]}
    return {
        **own,
        "zones": [zones.get((z["name"], z["index"]), z) for z in everything["zones"]],
        "variables": [variables.get((v["name"], v["index"]), v) for v in everything["variables"]],
        "events": everything["events"],
    }
