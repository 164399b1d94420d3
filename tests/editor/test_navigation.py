"""Hover, definitions, references, rename and the outline, through a real client."""

import pytest
from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException
from rulewright.base.resources import data_folder
from support.editor import FILES, GAME, applied, covered

pytestmark = pytest.mark.asyncio(loop_scope="session")
MAIN, VARIANT = "market.rules", "variants/dear.rules"
OF_KUHN = "---\nlanguage: 1\ntitle: Mine\nextends: kuhn-poker\n---\nrule twice = 2 * count(Card)\n"


@pytest.mark.parametrize(
    ("place", "said"),
    [
        ("p.ha‸nd", ["pile hand of Card", r"has \*not\* yet", "Only its owner can see it."]),
        ("from st‸ock", ["deck stock of Card", "Nobody can see it."]),
        ("= pri‸ce(", ["rule price(card: Card, tax: Number) gives Number", "with tax."]),
        ("gold_b‸ar", ["| Card | Gold Bar |", "| cost | 5 |", "| copies | 2 |", "Dear"]),
        ("+= ga‸in", ["gain: Number"]),
        ("where i‸t", ["it: Card"]),
        ("repeat rou‸nds", ["option rounds: 3", "Rounds in a game", "from 1 up to 9"]),
    ],
)
async def test_hover(editor, place, said):
    found = await editor.client.text_document_hover_async(lsp.HoverParams(**editor.at(place)))
    assert [words for words in said if words not in found.contents.value] == []


async def definition(editor, *place):
    params = lsp.DefinitionParams(**editor.at(*place))
    return await editor.client.text_document_definition_async(params)


@pytest.mark.parametrize(
    ("place", "name", "file", "line", "words"),
    [
        ("change pr‸ice", VARIANT, MAIN, 22, "price"),
        ("rou‸nds", VARIANT, MAIN, 5, "rounds"),
        ("gold_b‸ar", MAIN, "cards.csv", 2, "Gold Bar"),
        ("Bl‸ue", "cards.csv", MAIN, 10, "blue"),
        ("p3.poi‸nts", "examples.rules", MAIN, 19, "points"),
        ("card.co‸st", MAIN, MAIN, 11, "cost"),
        ("earn(p‸)", MAIN, MAIN, 32, "p"),
    ],
)
async def test_definition(editor, place, name, file, line, words):
    found = await definition(editor, place, name)
    assert (editor.name(found.uri), found.range.start.line) == (file, line)
    assert covered(FILES[file], found.range) == words


async def test_definition_leads_into_the_library_and_bundled_games_from_a_broken_file(editor):
    editor.replace("rule price", "rule oops = (\nrule best = plurality(5)\nrule price")
    editor.write("mine.rules", OF_KUHN)
    library = await definition(editor, "plura‸lity")
    assert library.uri == (data_folder("stdlib") / "voting.rules").as_uri()
    assert (await definition(editor, "Ca‸rd", "mine.rules")).uri.endswith("/kuhn-poker.rules")


async def test_references_span_examples_variants_and_tables(editor):
    async def files(place, declaration=True):
        params = lsp.ReferenceParams(lsp.ReferenceContext(declaration), **editor.at(place))
        found = await editor.client.text_document_references_async(params)
        return [editor.name(location.uri) for location in found]

    assert await files("rule pr‸ice") == [MAIN, MAIN, VARIANT]
    assert await files("phase ea‸rn", declaration=False) == ["examples.rules"] * 2 + [MAIN]
    assert await files("== r‸ed") == ["cards.csv", MAIN, MAIN]
    assert await files("earn(p‸: Player") == [MAIN, MAIN]


async def renamed(editor, place, new, name=MAIN):
    params = lsp.RenameParams(new_name=new, **editor.at(place, name))
    changes = (await editor.client.text_document_rename_async(params)).changes
    return {editor.name(u): applied(editor.text(editor.name(u)), e) for u, e in changes.items()}


