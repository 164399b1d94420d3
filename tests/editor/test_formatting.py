"""Formatting a document, through a real client."""

import pytest
from lsprotocol import types as lsp
from support.editor import GAME, applied

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def edits_for(editor, text, name="market.rules"):
    editor.write(name, text)
    params = lsp.DocumentFormattingParams(editor.document(name), lsp.FormattingOptions(2, False))
    return await editor.client.text_document_formatting_async(params)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
async def test_only_the_untidy_lines_are_edited(editor, newline):
    tidy = GAME.replace("p.points\n", "p.points  # 🎲\n").replace("\n", newline)
    messy = tidy.replace("cost + tax", "cost+tax").replace("  # 🎲", "#" + " 🎲").rstrip()
    edits = await edits_for(editor, messy)
    assert applied(messy, edits) == tidy and len(edits) == 2
    assert not await edits_for(editor, tidy)


async def test_a_broken_file_and_a_table_are_left(editor):
    assert not await edits_for(editor, GAME.replace("cost + tax", "cost+"))
    assert not await edits_for(editor, "a:  b\n", "cards.yaml")
