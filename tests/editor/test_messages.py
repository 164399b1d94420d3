"""Diagnostics, quick fixes and examples, through a real client."""

import pytest
from lsprotocol import types as lsp
from rulewright.base.resources import data_folder
from support.editor import FILES, GAME, applied, covered

pytestmark = pytest.mark.asyncio(loop_scope="session")
MAIN, VARIANT = "market.rules", "variants/dear.rules"


async def test_messages_follow_unsaved_text(editor):
    editor.write(MAIN, GAME.replace("card.cost + tax", "card.cost +").replace("+= gain", "+= yes"))
    syntax, wrong = await editor.messages(MAIN, "unfinished-line", "wrong-type")
    assert (syntax.range.start.line, covered(editor.text(MAIN), wrong.range)) == (22, "yes")
    editor.replace("rule price", "rule spare = 1\nrule price")
    (unused,) = await editor.messages(MAIN, "never-used")
    assert unused.severity == lsp.DiagnosticSeverity.Warning
    editor.write(MAIN, GAME)
    await editor.messages(MAIN)


async def test_an_edit_to_the_base_reaches_its_variant_and_closing_takes_it_back(editor):
    editor.write(VARIANT, FILES[VARIANT])
    editor.write(MAIN, GAME.replace("price", "worth"))
    (lost,) = await editor.messages(VARIANT, "unknown-name")
    assert covered(FILES[VARIANT], lost.range) == "price"
    editor.close(MAIN)
    await editor.messages(VARIANT)


async def test_a_table_is_checked_unsaved_and_when_another_program_saves_it(editor):
    editor.write(MAIN, GAME)
    editor.replace("5,", "five,", "cards.csv")
    (cell,) = await editor.messages("cards.csv", "not-a-number")
    (pointer,) = await editor.messages(MAIN, "not-a-number")
    assert covered(editor.text("cards.csv"), cell.range) == "five"
    assert covered(GAME, pointer.range) == "cards.csv"
    editor.close("cards.csv")
    await editor.messages(MAIN)
    (editor.folder / "cards.csv").write_text(FILES["cards.csv"].replace("red", "green"))
    saved = lsp.FileEvent(editor.uri("cards.csv"), lsp.FileChangeType.Changed)
    editor.client.workspace_did_change_watched_files(lsp.DidChangeWatchedFilesParams([saved]))
    await editor.messages("cards.csv", "unknown-member")


async def test_examples_and_modules_are_judged_by_the_game_that_reads_them(editor):
    editor.replace("p3.points", "p4.points", "examples.rules")
    await editor.messages("examples.rules", "unknown-name")
    (editor.folder / "taxes.rules").write_text("rule levy = 1\n")
    editor.write(
        MAIN, GAME.replace("use voting", "use voting, taxes").replace("bar, 1", "bar, levy")
    )
    editor.write("taxes.rules", "rule levy = (1\n")
    await editor.messages("taxes.rules", "unclosed-bracket")


async def test_examples_and_the_library_are_not_taken_for_games_without_a_header(editor):
    library = data_folder("stdlib") / "voting.rules"
    editor.replace("players: 2-3", "players: many")
    editor.write("examples.rules", FILES["examples.rules"])
    editor.write(library.as_uri(), library.read_text(encoding="utf-8"))
    editor.write("stray.rules", "play: nothing\n")
    await editor.messages("stray.rules", "missing-header")
    assert not await editor.messages(library.as_uri())
    assert not editor.client.diagnostics.get(editor.uri("examples.rules"))


async def test_text_that_was_never_saved_is_checked(editor):
    editor.write("untitled:Untitled-1", "---\nlanguage: 1\ntitle: A\nplayers: 2\n---\nscore p: 0")
    await editor.messages("untitled:Untitled-1", "incomplete")


async def test_columns_hold_with_emoji_joined_accents_and_windows_line_ends(editor):
    line = '    say "\U0001f0a1\U0001f0a2 e\u0301\u200b {gian}"\n    p.points +='
    text = "\ufeff" + GAME.replace("    p.points +=", line).replace("\n", "\r\n")
    editor.write(MAIN, text)
    (found,) = await editor.messages(MAIN, "unknown-name")
    assert covered(text, found.range) == "gian"


@pytest.mark.parametrize(
    ("name", "right", "wrong", "code"),
    [
        (MAIN, "card.cost", "card.cots", "unknown-field"),
        (MAIN, "players: 2-3", "playres: 2-3", "unknown-setting"),
        (MAIN, "(p: Player):\n    let", "(p: Player)\n    let", "missing-colon"),
        (MAIN, "draw 1 from", "draw 1 card from", "extra-word"),
        (MAIN, "red, blue", "red blue", "missing-comma"),
        (MAIN, "it.colour == red)", "it.colour == red", "unclosed-bracket"),
        (MAIN, "    p.points +=", "     p.points +=", "bad-indent"),
        (MAIN, '"cards.csv"', '"crads.csv"', "missing-file"),
        (VARIANT, "rounds", "ruonds", "unknown-option"),
        ("cards.csv", "red", "redd", "unknown-member"),
    ],
)
async def test_the_first_quick_fix_undoes_a_slip(editor, name, right, wrong, code):
    editor.replace(right, wrong, name)
    (found,) = await editor.messages(name, code)
    fix, *_ = await editor.actions(name, found.range, [found])
    assert applied(editor.text(name), fix.edit.changes[editor.uri(name)]) == FILES[name]


async def test_a_quick_fix_adds_the_library_module_and_keeps_the_line_ends(editor):
    text = GAME.replace("count(table", "count(others(p)) + count(table").replace("\n", "\r\n")
    editor.write(MAIN, text)
    (found,) = await editor.messages(MAIN, "unknown-name")
    (fix,) = await editor.actions(MAIN, found.range, [found])
    mended = applied(text, fix.edit.changes[editor.uri(MAIN)])
    assert mended == text.replace("use voting", "use seats\r\nuse voting")


async def test_a_cure_that_would_not_work_is_not_offered(editor):
    editor.replace("card.cost + tax", "card.cost + card.colur")  # a Colour is no Number
    (found,) = await editor.messages(MAIN, "unknown-field")
    assert "`colour`" in found.message
    assert not await editor.actions(MAIN, found.range, [found])


async def test_an_example_runs_from_its_line(editor):
    client, name = editor.client, "examples.rules"
    editor.write(name, FILES[name])
    lenses = await client.text_document_code_lens_async(lsp.CodeLensParams(editor.document(name)))
    assert [lens.range.start.line for lens in lenses] == [0, 4]
    (action,) = await editor.actions(name, lenses[1].range)
    for command, passes in ((lenses[0].command, True), (action, False)):
        params = lsp.ExecuteCommandParams(command.command, command.arguments)
        assert await client.workspace_execute_command_async(params) is passes
    assert client.messages[-2].message == '"Gold earns six" passed.'
    (failure,) = await editor.messages(name, "example-failed")
    assert failure.range.start.line == 6 and "`p3.points` is 6" in failure.message
