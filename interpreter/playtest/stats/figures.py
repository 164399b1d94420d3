"""The figures of one table, worked out from its tally, as plain JSON data."""

from __future__ import annotations

import re
from collections import Counter
from typing import Any

from ...base.source import Span
from ...machine.game import Game
from ...machine.internal import engine_of
from ...model.tree import Return
from ..run.batches import observer_of
from ..run.experiment import Series, Version
from ..run.measures import WIN, Key
from ..run.observer import lead_basis
from ..run.roles import MOST_VALUES, Role, role_name
from ..run.usage import DRAWN
from . import intervals
from .tally import MOST_DRAWN, SPREADS, Line, Tally

Data = dict[str, Any]
_BARS = 12


def rate(times: float, trials: int) -> Data:
    low, high = intervals.wilson(times, trials)
    return {"rate": times / trials if trials else 0.0, "low": low, "high": high}


def _wins_with_as_many_draws(tally: Tally, card: object) -> float:
    """What the holders of a card would have won, if only the number of their draws mattered."""
    counts = tally.counts
    return sum(
        counts["drew card", card, drawn] * counts["drew and won", drawn] / (WIN * players)
        for drawn in range(1, MOST_DRAWN + 1)
        if (players := counts["drew", drawn])
    )


def win_rate(tally: Tally, key: Key, players: int) -> Data:
    """`fair` is what the average player won in the same games. `flagged` is settled later.

    For a choice it is what those who were offered it won, and for a drawn card what those who drew
    as many pieces won. Otherwise the edge of a seat, or of drawing at all, would pass for a card's.
    """
    held, won = tally.counts["held", *key], tally.counts["won", *key] / WIN
    fair = tally.counts["fair", *key] / (WIN * players * held) if held else 1 / players
    if key[0] == "use" and (offers := tally.counts["held", "offer", *key[1:]]):
        fair = tally.counts["won", "offer", *key[1:]] / (WIN * offers)
    elif key[:2] == ("use", DRAWN):
        fair = _wins_with_as_many_draws(tally, key[2]) / held
    found = rate(won, held)
    if key[0] != "use":
        found["among_winners"] = tally.counts["among winners", *key] / (held or 1)
    return {
        "win_rate": found.pop("rate"),
        **found,
        "fair": fair,
        "sample": held,
        "p_value": intervals.p_value_of_rate(won, held, fair),
        "flagged": False,
    }


def _mean(tally: Tally, key: Key) -> Data:
    games, total = tally.finished, tally.counts["sum", *key]
    variance = intervals.variance_of_mean(total, tally.counts["squares", *key], games)
    mean, half_width = total / games, intervals.half_width(variance, games)
    low, high = (None, None) if half_width is None else (mean - half_width, mean + half_width)
    return {"mean": mean, "low": low, "high": high}


