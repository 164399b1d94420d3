"""The figures for one player count, worked out from its tally, as plain JSON data."""

from __future__ import annotations

from collections import Counter
from itertools import accumulate

from ...machine.internal import engine_of
from ..run.batches import observer_of
from ..run.experiment import Series, Version
from ..run.measures import WIN, Key, Measure
from ..run.observer import lead_basis
from ..run.roles import MOST_VALUES, Role, role_name
from ..run.tally import MOST_DRAWN, Tally
from ..run.usage import DRAWN
from . import good_play, intervals, sides
from .gauges import measure_rows
from .schema import (
    AmongWinners,
    CardName,
    Distribution,
    FaultRow,
    Frequency,
    GameCounts,
    Rate,
    SampledRate,
    TableFigures,
    TeamRow,
    UseRow,
    WinRate,
)

_BARS = 12


def _rate(times: float, trials: int) -> Rate:
    low, high = intervals.wilson(times, trials)
    return {"rate": times / trials if trials else 0.0, "low": low, "high": high}


def _wins_with_as_many_draws(tally: Tally, card: str) -> float:
    """What the holders of a card would have won, if only the number of their draws mattered."""
    return sum(
        tally.drew_card[card, drawn] * tally.drew_and_won[drawn] / (WIN * tally.drew[drawn])
        for drawn in range(1, MOST_DRAWN + 1)
        if tally.drew[drawn]
    )


def win_rate(tally: Tally, key: Key, players: int) -> WinRate:
    """The win rate of those who held `key`, tested against a fair rate. `flag` sets `flagged`.

    Fair is what the average player, or side, won in the same games. For a choice it is what
    those who were offered it won, and for a drawn card what those who drew as many pieces won.
    Otherwise the edge of a seat, or of drawing at all, would pass for a card's.
    """
    held, won = tally.held[key], tally.won[key] / WIN
    fair = tally.at_stake[key] / (WIN * players * held) if held else 1 / players
    among: AmongWinners = {}
    if key[0] != "use":
        among["among_winners"] = tally.among_winners[key] / (held or 1)
    elif offers := tally.held["offer", *key[1:]]:
        fair = tally.won["offer", *key[1:]] / (WIN * offers)
    elif key[1:] == (DRAWN, card := str(key[-1])):
        fair = _wins_with_as_many_draws(tally, card) / held
    found = _rate(won, held)
    return {
        "win_rate": found["rate"],
        "low": found["low"],
        "high": found["high"],
        **among,
        "fair": fair,
        "sample": held,
        "p_value": intervals.p_value_of_rate(won, held, fair),
        "flagged": False,
    }


