"""The code in the docs runs.

A `rules` block with a header is a rulebook: it must check, pass its examples and play. One without
is a set of declarations, and must check. `python` blocks run in order, sharing their names.
Blocks marked `rules fragment` or `python fragment` are only shown.
"""

import re
from pathlib import Path

import pytest
import rulewright
from rulewright.loading.bundle import bundle_from_text
from rulewright.machine.examples import run_examples
from support.games import rulebook

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```$", page.read_text("utf-8"), re.DOTALL | re.MULTILINE
    )


def tables(page):
    """Blocks such as ```csv cards.csv are files that lie beside the page's rulebooks."""
    pattern = r"^```(?:csv|yaml|rules) (\S+\.\w+)\n(.*?)^```$"
    return dict(re.findall(pattern, page.read_text("utf-8"), re.DOTALL | re.MULTILINE))


RULEBOOKS = [
    pytest.param(page, text, id=f"{page.stem}-{number}")
    for page in PAGES
    for number, text in enumerate(blocks(page, r"rules(?: \S+\.rules)?"), 1)
]


@pytest.mark.parametrize(("page", "text"), RULEBOOKS)
def test_a_rules_block_checks_and_plays(page, text):
    if not text.startswith("---"):
        text += "" if re.search("^play:", text, re.MULTILINE) else "play: nothing\n"
        text += "" if re.search("^(score |winners:)", text, re.MULTILINE) else "score p: 0\n"
        text = rulebook(text, players=3)
    bundle = bundle_from_text(text, files=tables(page))
    assert [str(outcome.failure) for outcome in run_examples(bundle) if outcome.failure] == []
    state = rulewright.Game(bundle, backend="python").start(seed=1)
    state.playout(seed=1)
    assert state.view(0).over


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.stem
)
def test_the_python_blocks_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for block in blocks(page, "python"):
        for library in re.findall(r"import (pyspiel|pettingzoo|openspiel)", block):
            pytest.importorskip("pyspiel" if library == "openspiel" else library)
        exec(compile(block, page.name, "exec"), names)
    assert len(names) > 1


@pytest.mark.parametrize(
    "page",
    [*PAGES, *ROOT.glob("rulebooks/**/README.md")],
    ids=lambda page: f"{page.parent.name}/{page.stem}",
)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text("utf-8"), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
