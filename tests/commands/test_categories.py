import json

from rulewright.commands.main import main
from rulewright.terminal.tui.picker import Picker
from support.games import ENTRIES
from support.terminal import piloted, spot, text_of


def test_every_bundled_game_has_a_category():
    assert [entry.name for entry in ENTRIES if not entry.category] == []


def test_the_list_groups_games_and_variants_inherit(capsys):
    main(["list", "--json"])
    games = {game["name"]: game["category"] for game in json.loads(capsys.readouterr().out)}
    assert (games["hearts"], games["kingmaker-sore-winners"]) == ("card", "strategy")
    main(["list"])
    groups = capsys.readouterr().out.split("\n\n")
    cards = next(group for group in groups if group.startswith("CARD GAMES"))
    assert "\nhearts " in cards and "\nkingmaker " not in cards


def test_a_small_picker_opens_one_category_at_a_time(tmp_path, monkeypatch):
    monkeypatch.setenv("RULEWRIGHT_SAVES", str(tmp_path))

    async def script(app, pilot):
        assert "Party games" in text_of(app) and "Hearts" not in text_of(app)
        await pilot.press("tab", "tab")
        assert "Hearts" in text_of(app) and "Kingmaker" not in text_of(app)
        await pilot.click(offset=spot(app, "Board games"))
        assert "Connect Four" in text_of(app) and "Hearts" not in text_of(app)

    piloted(Picker(), script, size=(80, 24))
