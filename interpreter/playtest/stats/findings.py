"""Decides what a sample supports, and says it in plain sentences, the gravest first."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import TypeVar, get_args

from ...base.text import capitalised, counted
from ..run.roles import TURN_ORDER
from ..run.usage import DRAWN
from . import competence, good_play, profile, round_robin, sides, unreached
from .intervals import holm
from .schema import (
    ChangeRow,
    FaultRow,
    Finding,
    Level,
    PieceRow,
    PlaytestReport,
    SkillTest,
    TableFigures,
    UseRow,
    WinRate,
)
from .wording import listing, number, percent, table_size, telling_apart

# Significance levels, 5% in all. Cards are tested apart, or their number would hide an unfair seat.
_LEVEL_FOR_SEATS, _LEVEL_FOR_CARDS = 0.04, 0.01
_MOST_OF_A_SORT = 3
OFTEN_OFFERED = 50
_SELDOM = 0.05  # of the players
_MANY_DRAWS = 0.1
_MUCH_SHARED = 0.05
_MUCH_OF_AN_EDGE = 0.2  # of a fair share; thousands of games also show edges that nobody would feel
_Row = TypeVar("_Row", bound=WinRate)


def finding(level: Level, text: str) -> Finding:
    """One sentence of the summary."""
    return {"level": level, "text": text}


def flag(tables: list[TableFigures], skill: SkillTest | None) -> None:
    """Sets `flagged` on every win rate that differs significantly from its fair rate."""
    seats: list[WinRate] = [row for t in tables for row in (*t["seats"], *t["roles"])]
    seats += [row for t in tables for row in t["teams"]]
    seats += [row for t in tables if len(t["by_bot"]) > 1 for row in t["by_bot"]]
    uses = [row for t in tables for row in (*t["actions"], *t["cards"]) if row["taken"]]
    flag_significant([*seats, skill] if skill else seats, _LEVEL_FOR_SEATS)
    flag_significant(uses, _LEVEL_FOR_CARDS)


def flag_significant(rows: Sequence[WinRate | ChangeRow], level: float) -> None:
    """Sets `flagged` in one family of tests, by Holm's method."""
    for row, holds in zip(rows, holm([row["p_value"] for row in rows], level), strict=True):
        row["flagged"] = holds


def fault_findings(faults: list[FaultRow], where: str = "") -> Iterator[Finding]:
    """A sentence on the games in which a rule failed, and one on those that did not end."""
    for kind, what in (("error", "stopped on a fault"), ("unfinished", "did not finish")):
        if found := [fault for fault in faults if fault["kind"] == kind]:
            worst = max(found, key=lambda fault: fault["games"])
            games = counted(sum(fault["games"] for fault in found), "game")
            place = f"{'most often ' * (len(found) > 1)}at {worst['file']}:{worst['line']}"
            yield finding("fault", f"{games}{where} {what}, {place}. {worst['message']}")


def _edge(row: WinRate) -> float:
    return abs(row["win_rate"] / row["fair"] - 1) if row["fair"] else 0


def _strongest(rows: list[_Row], players: int) -> list[_Row]:
    """The flagged rows that are furthest from fair. With two players, the loser's row adds nothing.

    Rows with the same figures are taken for one role under two names, and are given once.
    """
    flagged = {(row["win_rate"], row["sample"]): row for row in rows[::-1] if row["flagged"]}
    found = sorted(flagged.values(), key=lambda row: (-_edge(row), row["p_value"]))
    ahead = [row for row in found if row["win_rate"] > row["fair"]]
    return (ahead if ahead and players == 2 else found)[:_MOST_OF_A_SORT]


def role_subject(trait: str, value: str) -> str:
    """Names the holder of a role, as the subject of a sentence."""
    if trait == TURN_ORDER:
        return f"the player who is {value} in turn order"
    return (
        f'a player who starts with {trait} "{value}"' if value else f'whoever starts as "{trait}"'
    )


def shares_wins(row: WinRate) -> bool:
    """Whether the win rate alone would mislead, as it does where wins are often shared."""
    return row["among_winners"] - row["win_rate"] >= _MUCH_SHARED


