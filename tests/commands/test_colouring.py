import json
import re

from lark import Lark
from pygments.token import Error, Keyword, Name, String
from rulewright.base.resources import data_folder
from rulewright.loading.catalogue import bundled_paths
from rulewright.syntax.grammar import GRAMMAR
from rulewright.terminal.lexer import CONSTANTS, MARKS, RulesLexer

TERMINALS = [terminal.pattern.value for terminal in Lark(GRAMMAR, parser="lalr").terminals]
KEYWORDS = {word for word in TERMINALS if word.isalpha()}


def test_the_lexer_knows_the_grammars_keywords():
    text = " \n".join(sorted({*KEYWORDS, *CONSTANTS, *MARKS, "ruby", "iffy"}))
    assert {word for kind, word in RulesLexer().get_tokens(text) if kind is Keyword} == KEYWORDS


def test_the_textmate_grammar_knows_the_same_words():
    grammar = json.loads((data_folder("grammar") / "rules.tmLanguage.json").read_text())
    patterns = {rule.get("name"): rule.get("match") for rule in grammar["patterns"]}
    for scope, words in (
        ("keyword.control", KEYWORDS),
        ("constant.language", CONSTANTS),
        ("storage.modifier", MARKS),
    ):
        assert set(re.findall(r"[(|](\w+)", patterns[f"{scope}.rules"])) == set(words)


def test_the_lexer_tells_the_parts_of_a_rulebook_apart():
    text = '---\ntitle: for\n---\n## Prose\nrule a = p.score\nsay "if {p}"\n'
    kinds = {word: kind for kind, word in RulesLexer().get_tokens(text)}
    assert (kinds["title"], kinds["## Prose"], kinds["a"]) == (Name.Tag, String.Doc, Name.Function)
    assert (kinds["score"], kinds["if "], kinds["{p}"]) == (Name, String, String.Interpol)
    assert kinds["for"] is not Keyword


def test_the_lexer_reads_every_bundled_rulebook_whole():
    for path in bundled_paths().values():
        text = path.read_text(encoding="utf-8")
        tokens = list(RulesLexer().get_tokens(text))
        assert "".join(word for _, word in tokens) == text and Error not in dict(tokens)
