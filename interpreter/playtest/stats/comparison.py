"""What changed between versions that played the same seeds, as plain JSON data."""

from __future__ import annotations

from collections import Counter
from fractions import Fraction
from itertools import groupby

from ...base.text import capitalised
from ...machine.internal import engine_of
from ...machine.values import spoken
from ..run.batches import subjects_of
from ..run.experiment import Series
from ..run.measures import WIN, Key, Measure
from ..run.observer import lead_basis
from ..run.roles import role_name
from ..run.runner import Run
from ..run.tally import PRODUCTS, Pairs, Tally
from . import differences, figures, intervals, paired
from .findings import fault_findings, flag_significant, role_subject
from .schema import (
    CardChange,
    ChangeRow,
    ComparisonReport,
    FaultRow,
    Finding,
    VersionChanges,
    VersionLabel,
    VersionRow,
)
from .wording import BY_DESIGN, CAVEAT, fine_percent, number, table_size

_LEVEL = 0.05
_BY_SCORE = ("winning score", "margin", "spread", "score")
# In the order of the report: a row's name, and its subject in a sentence. The {} is for the seat,
# role or other detail in the key.
_MEASURES: dict[Measure, tuple[str, str]] = {
    "errors": ("Faults", "the share of games that stop on a fault"),
    "unfinished": ("Unfinished", "the share of games that do not finish"),
    "team": ("Team {} wins", 'the win rate of the team "{}"'),
    "seat": ("Seat {} wins", "the win rate of seat {}"),
    "role": ("{} wins", "the win rate of {}"),
    "bot": ("{} wins", "the win rate of a {} bot"),
    "length": ("Decisions", "the number of decisions in a game"),
    "ending": ("Ends: {}", 'the share of games that end with "{}"'),
    "loss": ("Lost: {}", 'the share of games that are lost with "{}"'),
    "outcome": ("{}", "the share of games in which {}"),
    "winning score": ("Top score", "the top score"),
    "margin": ("Margin", "the margin between first and second"),
    "spread": ("Spread", "the spread between first and last"),
    "lead changes": ("Lead changes", "the number of lead changes"),
    "comeback": ("Comebacks", "the share of games in which the leader at halfway is beaten"),
    "last at halfway": ("Last at halfway wins", "the win rate of whoever is last at halfway"),
    "ran out": ("Runs out: {}", "the share of games in which {} runs out"),
    "score": ("Seat {} scores", "the mean score of seat {}"),
    "measure": ("{}, all players", 'the players\' total of "{}"'),
    "action": ("Takes: {}", 'the number of times a game that "{}" is taken'),
    "takers": ("Takers: {}", 'the share of players who take "{}"'),
    "card": ("Taken: {}", 'the number of times a game that "{}" is taken'),
}
_SHARES = ("errors", "unfinished", "ending", "loss", "outcome", "ran out", "takers")
_OF_RIVALS = (
    "team", "seat", "role", "bot", "outcome", "margin", "spread", "lead changes", "score",
)  # fmt: skip
OUTCOMES = {
    "sole": "one player wins",
    "team": "one team wins",
    "shared": "some share the win",
    "everybody": "everybody shares the win",
    "nobody": "nobody wins",
}


def _names(key: Key) -> tuple[str, str]:
    name, subject = _MEASURES[key[0]]
    if key[0] == "role":
        trait, value = map(str, key[1:])
        return name.format(role_name((trait, value))), subject.format(role_subject(trait, value))
    detail = OUTCOMES[str(key[-1])] if key[0] == "outcome" else key[-1]
    detail = spoken(str(detail)) if key[0] == "team" else detail
    detail = detail + 1 if isinstance(detail, int) else detail  # seats count from 1
    return name.format(detail), subject.format(detail)


def _row(
    key: Key,
    base: Fraction,
    after: Fraction,
    variance: float,
    games: int,
    trials: int,
    p_value: float,
) -> ChangeRow:
    """`trials` is the size of the sample behind a rate, and 0 for a mean."""
    change = float(after - base)
    # The added variance keeps a rate that happened not to move from having an interval of width 0.
    half_width = intervals.half_width(variance + (1 / trials**2 if trials else 0), games)
    return {
        "measure": key[0].replace(" ", "_"),
        "name": capitalised(_names(key)[0]),
        "subject": _names(key)[1],
        "is_rate": bool(trials),
        "base": float(base),
        "variant": float(after),
        "change": change,
        "low": None if half_width is None else change - half_width,
        "high": None if half_width is None else change + half_width,
        "p_value": 1.0 if half_width is None else p_value,
        "flagged": False,
    }


