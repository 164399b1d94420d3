"""Completion and signature help in half-typed lines, through a real client."""

import pytest
from lsprotocol import types as lsp
from support.editor import FILES, GAME, applied

pytestmark = pytest.mark.asyncio(loop_scope="session")
STEP = "    p.points += gain + count(table where it.colour == red)"


def type_line(editor, typed):
    """An indented line goes into the phase `earn`, and any other into the variant."""
    name = "market.rules" if typed.startswith(" ") else "variants/dear.rules"
    line = typed.replace("‸", "")
    text = GAME.replace(STEP, f"{line}\n{STEP}") if typed[0] == " " else FILES[name] + line
    editor.write(name, text)
    above = "gold_bar, 1)\n" if typed[0] == " " else "usual + 1\n"
    return editor.at(above + typed, name)


async def offered(editor, place):
    return await editor.client.text_document_completion_async(lsp.CompletionParams(**place))


@pytest.mark.parametrize(
    ("typed", "first", "never"),
    [
        ("    p.‸", {"hand", "points"}, {"cost", "stock", "if"}),
        ("    let n = sum(c.co‸ for c in p.hand)", {"colour", "copies", "cost"}, {"hand"}),
        ("    if count(table where it.‸", {"colour", "copies", "cost"}, {"hand"}),
        ('    say "{gold_bar.‸}"', {"colour", "copies", "cost"}, {"hand"}),
        ("    let n = sum(card.‸", {"colour", "column", "cost"}, {"stock"}),
        ("    move Card.‸", {"gold_bar", "tin_cup"}, {"red"}),
        ("    if tin_cup.colour == ‸", {"blue", "red"}, {"move"}),
        ("    draw 1 from ‸", {"p.hand", "stock", "table"}, {"red", "price"}),
        ("    let near = town.‸", {"around", "diagonal", "distance"}, {"hand"}),
        ("    ‸", {"earn", "gain", "p"}, {"phase"}),
        ("change ‸", {"earn", "play", "price", "score", "setup"}, {"stock", "red"}),
        ("change Card.‸", {"effect"}, {"cost"}),
        ("remove ‸ from Card", {"gold_bar", "tin_cup"}, {"red"}),
        ("pile spare of ‸", {"Card", "Colour"}, {"stock"}),
        ("use ‸", {"bags"}, {"dear", "stock"}),
    ],
)
async def test_the_place_decides_what_comes_first(editor, typed, first, never):
    labels = [item.label for item in await offered(editor, type_line(editor, typed))]
    assert set(labels[: len(first)]) == first
    assert not never & set(labels)


@pytest.mark.parametrize(
    ("typed", "wanted", "never"),
    [
        ("change ‸", {"price", "play", "score", "plurality", "kind"}, {"count"}),
        ("pha‸", {"phase", "rule"}, {"move", "price"}),
        ("    move tin_cup ‸", {"from"}, {"to", "price"}),
        ("pile spare of Card, ‸", {"hidden", "seen"}, {"stock"}),
    ],
)
async def test_keywords_come_from_the_grammar(editor, typed, wanted, never):
    labels = {item.label for item in await offered(editor, type_line(editor, typed))}
    assert wanted <= labels and not never & labels


@pytest.mark.parametrize("typed", ["    # see p.‸", '    say "Take a ‸"', "    let ‸"])
async def test_nothing_is_offered_in_prose_or_for_a_new_name(editor, typed):
    assert not await offered(editor, type_line(editor, typed))


async def test_a_library_phase_brings_its_use_line(editor):
    items = await offered(editor, type_line(editor, "    let rivals = oth‸"))
    edits = {item.label: item.additional_text_edits for item in items}
    assert "---\nuse seats\nuse voting\n" in applied(editor.text("market.rules"), edits["others"])
    assert not edits["plurality"]


async def test_the_header_offers_settings_and_games(editor):
    editor.replace("title: Dear", "summ\ntitle: Dear", "variants/dear.rules")
    for place, wanted in (("summ‸", "summary"), ("extends: ‸", "hearts")):
        items = await offered(editor, editor.at(place, "variants/dear.rules"))
        assert wanted in [item.label for item in items]


@pytest.mark.parametrize(
    ("typed", "label", "active"),
    [
        ("    let n = price(first([tin_cup, gold_bar]), ‸", "price(card: Card, tax: Number)", 1),
        ("    let n = count(table, ‸)", "count(list, item)", 1),
        ("    tin_cup.effect(‸", "effect(p: Player)", 0),
        ("    let n = town.distance(a1, ‸", "distance(place, other_place)", 1),
    ],
)
async def test_signature_help(editor, typed, label, active):
    params = lsp.SignatureHelpParams(**type_line(editor, typed))
    found = await editor.client.text_document_signature_help_async(params)
    assert found.signatures[found.active_signature].label == label
    assert found.active_parameter == active
