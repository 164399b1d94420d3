"""What changed between versions that played the same seeds, as plain JSON data."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from ...base.text import capitalised, counted
from ...machine.internal import engine_of
from ...machine.values import spoken
from ..run.experiment import Series
from ..run.measures import WIN, Key, Measure
from ..run.observer import lead_basis
from ..run.roles import role_name
from ..run.runner import Run
from ..run.tally import PRODUCTS, Pairs, Tally
from . import figures, intervals, paired
from .findings import fault_findings, finding, flag_significant, role_subject
from .schema import (
    ChangeRow,
    ComparisonReport,
    FaultRow,
    Finding,
    VersionChanges,
    VersionLabel,
    VersionRow,
)
from .wording import CAVEAT, fine_percent, number, table_size, telling_apart

_LEVEL = 0.05
_MOST_FINDINGS = 8  # for one version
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
}
_SHARES = ("errors", "unfinished", "ending", "outcome", "ran out")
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


def _changes(
    series: Series, pairs: Pairs, tallies: tuple[Tally, Tally], place: int
) -> list[ChangeRow]:
    players = len(series.bots)
    bases = {lead_basis(series.versions[at].game) for at in (0, place)}
    roles = {role for tally in tallies for role in figures.notable_roles(tally, players)}
    rows: dict[Key, ChangeRow] = {}
    books = [engine_of(series.versions[at].game).rules.playbook for at in (0, place)]
    for key, sums in pairs.values.items():
        if key[0] == "measure" and not all(key[-1] in book.measures for book in books):
            continue
        games = pairs.games if key[0] in ("errors", "unfinished") else pairs.finished
        if any(sums) and (key[0] not in _BY_SCORE or "score" in bases):
            rows[key] = _value_row(key, pairs, games)
    for key, sums in pairs.rates.items():
        is_dull = key[0] == "role" and key[1:] not in roles
        if sums[1] and sums[3] and not is_dull and (key[0] != "bot" or len(set(series.bots)) > 1):
            rows[key] = _rate_row(key, pairs)
    order = list(_MEASURES)
    return [rows[key] for key in sorted(rows, key=lambda key: (order.index(key[0]), key))]


def amount(row: ChangeRow, value: float, sign: str = "") -> str:
    """Writes a figure of this row. With `sign` it is a change, in points if the row is a rate."""
    if not row["is_rate"]:
        return number(value, sign)
    return (f"{100 * value:+.1f}" if value else "0") if sign else fine_percent(value)


def _told(row: ChangeRow) -> str:
    ends = (row["base"], row["variant"])
    base, after = telling_apart(*ends) if row["is_rate"] else map(number, ends)
    sign = 1 if row["change"] > 0 else -1
    sizes = sorted(max(sign * (end or 0), 0) for end in (row["low"], row["high"]))
    told = [f"{100 * size:.1f}" if row["is_rate"] else number(size) for size in sizes]
    by = " to ".join(dict.fromkeys(told)) + " percentage points" * row["is_rate"]
    return f"{row['subject']} {'rises' if sign > 0 else 'falls'} from {base} to {after} (by {by})."


def _findings(entry: VersionChanges, opening: str, most: int) -> Iterator[Finding]:
    moved = [row for row in entry["changes"] if row["flagged"]]
    for row in moved[:most]:
        yield finding("warning", capitalised(opening + _told(row)))
    if moved[most:]:
        rest = counted(len(moved) - most, "more figure")
        yield finding("note", capitalised(f"{opening}{rest} changed."))
    steady = [row for row in entry["changes"] if row["measure"] in ("team", "seat", "role")]
    if entry["identical"]:
        yield finding("note", capitalised(f"{opening}every figure is the same, game for game."))
    elif entry["pairs"] and not moved:
        text = f"no change is clear in {counted(entry['pairs'], 'pair')} of games."
        yield finding("note", capitalised(opening + text))
    elif steady and not opening and not any(row["flagged"] for row in steady):
        yield finding("note", "No change in who wins is clear in this sample.")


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
                    }
                )
    flag_significant([row for entry in entries for row in entry["changes"]], _LEVEL)
    for entry in entries:
        where = [f"in {table_size(entry['players'])} games"] if len(run.series) > 1 else []
        where += [f"with {entry['version']}"] if sweep else []
        most = max(_MOST_FINDINGS // len(entries), 2)
        found += _findings(entry, " ".join(where) + ", " * bool(where), most)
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
