import json
from pathlib import Path

import pytest
import yaml
from jsonschema import Draft202012Validator
from rulewright.check.declarations.table_schemas import schema_mistakes
from rulewright.loading.bundle import load_bundle
from support.games import rulebook

GAME = """
    kind Hue: red, sky_blue
    kind Gem(worth: 0..9, hue: Hue, cursed: Flag, flaws: list of Hue, twin: Gem or none)
        from "gems.yaml"
    play: nothing
    score p: ruby.worth
"""


def validator(typed, *words):
    schema = json.loads(typed("schema", *words).out)
    Draft202012Validator.check_schema(schema)
    return Draft202012Validator(schema)


def test_the_header_schema(typed):
    header = validator(typed)
    assert header.is_valid({"language": 1, "title": "T", "players": "2-4"})
    assert not header.is_valid({"language": 1, "title": "T", "palyers": "2-4"})


@pytest.mark.parametrize(
    ("table", "is_sound"),
    [
        ("Ruby: {worth: 3, hue: red}", True),
        ("- {name: Ruby, worth: 0, hue: sky blue, cursed: yes, notes: rare, copies: 2}", True),
        ("Ruby: {worth: 9, hue: sky_blue, flaws: [2 of red, sky_blue], twin: Ruby}", True),
        ("Ruby: {worth: 10, hue: red}", False),
        ("Ruby: {worth: lots, hue: red}", False),
        ("Ruby: {worth: 3, hue: green}", False),
        ("Ruby: {worth: 3, hue: red, cursed: maybe}", False),
        ("Ruby: {worth: 3, hue: red, flaws: [green]}", False),
        ("Ruby: {worth: 3, hue: red, twin: Opal}", False),
        ("Ruby: {worth: 3, hue: red, copies: -1}", False),
        ("Ruby: {worth: 3, hue: red}\nOpal: {hue: red}", False),
    ],
)
def test_an_editor_and_check_agree(typed, table, is_sound):
    Path("game.rules").write_text(rulebook(GAME))
    Path("gems.yaml").write_text(table)
    assert validator(typed, "game.rules", "gems.yaml").is_valid(yaml.safe_load(table)) == is_sound
    assert (schema_mistakes(load_bundle("game.rules")) == []) == is_sound
    assert (typed("check", "game.rules", "--no-trials").status == 0) == is_sound


def test_a_bundled_board(typed):
    tables = validator(typed, "island-influence")
    path = next(p for p in load_bundle("island-influence").paths if p.name == "sea.yaml")
    assert tables.is_valid({"sea.yaml": yaml.safe_load(path.read_text(encoding="utf-8"))})
    assert not tables.is_valid({"sea.yaml": {"Kiwi": ["Atlantis"]}})
    assert typed("schema", "island-influence", "land.yaml").status == 2