def _value_row(key: Key, pairs: Pairs, games: int) -> ChangeRow:
    base, after, squares = pairs.values[key]
    p_value = paired.p_value_of_change((by, n) for (by, _), n in pairs.differences[key].items())
    variance = intervals.variance_of_mean(after - base, squares, games)
    trials = games if key[0] in _SHARES else 0
    return _row(
        key, Fraction(base, games), Fraction(after, games), variance, games, trials, p_value
    )


def _rate_row(key: Key, pairs: Pairs) -> ChangeRow:
    """A role is not in every game, so this is a difference of ratios, by the delta method."""
    sums, games = pairs.rates[key], pairs.finished
    won, held, won_after, held_after = sums[:4]
    # Each seed is measured against the pooled rate, which swapping its two games does not alter.
    p_value = paired.p_value_of_change(
        (more_won * (held + held_after) - more_held * (won + won_after), times)
        for (more_won, more_held), times in pairs.differences[key].items()
    )
    base, after = Fraction(won, held), Fraction(won_after, held_after)
    weights = (Fraction(-1, held), base / held, Fraction(1, held_after), -after / held_after)
    squares = sum(
        weights[i] * weights[j] * product * (1 if i == j else 2)
        for (i, j), product in zip(PRODUCTS, sums[4:], strict=True)
    )
    sample = min(held, held_after, games)
    variance = float(squares / WIN**2) * sample / max(sample - 1, 1)
    return _row(key, base / WIN, after / WIN, variance, sample, min(held, held_after), p_value)


def _card_row(key: Key, title: str, pairs: Pairs, per: int) -> ChangeRow:
    """`per` divides each game's count."""
    games, (base, after, squares) = pairs.finished, pairs.values.get(key, (0, 0, 0))
    seen = pairs.differences.get(key, Counter())
    p_value = paired.p_value_of_change((by, n) for (by, _), n in seen.items())
    variance = intervals.variance_of_mean(after - base, squares, games) / per**2
    ends = Fraction(base, games * per), Fraction(after, games * per)
    return _row((key[0], title), *ends, variance, games, games * (key[0] in _SHARES), p_value)


def _cards(series: Series, pairs: Pairs, place: int) -> list[CardChange]:
    """Every card of any version, so that all the versions have the same rows."""
    each = [{s.key: s for s in subjects_of(v.game).all if s.kind} for v in series.versions]
    return [
        {
            "name": card.name,
            "title": card.title,
            "base_cost": each[0][key].cost if key in each[0] else None,
            "cost": each[place][key].cost if key in each[place] else None,
            "takers": _card_row(("takers", key), card.title, pairs, len(series.bots)),
            "taken": _card_row(("card", key), card.title, pairs, 1),
        }
        for key, card in {key: card for cards in each for key, card in cards.items()}.items()
    ]


def _meaningful(rows: dict[Key, ChangeRow], is_one_side: bool) -> dict[Key, ChangeRow]:
    """Without what the game's sides make pointless, and the piles that are meant to run out."""
    teams = {(row["base"], row["variant"]) for key, row in rows.items() if key[0] == "team"}
    kept = {
        key: row
        for key, row in rows.items()
        if key[0] != "ran out" or min(row["base"], row["variant"]) < BY_DESIGN
        if key[0] not in ("seat", "role") or (row["base"], row["variant"]) not in teams
        if key[0] not in (_OF_RIVALS if is_one_side else ("loss",))
    }
    if is_one_side and (score := kept.get(("winning score",))):
        kept["winning score",] = {**score, "name": "Score", "subject": "the score"}
    if is_one_side and (won := rows["seat", 0])["base"] + won["variant"] < 2:  # some are lost
        kept = {key: row for key, row in kept.items() if key[0] != "ending"}
        kept["seat", 0] = {**won, "name": "Games won", "subject": "the share of games won"}
    return kept


