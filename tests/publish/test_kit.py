import io
import json
from collections import Counter
from itertools import pairwise
from pathlib import Path

import pytest
import rulewright
from PIL import Image
from pypdf import PdfReader
from rulewright.base import limits
from rulewright.commands.main import main
from rulewright.loading.file_loader import loader_for
from rulewright.present.theme import COLOURS
from rulewright.publish.kit.boards import PANEL
from rulewright.publish.kit.contents import kit_of
from rulewright.publish.kit.sheets import AREA, imposed
from rulewright.publish.manual.content import box_of
from rulewright.publish.pictures.shapes import PAPER, Box, tint
from support.games import NAMES, VARIANTS, loaded

RULES = """---
language: 1
title: Coven
players: 2-3
{header}---
kind Card(cost: Number{attribute}) from "cards.csv"
deck stock of Card, hidden: each
leader: Player or none
each player has:
    pile hand of Card
    points: Number
play:
    for p in players:
        draw 1 from stock to p.hand
        p.points += sum(card.cost for card in p.hand)
        leader = p
score p: p.points
"""
CARDS = "name,cost,copies,text\nWitch,5,7,Curse a rival.\nToad,1,4,Hop.\n"


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(cards=CARDS, header="", attribute=""):
    Path("coven.rules").write_text(RULES.format(header=header, attribute=attribute), "utf-8")
    Path("cards.csv").write_text(cards, "utf-8")


def printed(*flags):
    return main(["print", "coven.rules", *flags])


def pages(name="coven-kit.pdf"):
    return [" ".join(page.extract_text().split()) for page in PdfReader(name).pages]


def kit(game="coven.rules", players=None):
    return kit_of(rulewright.load(game, players), loader_for(game)[0])


def with_picture(cell):
    return f"name,cost,copies,picture\nWitch,5,7,{cell}\nToad,1,4,toad.png\n"


def draw(name, size=(30, 20)):
    Image.new("RGB", size, "red").save(name)


def test_a_kit_has_every_copy_of_every_card_with_its_back_behind_it():
    write()
    assert printed("--players", "2", "--backs", "--paper", "Letter") == 0
    *others, first, backs, second, more_backs = pages()
    assert (first.count("Curse a rival."), first.count("Hop."), second.count("Hop.")) == (7, 2, 2)
    assert (backs.count("Coven"), more_backs.count("Coven")) == (9, 2)
    assert f"pages {len(others) + 1}–{len(others) + 4} on both sides" in others[0]
    assert sum("Coven in brief" in page for page in others) == 2
    assert "leader" in second and any(page.startswith("Score sheet") for page in others)
    reader, across = PdfReader("coven-kit.pdf"), []
    assert {(page.mediabox.width, page.mediabox.height) for page in reader.pages} == {(612, 792)}
    reader.pages[-1].extract_text(
        visitor_text=lambda text, cm, tm, *_: across.append(cm[4] + tm[4]) if "Coven" in text else 0
    )
    assert min(across) > 612 / 3  # the two fronts are on the left, so their backs are not


def test_text_stays_text_and_what_cannot_be_printed_is_named(capsys):
    code = "#read(x) *a* $b$ @c <d> // e"
    rows = [f"Witch,1,2,{code}", f"Long,1,1,{'word ' * 900}", f"Fits,1,1,{'word ' * 120}end"]
    write("\n".join(["name,cost,copies,text", *rows, "Ведьма,1,1,Ω \U00011f04"]))
    assert printed() == 0
    sheet, warnings = pages()[-1], capsys.readouterr().err.splitlines()
    assert sheet.count(code) == 2 and "word end" in sheet and "Ведьма" in sheet
    assert len(warnings) == 2 and "`Long` do not fit" in warnings[0]
    assert "has \U00011f04, so" in warnings[1]


def test_a_change_of_one_card_costs_one_sheet(capsys):
    write()
    printed()
    assert printed("--since", "coven-kit.pdf") == 0
    assert "Nothing differs" in capsys.readouterr().out
    write(CARDS.replace("4,Hop.", "3,Leap."))
    assert printed("--since", "coven-kit.pdf") == 0
    (sheet,) = pages("coven-changes.pdf")
    assert sheet.count("Leap.") == 3 and "Curse" not in sheet and "4 × Toad" in sheet
    assert printed("--since", "--set", "witch.cost=6", "--pdf", "dearer.pdf") == 0
    (sheet,) = pages("dearer.pdf")
    assert sheet.count("Cost: 6") == 7 and "Leap." not in sheet


