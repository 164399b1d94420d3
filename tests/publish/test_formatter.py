"""The one layout: what it is, and that it changes nothing else."""

import random
import re
from pathlib import Path

import pytest
from rulewright.base.diagnostics import RulebookError
from rulewright.base.text import clean_source
from rulewright.loading.header import header_lines
from rulewright.publish import formatter
from rulewright.publish.formatter import formatted
from rulewright.syntax import nodes as ast
from rulewright.syntax.lexer import TokenBudget, tokenise
from rulewright.syntax.parser import parse_declarations

ROOT = Path(__file__).parents[2]
SHIPPED = sorted([*ROOT.glob("rulebooks/**/*.rules"), *ROOT.glob("stdlib/*.rules")])
LANGUAGE = sorted([*ROOT.glob("tests/language/*.rules"), ROOT / "tests/publish/everything.rules"])


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("rule f ( a:Number,b :Number )=a+b*-2", "rule f(a: Number, b: Number) = a + b * -2"),
        ("rule f=p . hand [ 1 ]-1 in[1 ,- 2]", "rule f = p.hand[1] - 1 in [1, -2]"),
        ("x : - 1 .. 10_000=0,quiet", "x: -1..10_000 = 0, quiet"),
        ("rule f = - - - x", "rule f = - - -x"),
        ("rule f = not(a)and(b)or - c>1", "rule f = not (a) and (b) or -c > 1"),
        ("rule f = a/2 rounded up -1", "rule f = a / 2 rounded up - 1"),
        ("play:expect chance(a)==7 / 10", "play: expect chance(a) == 7/10"),
        ("play: draw (p)", "play: draw(p)"),
        ("play: draw(n+1)from a to b", "play: draw (n + 1) from a to b"),
        ("play: return-1", "play: return -1"),
        ('play: say"a  #{ b+1 }\\""#c  d  ', 'play: say "a  #{ b+1 }\\""  #c  d'),
        ("play:\n\tif a:\n\t\tb\n\tc", "play:\n    if a:\n        b\n    c"),
        ("\n\nplay:\n\n  a\n \n\n  b\n\n\n", "play:\n    a\n\n    b"),
        ("play:\n if a\n  and b:\n  c", "play:\n    if a\n            and b:\n        c"),
        ("score p:\n a\n   + b\n + c", "score p:\n    a\n        + b\n    + c"),
        ("rule f = [\na,\n# why\nb\n   ]", "rule f = [\n    a,\n    # why\n    b\n]"),
        (
            "play:\n  a\n# b\n  c\n  # d\n# e\nuse f",
            "play:\n    a\n    # b\n    c\n    # d\n# e\nuse f",
        ),
        ("  ## Apart.\n\n\n ## Prose.\nuse a", "## Apart.\n\n## Prose.\nuse a"),
        ("# a \n---\ntitle:   b \n\n\n---\n\nuse  c", "# a \n---\ntitle:   b \n\n\n---\nuse c"),
        (
            "play:\n\xa0\xa0say\u200b \xabe\u0301\xa0!\xbb # Oui\xa0!",
            "play:\n    say \xabe\u0301\xa0!\xbb  # Oui\xa0!",
        ),
    ],
)
def test_the_style(written, expected):
    assert formatted("", written) == f"{expected}\n"


def test_lines_end_as_the_first_does():
    assert formatted("", "use a\r\nuse b\nuse c\r\r\n\x1a") == "use a\r\nuse b\r\nuse c\r\n"
    assert formatted("", "") == formatted("", " \n\n") == ""


@pytest.mark.parametrize("text", ["play:\n  a +", "play:\n   a\n  b", "---\na: b", "# \x1b"])
def test_what_cannot_be_parsed_is_refused(text):
    with pytest.raises(RulebookError):
        formatted("", text)


def test_a_layout_that_would_change_the_rules_is_never_given(monkeypatch):
    monkeypatch.setattr(formatter._Layout, "lines", lambda _: ["play:", " if a:", "  b", " c"])
    with pytest.raises(AssertionError):
        formatted("", "play:\n if a:\n  b\n  c")


