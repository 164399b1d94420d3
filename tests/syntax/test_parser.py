"""Shapes, spans, soft keywords, layout and limits of the parser."""

import random
import re

import pytest
from lark import Lark
from rulewright.base import limits
from rulewright.base.diagnostics import RulebookError
from rulewright.base.source import Source
from rulewright.syntax import nodes as ast
from rulewright.syntax import state
from rulewright.syntax.grammar import GRAMMAR, KEYWORDS, RESERVED
from rulewright.syntax.parser import parse_declarations
from rulewright.syntax.trees import load_parser

SAMPLE = """kind Suit: red, black
pile bag of Suit, hidden: 2 of each
each player has:
    points: Number = 0
rule best = players
    with most it.points
play:
    turns p in players until count(bag) == 0:
        p chooses:
            take(x from Suit) "Take {x}" if bag is not empty:
                move [x, x] from bag to p.hand
            pass
        if p.points > 3: stop
        else:
            p.points += sum(c.rank for c in p.hand)
score p:
    p.points
"""


def parse(text):
    return parse_declarations(Source("test.rules", text))


def shape(node):
    if node is None:
        return "_"
    if isinstance(node, tuple):
        return f"[{' '.join(map(shape, node))}]"
    if isinstance(node, ast.Leaf) and not isinstance(node, ast.String):
        return node.text
    skipped = ("span", "children", "text" if isinstance(node, ast.String) else "")
    parts = [part for name, part in vars(node).items() if name not in skipped]
    return f"{node.rule}({' '.join(map(shape, parts))})"


def statement(line):
    return parse(f"play:\n    {line}")[0].body.statements[0]


def codes(text):
    try:
        parse(text)
    except RulebookError as error:
        return [found.code for found in error.diagnostics]
    return []


def test_the_grammar_has_no_conflicts():
    assert Lark(GRAMMAR, parser="lalr", strict=True, start=["start", "expr"]).rules


def test_each_rule_that_makes_a_node_has_a_class():
    made = {
        rule.alias or rule.origin.name
        for rule in load_parser().rules
        if rule.alias or not rule.options.expand1
    }
    assert {name for name in made if not name.startswith("_")} <= {*ast.CLASSES, *ast.GROUPS}


def test_no_rule_with_a_question_mark_holds_an_inlined_rule():
    # lark would count the inlined rule as one child, however many it stands for: see ParseTree.
    for rule in load_parser().rules:
        if rule.options.expand1 and not rule.alias:
            assert not [s for s in rule.expansion if s.name.startswith("_") and not s.is_term]


def test_a_new_keyword_leaves_the_meaning_of_an_old_line_alone(monkeypatch):
    line = "move all - 1 from a to b"
    assert shape(statement(line)) == "move_all(negate(1) a b)"
    monkeypatch.setattr(state, "VOCABULARIES", (KEYWORDS - {"all"}, KEYWORDS))
    assert shape(statement(line)) == "move(_ subtract(all 1) a b)"
    assert shape(statement("move all white from a to b")) == "move_all(white a b)"


def test_going_back_to_try_a_name_repeats_nothing():
    (play,) = parse("play:\n    a = 1\n    b = 2\n    move = 3\n    show = [c, d, e]")
    expected = "assign(a 1) assign(b 2) assign(move 3) assign(show list([c d e]))"
    assert shape(play) == f"play(block([{expected}]))"


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("first = 10_000", "assign(first 10000)"),
        ("first.points += 1", "increase(field(first points) 1 _)"),
        ("first chooses x from y", "decision(first single(pick(_ x y _) _ _ _) _)"),
        ("first p of q chooses x from y", "decision(race(p q _) single(pick(_ x y _) _ _ _) _)"),
        ("draw(p)", "do(call(draw [p]))"),
        ("move (a + b) of x from deck to hand", "move(_ of(brackets(add(a b)) x) deck hand)"),
        ("move [a, b] from c to d", "move(_ list([a b]) c d)"),
        ("move up to 2 from a to b", "move(up_to() 2 a b)"),
        ("move up from a to b", "move(_ up a b)"),
        ("move all from a to b", "move_all(_ a b)"),
        ("move all white from a to b", "move_all(white a b)"),
        ("x = all(x for x in y)", "assign(x call_over(all generator(x [clause(x y)])))"),
        ("return(not(x))", "return(brackets(not(brackets(x))))"),
        ("if (a) and b: stop", "if([arm(and(brackets(a) b) block([stop()]))] _)"),
        (r'say "{{\"{a <= 1}"', 'say(string([{" compare(a <= 1)]) [])'),
        ("say \u201chi\u201d", "say(string([hi]) [])"),
        ("cafe\u0301 = \u0939\u093f", "assign(caf\u00e9 \u0939\u093f)"),
    ],
)
def test_shapes(line, expected):
    assert shape(statement(line)) == expected


@pytest.mark.parametrize("word", sorted(KEYWORDS - RESERVED))
def test_any_unreserved_keyword_can_be_a_name(word):
    assert parse(f"each player has:\n    {word}: Number")[0].stores[0].name.text == word
    assert shape(statement(f"{word} = {word}")) == f"assign({word} {word})"
    assert shape(statement(f"move 1 from {word} to {word}")) == f"move(_ 1 {word} {word})"
    assert statement(f"{word} chooses x from y").chooser.text == word
    menu = statement(f'p chooses:\n        {word}(x from y) "Do it": {word}.n += 1').question
    assert menu.actions[0].name.text == word


