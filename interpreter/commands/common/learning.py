"""Learning a game under a progress bar, for the commands that need the `learned` bot."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from contextlib import nullcontext
from typing import TYPE_CHECKING

from ...base.text import printable

if TYPE_CHECKING:
    from ...bots.learning.network import Network
    from ...bots.learning.training import Progress
    from ...machine.game import Game


def learn_in_sight(
    game: Game, effort: float | None, jobs: int | None = None
) -> tuple[Network, Progress | None]:
    """The network, and how learning went unless it was cached. Raises Unavailable."""
    from rich import progress as bars
    from rich.console import Console

    from ...bots.learning.cache import learn

    label = printable(f"Learning {game.title}")
    columns = [bars.TextColumn("{task.description}", markup=False), bars.BarColumn(16)]
    columns += [bars.TaskProgressColumn(), bars.TimeRemainingColumn(compact=True)]
    bar = bars.Progress(
        *columns, console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()
    )
    task, latest = bar.add_task(label, total=None), None

    def report(progress: Progress) -> None:
        nonlocal latest
        latest = progress
        bar.update(task, total=1, completed=progress.done)

    try:
        with nullcontext() if bar.disable else bar:
            network = learn(game, effort, jobs, report)
    except KeyboardInterrupt:
        if latest:
            kept = f"Learning was {latest.done:.0%} done, and will go on from there next time."
            print(kept, end="", file=sys.stderr)
        raise
    assert network
    return network, latest


def network_for(game: Game, effort: float | None, jobs: int | None = None) -> Network | None:
    """As `learn_in_sight`, but if the game cannot be learned it says why, and gives None."""
    from ...bots.learning.native import Unavailable
    from ...bots.learning.policy import say_why_not

    try:
        return learn_in_sight(game, effort, jobs)[0]
    except Unavailable as reason:
        say_why_not(reason)
        return None


def learn_for(game: Game, specs: Iterable[str], jobs: int | None = None) -> None:
    """Learns what these seats need, so that no move has to wait for it."""
    from ...bots.players import efforts_in
    from ...bots.strategies import bot_behind

    for effort in efforts_in(bot_behind(spec, game) for spec in specs):
        network_for(game, effort, jobs)