def _changes(
    series: Series, pairs: Pairs, tallies: tuple[Tally, Tally], place: int
) -> list[ChangeRow]:
    players = len(series.bots)
    bases = {lead_basis(series.versions[at].game) for at in (0, place)}
    roles = {role for tally in tallies for role in figures.notable_roles(tally, players)}
    rows: dict[Key, ChangeRow] = {}
    books = [engine_of(series.versions[at].game).rules.playbook for at in (0, place)]
    for key, sums in pairs.values.items():
        if key[0] in ("card", "takers"):
            continue
        if key[0] == "measure" and not all(key[-1] in book.measures for book in books):
            continue
        games = pairs.games if key[0] in ("errors", "unfinished") else pairs.finished
        if any(sums) and (key[0] not in _BY_SCORE or "score" in bases):
            rows[key] = _value_row(key, pairs, games)
    for key, sums in pairs.rates.items():
        is_dull = key[0] == "role" and key[1:] not in roles
        if sums[1] and sums[3] and not is_dull and (key[0] != "bot" or len(set(series.bots)) > 1):
            rows[key] = _rate_row(key, pairs)
    is_one_side = bool(pairs.finished) and all(t.finished == t.cooperative for t in tallies)
    rows = _meaningful(rows, is_one_side)
    order = list(_MEASURES)
    return [rows[key] for key in sorted(rows, key=lambda key: (order.index(key[0]), key))]


def amount(row: ChangeRow, value: float, sign: str = "") -> str:
    """Writes a figure of this row. With `sign` it is a change, in points if the row is a rate."""
    if not row["is_rate"]:
        return number(value, sign)
    return (f"{100 * value:+.1f}" if value else "0") if sign else fine_percent(value)


def comparison_report(run: Run, sweep: str | None = None) -> ComparisonReport:
    """Each series is a player count, with the base first among its versions."""
    entries, versions = list[VersionChanges](), list[VersionRow]()
    faults, found = list[FaultRow](), list[Finding]()
    for series, totals in zip(run.series, run.totals, strict=True):
        for place, (version, tally) in enumerate(zip(series.versions, totals.tallies, strict=True)):
            label: VersionLabel = {"version": version.label, "players": version.players}
            options, its_faults = dict(version.game.options), figures.faults(series, version, tally)
            versions.append({**label, "options": options, **figures.totals(tally)})
            faults += its_faults
            found += fault_findings(its_faults, f" of {version.label}")
            if place:
                pairs = totals.pairs[place - 1]
                changes = _changes(series, pairs, (totals.tallies[0], tally), place)
                same = not any(sums[2] for sums in pairs.values.values())
                same &= bool(pairs.finished) and not any(row["change"] for row in changes)
                entries.append(
                    {
                        **label,
                        "pairs": pairs.finished,
                        "identical": same,
                        "value": options[sweep] if sweep else None,
                        "changes": changes,
                        "cards": _cards(series, pairs, place) if pairs.finished else [],
                    }
                )
    flag_significant([row for entry in entries for row in differences.rows_of(entry)], _LEVEL)
    for players, alike in groupby(entries, lambda entry: entry["players"]):
        if played := [entry for entry in alike if entry["pairs"]]:
            where = f"in {table_size(players)} games, " * (len(run.series) > 1)
            found += differences.findings(played, sweep, where)
    first = run.series[0]
    return {
        "base": first.versions[0].label,
        "variant": first.versions[-1].game.name if sweep else first.versions[-1].label,
        "title": first.versions[-1].game.title,
        "sweep": sweep,
        "settings": {k: v for k, v in first.versions[-1].settings if k != sweep},
        "bots": list(run.series[-1].bots),
        "seed": first.seed,
        "complete": run.is_complete,
        "planned": sum(series.games for series in run.series),
        "games": sum(totals.tallies[0].games for totals in run.totals),
        "errors": sum(each["errors"] for each in versions),
        "unfinished": sum(each["unfinished"] for each in versions),
        "caveat": CAVEAT,
        "findings": found,
        "faults": faults,
        "versions": versions,
        "comparisons": entries,
    }