def test_the_bundled_rulebooks_and_the_library_are_laid_out():
    texts = {str(path.relative_to(ROOT)): path.read_text(encoding="utf-8") for path in SHIPPED}
    untidy = [name for name, text in texts.items() if formatted(name, text) != text]
    assert len(texts) > 30 and not untidy, "Run `rulewright format rulebooks stdlib`."


def read(text):
    source = clean_source("", text)
    return source, (header_lines(source) or (0, 0))[1]


def meaning(text):
    """The header, the tree with the prose of each part, and the comments."""
    source, header = read(text)

    def whole(value):
        if isinstance(value, tuple | list):
            return [whole(part) for part in value]
        if not isinstance(value, ast.Node):
            return value
        fields = {name: whole(getattr(value, name)) for name in value._fields if name != "span"}
        return type(value), fields, value.span.prose

    comments = [found.rstrip() for found in re.findall("#.*", source.text)]
    return source.lines[:header], whole(parse_declarations(source, header + 1)), comments


def respaced(text, chance):
    """The same lines, with other margins, spaces and ends."""
    source, header = read(text)
    lines = list(source.lines)
    tokens = [t for line in tokenise(source, header + 1, TokenBudget()) for t in line.tokens]
    for token in reversed(tokens):
        line, end = lines[token.span.line - 1], token.span.end_column - 1
        before, after = line[:end], line[end:].lstrip()
        is_needed = re.fullmatch(r"\w\w|--|\w\.|\.\w", before[-1] + after[:1])
        is_needed = is_needed or (token.text == "all" and line[end:][:1] == " ")  # not `all[1]`
        space = chance.choice([" ", "   ", "\t", "\xa0", *["", ""] * (not is_needed)])
        lines[token.span.line - 1] = before + space + after
    step = chance.choice([" ", "  ", "   ", "\t", " " * 8])
    for at in range(header, len(lines)):
        content = lines[at].lstrip(" ")
        lines[at] = step * ((len(lines[at]) - len(content)) // 4) + content
        lines[at] = lines[at] if content else chance.choice(["", "  ", "\n\t\n"])
    return "\n".join(lines).replace("\n", chance.choice(["\n", "\r\n"]))


def scrambled(text, chance):
    """With lines broken anywhere, and comments and blank lines at any margin."""
    source, header = read(text)
    lines = source.lines[:header]
    for line in source.lines[header:]:
        while chance.random() < 0.3:
            lines.append(" " * chance.randrange(14) + chance.choice(["", "# a", "## b", "##"]))
        breaks = [found.start() for found in re.finditer(r"(?<=[^\s:]) ", line)]
        if breaks and not re.search('["#]|else', line) and chance.random() < 0.3:
            at, margin = chance.choice(breaks), len(line) - len(line.lstrip())
            lines += [line[:at] + chance.choice(["", " # c"])]
            line = " " * (margin + chance.randrange(12)) + line[at:]
        lines.append(line)
    return "\n".join(lines)


def holds_for(path, seed):
    chance, text = random.Random(seed), path.read_text(encoding="utf-8")
    tidy = formatted("", text)
    assert formatted("", respaced(tidy, chance)).replace("\r", "") == tidy
    messy = respaced(scrambled(text, chance), chance) if seed % 2 else scrambled(text, chance)
    try:
        before = meaning(messy)
    except RulebookError:
        with pytest.raises(RulebookError):
            formatted("", messy)
        return False
    once = formatted("", messy)
    assert meaning(once) == before and formatted("", once) == once
    return True


def test_meaning_stays_and_a_second_run_changes_nothing():
    paths = [LANGUAGE[-1], *random.Random(1).sample(LANGUAGE[:-1] + SHIPPED, 7)]
    assert sum(holds_for(path, seed) for seed, path in enumerate(paths, 0)) >= 4


@pytest.mark.slow
def test_likewise_for_every_rulebook():
    paths = LANGUAGE + SHIPPED
    assert sum(holds_for(path, seed) for seed, path in enumerate(paths)) > len(paths) / 2