def _wins(subject: str, row: WinRate, players: int) -> str:
    won, fair = telling_apart(row["win_rate"], row["fair"])
    if shares_wins(row):
        return (
            f"{capitalised(subject)} is among the winners in {percent(row['among_winners'])} of "
            f"{table_size(players)} games. With each win divided among its winners that is {won}; "
            f"fair is {fair}."
        )
    return f"{capitalised(subject)} wins {won} of {table_size(players)} games; fair is {fair}."


def _balance(table: TableFigures) -> Iterator[Finding]:
    players = table["players"]
    teams = table["teams"]

    def own(rows: list[_Row]) -> list[_Row]:
        """Without the rows that only repeat a team's."""
        return [row for row in rows if not sides.repeats_a_team(row, table)]

    def edge(subject: str, row: WinRate) -> Finding:
        if _edge(row) >= _MUCH_OF_AN_EDGE:
            return finding("warning", _wins(subject, row, players))
        return finding("note", f"A small edge. {_wins(subject, row, players)}")

    # One of each sort: the table has the rest, which mostly follow from the first.
    for team in _strongest(teams, len(teams))[:1]:
        yield edge(sides.team_subject(team), team)
    for row in _strongest(own(table["seats"]), players)[:1]:
        said = edge(f"seat {row['seat']}", row)
        if competence.is_habit(table["competence"], row["seat"] - 1, row["win_rate"] - row["fair"]):
            doubt = "Bots that learned for less long do not show it, so it may be a habit of these."
            said = finding("note", f"{said['text']} {doubt}")
        yield said
    for role in _strongest(own(table["roles"]), players)[:1]:
        yield edge(role_subject(role["trait"], role["value"]), role)
    if teams:
        yield from sides.team_findings(table)
    elif not any(row["flagged"] for row in table["seats"]):
        roles = table["roles"] and not any(row["flagged"] for row in table["roles"])
        highest, fair = max(row["high"] for row in table["seats"]), table["seats"][0]["fair"]
        yield finding(
            "note",
            f"No seat{' or role' if roles else ''} is shown to have an edge in "
            f"{table_size(players)} games. Fair is {percent(fair)}; on this sample the best seat "
            f"could still be at {percent(highest)}.",
        )
    for bot in _strongest(table["by_bot"], 2):
        yield finding("note", _wins(f"a {bot['bot']} bot", bot, players))


def _draws(table: TableFigures) -> Iterator[Finding]:
    players, teams = table["players"], table["teams"]
    if table["draws"] >= _MANY_DRAWS * table["finished"]:
        share = percent(table["draws"] / table["finished"])
        text = f"{share} of {table_size(players)} games are draws: nobody wins, or everybody does."
        if table["draws"] == table["finished"] and not teams:
            text += " If the players are one side against the game, add `team crew: players`."
        yield finding("warning", text)


def _use_name(row: UseRow) -> str:
    return (
        f'"{row["action"].rstrip("?:.")}: {row["card"]}"' if "card" in row else f'"{row["action"]}"'
    )


def card_rows(table: TableFigures) -> list[UseRow]:
    """One row for each card: a flagged use, or else the one most offered. Roles are left out."""
    roles = {row["value"] for row in table["roles"]}
    ranked = sorted(table["cards"], key=lambda row: (row["flagged"], row["offered"] or 0))
    return list({row["card"]: row for row in ranked if row["card"] not in roles}.values())


def _subject(row: PieceRow, is_action: bool) -> str:
    cost = "" if row["cost"] is None else f" (cost {number(row['cost'])})"
    return f'the action "{row["title"]}"' if is_action else f'"{row["title"]}"{cost}'


def _worths(table: TableFigures) -> Iterator[tuple[str, PieceRow]]:
    for rows, is_action in ((table["pieces"], False), (table["action_worth"], True)):
        yield from ((_subject(row, is_action), row) for row in rows)


