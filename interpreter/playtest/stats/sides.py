"""Teams, and games that are played against the game itself."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

from ...machine.values import spoken
from ..run.course import Course
from ..run.roles import TURN_ORDER, Role
from ..run.tally import Tally
from . import intervals
from .schema import Finding, TableFigures, TeamRow, WinRate
from .wording import listing, number, percent, table_size

_FEWEST_GAMES = 20  # in which roles must have won and lost together to pass for a team


def _sides_by(trait: str, courses: Sequence[Course]) -> list[list[Role | None]]:
    """The roles that won and lost together, if that says who won. None is the lack of a role."""
    results = defaultdict[Role | None, list[bool]](list)
    for course in courses:
        held = {seat: role for seat, role in course.roles if role[0] == trait}
        won = {held.get(seat) for seat in course.winners.seats}
        lost = {held.get(seat) for seat in course.others.seats}
        if won & lost:
            return []
        for role in won | lost:
            results[role].append(role in won)
    if any(len(each) < len(courses) for each in results.values()):
        return []  # a role that is only in some games
    sides = defaultdict[tuple[bool, ...], list[Role | None]](list)
    for role in sorted(results, key=lambda role: role or ()):
        sides[tuple(results[role])].append(role)
    return list(sides.values())


def implied_teams(tally: Tally) -> list[TeamRow]:
    """The teams of a rulebook that declares none, but whose wins go by role."""
    courses = [each for each in tally.courses.values() if each.winners.seats and each.others.seats]
    if sum(len(course.winners.seats) > 1 for course in courses) * 10 < len(courses):
        return []
    if len(courses) < _FEWEST_GAMES:
        return []
    traits = sorted({role[0] for _, role in courses[0].roles} - {TURN_ORDER})
    players = len(courses[0].winners.seats + courses[0].others.seats)
    found = (_sides_by(trait, courses) for trait in traits)
    sides = next((each for each in found if 1 < len(each) < players), [])
    rows: list[TeamRow] = []
    for roles in filter(None, ([role for role in side if role] for side in sides)):
        rate = tally.among_winners["role", *roles[0]] / tally.held["role", *roles[0]]
        games, fair = tally.finished, 1 / len(sides)
        low, high = intervals.wilson(rate * games, games)
        rows.append(
            {
                "name": listing([value or trait for trait, value in roles]),
                "declared": False,
                "win_rate": rate,
                "low": low,
                "high": high,
                "among_winners": rate,
                "fair": fair,
                "sample": games,
                "p_value": intervals.p_value_of_rate(rate * games, games, fair),
                "flagged": False,
            }
        )
    return rows


def repeats_a_team(row: WinRate, table: TableFigures) -> bool:
    """Whether a seat or a role wins just as some team does."""
    return any(row["among_winners"] == team["among_winners"] for team in table["teams"])


def team_subject(team: TeamRow) -> str:
    """Names a team, as the subject of a sentence."""
    if team["declared"]:
        return f'the team "{spoken(team["name"])}"'
    return f'the "{team["name"]}" side'


def is_for_score(table: TableFigures) -> bool:
    """Whether a game against the game has no losing, so that only its score says anything."""
    return table["cooperative"] and table["lead_by"] == "score" and not table["losses"]


def _note(text: str) -> Finding:
    return {"level": "note", "text": text}


def team_findings(table: TableFigures) -> Iterator[Finding]:
    """What there is to say of teams besides an edge."""
    teams = table["teams"]
    if not any(team["flagged"] for team in teams):
        best = max(teams, key=lambda team: team["win_rate"])
        won, low, high = map(percent, (best["win_rate"], best["low"], best["high"]))
        text = f"No team is shown to have an edge in {table_size(table['players'])} games: "
        yield _note(f'{text}"{spoken(best["name"])}" wins {won} ({low} to {high}).')
    if not teams[0]["declared"]:
        text = "Players win and lose together by role, so they are counted as sides here. "
        yield _note(f"{text}Declare each side with `team`, and the other figures will follow.")


def cooperative_findings(table: TableFigures) -> Iterator[Finding]:
    """How often the game is beaten, what is scored, and how it is lost."""
    is_alone, seat, score = table["players"] == 1, table["seats"][0], table["winning_score"]
    games = "games" if is_alone else f"{table_size(table['players'])} games"
    if not is_for_score(table):
        won, low, high = map(percent, (seat["win_rate"], seat["low"], seat["high"]))
        who = "The lone player wins" if is_alone else "The players beat the game in"
        yield _note(f"{who} {won} of {games} ({low} to {high}).")
    if score and table["lead_by"] == "score" and score["min"] < score["max"]:
        text = f"The score in {'solo ' * is_alone}{games} averages {number(score['mean'])}; nine"
        yield _note(f"{text} in ten score from {number(score['p5'])} to {number(score['p95'])}.")


def loss_findings(table: TableFigures) -> Iterator[Finding]:
    """How a game against the game is lost, where its endings tell."""
    ways = [f'"{row["ending"]}" ({percent(row["rate"])})' for row in table["losses"]]
    if len(ways) > 1:
        yield _note(f"Lost games end with {listing(ways, 3)}.")
    elif ways and len(table["endings"]) > 1:
        yield _note(f'Every lost game ends with "{table["losses"][0]["ending"]}".')
