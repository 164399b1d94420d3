"""The bots at one table: which of them answers for a seat just now, and the hints."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import TYPE_CHECKING

from ..bots import Bot, create
from ..bots.players import efforts_in
from ..bots.strategies import bot_behind
from ..machine.data import Move
from ..machine.game import Game
from ..machine.native import Unfit
from ..machine.views.view import View
from ..present.data import Sureness
from . import pacing

if TYPE_CHECKING:
    from ..bots.expert.background import Study

EXPERT, SEARCH = "expert", "search"
_FETCHING = 3.0  # seconds that a hint waits to hear whether the game has been learned before
_CLEAR, _LIKELY = 0.97, 0.8  # the expert's confidence
_TROUBLE_MOVES = 2  # a person's, for which the table says why nothing can be learned


class Thinkers:
    """At a live table nobody waits for learning: `search` plays until it is done."""

    def __init__(self, game: Game, on_news: Callable[[], None]) -> None:
        self._game, self._on_news = game, on_news
        self._thinking, self._starting = threading.Lock(), threading.Lock()
        self._bots: dict[tuple[int | None, str], Bot] = {}  # a user's own may have a memory
        self._studies: dict[float | None, Study] = {}  # by effort
        self._seated: set[Study] = set()  # those that a seat needs, and not just a hint
        self._is_closed, self._troubled_moves = False, 0

    def prepare(self, specs: Iterable[str]) -> bool:
        """Says whether these bots are ready, and if not starts to learn what they need."""
        efforts = efforts_in(bot_behind(spec, self._game) for spec in specs)
        studies = [self._study(effort) for effort in efforts]
        self._seated.update(filter(None, studies))
        return all(study and study.network for study in studies)

    def _study(self, effort: float | None) -> Study | None:
        from ..bots.expert.background import Study

        with self._starting:
            if effort not in self._studies and not self._is_closed:
                self._studies[effort] = Study(self._game, effort, self._on_news)
            return self._studies.get(effort)

    def close(self) -> None:
        """Stops learning. It goes on from there at the next table."""
        with self._starting:
            self._is_closed = True
        for study in self._studies.values():
            study.stop()

    def person_moved(self) -> None:
        """So that bad news is told once, and then makes room."""
        self._troubled_moves += any(study.trouble for study in [*self._studies.values()])

    @property
    def notice(self) -> str:
        """Why `search` is playing for a stronger bot, if it is."""
        troubles = [study.trouble for study in [*self._studies.values()] if study.trouble]
        if troubles and self._troubled_moves < _TROUBLE_MOVES:
            return f"Bots cannot learn here, so search plays. {troubles[0]}"
        is_learning = any(each.is_learning and not each.trouble for each in [*self._seated])
        return "Bots are learning; search plays for now." * is_learning

    def move(self, spec: str, view: View, seed: int, seconds: float | None, is_live: bool) -> Move:
        """A bot's move. `seconds` is None if nobody waits for it, and counts if `is_live`."""
        if is_live and not self.prepare([spec]):
            spec = SEARCH
        with self._thinking:
            if spec not in (SEARCH, EXPERT) or seconds is None:
                if (view.seat, spec) not in self._bots:
                    self._bots[view.seat, spec] = create(spec, seed)
                return self._bots[view.seat, spec].choose(view)
            if is_live:
                return create(spec, seed, seconds=seconds).choose(view)
            return create(spec, seed, iterations=pacing.SCRIPTED_ITERATIONS).choose(view)

    def hint(self, view: View, seed: int, is_live: bool) -> tuple[Move, Sureness | None]:
        """The expert's best move, or else the search's. A script gets the search's, bare."""
        study = self._study(None) if is_live else None
        if study and study.has_news.wait(_FETCHING) and study.network:
            from ..bots.expert.policy import advise

            with self._thinking, suppress(Unfit):
                value, sure = advise(view, study.network, seed, pacing.MOVE_SECONDS)
                return (
                    value,
                    "clear" if sure >= _CLEAR else "likely" if sure >= _LIKELY else "close",
                )
        value = self.move(SEARCH, view, seed, pacing.MOVE_SECONDS, is_live)
        return value, "guess" if is_live else None
