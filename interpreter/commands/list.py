"""`rulewright list`: the bundled games and variants."""

from __future__ import annotations

import argparse
import json
import shutil
import textwrap

from ..base import shell
from ..loading.catalogue import Entry, bundled, by_category

_FIELDS = ("name", "title", "summary", "min_players", "max_players", "base", "category")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the list as JSON")


def run(arguments: argparse.Namespace) -> int:
    entries = bundled()
    if arguments.json:
        print(json.dumps([{key: getattr(e, key) for key in _FIELDS} for e in entries], indent=2))
        return 0
    rows = []
    for heading, games in by_category(entries).items():
        rows += [(heading.upper(), "Players", ""), *map(_row, games), ("", "", "")]
    width = max(len(name) for name, _, _ in rows)
    room = max(30, shutil.get_terminal_size((120, 24)).columns - width - 12)
    for name, players, about in rows:
        wrapped = ("\n" + " " * (width + 11)).join(textwrap.wrap(about, room))
        print(f"{name:{width}}  {players:7}  {wrapped}".rstrip())
    print(f"Variants are indented under their game. To play: {shell.command('play', 'GAME')}")
    return 0


def _row(entry: Entry) -> tuple[str, str, str]:
    players = "-".join(dict.fromkeys(map(str, (entry.min_players, entry.max_players))))
    return "  " * bool(entry.base) + entry.name, players, entry.summary or entry.title