def test_a_variant_is_compared_with_its_base():
    write()
    variant = "---\nlanguage: 1\ntitle: Low\nextends: coven.rules\n---\n"
    variant += "## The fewest points win.\nchange score(p) = 0 - p.points\n"
    Path("low.rules").write_text(variant)
    assert main(["print", "low.rules", "--since"]) == 0
    (sheet,) = pages("low-changes.pdf")
    assert "The fewest points win." in sheet and "Hop." not in sheet
    assert printed("--since") == 2


def test_no_other_file_is_replaced(capsys):
    write()
    Path("notes.pdf").write_text("mine")
    Path("link.pdf").symlink_to("cards.csv")
    Path("coven.json").write_text("{}")
    assert printed("--pdf", "cards.csv") == 2
    assert [printed("--pdf", name) for name in ("notes.pdf", "link.pdf")] == [1, 1]
    assert printed("--tts", ".") == printed("--since", "notes.pdf") == 1
    kept = [Path(name).read_text() for name in ("cards.csv", "notes.pdf", "coven.json")]
    assert kept == [CARDS, "mine", "{}"] and "internal error" not in capsys.readouterr().err


def test_without_the_extra_it_says_what_to_install(monkeypatch, capsys):
    write()
    monkeypatch.setattr("importlib.util.find_spec", lambda name: name != "typst")
    assert printed() == 1
    assert "pip install typst" in capsys.readouterr().err


def test_a_picture_is_put_on_its_card():
    write(with_picture(""))
    draw("toad.png", (3000, 1000))
    assert printed() == 0
    shown = PdfReader("coven-kit.pdf").pages[-1].images[0].image
    assert shown.size == (600, 200) and shown.getpixel((0, 0))[0] > 250


@pytest.mark.parametrize(
    ("cell", "code"),
    [
        ("tod.png", "missing-file"),
        ("../toad.png", "outside-folder"),
        ("link.png", "outside-folder"),
        ("coven.rules", "unreadable-file"),
    ],
)
def test_a_bad_picture_is_an_error_at_its_cell(cell, code, tmp_path_factory):
    write(with_picture(cell))
    draw("toad.png")
    draw(outside := tmp_path_factory.mktemp("outside") / "toad.png")
    Path("link.png").symlink_to(outside)
    with pytest.raises(rulewright.RulebookError) as raised:
        kit()
    (found,) = raised.value.diagnostics
    assert (found.code, found.span.source.name, found.span.line) == (code, "cards.csv", 2)


@pytest.mark.parametrize("name", ["PICTURE_BYTES", "PICTURE_PIXELS", "KIT_PIECES"])
def test_each_limit_from_both_sides(name, monkeypatch):
    write(with_picture(""))
    draw("toad.png")
    sizes = {"PICTURE_BYTES": Path("toad.png").stat().st_size, "PICTURE_PIXELS": 600}
    size = sizes.get(name, 12)  # eleven cards and the leader's marker
    monkeypatch.setattr(limits, name, size)
    assert kit().pictures
    monkeypatch.setattr(limits, name, size - 1)
    with pytest.raises(rulewright.RulebookError, match=f"{size - 1:,}"):
        kit()


def test_a_column_called_picture_keeps_any_other_meaning():
    write(with_picture("witch.png"), attribute=", picture: Text")
    assert "witch.png" in str(kit().pieces[0].front.facts)
    write("name,cost,copies,picture\nWitch,5,7,an old woman\n")
    assert not kit().pictures


def test_props_take_the_place_of_markers_and_rows(capsys):
    header = "options: {pawns: 4}\nprops:\n  pawn: {each_player: pawns, tracks: [points]}\n"
    header += "  Vote card: {each_player: 1, faces: [Aye, Nay]}\n  hat: {printed: no}\n"
    write(header=header + "  crown: {tracks: [leader]}\n")
    made = kit(players=3)
    assert made.groups == {"Cards": 11, "Pawns": 12, "Vote cards": 6, "Crown": 1}
    assert (made.to_find, made.score_sheet) == (["1 hat"], [])
    main(["manual", "coven.rules"])
    assert "2 Vote cards for each player (Aye and Nay)" in capsys.readouterr().out
    write(header="props:\n  crown: {tracks: [leeder]}\n")
    main(["check", "coven.rules"])
    assert "Did you mean `leader`?" in "".join(capsys.readouterr())
    write(header="props:\n  crown: {copies: many}\n")
    with pytest.raises(rulewright.RulebookError, match="neither a number nor an option"):
        kit()