@pytest.mark.parametrize("word", ["price", "points", "rounds", "gain"])
async def test_rename_changes_every_file(editor, word):
    expected = {name: text.replace(word, "größe") for name, text in FILES.items() if word in text}
    assert await renamed(editor, f"‸{word}", "größe") == expected


async def test_rename_keeps_to_one_local_and_follows_a_member_into_a_table(editor):
    local = GAME.replace("for p in players: earn(p)", "for q in players: earn(q)")
    assert await renamed(editor, "earn(‸p)", "q") == {MAIN: local}
    found = await renamed(editor, "‸blue", "teal")
    assert found["cards.csv"] == FILES["cards.csv"].replace("Blue", "teal")


@pytest.mark.parametrize(
    ("place", "new", "why"),
    [
        ("rule ‸price", "stock", "zone `stock` has that name"),
        ("rule ‸price", "plurality", "rule `plurality` has that name"),
        ("rule ‸price", "count", "function `count` has that name"),
        ("rule ‸price", "two words", "cannot be a name"),
        ("rule ‸price", "if", "part of the language"),
        ("let ‸gain", "p", "local `p` has that name"),
        ("    ‸points", "hand", "zone `hand` has that name"),
        ("pile ‸table", "gain", "would cause trouble at market.rules line 27"),
        ("‸gold_bar", "ingot", "its row in cards.csv"),
        ("card.‸cost", "worth", "a column of cards.csv"),
        ("in ‸players", "folk", "part of the language"),
    ],
)
async def test_rename_refuses(editor, place, new, why):
    with pytest.raises(JsonRpcException, match=why):
        await renamed(editor, place, new)


async def test_rename_refuses_a_name_that_a_local_would_quietly_capture(editor):
    editor.replace("+= gain", "+= rounds + gain")
    with pytest.raises(JsonRpcException, match="would change what another line"):
        await renamed(editor, "  ‸rounds", "gain")


async def test_rename_leaves_installed_and_broken_files_alone(editor):
    editor.write("mine.rules", OF_KUHN)
    with pytest.raises(JsonRpcException, match="a bundled game"):
        await renamed(editor, "‸Card", "Tile", "mine.rules")
    editor.replace("rule price", "rule best = plurality(5)\nrule price")
    with pytest.raises(JsonRpcException, match="the library"):
        await renamed(editor, "‸plurality", "most")
    with pytest.raises(JsonRpcException, match="First mend the mistake at market.rules line 23"):
        await renamed(editor, "let ‸gain", "pay")


async def test_the_outline_survives_a_broken_line(editor):
    editor.replace("pile table of Card", "pile table of")
    params = lsp.DocumentSymbolParams(editor.document(MAIN))
    found = await editor.client.text_document_document_symbol_async(params)
    assert {entry.name: [part.name for part in entry.children] for entry in found} == {
        **{name: [] for name in ("use voting", "stock", "town", "price", "earn", "setup", "play")},
        "Colour": ["red", "blue"],
        "Card": ["effect"],
        "each player has": ["hand", "points"],
        "score p": [],
    }


@pytest.mark.parametrize("word", ["coins", "splurge", "plenty"])
async def test_rename_reaches_a_file_of_strategies(editor, word):
    files = {
        "plans.rules": "rule plenty(p: Player) = p.coins > 2\nstrategy bold for p:\n"
        "    prefer splurge with most n if plenty(p)\n",
        "shop.rules": "---\nlanguage: 1\ntitle: Shop\nplayers: 2\nstrategies: plans.rules\n---\n"
        "each player has:\n    coins: Number\nplay:\n    for p in players:\n"
        "        p may splurge(n from 1..2): p.coins -= n\nscore p: p.coins\n",
    }
    for name, text in files.items():
        editor.write(name, text)
    expected = {name: text.replace(word, "lots") for name, text in files.items() if word in text}
    assert await renamed(editor, f"‸{word}", "lots", "plans.rules") == expected
