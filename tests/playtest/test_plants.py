"""Faults planted in bundled games, which the default report must name. Each takes a minute."""

import json
import re
import shutil
from typing import NamedTuple

import pytest
from rulewright.loading.bundle import load_bundle
from support.playtest import run

pytestmark = pytest.mark.slow


class Plant(NamedTuple):
    game: str
    before: str
    after: str
    finding: str


def cheap(game, before, after):
    return Plant(game, before, after, f'"{before.split(",")[0]}" .* dominates')


def dead(game, before, after):
    return Plant(game, before, after, f'Nobody needs .*"{before.split(",")[0]}"')


def first_seat(game, before, after):
    return Plant(game, before, after, "^Seat 1 (wins|is among)")


def stall(game, before, action):
    indent = before[: len(before) - len(before.lstrip())]
    return Plant(game, before, f"{indent}{action}: nothing\n{before}", f'stall .* "{action}"')


PLANTS = {
    "cheap money": cheap("river-barons", "Guinea,money,6", "Guinea,money,3"),
    "cheap points": cheap("river-barons", "Dockyard,land,9", "Dockyard,land,4"),
    "cheap crew": cheap("river-barons", "Packet Boat,crew,4,8,1", "Packet Boat,crew,2,8,3"),
    "cheap troll": cheap("two-keeps", "Troll,2,5", "Troll,2,1"),
    "cheap drake": cheap("two-keeps", "Drake,2,7", "Drake,2,2"),
    "worthless money": dead("river-barons", "Guinea,money,6,24,3", "Guinea,money,6,24,0"),
    "unaffordable crew": dead("river-barons", "Wrecker,crew,5", "Wrecker,crew,40"),
    "unaffordable unit": dead("two-keeps", "Archer,2,3", "Archer,2,12"),
    "research pays": Plant(
        "island-influence",
        "            secretly p:\n",
        "            p.points += 5\n            secretly p:\n",
        '"research" dominates',
    ),
    "campaigns pay": Plant(
        "island-influence",
        "            move gained from supply to p.cubes\n",
        "            move gained from supply to p.cubes\n            p.points += 12\n",
        '"campaign" dominates',
    ),
    "elections pay": Plant(
        "island-influence",
        "            election(p, island)\n",
        "            election(p, island)\n            p.points += 12\n",
        '"elect" dominates',
    ),
    "a head start": first_seat(
        "island-influence",
        "    shuffle library\n",
        "    shuffle library\n    first(players).points = 5\n",
    ),
    "ties go one way": first_seat(
        "goofspiel",
        "worth(it.bid) > worth(after(it).bid)",
        "2 * worth(it.bid) + (if it == first(players) then 1 else 0) > 2 * worth(after(it).bid)",
    ),
    "a lighter penalty": first_seat(
        "hearts", "else 26 - p.points", "else 26 - (if p == first(players) then 0 else p.points)"
    ),
    "a third purchase": first_seat(
        "river-barons",
        "purse = p.savings\n",
        "purse = p.savings + (if p == first(players) then 1 else 0)\n",
    ),
    "a richer team": Plant(
        "spades",
        "p.points += earned for",
        "p.points += earned + (if p in odd_seats then 40 else 0) for",
        'team "odd seats"',
    ),
    "double stakes": Plant(
        "thin-walls",
        'p.points += stake for "the right guess"',
        'p.points += stake * (if p in upstairs then 2 else 1) for "the right guess"',
        'team "upstairs"',
    ),
    "endless orders": stall("two-keeps", "            storm(attacker", "dither"),
    "endless errands": Plant("salt-roads", "repeat errands times:", "repeat:", "stall the game"),
    "endless haggling": Plant(
        "island-influence",
        "        p chooses bet from Colour",
        "        repeat:\n            p may haggle: nothing\n            else: stop\n"
        "        p chooses bet from Colour",
        'stall .* "haggle"',
    ),
}
ALARM = r"dominates|^Nobody needs|stall the game|^Seat \d|^The team"


def planted(plant, folder):
    """Copies the game, and gives the path of its rulebook."""
    main = load_bundle(plant.game).paths[0]
    shutil.copytree(main.parent, folder / plant.game)
    texts = {path: path.read_text("utf-8") for path in (folder / plant.game).glob("*.*")}
    (path,) = (
        p for p in texts if plant.before in texts[p] and p.stem in (main.stem, "cards", "units")
    )
    path.write_text(texts[path].replace(plant.before, plant.after, 1), encoding="utf-8")
    return folder / plant.game / main.name


def findings(game, *words):
    return json.loads(run("playtest", game, *words, "--json")[1])["findings"]


def is_named(plant, found):
    return any(re.search(plant.finding, entry["text"]) for entry in found[:3])


def alarms(found):
    return [f["text"] for f in found if f["level"] != "note" and re.search(ALARM, f["text"])]


def test_nine_in_ten_plants_are_among_the_first_three_findings(tmp_path):
    found = {name: findings(planted(plant, tmp_path / name)) for name, plant in PLANTS.items()}
    missed = [name for name, plant in PLANTS.items() if not is_named(plant, found[name])]
    assert len(PLANTS) == 20 and len(missed) <= 2, missed


@pytest.mark.parametrize("game", sorted({plant.game for plant in PLANTS.values()}))
def test_a_sound_original_raises_no_alarm(game):
    found = findings(game)
    assert alarms(found) == []
    # No bot can give a clue in Thin Walls, and its report says so.
    assert any("cannot play" in entry["text"] for entry in found) == (game == "thin-walls")