def test_a_back_never_tells_what_a_player_holds():
    def backs(game, noun):
        return {p.back.title for p in kit(game).pieces if p.group.startswith(noun)}

    assert backs("captains-bounty", "Goal") == {"Goal card"}  # though the Spy starts apart
    assert len(backs("south-pacific-adventures", "Event")) == 4


@pytest.mark.parametrize(("game", "count"), [("island-influence", 11), ("trade-commission", 35)])
def test_a_seam_runs_between_the_places_of_a_board(game, count):
    (board,) = kit(game).boards
    places = [shape for shape in board.picture.shapes if isinstance(shape, Box)]
    assert len(places) == count and min(box.height for box in places) >= 15.99
    for box in places:
        assert any(
            left <= box.corner[0] <= right - box.width and top <= box.corner[1] <= foot - box.height
            for (top, foot), columns in zip(pairwise(board.rows), board.columns, strict=True)
            for left, right in pairwise(columns)
        )


@pytest.mark.parametrize(("tokens", "count"), [(23, 1), (24, 2)])
def test_a_few_tokens_take_the_room_of_missing_cards(tokens, count):
    write("name,cost,copies\nWitch,5,7\n", header=f"props:\n  chip: {{copies: {tokens}}}\n")
    sheets = imposed(kit().pieces)  # with the leader's marker; twelve fit where a card would
    assert len(sheets) == count
    assert sum(len(block.pieces) for sheet in sheets for block in sheet.blocks) == 8 + tokens
    for block in sheets[0].blocks[1:]:
        right = block.left + block.columns * block.width
        assert block.left > 63 and block.left // 63 == right // 63
        assert 2 * 88 < block.top < block.bottom < 3 * 88


def test_plain_tokens_take_the_colour_of_the_places_that_name_them():
    colours = {f.name: f.colour for each in box_of(loaded("trade-commission")) for f in each.faces}
    assert (colours["ore"], colours["ice"]) == (tint(COLOURS["red"]), tint(COLOURS["cyan"]))


def test_a_colour_in_a_few_names_is_no_colour_code():
    write(CARDS + "Black Cat,2,1,Hiss.\nBroom,2,1,Fly.\n")
    assert {piece.front.colour for piece in kit().pieces if piece.group == "Cards"} == {PAPER}


def test_a_props_card_says_what_it_stands_for():
    (card,) = (p.front for p in kit("captains-bounty").pieces if p.title == "Role card Captain")
    assert "settles ties" in card.text and "Quartermaster" not in card.text


def test_a_saved_object_finds_each_card_on_its_sheet():
    write("name,cost,copies\n" + "".join(f"Card {n},1,{1 + (n == 69)}\n" for n in range(70)))
    assert printed("--tts", "tts") == 0
    assert not Path("coven-kit.pdf").exists()
    deck, bag = json.loads(Path("tts/coven.json").read_text())["ObjectStates"]
    assert (deck["Name"], bag["Name"]) == ("DeckCustom", "Bag")
    assert deck["DeckIDs"] == [*range(100, 169), 200, 200]
    assert [card["CardID"] for card in deck["ContainedObjects"]] == deck["DeckIDs"]
    assert deck["ContainedObjects"][-1]["Nickname"] == "Card 69"
    for key, grid in {"1": (10, 7), "2": (2, 2)}.items():
        sheet = deck["CustomDeck"][key]
        image = Image.open(io.BytesIO(Path(sheet["FaceURL"].removeprefix("file:///")).read_bytes()))
        assert (sheet["NumWidth"], sheet["NumHeight"]) == grid
        assert image.mode == "RGB" and max(image.size) <= 4096
        shape = image.width / grid[0] / (image.height / grid[1])
        assert shape == pytest.approx(63 / 88, abs=0.002)


@pytest.mark.slow
@pytest.mark.parametrize("name", [*NAMES, *VARIANTS])
def test_every_bundled_game_prints_without_a_warning(name, capsys):
    assert main(["print", name, "--pdf", "kit.pdf"]) == 0
    assert not capsys.readouterr().err
    made = kit(name)
    sheets = imposed(made.pieces)
    placed = Counter(n for sheet in sheets for block in sheet.blocks for n in block.pieces)
    assert placed == {n: piece.copies for n, piece in enumerate(made.pieces)}
    assert all(block.bottom <= AREA[1] for sheet in sheets for block in sheet.blocks)
    for board in made.boards:
        width, height = PANEL[::-1] if board.sideways else PANEL
        assert all(0 < b - a < width + 0.01 for row in board.columns for a, b in pairwise(row))
        assert all(0 < b - a < height + 0.01 for a, b in pairwise(board.rows))
    assert sum(" in brief " in page for page in pages("kit.pdf")) == len(made.colours)
