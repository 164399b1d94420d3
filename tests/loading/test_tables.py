"""Tables as designers keep them."""

import json
import pickle
import random
import zipfile
from pathlib import Path

import pytest
import rulewright
from rulewright.base.diagnostics import RulebookError
from rulewright.base.text import decode
from rulewright.check.analysis.warnings import find_warnings
from rulewright.check.declarations.table_schemas import schema_mistakes
from rulewright.check.rulebook import check
from rulewright.loading.bundle import bundle_from_files, load_bundle
from rulewright.machine.saves import VERSION

SAMPLES = Path(__file__).parent / "samples"
RULES = """---
language: 1
title: T
players: 2
---
kind Card({attributes}) from "{file}"{clause}
pile pack of Card: each
play:
    for p in players:
        p chooses card from pack
score p: {score}
"""


@pytest.fixture
def write(tmp_path):
    def write(content, clause="", attributes="worth: Number", file="c.csv", score="count(pack)"):
        (tmp_path / file).write_bytes(content.encode() if isinstance(content, str) else content)
        text = RULES.format(attributes=attributes, file=file, clause=f" {clause}", score=score)
        (tmp_path / "g.rules").write_text(text, encoding="utf-8")
        return tmp_path / "g.rules"

    return write


def read(path):
    """Each card's copies and attributes, and whatever is said about them."""
    try:
        rules = check(load_bundle(path))
    except RulebookError as error:
        return None, list(error.diagnostics)
    cards = {m.name: (m.copies, *m.attributes.values()) for m in rules.checker.kinds[0].members}
    return cards, schema_mistakes(rules.bundle) + find_warnings(rules)


def codes(found):
    return [diagnostic.code for diagnostic in found]


def score(game):
    state = game.start(seed=1) if isinstance(game, rulewright.Game) else game
    while not state.over:
        seat = state.waiting[0]
        state.apply(seat, state.decision(seat).sample(random.Random(1)))
    return state.scores[0]


AB = {"a": (4, 1), "b": (2, 3)}
ONE_EACH = {"a": (1, 1), "b": (1, 3)}


@pytest.mark.parametrize(
    ("content", "clause", "cards", "said"),
    [
        ("Name,Qty,Worth\nA,4,1\nB,2,3", "", AB, []),
        ("Quantity;Card Name;Worth\n4;A;1\n2;B;3", "", AB, []),
        ("name,qty,worth\nA,\uff14,1\nB,2,\uff13", "", AB, []),
        ("name,worth\nA,1.000\nB,3.000", "", None, ["ambiguous-number"]),
        ("#,name,worth\n1,A,1\n2,B,3\n3,,\n4,,", "", ONE_EACH, ["missing-name"]),
        ("Thing,Sort\nA,Token\nB,Card\nC,Token", "", None, ["no-name-column"]),
        ("Title,My game\n\nTitle,Worth\nA,1\nB,3", "", ONE_EACH, []),
        ("Name:,My game\nname,worth\nA,1\nB,3", "", ONE_EACH, []),
        ("Creature,Worth\nA,1\nB,3", "", ONE_EACH, ["no-name-column"]),
        ("name,worth,Notes,Notes\nA,1,x,y\nB,3,,", "", ONE_EACH, []),
        ("Who,#,VP ★\nA,4,1\nB,2,3", 'with name = "Who", copies = "#", worth = "VP ★"', AB, []),
        ("name,Qty,worth\nA,4,1\nB,2,3", "with copies = none", ONE_EACH, []),
        ("name,Qty\nA,1\nB,3", 'with worth = "Qty"', ONE_EACH, []),
        ("name,Count,worth\nA,4,1\nB,2,3", "", ONE_EACH, ["unused-count"]),
        ("name,#,worth\nA,4,1\nB,2,3", "", ONE_EACH, ["unused-count"]),
        ("name,Qty,worth\nA,lots,1\nB,2,3", "", ONE_EACH, ["unused-count"]),
        ("name,Qty,worth\nA,,1\nB,-,3", "", ONE_EACH, ["missing-cell"]),
        ("name,copies,worth\nShells,,\nA,4,1\nWeeds,,\nB,2,3", "", AB, ["heading-row"]),
        ("set,name,copies,worth\nShells,,,\n,A,4,1\n,B,2,3", "", AB, ["heading-row"]),
        ("name,copies,worth\nA,4,1\nB,2,3\nTotal cards,6,", "", AB, ["total-row"]),
        ("name,copies,worth\nA,4,1\nSubtotal,4,\nB,2,3\nSubtotal,2,\n,6,", "", AB, ["total-row"]),
        ("name,worth\nA,1\nTotal Eclipse,1", "", {"a": (1, 1), "total_eclipse": (1, 1)}, []),
        ("name,worth,text,notes\nA,1,Red, and rare\nB,3,,", "", ONE_EACH, ["cut-text"]),
        ("name, worth, text, notes\nA, 1, Red, rare\nB, 3", "", ONE_EACH, []),
        ("name,worth,\nA,1,stray\nB,3,too", "", ONE_EACH, ["extra-cell"]),
        ("name,worth,text\nA,1,#REF!\nB,3,", "", ONE_EACH, ["bad-cell"]),
        ("name,worth\nA,1", 'with name = "Who"', None, ["missing-column"]),
        ("name,worth\nA,1", 'with wroth = "worth"', None, ["unknown-field"]),
        ("name,worth\nA,1", 'sheet "Cards"', None, ["no-such-sheet"]),
    ],
)
def test_columns_and_rows(write, content, clause, cards, said):
    found, diagnostics = read(write(content, clause))
    assert (found, codes(diagnostics)) == (cards, said)


