"""Whatever is typed, every request gets an answer. No exception is caught on the way here."""

import random
import subprocess
import sys
from contextlib import suppress
from pathlib import PureWindowsPath

import pytest
from lsprotocol import types as lsp
from pygls.workspace import PositionCodec
from rulewright.editor import references, workspace
from rulewright.editor.completion import completions
from rulewright.editor.fixes import quick_fixes
from rulewright.editor.hover import hover
from rulewright.editor.outline import outline
from rulewright.editor.positions import FileText
from rulewright.editor.signatures import signature_help
from rulewright.loading.catalogue import bundled_paths
from support.editor import FILES, write_game

ODD = [
    *'()[]{}":.,#=\t\n\r \0\u2028\u202e\u0301\U0001f0a1',
    "---",
    "\n    ",
    " if ",
    "kind ",
    "9" * 30,
]


def spoilt(text, rng):
    """The text after a slip, and where that was."""
    at, word = rng.randrange(len(text)), rng.choice(text.split())
    before, after = text[:at], text[at:]
    endings = ["", after[after.find("\n") :], after[rng.randrange(30) :], f" {word} {after}"]
    return before + rng.choice([*endings, rng.choice(ODD) + after]), at


def ask_everything(path, text, offset):
    games = workspace.Workspace(PositionCodec())
    games.update(path.as_uri(), text)
    analysis, file = games.game_of(path), games.files[path]
    if path.suffix == ".rules":
        outline(games.files, path)
        completions(games.files, analysis.game, path, offset)
        signature_help(analysis, path, offset)
    for found in analysis.finish().diagnostics()[:1]:
        quick_fixes(analysis, found)
    shown = games.messages(analysis).get(path.as_uri(), [])
    assert all(m.range.start <= m.range.end <= file.position(len(text)) for m in shown)
    for symbol in {m.symbol for m in analysis.index.mentions()} if analysis.index else ():
        assert symbol.name in hover(symbol, analysis.index)
    if found := games.mention(path.as_uri(), file.position(offset)):
        assert references.references(found[1].symbol, analysis, [analysis])
        with suppress(references.CannotRename):
            references.rename(found[1].symbol, "fresh", analysis, [analysis])
    return bool(shown)


def test_a_broken_or_half_typed_file_brings_nothing_down(tmp_path):
    write_game(tmp_path)
    rng, names = random.Random(1), [*FILES, "market.rules", "market.rules"] * 2
    noticed = [ask_everything(tmp_path / name, *spoilt(FILES[name], rng)) for name in names]
    assert sum(noticed) > len(names) / 2


@pytest.mark.slow
@pytest.mark.parametrize("game", bundled_paths())
def test_nor_does_a_bundled_game(game):
    path, rng = bundled_paths()[game], random.Random(game)
    for _ in range(5):
        ask_everything(path, *spoilt(path.read_text(encoding="utf-8"), rng))


@pytest.mark.parametrize(("encoding", "column"), [("utf-8", 8), ("utf-16", 4), ("utf-32", 3)])
def test_columns_are_counted_as_the_editor_asks(encoding, column):
    text = FileText("a\r\n\U0001f0a1\u2028 x", PositionCodec(encoding))
    assert text.position(text.offset(3, 2)) == lsp.Position(1, column)
    assert text.place(text.offset_at(lsp.Position(1, column))) == (3, 2)


def test_the_spellings_of_a_windows_uri_are_one_file(monkeypatch):
    monkeypatch.setattr(workspace, "Path", PureWindowsPath)
    games, spelt = workspace.Workspace(PositionCodec()), "file:///c%3A/My%20Games/Go.rules"
    games.update(spelt, "")
    assert games.path("file:///C:/My%20Games/go.rules") in games.files.unsaved
    assert games.uri(PureWindowsPath(r"C:\My Games\Go.rules")) == spelt
    assert games.path("file://nas/games/go.rules") == PureWindowsPath(r"\\nas\games\go.rules")


def test_without_pygls_the_command_says_how_to_get_it():
    start = "import sys; sys.modules['pygls'] = None; from rulewright.commands.main import main"
    command = [sys.executable, "-c", f"{start}; sys.exit(main(['lsp']))"]
    done = subprocess.run(command, capture_output=True, text=True, input="")
    assert (done.returncode, done.stdout) == (1, "")
    assert "needs `pygls`" in done.stderr and "install" in done.stderr
