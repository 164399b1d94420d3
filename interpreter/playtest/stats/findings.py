"""Decides what a sample supports, and says it in plain sentences, the gravest first."""

from __future__ import annotations

from collections.abc import Iterator

from ...base.text import capitalised, counted
from ..output.wording import listing, number, percent, table_size, telling_apart
from ..run.roles import TURN_ORDER
from ..run.usage import DRAWN
from .figures import Data
from .intervals import holm

# Together 5%. Cards are many, and must not make an unfair seat harder to see.
_LEVEL_FOR_SEATS, _LEVEL_FOR_CARDS = 0.04, 0.01
_MOST_OF_A_SORT = 3
_OFTEN_OFFERED = 50
_MANY_DRAWS = 0.1
_MUCH_SHARED = 0.05


def finding(level: str, text: str) -> Data:
    """`level` is `fault`, `warning` or `note`."""
    return {"level": level, "text": text}


def flag(tables: list[Data], skill: Data | None) -> None:
    seats = [row for t in tables for part in ("seats", "roles") for row in t[part]]
    seats += [row for t in tables if len(t["by_bot"]) > 1 for row in t["by_bot"]]
    uses = [row for t in tables for part in ("actions", "cards") for row in t[part] if row["taken"]]
    families = ((seats + ([skill] if skill else []), _LEVEL_FOR_SEATS), (uses, _LEVEL_FOR_CARDS))
    for rows, level in families:
        for row, holds in zip(rows, holm([r["p_value"] for r in rows], level), strict=True):
            row["flagged"] = holds


def fault_findings(faults: list[Data], where: str = "") -> Iterator[Data]:
    for kind, what in (("error", "stopped on a fault"), ("unfinished", "did not finish")):
        if found := [fault for fault in faults if fault["kind"] == kind]:
            worst = max(found, key=lambda fault: fault["games"])
            games = counted(sum(fault["games"] for fault in found), "game")
            place = f"{'most often ' * (len(found) > 1)}at {worst['file']}:{worst['line']}"
            yield finding("fault", f"{games}{where} {what}, {place}. {worst['message']}")


def _strongest(rows: list[Data], players: int) -> list[Data]:
    """Two rows with the same figures are one role under two names."""
    flagged = {(row["win_rate"], row["sample"]): row for row in rows[::-1] if row["flagged"]}
    found = sorted(flagged.values(), key=lambda row: row["p_value"])
    ahead = [row for row in found if row["win_rate"] > row["fair"]]
    return (ahead if ahead and players == 2 else found)[:_MOST_OF_A_SORT]


def role_subject(trait: str, value: str) -> str:
    if trait == TURN_ORDER:
        return f"the player who is {value} in turn order"
    return (
        f'a player who starts with {trait} "{value}"' if value else f'whoever starts as "{trait}"'
    )


def shares_wins(row: Data) -> bool:
    """Whether the win rate alone would mislead, as it does for a member of a team."""
    return bool(row["among_winners"] - row["win_rate"] >= _MUCH_SHARED)


def _wins(subject: str, row: Data, players: int) -> str:
    won, fair = telling_apart(row["win_rate"], row["fair"])
    if shares_wins(row):
        return (
            f"{capitalised(subject)} is among the winners in {percent(row['among_winners'])} of "
            f"{table_size(players)} games. With each win divided among its winners that is {won}; "
            f"fair is {fair}."
        )
    return f"{capitalised(subject)} wins {won} of {table_size(players)} games; fair is {fair}."


def _balance(table: Data) -> Iterator[Data]:
    players = table["players"]
    for row in _strongest(table["seats"], players):
        yield finding("warning", _wins(f"seat {row['seat']}", row, players))
    for row in _strongest(table["roles"], players):
        yield finding("warning", _wins(role_subject(row["trait"], row["value"]), row, players))
    if players == 1:
        won = percent(table["seats"][0]["win_rate"])
        yield finding("note", f"The lone player wins {won} of games.")
    elif not any(row["flagged"] for row in table["seats"]):
        roles = table["roles"] and not any(row["flagged"] for row in table["roles"])
        highest, fair = max(row["high"] for row in table["seats"]), table["seats"][0]["fair"]
        yield finding(
            "note",
            f"No seat{' or role' if roles else ''} is shown to have an edge in "
            f"{table_size(players)} games. Fair is {percent(fair)}; on this sample the best seat "
            f"could still be at {percent(highest)}.",
        )
    for row in _strongest(table["by_bot"], 2):
        yield finding("note", _wins(f"a {row['bot']} bot", row, players))
    if players > 1 and table["draws"] >= _MANY_DRAWS * table["finished"]:
        share = percent(table["draws"] / table["finished"])
        text = f"{share} of {table_size(players)} games are draws: nobody wins, or everybody does."
        yield finding("warning", text)