@pytest.mark.parametrize(
    ("content", "attributes", "cards", "said"),
    [
        ("name,qty\nA,4", "qty: Number", {"a": (1, 4)}, []),
        ("name;w;l\nA;-;\u2014", "w: Number or none, l: list of Number", {"a": (1, None, ())}, []),
        ("name,Price\nA,2", "cost: list of Number", {"a": (1, ())}, ["missing-column"]),
        ("name,l\nA,100 200", "l: list of Number", {"a": (1, (100200,))}, ["ambiguous-number"]),
        ("name,l\nA,10 000", "l: list of Number", {"a": (1, (10000,))}, []),
        (
            "name,copies,w\nShells,,\nA,4,1",
            "w: Number or none",
            {"shells": (1, None), "a": (4, 1)},
            ["heading-row"],
        ),
        (
            "name,up\nHit,Hit+\nHit+,-",
            "up: Card or none",
            {"hit": (1, 1), "hit_plus": (1, None)},
            [],
        ),
    ],
)
def test_cells(write, content, attributes, cards, said):
    found, diagnostics = read(write(content, attributes=attributes))
    assert (found, codes(diagnostics)) == (cards, said)


def test_one_cause_gives_one_message(write):
    rows = "".join(f"Card {n},{n} gold\n" for n in range(300))
    _, (found,) = read(write(f"name,worth\n{rows}"))
    assert found.message.endswith("Likewise on lines 3, 4, 5, 6, 7, 8, 9, 10 and 291 more.")


@pytest.mark.parametrize(
    ("content", "clause"),
    [
        ("cards:\n  A: {worth: 1}\n  B: {worth: 3}", ""),
        ("deck:\n- {title: A, worth: 1}\n- {title: B, worth: 3}", ""),
        ("version: 2\ndeck:\n  A: {vp: 1}\n  B: {vp: 3}", 'sheet "deck" with worth = "vp"'),
    ],
)
def test_yaml_under_a_top_key(write, content, clause):
    assert read(write(content, clause, file="c.yaml")) == (ONE_EACH, [])


def test_any_title_loads_and_can_be_written_in_rules(write):
    written = {
        "Tide +1": "tide_plus_1",
        "Tide -1": "tide_minus_1",
        "Strike": "strike",
        "Strike+": "strike_plus",
        "Wow!": "wow",
        "Q♥": "q_hearts",
        "Q♠️": "q_spades",
        "🔥": "fire",
        "❤️": "heavy_black_heart",
        "?": "question",
        "7th Heaven": "7th_heaven",
        "2 of Hearts": "2_of_hearts",
        "7": "Card.7",
        "Players": "Card.players",
    }
    rows = "".join(f"{title},{2**n}\n" for n, title in enumerate(written))
    total = " + ".join(f"{n + 1} * {name}.worth" for n, name in enumerate(written.values()))
    game = rulewright.load(write(f"name,worth\n{rows}", score=total), backend="python")
    assert score(game) == sum((n + 1) * 2**n for n in range(len(written)))


def test_a_variant_tells_signs_apart_and_removes_a_numbered_card(write, tmp_path):
    write("name,worth\nStrike,1\nWow!,2\n7,3", score="sum(c.worth for c in pack)")
    (tmp_path / "more.csv").write_text("name,worth\nStrike+,10\nwow,20")
    (tmp_path / "v.rules").write_text(
        "---\nlanguage: 1\ntitle: V\nextends: g.rules\n---\n"
        'change kind Card from "more.csv"\nremove 7 from Card\n'
    )
    assert score(rulewright.load(tmp_path / "v.rules", backend="python")) == 1 + 10 + 20