def _why_it_dominates(row: PieceRow) -> str:
    if (gain := -(row["forced_loss"] or 0)) > max(row["worth"], 0):
        text = f"a player who is made to take it gains {round(100 * gain)} points of win rate."
        return f"{text} The bots have overlooked it, so the rest of this report may understate it."
    left, usual = telling_apart(row["barred_win_rate"], row["barred_win_rate"] + row["worth"])
    text = f"a player barred from it wins {left} instead of {usual}."
    if row["preferred"] is None:
        return f"{text} No dearer card is worth half as much, so it looks too cheap."
    share = percent(row["preferred"])
    if row["cost"] is None:
        return f"{text} Players take it in {share} of the decisions that offer another."
    choice = f"Players who have none prefer it to a dearer card {share} of the time"
    return f"{text} {choice}, so it looks too cheap."


def _dominance(table: TableFigures, where: str) -> Iterator[Finding]:
    flagged = sorted((p for p in _worths(table) if p[1]["flagged"]), key=lambda p: -p[1]["worth"])
    for name, row in flagged[:2]:
        text = f"{capitalised(name)} dominates{where or ' the game'}: {_why_it_dominates(row)}"
        yield finding("warning", text)
    for stall in table["stalls"][:1]:
        how = f'always choosing "{stall["action"]}"' if stall["action"] else "always passing"
        text = f"One player can stall the game{where} by {how}: {stall['unfinished']} of"
        text += (
            f" {stall['games']} such games had not ended after {stall['decisions']:,} decisions."
        )
        yield finding("warning", text)


def _unwanted(tables: list[TableFigures]) -> Iterator[Finding]:
    """Only what holds at every player count, and the worst first."""
    rows = [pair for table in tables for pair in _worths(table)][::-1]
    wanted = {name for name, row in rows if not row["unwanted"]}
    idle = {name: row["forced_loss"] for name, row in rows if name not in wanted}
    if barred := [name for name, loss in idle.items() if loss is None]:
        yield finding(
            "warning", f"Nobody needs {listing(barred, 6)}: no player ever had the choice."
        )
    if losses := {name: loss for name, loss in idle.items() if loss is not None}:
        yield finding("warning", f"Nobody needs {_forced(losses)}")


def _forced(losses: dict[str, float]) -> str:
    it, least = "one" if len(losses) > 1 else "it", round(100 * min(losses.values()))
    text = f"{listing(list(losses), 6)}: few players take {it}, and a player who is made to loses"
    return f"{text} {least} points of win rate{' or more' * (len(losses) > 1)}."


def _passed_over(table: TableFigures) -> Iterator[Finding]:
    """What few take, and is not shown to be a dud. The worst comes first."""
    rows = [(name, row) for name, row in _worths(table) if not row["unwanted"]][::-1]
    usual, costly, harmless = fmean(seat["win_rate"] for seat in table["seats"]), {}, []
    for name, row in rows:
        if (loss := row["forced_loss"]) is not None and 2 * loss > usual:
            costly[name] = loss
        elif loss is not None and row["takers"] <= _SELDOM and not row["flagged"]:
            harmless.append(name)
    if costly:
        text = f"The bots' plan has no use for {_forced(costly)}"
        yield finding("note", f"{text} In a tight game that can befall a fair card.")
    if harmless:
        yield finding(
            "note", f"Seldom taken, though it does no great harm: {listing(harmless, 6)}."
        )


def _content(tables: list[TableFigures], main: TableFigures) -> Iterator[Finding]:
    offered, taken, has_worth = Counter[str](), Counter[str](), main["competence"] is not None
    for row in (row for t in tables for row in (*t["actions"], *t["cards"])):
        if (name := _use_name(row)) and row["offered"] is not None:
            offered[name] += row["offered"]
            taken[name] += row["taken"]
    if never := [name for name, times in offered.items() if not times]:
        yield finding("note" if has_worth else "warning", f"Never on offer: {listing(never)}.")
    if has_worth:  # which says by experiment what the rest can only suggest
        return
    if shunned := [name for name, n in offered.items() if n >= OFTEN_OFFERED and not taken[name]]:
        yield finding("warning", f"Often on offer, and never taken: {listing(shunned)}.")
    rows = main["actions"] + card_rows(main)
    if main["good_play"] and main["good_play"]["habits"]:  # one of which is told already
        rows = [row for row in rows if row["action"] == DRAWN]
    for row in _strongest(rows, 0)[:2]:
        did = f'draw "{row["card"]}"' if row["action"] == DRAWN else f"choose {_use_name(row)}"
        won, fair = telling_apart(row["win_rate"], row["fair"])
        peers = "draw as many pieces" if row["action"] == DRAWN else "are offered it"
        text = f"Players who {did} win {won} of their games, against {fair} for all who {peers}."
        yield finding("note", text)