def _distribution(tally: Tally, name: Measure) -> Distribution | None:
    if not (games := tally.finished):
        return None
    seen = {value: n for (of, value), n in sorted(tally.seen.items()) if of == name}
    lowest, highest = tally.extremes[name]

    def percentile(percent: int) -> int:
        passed = zip(seen, accumulate(seen.values()), strict=True)
        return min(max(next(v for v, n in passed if n * 100 >= percent * games), lowest), highest)

    variance = intervals.variance_of_mean(tally.sums[name,], tally.squares[name,], games)
    mean, half_width = tally.sums[name,] / games, intervals.half_width(variance, games)
    widths = (step * 10**power for power in range(21) for step in (1, 2, 5))
    width = next(w for w in widths if max(seen) // w - min(seen) // w < _BARS)
    bars = Counter[int]()
    for value, times in seen.items():
        bars[value // width] += times
    return {
        "mean": mean,
        "low": None if half_width is None else mean - half_width,
        "high": None if half_width is None else mean + half_width,
        "min": lowest,
        "p5": percentile(5),
        "p50": percentile(50),
        "p95": percentile(95),
        "max": highest,
        "histogram": [
            {"from": bar * width, "to": (bar + 1) * width - 1, "games": bars[bar]}
            for bar in range(min(bars), max(bars) + 1)
        ],
    }


def notable_roles(tally: Tally, players: int) -> list[Role]:
    """The roles worth a row: not one that everyone has, one seat always has, or of many values."""
    seats = Counter(role for role, _ in tally.seated)
    values = Counter(trait for trait, _ in seats)
    return [
        role
        for role in sorted(seats)
        if values[role[0]] <= max(MOST_VALUES, players)
        if tally.held["role", *role] < tally.finished * (players if seats[role] > 1 else 1)
    ]


def _use(tally: Tally, action: str, card: str, players: int) -> UseRow:
    named: CardName = {"card": card} if card else {}
    return {
        **named,
        "action": action,
        "offered": None if action == DRAWN else tally.offered[action, card],
        "taken": tally.taken[action, card],
        "taken_by_winner": tally.taken_by_winner[action, card] / WIN,
        **win_rate(tally, ("use", action, card), players),
    }


def _frequencies(tally: Tally, measure: Measure) -> list[tuple[str, Frequency]]:
    """Each ending, loss, outcome or emptied pile, the commonest first."""
    found = sorted((-n, str(key[-1])) for key, n in tally.sums.items() if key[0] == measure)
    games = tally.sums["outcome", "nobody"] if measure == "loss" else tally.finished
    return [(name, {"games": -n, **_rate(-n, games)}) for n, name in found]


def _halfway(tally: Tally, name: Measure) -> SampledRate | None:
    games = tally.held[name,]
    return {**_rate(tally.won[name,] / WIN, games), "sample": games} if games else None


def faults(series: Series, version: Version, tally: Tally) -> list[FaultRow]:
    """A row for each line at which games broke off."""
    return [
        {
            "kind": "unfinished" if fault.endless else "error",
            "message": fault.message,
            "file": fault.file,
            "line": fault.line,
            "text": fault.text,
            "players": version.players,
            "games": games,
            "seed": series.game_seed(first),
            "replay": version.replay(series.seats(first), series.game_seed(first)),
        }
        for fault, (games, first) in sorted(tally.faults.items())
    ]


def totals(*tallies: Tally) -> GameCounts:
    """What became of the games of these tallies together."""
    return {
        "games": sum(tally.games for tally in tallies),
        "finished": sum(tally.finished for tally in tallies),
        "errors": sum(tally.stopped(endless=False) for tally in tallies),
        "unfinished": sum(tally.stopped(endless=True) for tally in tallies),
        "draws": sum(tally.draws for tally in tallies),
        "imagined": sum(tally.imagined for tally in tallies),
        "approximate": sum(tally.approximate for tally in tallies),
    }


def table(series: Series, tally: Tally) -> TableFigures:
    """All the figures of a series of one version."""
    version, finished = series.versions[0], tally.finished
    players, known = version.players, observer_of(version.game).actions if finished else set()
    uses = [_use(tally, *use, players) for use in sorted({*known, *tally.offered, *tally.taken})]
    teams: list[TeamRow] = [
        {"name": name, "declared": True, **win_rate(tally, ("team", name), players)}
        for name in engine_of(version.game).rules.teams
        if tally.held["team", name]
    ]
    return {
        "players": players,
        "bots": list(series.bots),
        **totals(tally),
        "seats": [
            {
                "seat": seat + 1,
                **win_rate(tally, ("seat", seat), players),
                "mean_score": tally.sums["score", seat] / finished if finished else None,
            }
            for seat in range(players)
        ],
        "teams": teams or sides.implied_teams(tally),
        "cooperative": 0 < finished == tally.cooperative,
        "roles": [
            {
                "role": role_name(role),
                "trait": role[0],
                "value": role[1],
                **win_rate(tally, ("role", *role), players),
            }
            for role in notable_roles(tally, players)
        ],
        "measures": measure_rows(series, tally.gauges),
        "good_play": good_play.figures(tally.courses, finished == tally.cooperative),
        "pieces": [],
        "action_worth": [],
        "stalls": [],
        "competence": None,
        "by_bot": [
            {"bot": bot, **win_rate(tally, ("bot", bot), players)}
            for bot in dict.fromkeys(series.bots)
        ],
        "endings": [{"ending": name, **row} for name, row in _frequencies(tally, "ending")],
        "losses": [{"ending": name, **row} for name, row in _frequencies(tally, "loss")],
        "outcomes": [{"winner": name, **row} for name, row in _frequencies(tally, "outcome")],
        "length": _distribution(tally, "length"),
        "winning_score": _distribution(tally, "winning score"),
        "margin": _distribution(tally, "margin"),
        "spread": _distribution(tally, "spread"),
        "lead_changes": _distribution(tally, "lead changes"),
        "lead_by": lead_basis(version.game),
        "comebacks": _halfway(tally, "comeback"),
        "last_at_halfway": _halfway(tally, "last at halfway"),
        "actions": [row for row in uses if "card" not in row],
        "cards": [row for row in uses if "card" in row],
        "ran_out": [{"pile": name, **row} for name, row in _frequencies(tally, "ran out")],
    }
