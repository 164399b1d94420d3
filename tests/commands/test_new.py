import json
import re
from pathlib import Path

import pytest
import rulewright
from rulewright.loading.bundle import bundle_from_text
from rulewright.publish.starter import variant_text
from support.games import SPREAD, loaded, slow_except


def test_a_new_game_is_sound_and_plays(typed):
    assert typed("new", "gem-rush").status == 0
    assert json.loads(typed("check", "gem-rush.rules", "--json", "--unreached").out) == []
    assert rulewright.load("gem-rush.rules").title == "Gem Rush"
    assert typed("play", "gem-rush.rules", "--seats", "random,random").status == 0


def test_nothing_is_overwritten(typed):
    Path("mine.rules").write_text("precious")
    assert typed("new", "mine").status == typed("new", "mine.rules", "--from", "hearts").status == 1
    assert Path("mine.rules").read_text() == "precious"


@pytest.mark.parametrize("name", ["no", "1984", "Tom's game #2", "\u732b", "games/first"])
def test_odd_names_still_load(typed, name):
    assert typed("new", name).status == 0
    assert rulewright.load(f"{name}.rules").title.casefold() == name.split("/")[-1].casefold()


@pytest.mark.parametrize("name", ["", ".hidden", "a\nb", "what?", "folder/"])
def test_names_that_cannot_be_files(typed, name):
    assert typed("new", name).status == 2 and list(Path().iterdir()) == []


@pytest.mark.parametrize("name", slow_except(SPREAD))
def test_every_listed_change_can_be_switched_on(name):
    base = loaded(name)
    text = variant_text("V", name, base._engine.rules)
    switched = re.sub(r"(?m)^# (change \S+(\(.*\))?( = usual|:)$|    )", r"\1", text)
    assert "\nchange play:\n    usual\n" in switched
    variant = rulewright.Game(bundle_from_text(switched), backend="python")
    assert variant.playouts(1, seed=3) == base.playouts(1, seed=3)


def test_a_variant_of_ones_own_game(typed):
    typed("new", "games/mine")
    for name in ("games/beside", "games/variants/below", "above"):
        assert typed("new", name, "--from", "games/mine.rules").status == 0
        assert "# change cart_value(p) = usual" in Path(f"{name}.rules").read_text()
        assert rulewright.load(f"{name}.rules").options == {"rounds": 3}
    refused = typed("new", "elsewhere/v", "--from", "games/mine.rules")
    assert refused.status == 1 and "rulewright new games/v --from" in refused.err
    assert not Path("elsewhere").exists()
