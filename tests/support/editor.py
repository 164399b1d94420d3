"""A small game on disk, and an editor that works on it through a real language server."""

import asyncio
import re

from lsprotocol import types as lsp

GAME = """\
---
language: 1
title: Market
players: 2-3
options:
  rounds: {default: 3, min: 1, max: 9, help: Rounds in a game}
examples: examples.rules
---
use voting

kind Colour: red, blue
kind Card(cost: Number, colour: Colour) from "cards.csv":
    phase effect(p: Player): nothing
deck stock of Card, hidden: each
pile table of Card
board town of Lot: 3 by 3
each player has:
    ## What a player has *not* yet played.
    pile hand of Card, private
    points: Number

## The cost of a card, with tax.
rule price(card: Card, tax: Number) = card.cost + tax

phase earn(p: Player):
    let gain = price(gold_bar, 1)
    p.points += gain + count(table where it.colour == red)

setup:
    for p in players: draw 1 from stock to p.hand
play:
    repeat rounds times:
        for p in players: earn(p)
    vote poll on Colour, open
    if plurality(poll) is none: tin_cup.effect(players[1])
score p: p.points
"""
FILES = {
    "market.rules": GAME,
    "cards.csv": "name,cost,colour,copies,text\nTin Cup,1,red,4,Cheap\nGold Bar,5,Blue,2,Dear\n",
    "examples.rules": """\
example "Gold earns six":
    earn(p1)
    expect p1.points == 6

example "Too hopeful" with 3 players:
    earn(p3)
    expect p3.points == 7
""",
    "variants/dear.rules": """\
---
language: 1
title: Dear Market
extends: market
options:
  rounds: 2
---
change price(card, tax) = usual + 1
""",
}


def write_game(folder):
    for name, text in FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8", newline="")


def units(text):
    return len(text.encode("utf-16-le")) // 2


def offset(text, position):
    starts = [0, *(found.end() for found in re.finditer(r"\r\n|\r|\n", text))]
    rest = text[starts[position.line] :].encode("utf-16-le")[: 2 * position.character]
    return starts[position.line] + len(rest.decode("utf-16-le"))


def covered(text, where):
    return text[offset(text, where.start) : offset(text, where.end)]


def applied(text, edits):
    for edit in sorted(edits, key=lambda e: offset(text, e.range.start), reverse=True):
        start, end = offset(text, edit.range.start), offset(text, edit.range.end)
        text = text[:start] + edit.new_text + text[end:]
    return text


class Editor:
    """Files are named by their path in the game's folder. `‸` marks the cursor."""

    def __init__(self, client, folder):
        self.client, self.folder, self.texts = client, folder, {}
        write_game(folder)

    def uri(self, name):
        return name if ":" in name else (self.folder / name).as_uri()

    def name(self, uri):
        return uri.removeprefix(f"{self.folder.as_uri()}/")

    def text(self, name):
        return self.texts.get(name, FILES.get(name))

    def document(self, name):
        return lsp.TextDocumentIdentifier(self.uri(name))

    def write(self, name, text):
        """Changes a file without saving it."""
        if name in self.texts:
            self.client.text_document_did_change(
                lsp.DidChangeTextDocumentParams(
                    lsp.VersionedTextDocumentIdentifier(2, self.uri(name)),
                    [lsp.TextDocumentContentChangeWholeDocument(text)],
                )
            )
        else:
            item = lsp.TextDocumentItem(self.uri(name), "rulewright", 1, text)
            self.client.text_document_did_open(lsp.DidOpenTextDocumentParams(item))
        self.texts[name] = text

    def replace(self, old, new, name="market.rules"):
        assert old in FILES[name]
        self.write(name, FILES[name].replace(old, new, 1))

    def close(self, name):
        del self.texts[name]
        self.client.text_document_did_close(lsp.DidCloseTextDocumentParams(self.document(name)))

    def at(self, marked, name="market.rules"):
        """The document and position of the cursor in these words."""
        if name not in self.texts:
            self.write(name, FILES[name])
        text = self.texts[name]
        before = text[: text.index(marked.replace("‸", "")) + marked.index("‸")].split("\n")
        position = lsp.Position(len(before) - 1, units(before[-1]))
        return {"text_document": self.document(name), "position": position}

    async def messages(self, name, *codes):
        """Waits until the file has messages with just these codes."""
        async with asyncio.timeout(30):
            while True:
                found = self.client.diagnostics.get(self.uri(name))
                if found is not None and [message.code for message in found] == list(codes):
                    return found
                await asyncio.sleep(0.01)

    async def actions(self, name, where, messages=()):
        context = lsp.CodeActionContext(list(messages))
        params = lsp.CodeActionParams(self.document(name), where, context)
        return await self.client.text_document_code_action_async(params)