def _follow_the_teams(table: TableFigures) -> bool:
    """Whether the endings only say again which team won."""
    rates = {team["among_winners"] for team in table["teams"]}
    return all(row["rate"] in rates for row in table["endings"])


def _course(table: TableFigures) -> Iterator[Finding]:
    length, changes, endings = table["length"], table["lead_changes"], table["endings"]
    assert length and changes
    text = f"A {table_size(table['players'])} game takes {number(length['p50'])} decisions"
    if length["p5"] < length["p95"]:
        text += f"; nine in ten take from {number(length['p5'])} to {number(length['p95'])}"
    yield finding("note", f"{text}.")
    if table["cooperative"]:
        yield from sides.loss_findings(table)
    elif len(endings) > 1 and not _follow_the_teams(table):
        ways = [f'"{row["ending"]}" ({percent(row["rate"])})' for row in endings]
        yield finding("note", f"Games end with {listing(ways, 3)}.")
    if table["comebacks"]:
        overtaken = percent(table["comebacks"]["rate"])
        text = f"The leader at halfway is beaten in {overtaken} of games"
        yield finding("note", f"{text}, and the lead changes {changes['mean']:.1f} times a game.")


def _skill(skill: SkillTest) -> Finding:
    won, fair = telling_apart(skill["win_rate"], skill["fair"])
    text = f"a {skill['bot']} bot among {skill['rivals']} ones wins {won}"
    text += f" of {counted(skill['finished'], 'game')}; fair is {fair}."
    if skill["flagged"] and skill["win_rate"] > skill["fair"]:
        return finding("note", f"Skill counts: {text}")
    return finding("warning", f"These games do not show that skill counts: {text}")


def findings(report: PlaytestReport, main: TableFigures) -> list[Finding]:
    """The summary of a playtest. `main` is the player count that is described in full."""
    found = list(fault_findings(report["faults"]))
    tables = [table for table in report["tables"] if table["finished"]]
    doubts: list[Finding] = []
    found += _passed_over(main) if main["finished"] else ()
    for table in report["tables"]:
        where = f" in {table_size(table['players'])} games" * (len(report["tables"]) > 1)
        if (bots := table["competence"]) and (table is main or not bots["can_play"]):
            (found if bots["can_play"] else doubts).extend(competence.findings(bots, where))
        found += _dominance(table, where)
    for table in tables:
        found += sides.cooperative_findings(table) if table["cooperative"] else _balance(table)
    found += _unwanted(tables)
    for table in tables:
        found += _draws(table)
    skill, is_told = report["skill"], main["competence"] is not None
    if skill and skill["finished"] and not (is_told and skill["bot"] in main["bots"]):
        found.append(_skill(skill))
    if report["round_robin"]:
        found += round_robin.findings(report["round_robin"])
    if report["profile"] and report["profile"]["rules"]:
        found.append(profile.finding(report["profile"]))
    if main["finished"]:
        found += [*good_play.findings(main["good_play"]), *_course(main), *_content(tables, main)]
    if rough := report["approximate"]:
        text = (
            f"In {rough:,} of {counted(report['imagined'], 'decision')}, a bot could not fit "
            "together all that it had seen, and reasoned from approximate worlds."
        )
        found.append(finding("note", text))
    found += unreached.findings(report["never_ran"])
    return doubts + sorted(found, key=lambda entry: get_args(Level).index(entry["level"]))
