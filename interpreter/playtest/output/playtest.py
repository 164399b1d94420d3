"""Lays out a playtest report."""

from __future__ import annotations

from collections.abc import Iterator

from ...base.text import counted
from ..stats.schema import PlaytestReport
from ..stats.wording import listing, table_size
from .balance import balance_tables, player_counts_table, win_table
from .details import details
from .good_play import good_play_parts
from .outline import (
    Outline,
    Passages,
    about,
    fault_passages,
)
from .playbook import measures_table, profile_table, round_robin_tables
from .worth import competence_table, worth_tables

_BRIEF = 6
_HOW_TO_READ = (
    "Ranges are 95% intervals. A star marks what the sample supports after allowing for the "
    "number of comparisons."
)


def _next_steps(report: PlaytestReport) -> Iterator[str]:
    steps = ["--games N narrows the ranges"]
    if not report["tables"][0]["competence"]:
        steps.append("--bots learned also says what each card is worth")
    if len(report["tables"]) < len(report["player_counts"]):
        steps.append("--players all tries every player count")
    if not report["skill"] and report["players"] > 1:
        steps.append("--skill weighs skill against luck")
    yield f"Next: {'; '.join(steps)}."


def playtest_outline(report: PlaytestReport) -> Outline:
    """Balance for every player count, and the details for the main one."""
    tables = report["tables"]
    main = next(table for table in tables if table["players"] == report["players"])
    sample = counted(report["games"], f"{table_size(main['players'])} game")
    if len(tables) > 1:
        counts = listing([str(table["players"]) for table in tables], 20)
        sample = f"{counted(report['games'], 'game')} in all, for {counts} players,"
    parts = fault_passages(report["faults"]) + ([player_counts_table(tables)] if tables[1:] else [])
    for table in tables:
        parts += balance_tables(table)
    parts += worth_tables(main)
    parts += good_play_parts(main["good_play"])
    parts += competence_table(main["competence"]) if main["competence"] else ()
    skill, is_told = report["skill"], main["competence"] is not None
    if skill and skill["finished"] and not (is_told and skill["bot"] in main["bots"]):
        note = f"Further games: one such bot among {skill['rivals']} ones, in every seat in turn."
        parts.append(win_table("Skill against luck", "Bot", [(skill["bot"], skill)], note))
    parts += round_robin_tables(report["round_robin"]) if report["round_robin"] else ()
    parts += measures_table(main["measures"], report["round_robin"])
    parts += [profile_table(report["profile"])] if report["profile"] else []
    parts += details(main)
    if missed := report["never_ran"]:
        entries = [(f"{b['file']}:{b['line']}, in {b['within']}", [b["text"]]) for b in missed]
        note = "No game reached these blocks (from the », if any). They may be dead, or just rare."
        parts.append(Passages("Lines that never ran", entries, note, brief=_BRIEF))
    shared = "A win shared by k players or teams counts 1/k. " * (not main["cooperative"])
    notes = [report["caveat"], shared + _HOW_TO_READ, *_next_steps(report)]
    title = f"Playtest of {report['title']}"
    return Outline(title, about(report, sample), report["findings"], parts, notes)