def test_another_code_page_is_shown_as_it_was_read(write):
    _, (found,) = read(write("Name;Worth\nŻółw;3\nMiecz;2".encode("cp1250")))
    assert (found.code, found.severity) == ("code-page", "warning") and "`¯ó³w`" in found.message


@pytest.mark.parametrize(
    "text", ["", "é", "é,♥\n", "name\n♥\n♠\n♦\n♣", "name,text\n🔥,💧💧⚔️", "名前\n龍"]
)
def test_utf8_is_never_taken_for_anything_else(text):
    assert decode("c.csv", text.encode()).text == text


def zipped(path, parts):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return path.read_bytes()


def altered(tmp_path, sample, part, old, new):
    with zipfile.ZipFile(SAMPLES / sample) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    assert old in parts[part]
    return zipped(tmp_path / "altered", parts | {part: parts[part].replace(old, new, 1)})


# Both samples have the sheets Notes, Cards and Gems. Cards has a title above its headings, a text
# of two lines, and one cell of Worth merged over two rows.
@pytest.mark.parametrize("sample", ["cards.xlsx", "cards.ods"])
def test_a_workbook_is_read_and_only_its_sheet_travels(write, sample):
    data = (SAMPLES / sample).read_bytes()
    assert read(write(data, 'sheet "gems"', file=sample)) == ({"ruby": (1, 9)}, [])
    assert codes(read(write(data, 'sheet "Gens"', file=sample))[1]) == ["no-such-sheet"]
    assert codes(read(write(data[:-50], file=sample))[1]) == ["bad-workbook"]
    path = write(data, file=sample)
    assert read(path) == ({"limpet": (6, 1), "whelk": (2, 3), "kelp": (1, 3)}, [])
    limpet, whelk, _ = check(load_bundle(path)).checker.kinds[0].members
    assert (limpet.display["text"], whelk.span.line) == ("Cling,\nand wait.", 5)
    game = rulewright.load(path, backend="python")
    save, sent = game.start(seed=1).save(), pickle.dumps(game)
    path.with_name(sample).unlink()
    assert score(rulewright.restore(save)) == score(pickle.loads(sent)) == 9
    assert "Ruby" not in save


SHEET, END = "xl/worksheets/sheet2.xml", "</sheetData>"
FAR = '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>'
REPEATED = (
    '<table:table-row table:number-rows-repeated="1000000"><table:table-cell '
    'table:number-columns-repeated="1000" {}/></table:table-row></table:table>'
)
FILLED = 'office:value-type="float" office:value="1"'
SPACES = '<text:p><text:s text:c="9000000000"/>'


def last_row(cell):
    return f'<row r="7"><c r="A7" t="str"><v>Eel</v></c>{cell}<c r="C7"><v>1</v></c></row>{END}'


@pytest.mark.parametrize(
    ("sample", "part", "old", "new", "said"),
    [
        ("cards.xlsx", SHEET, END, FAR + END, ["file-too-large"]),
        ("cards.xlsx", SHEET, END, '<row r="1048576"><c r="XFD1048576" s="0"/></row>' + END, []),
        ("cards.xlsx", SHEET, END, last_row('<c r="B7" t="e"><v>#REF!</v></c>'), ["unused-count"]),
        ("cards.xlsx", SHEET, END, last_row('<c r="B7"><f>1+1</f><v/></c>'), ["unused-count"]),
        ("cards.xlsx", SHEET, END, "<", ["bad-workbook"]),
        ("cards.ods", "content.xml", "</table:table>", REPEATED.format(FILLED), ["file-too-large"]),
        ("cards.ods", "content.xml", "</table:table>", REPEATED.format(""), []),
        ("cards.ods", "content.xml", "<text:p>", SPACES, ["file-too-large"]),
    ],
    ids=range(8),
)
def test_sparse_and_damaged_workbooks(write, tmp_path, sample, part, old, new, said):
    found = read(write(altered(tmp_path, sample, part, old, new), file=sample))[1]
    assert codes(found)[:1] == said


# The same files in both: 6 Limpet and 3 Strike+ under `Qty`, and a row "Total cards". The score is
# the size of the pack. Format 1 made one card of each row.
@pytest.mark.parametrize(("version", "cards"), [(1, 3), (2, 9)])
def test_a_save_keeps_its_tables_as_they_were_read(version, cards):
    save = (SAMPLES / f"save-{version}.json").read_text(encoding="utf-8")
    assert json.loads(save)["version"] == version
    again = rulewright.restore(save).save()
    assert json.loads(again)["version"] == VERSION
    assert score(rulewright.restore(save)) == score(rulewright.restore(again)) == cards
    assert score(rulewright.Game(bundle_from_files(json.loads(again)["files"]))) == cards