def test_spans_run_from_first_to_last_real_token():
    *_, rule, play, score = parse(SAMPLE)
    assert rule.span.text == "rule best = players with most it.points"
    assert (play.span.line, play.span.end_line, play.body.span.line) == (7, 15, 8)
    assert score.span.text == "score p: p.points"
    inner = statement('say "Hi {p.name}"').text.parts[1]
    assert (inner.span.line, inner.span.column, inner.span.text) == (2, 14, "p.name")


def test_tabs_read_like_spaces():
    tabbed = parse(SAMPLE.replace("    ", "\t"))
    assert list(map(shape, tabbed)) == list(map(shape, parse(SAMPLE)))


# The lines of a block, with `|` between them; the one code; the words underlined.
@pytest.mark.parametrize(
    ("lines", "code", "underlined"),
    [
        ("if a|    x = 1|else:|    x = 2", "missing-colon", ""),
        ("if a: x = 1|else|    if b: x = 2", "missing-colon", ""),
        ("p chooses|    bid(x from y):|        z = 1", "missing-colon", ""),
        ("if a = 3:|    x = 1", "single-equals", "="),
        ("x == 3", "double-equals", "=="),
        ("if a: x = 1|elif b:|    x = 2|else: x = 3", "wrong-word", "elif"),
        ("while a < 3:|    a += 1", "wrong-word", "while"),
        ('f(a, "hello)|x = 1', "unclosed-quote", '"hello)'),
        ("x = max(a, b|y = 2", "unclosed-bracket", "("),
        ("x = [a, b)", "wrong-bracket", ")"),
        ("say 'hello'", "single-quotes", "'hello'"),
        ("x = 1|  y = 2|z = 3", "bad-indent", "y"),
        ("if a:|    x = 1|  y = 2", "bad-indent", "y"),
        ("if a:|x = 1", "empty-block", ":"),
        ("x = 1.5", "decimal-number", "1.5"),
        ("x = [10,000]", "comma-in-number", "10,000"),
        ("if a && b:|    x = 1", "wrong-sign", "&&"),
        ("x = 1 // it's (one", "comment-style", "// it's (one"),
        ("let in = 3", "reserved-word", "in"),
        ("move 1 form a to b", "misspelt-keyword", "form"),
        ("If a:|    x = 1", "keyword-case", "If"),
        ("shuffle the deck", "extra-word", "the"),
        ("if 1 < a < 3: stop", "chained-comparison", "<"),
        ('say "hello {p"', "unmatched-brace", "{"),
        ('say "{p +}"', "unfinished-line", ""),
        ("else:|    x = 1", "stray-else", "else"),
        ("pile a of B", "misplaced-line", "pile"),
    ],
)
def test_one_mistake_gives_one_message(lines, code, underlined):
    with pytest.raises(RulebookError) as caught:
        parse("play:\n    " + lines.replace("|", "\n    "))
    assert [(d.code, d.span.text) for d in caught.value.diagnostics] == [(code, underlined)]


def test_independent_mistakes_are_all_reported():
    text = "phse a:\n    if x\n        y = 1.5\n    z == 2\nrule b = (1\n"
    expected = "misspelt-keyword missing-colon decimal-number double-equals unclosed-bracket"
    assert codes(text) == expected.split()


@pytest.mark.parametrize("over", [0, 1])
def test_limits_on_both_sides(over):
    blocks = "".join(" " * n + "repeat:\n" for n in range(1, limits.BLOCK_DEPTH + over))
    assert codes(f"play:\n{blocks}{' ' * 40}stop") == ["block-too-deep"] * over
    terms = " + ".join("a" * (limits.EXPRESSION_DEPTH + over))
    assert codes(f"rule x = {terms}") == ["expression-too-deep"] * over
    assert codes(f"rule x = {limits.LARGEST_NUMBER + over}") == ["number-too-large"] * over


def test_long_input_does_not_overflow_the_stack():
    assert codes("rule x = " + "(" * 3000 + "1" + ")" * 3000) == ["expression-too-deep"]
    assert len(statement("if a: stop" + "\n    else if a: stop" * 500).arms) == 501


def test_a_mutated_rulebook_parses_or_is_explained():
    rng, refused = random.Random(1), 0
    extras = [*sorted(KEYWORDS), *"\"{}()[]:,.=\n\t\\'-#", "\n  "]
    for _ in range(200):
        pieces = re.findall(r"\w+|\s+|.", SAMPLE)
        for _ in range(rng.randint(1, 4)):
            at = rng.randrange(len(pieces))
            pieces[at : at + rng.randint(0, 3)] = rng.choices(extras, k=rng.randint(0, 2))
        try:
            parse("".join(pieces))
        except RulebookError as error:
            refused += 1
            assert all(d.hint and d.span.source_line for d in error.diagnostics)
            assert not re.search(r"_NL|_INDENT|_DEDENT|NAME|STRING|\$END|None", str(error))
    assert refused > 100