def _spread(tally: Tally, name: str) -> Data | None:
    if not tally.finished:
        return None
    seen: dict[int, int] = {value: games for (value,), games in tally.under("seen", name).items()}

    def percentile(percent: int) -> int:
        passed = 0
        return next(v for v, n in seen.items() if (passed := passed + n) * 100 >= percent * total)

    total, (lowest, highest) = tally.finished, tally.extremes[name]
    widths = (step * 10**power for power in range(21) for step in (1, 2, 5))
    width = next(w for w in widths if max(seen) // w - min(seen) // w < _BARS)
    bars = Counter[int]()
    for value, games in seen.items():
        bars[value // width] += games
    return {
        **_mean(tally, (name,)),
        "min": lowest,
        **{
            f"p{percent}": min(max(percentile(percent), lowest), highest) for percent in (5, 50, 95)
        },
        "max": highest,
        "histogram": [
            {"from": bar * width, "to": (bar + 1) * width - 1, "games": bars[bar]}
            for bar in range(min(bars), max(bars) + 1)
        ],
    }


def telling_roles(tally: Tally, players: int) -> list[Role]:
    """Leaves out what everyone has, what only ever stands for one seat, and mere positions."""
    held = {(trait, value): n for (trait, value), n in tally.under("held", "role").items()}
    values = Counter(trait for trait, _ in held)
    seats = Counter(key[:2] for key in tally.under("seated"))
    return [
        role
        for role, holders in held.items()
        if values[role[0]] <= max(MOST_VALUES, players) and holders < tally.finished * players
        if seats[role] > 1 or holders < tally.finished
    ]


def _uses(tally: Tally, version: Version) -> tuple[list[Data], list[Data]]:
    known = observer_of(version.game).actions if tally.finished else set()
    uses = {*known, *tally.under("offered"), *tally.under("taken")}
    actions, cards = list[Data](), list[Data]()
    for action, card in sorted(uses):
        counts = {
            "offered": None if action == DRAWN else tally.counts["offered", action, card],
            "taken": tally.counts["taken", action, card],
            "taken_by_winner": tally.counts["taken by winner", action, card] / WIN,
            **win_rate(tally, ("use", action, card), version.players),
        }
        names = {"card": card, "action": action} if card else {"action": action}
        (cards if card else actions).append(names | counts)
    return actions, cards


def _by_games(tally: Tally, kind: str, label: str) -> list[Data]:
    found = sorted(tally.under("sum", kind).items(), key=lambda entry: -entry[1])
    return [{label: name, "games": n, **rate(n, tally.finished)} for (name,), n in found]


def _halfway(tally: Tally, name: str) -> Data | None:
    games = tally.counts["held", name]
    return {**rate(tally.counts["won", name] / WIN, games), "sample": games} if games else None


def faults(series: Series, version: Version, tally: Tally) -> list[Data]:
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


def totals(tally: Tally) -> Data:
    return {
        "games": tally.games,
        "finished": tally.finished,
        "errors": tally.stopped(endless=False),
        "unfinished": tally.stopped(endless=True),
        "draws": sum(tally.counts["sum", "outcome", who] for who in ("nobody", "everybody")),
    }


def table(series: Series, tally: Tally) -> Data:
    version, finished = series.versions[0], tally.finished
    players, (actions, cards) = version.players, _uses(tally, version)
    return {
        "players": players,
        "bots": list(series.bots),
        **totals(tally),
        "seats": [
            {
                "seat": seat + 1,
                **win_rate(tally, ("seat", seat), players),
                "mean_score": tally.counts["sum", "score", seat] / finished if finished else None,
            }
            for seat in range(players)
        ],
        "roles": [
            {"role": role_name(role), "trait": role[0], "value": role[1]}
            | win_rate(tally, ("role", *role), players)
            for role in telling_roles(tally, players)
        ],
        "by_bot": [
            {"bot": bot, **win_rate(tally, ("bot", bot), players)}
            for bot in dict.fromkeys(series.bots)
        ],
        "endings": _by_games(tally, "ending", "ending"),
        "outcomes": _by_games(tally, "outcome", "winner"),
        **{name.replace(" ", "_"): _spread(tally, name) for name in SPREADS},
        "lead_by": lead_basis(version.game),
        "comebacks": _halfway(tally, "comeback"),
        "last_at_halfway": _halfway(tally, "last at halfway"),
        "actions": actions,
        "cards": cards,
        "ran_out": _by_games(tally, "ran out", "pile"),
    }


def _opens(span: Span, later: Span) -> bool:
    """Whether `later` lies inside the block that starts at `span`."""
    lines = span.source.lines[span.line : later.line]
    code = (line for line in lines if line.strip() and not line.lstrip().startswith("#"))
    inside = all(len(line) - len(line.lstrip()) >= span.column - 1 for line in code)
    return span.source.name == later.source.name and inside


def _start(span: Span) -> Line:
    return span.source.name, span.line, span.column


def _from_start(span: Span) -> str:
    """Of `if TEST: stop`, it is only the end that never ran."""
    before, rest = span.source_line[: span.column - 1], span.source_line[span.column - 1 :]
    text = f"{before.strip()} »{rest}" if before.strip() else rest
    return re.sub(r"\s{2,}#.*", "", text).strip()


def never_ran(played: list[tuple[Game, Tally]]) -> list[Data]:
    """The first line of each of the author's blocks that no game reached, outermost only."""
    ran = {line for _, tally in played for line in tally.ran}
    # A rule of one expression may be written out where it is used, which leaves no mark.
    bodies = (routine.body for game, _ in played for routine in engine_of(game).rules.graph)
    ran |= {
        _start(body[0].span) for body in bodies if len(body) == 1 and isinstance(body[0], Return)
    }
    blocks = {
        _start(span): span
        for game, tally in played
        if tally.games
        for span in engine_of(game).program.blocks
        if not span.source.name.startswith(("stdlib/", "(built in)"))
        if span.text.partition(" ")[0] != "fail"  # which is not meant to run
    }
    missed: list[Span] = []
    for place in sorted(blocks.keys() - ran):
        if not (missed and _opens(missed[-1], blocks[place])):
            missed.append(blocks[place])
    return [{"file": s.source.name, "line": s.line, "text": _from_start(s)} for s in missed]