def _use_name(row: Data) -> str:
    return (
        f'"{row["action"].rstrip("?:.")}: {row["card"]}"' if "card" in row else f'"{row["action"]}"'
    )


def _content(tables: list[Data], main: Data) -> Iterator[Data]:
    offered, taken = dict[str, int](), dict[str, int]()
    for row in (row for t in tables for row in (*t["actions"], *t["cards"])):
        if (name := _use_name(row)) and row["offered"] is not None:
            offered[name] = offered.get(name, 0) + row["offered"]
            taken[name] = taken.get(name, 0) + row["taken"]
    if never := [name for name, times in offered.items() if not times]:
        yield finding("warning", f"Never on offer: {listing(never)}.")
    if shunned := [name for name, n in offered.items() if n >= _OFTEN_OFFERED and not taken[name]]:
        yield finding("warning", f"Often on offer, and never taken: {listing(shunned)}.")
    roles = {row["value"] for row in main["roles"]}
    cards = [row for row in main["cards"] if row["card"] not in roles]
    for row in _strongest(main["actions"] + cards, 0):
        did = f'draw "{row["card"]}"' if row["action"] == DRAWN else f"choose {_use_name(row)}"
        won, fair = telling_apart(row["win_rate"], row["fair"])
        peers = "draw as many pieces" if row["action"] == DRAWN else "are offered it"
        text = f"Players who {did} win {won} of their games, against {fair} for all who {peers}."
        yield finding("note", text)


def _course(table: Data) -> Iterator[Data]:
    length, endings = table["length"], table["endings"]
    text = f"A {table_size(table['players'])} game takes {number(length['p50'])} decisions"
    if length["p5"] < length["p95"]:
        text += f"; nine in ten take from {number(length['p5'])} to {number(length['p95'])}"
    yield finding("note", f"{text}.")
    if len(endings) > 1:
        ways = [f'"{row["ending"]}" ({percent(row["rate"])})' for row in endings]
        yield finding("note", f"Games end with {listing(ways, 3)}.")
    if table["comebacks"]:
        overtaken, changes = percent(table["comebacks"]["rate"]), table["lead_changes"]["mean"]
        text = f"The leader at halfway is beaten in {overtaken} of games"
        yield finding("note", f"{text}, and the lead changes {changes:.1f} times a game.")
    if piles := [f"{row['pile']} ({percent(row['rate'])} of games)" for row in table["ran_out"]]:
        yield finding("note", f"Ran out: {listing(piles, 3)}.")


def _skill(skill: Data) -> Data:
    won, fair = telling_apart(skill["win_rate"], skill["fair"])
    text = f"a {skill['bot']} bot among {skill['rivals']} ones wins {won}"
    text += f" of {counted(skill['finished'], 'game')}; fair is {fair}."
    if skill["flagged"] and skill["win_rate"] > skill["fair"]:
        return finding("note", f"Skill counts: {text}")
    return finding("warning", f"These games do not show that skill counts: {text}")


def findings(report: Data, main: Data) -> list[Data]:
    found = list(fault_findings(report["faults"]))
    tables = [table for table in report["tables"] if table["finished"]]
    for table in tables:
        found += _balance(table)
    if report["skill"] and report["skill"]["finished"]:
        found.append(_skill(report["skill"]))
    if main["finished"]:
        found += [*_course(main), *_content(tables, main)]
    if missed := report["never_ran"]:
        places = listing([str(block["line"]) for block in missed], 6)
        files = {block["file"] for block in missed}
        where = f", at line{'s' * (len(missed) > 1)} {places}" if len(files) == 1 else ""
        text = f"{counted(len(missed), 'part')} of the rulebook never ran{where}."
        found.append(finding("note", text))
    return sorted(found, key=lambda entry: ("fault", "warning", "note").index(entry["level"]))
