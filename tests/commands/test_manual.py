import json
import os
import re
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from rulewright.publish.diagram.mermaid import flowchart
from rulewright.publish.document.html import as_html
from rulewright.publish.document.markdown import as_markdown
from rulewright.publish.manual.content import manual
from support.games import NAMES, loaded, rulebook

NASTY = "<script>x</script> | [a](b) ![c](d) *e* `f` &amp;"


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data


def shown(markdown):
    return Page(MarkdownIt().enable("table").render(markdown))


@pytest.fixture
def starter(typed):
    typed("new", "mine")
    return "mine.rules"


def test_a_manual_holds_the_prose_components_and_options(typed, starter):
    text = typed("manual", starter, "--set", "rounds=5").out
    assert text.startswith("# Mine\n")
    for prose in re.findall(r"(?m)^ *## (.*)", Path(starter).read_text()):
        assert prose in shown(text).text
    assert "15 find" in text and "Worth: 3." in text and "| 5 | 1 to 9 |\n" in text
    assert "note to yourself" not in text


def test_a_variant_says_what_differs(typed, starter):
    Path("more.csv").write_text("name,worth\nruby,5\nopal,2\n")
    Path("v.rules").write_text(
        "---\nlanguage: 1\ntitle: V\nextends: mine.rules\nplayers: 2\noptions: {rounds: 1}\n---\n"
        'change kind Find from "more.csv"\nremove pearl from Find\n'
        "## Carts count double.\nchange cart_value(p) = 2 * usual\nchange score(p) = usual + 1\n"
    )
    text = typed("manual", "v.rules").out
    differs = shown(text.partition("## What differs from Mine")[2].partition("\n## ")[0]).text
    for fact in (
        "For 2 players, instead of 2 to 4 players",
        "1, instead of 3",
        "Added: opal",
        "Removed: pearl",
        "Worth: 5, instead of 3",
        "Carts count double.",
        "The usual score plus 1.",
    ):
        assert fact in differs


def test_check_lists_what_has_no_prose(typed):
    body = """
        each player has:
            points: Number
        ## Take one turn each.
        play:
            for p in players: turn(p)
        phase turn(p: Player):
            p chooses:
                rest: nothing
                ## Gain 1.
                work:
                    p.points += 1
                    tidy
        ##
        phase tidy: nothing
        score p: p.points
    """
    Path("game.rules").write_text(rulebook(body))
    assert "no-prose" not in typed("check", "game.rules", "--no-trials").out
    result = typed("check", "game.rules", "--no-trials", "--prose", "--json")
    found = [each["message"] for each in json.loads(result.out) if each["code"] == "no-prose"]
    assert result.status == 0
    assert [message.split("`")[1] for message in found] == ["turn", "score"]


def test_a_designers_words_stay_words(typed):
    body = (
        f'## {NASTY}\npile z of K\n## # {NASTY}\nplay:\n  end game "{NASTY}"\nscore p: 0\nkind K: k'
    )
    Path("game.rules").write_text(rulebook(body))
    assert typed("manual", "game.rules", "--html", "page.html").status == 0
    for page in (Page(Path("page.html").read_text()), shown(typed("manual", "game.rules").out)):
        assert page.text.count(NASTY) >= 3 and f"# {NASTY}" in page.text
        assert not page.tags & {"script", "a", "img", "em", "code"}
    assert not set("<`[*") & set(
        re.findall(r'\(\["(.*)"\]\)', typed("diagram", "game.rules").out)[0]
    )


def test_a_saved_manual_keeps_every_letter_on_an_old_console(typed):
    typed("new", "\u732b")
    command = [sys.executable, "-m", "rulewright", "manual", "\u732b.rules"]
    saved = subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert saved.decode("utf-8").startswith("# \u732b")


def test_a_page_never_replaces_a_rulebook(typed, starter):
    before = Path(starter).read_text()
    assert typed("manual", starter, "--html", starter).status == 2
    assert Path(starter).read_text() == before


def arrows(chart):
    names = dict(re.findall(r'(\w+)[(\[]+"([^"<]*)', chart))
    found = re.findall(r'(?m)^ *(\w+) -\.?->(?:\|"(.*)"\|)? (\w+)$', chart)
    return {(names[start], label, names[end]) for start, label, end in found}


def test_a_diagram_follows_calls_changes_and_endings(typed):
    body = """
        phase bid gives Number: return roll(2)
        phase pay(n: Number): nothing
        phase tidy: nothing
        phase unused: tidy
        phase turn(p: Player):
            p chooses:
                buy: pay(bid)
                give_up: end game "Resigned"
        change pay(n):
            usual
            tidy
        play:
            repeat 2 times: turn(players[1])
            tidy
        end when no "Never"
        score p: 0
    """
    Path("game.rules").write_text(rulebook(body))
    assert arrows(typed("diagram", "game.rules").out) == {
        ("Play", "step 1, repeat 2 times", "Turn"),
        ("Play", "step 2", "Tidy"),
        ("Play", "at any time", "Never"),
        ("Turn", "on buy", "Bid"),
        ("Turn", "on buy", "Pay"),
        ("Turn", "on give up", "Resigned"),
        ("Pay", "", "Tidy"),
    }


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
def test_every_bundled_game_has_a_manual_and_a_diagram(name):
    game = loaded(name)
    written = manual(game)
    for page in (Page(as_html(written)), shown(as_markdown(written))):
        assert game.description["help"]["play"].split("\n")[0] in page.text
    assert "==> finish" in flowchart(game._engine.rules)
