"""The code that docs/architecture.md quotes is the code that its game compiles to."""

import re
from pathlib import Path

import rulewright
from rulewright.compile.native.source import write
from rulewright.compile.python import code
from rulewright.loading.bundle import bundle_from_text
from rulewright.machine.internal import engine_of

PAGE = (Path(__file__).parents[2] / "docs/architecture.md").read_text("utf-8")


def block(language):
    return re.search(rf"(?ms)^```{language}\n(.*?)^```$", PAGE)[1]


def shape(text):
    """Without the spacing, or the numbers of temporaries, constants and faults."""
    return re.sub(r"\s+|(?<=\b[vk])\d+|, \d+(?=\))", "", text)


def test_the_quoted_code_is_generated(monkeypatch):
    written = []

    def keep(text, *rest):
        written.append(text)
        return compile(text, *rest)

    monkeypatch.setattr(code, "compile", keep, raising=False)
    game = rulewright.Game(bundle_from_text(block("rules")), backend="python")
    game.playouts(1, seed=1)
    program = engine_of(game).program
    assert (len(program.regions), len(program.sites)) == (5, 3)
    assert shape(block("text")) in shape("".join(written))
    assert shape(block("c")) in shape(write(program, "").text)
