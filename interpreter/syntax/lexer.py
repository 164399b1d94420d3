"""Text becomes lines of words, numbers, strings and signs."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass

from ..base import limits
from ..base.codes import Code
from ..base.diagnostics import Diagnostic, mistake
from ..base.source import Source, Span
from ..base.text import UNSAFE, quoted, unsafe
from .grammar import SIGNS
from .nodes import String, Words

COMPARISONS = ("==", "!=", "<=", ">=", "<", ">")
CLOSERS = {"(": ")", "[": "]"}
_QUOTES = '"\u201c\u201d\u201e\u00ab'
_CLOSING_QUOTES = {'"': '"', "\u201e": '"\u201c\u201d', "\u00ab": "\u00bb"}
_STRINGS_IN_STRINGS = 3

_COMMENT: tuple[Code, str] = ("comment-style", "A comment starts with `#`.")
_COMPARE: tuple[Code, str] = ("wrong-sign", "Compare with `==`, `!=`, `<`, `<=`, `>` or `>=`.")
_BLOCK: tuple[Code, str] = (
    "curly-brackets",
    "Start a block with `:` and indent it. A list goes in `[` and `]`.",
)
_FOREIGN_SIGNS: dict[str, tuple[Code, str]] = {
    "&&": ("wrong-sign", "Write `and`."),
    "&": ("wrong-sign", "Write `and`."),
    "||": ("wrong-sign", "Write `or`."),
    "|": ("wrong-sign", "Write `or`."),
    "!": ("wrong-sign", "Write `not`."),
    "%": ("wrong-sign", "For a remainder write `mod`. For a percentage write `x * 30 / 100`."),
    "^": ("wrong-sign", "There are no powers: multiply, as in `x * x`."),
    "**": ("wrong-sign", "There are no powers: multiply, as in `x * x`."),
    "++": ("wrong-sign", "To add one, write `+= 1`."),
    "*=": ("wrong-sign", "Write it out, as in `x = x * 2`."),
    "/=": ("wrong-sign", "Write it out, as in `x = x / 2 rounded down`."),
    ":=": ("wrong-sign", "Write `=`."),
    "->": ("wrong-sign", "Write `gives` before the type of a result, and `to` in a move."),
    "...": ("wrong-sign", "A range has two dots, as in `1..6`."),
    "\u2026": ("wrong-sign", "A range has two dots, as in `1..6`."),
    "\u00d7": ("wrong-sign", "Write `*`."),
    "\u00f7": ("wrong-sign", "Write `/`."),
    ";": ("wrong-sign", "Put each step on a line of its own, and commas between items."),
    "\\": ("wrong-sign", "To continue a long line, indent the next one further."),
    "?": ("wrong-sign", "To pick between two values, write `if a then b else c`."),
    "//": ("comment-style", "A comment starts with `#`. To divide, write `a / b rounded down`."),
    "/*": _COMMENT,
    "<!--": _COMMENT,
    "---": ("stray-header", "`---` only stands above and below the header, at the very top."),
    "{": _BLOCK,
    "}": _BLOCK,
    **dict.fromkeys(["<>", "===", "!==", "=<", "=>", "\u2260", "\u2264", "\u2265"], _COMPARE),
}
_ALL_SIGNS = sorted(SIGNS | _FOREIGN_SIGNS.keys(), key=len, reverse=True)
_TOKEN = re.compile(
    r"\s*(?:(?P<number>[0-9]\w*(?:\.[0-9]+)?)|(?P<word>\w+)|(?P<end>#|$)"
    rf"|(?P<sign>{'|'.join(map(re.escape, _ALL_SIGNS))}|.))"
)
_THOUSANDS = re.compile(r"(?:,[0-9]{3})+(?![0-9])")
_SINGLE_QUOTED = re.compile(r"[^'\u2019`]{0,300}['\u2019`]")


@dataclass(slots=True, eq=False)
class Token:
    """`kind` is a symbol of the grammar. Every word is a NAME until the parser says otherwise."""

    kind: str
    text: str
    span: Span
    pieces: list[Words | list[Token]] | None = None  # a string's words, and what is in its braces
    node: String | None = None  # a string, once its braces are parsed
    problem: Diagnostic | None = None

    def spoil(self, problem: Diagnostic) -> Token:
        """Marks the token as bad. `problem` is reported when the parser reaches its line."""
        self.kind, self.problem = "BAD", problem
        return self

    def touches(self, following: Token) -> bool:
        """Whether there is no space between the two."""
        mine, theirs = self.span, following.span
        return (mine.line, mine.end_column) == (theirs.line, theirs.column)


@dataclass(slots=True, eq=False)
class Line:
    """A line with something on it, and the further lines that its brackets take in."""

    margin: str
    indent: int
    tokens: list[Token]


def between(first: Span, last: Span) -> Span:
    """From the start of `first` to the end of `last`."""
    return Span(first.source, first.line, first.column, last.end_line, last.end_column)


def just_after(span: Span) -> Span:
    """The empty span at the end of `span`."""
    return Span(span.source, span.end_line, span.end_column, span.end_line, span.end_column)


@dataclass
class TokenBudget:
    """How many more words may be read. The files of one rulebook share it."""

    limit: int = limits.WORDS
    of: str = "words and signs"
    spent: int = 0

    def spend(self, span: Span) -> None:
        """Counts one more, and raises RulebookError beyond the limit."""
        self.spent += 1
        if self.spent > self.limit:
            message = f"The rulebook has more than {self.limit:,} {self.of}."
            raise mistake("too-many-words", span, message, "Remove what the game does not use.")


def tokenise(source: Source, first_line: int, budget: TokenBudget) -> list[Line]:
    """The lines from `first_line` on, without comments. A mistake becomes a `BAD` token."""
    lines = []
    for number, text in enumerate(source.lines[first_line - 1 :], first_line):
        content = text.lstrip()
        if content and content[0] != "#":
            tokens, _ = _Scanner(source, number, text, budget).tokens(0, 0)
            margin = text[: len(text) - len(content)]
            lines.append(Line(margin, len(margin.expandtabs(4)), tokens))
    _match_brackets(lines)
    joined: list[Line] = []
    depth = 0
    for line in lines:
        if depth:
            joined[-1].tokens += line.tokens
        else:
            joined.append(line)
        depth += sum((t.kind in CLOSERS) - (t.kind in (")", "]")) for t in line.tokens)
    return joined


def _match_brackets(lines: list[Line]) -> None:
    """Marks each unmatched bracket as bad, so that it does not join all later lines into one."""
    waiting: list[tuple[Token, Line]] = []

    def never_closed() -> None:
        opener, line = waiting.pop()
        problem = line.tokens[-1].problem  # an open quote or a comment may hide the partner
        if not problem or problem.code not in ("unclosed-quote", "comment-style"):
            message = f"This `{opener.text}` is never closed."
            hint = f"Add `{CLOSERS[opener.text]}` where it should end."
            problem = Diagnostic("unclosed-bracket", message, hint, opener.span)
        opener.spoil(problem)

    for line in lines:
        for token in line.tokens:
            if token.kind in CLOSERS:
                waiting.append((token, line))
            elif token.kind in (")", "]") and not waiting:
                message = f"This `{token.text}` closes nothing."
                hint = "Remove it, or add the opening bracket."
                token.spoil(Diagnostic("unopened-bracket", message, hint, token.span))
            elif token.kind in (")", "]"):
                if len(waiting) > 1 and (
                    CLOSERS[waiting[-1][0].text] != token.kind == CLOSERS[waiting[-2][0].text]
                ):
                    never_closed()
                opener, _ = waiting.pop()
                if CLOSERS[opener.text] != token.kind:
                    message = f"This `{token.text}` does not match the `{opener.text}` before it."
                    hint = f"Close it with `{CLOSERS[opener.text]}`."
                    problem = Diagnostic("wrong-bracket", message, hint, token.span)
                    opener.spoil(problem)
                    token.spoil(problem)
        # A line that ends in `:` opens a block, which no bracket can contain.
        while waiting and line.tokens[-1].kind == ":":
            never_closed()
    while waiting:
        never_closed()


@dataclass
class _Scanner:
    """Splits one line into tokens."""

    source: Source
    number: int
    text: str
    budget: TokenBudget
    has_open_brace: bool = False  # a `{` never closes, so later ones need no search for a `}`

    def span(self, start: int, end: int) -> Span:
        return Span(self.source, self.number, start + 1, self.number, end + 1)

    def token(self, kind: str, start: int, end: int) -> Token:
        return Token(kind, self.text[start:end], self.span(start, end))

    def bad(self, start: int, end: int, code: Code, message: str, hint: str) -> Token:
        token = self.token("BAD", start, end)
        return token.spoil(Diagnostic(code, message, hint, token.span))

    def tokens(self, at: int, nesting: int) -> tuple[list[Token], int]:
        """Reads to the end of the line or, inside a string, to the closing brace."""
        found: list[Token] = []
        while (match := _TOKEN.match(self.text, at)) and (group := match.lastgroup) != "end":
            assert group
            start, end = match.span(group)
            if nesting and match[group] == "}":
                return found, start
            if group == "number":
                token = self.numeral(start, end)
            elif group == "word":
                token = self.word(start, end)
            elif match[group] in _QUOTES:
                token = self.string(start, nesting)
            else:
                token = self.sign(start, end)
            self.budget.spend(token.span)
            found.append(token)
            at = token.span.end_column - 1
        return found, len(self.text)

    def word(self, start: int, end: int) -> Token:
        # Combining marks, such as the vowels of Hindi, are part of a name but not of `\w`.
        while end < len(self.text) and f"a{self.text[end]}".isidentifier():
            end += 1
        token = self.token("NAME", start, end)
        token.text = unicodedata.normalize("NFC", token.text)
        if f"a{token.text}".isidentifier():
            return token
        hint = "A name has only letters, digits and `_`."
        return self.bad(start, end, "bad-name", f"{quoted(token.text)} cannot be a name.", hint)

    def numeral(self, start: int, end: int) -> Token:
        written = self.text[start:end]
        # Cards have names such as `7th_heaven`, and `Card.7`.
        is_field = start > 1 and re.fullmatch(r"\w\.", self.text[start - 2 : start])
        if is_field or re.match(r"[0-9_]*[^\W0-9_]", written):
            return self.word(start, start + len(written.partition(".")[0]))
        if re.fullmatch(r"[0-9_]+\.[0-9]+", written):
            message = f"{quoted(written)} is not a whole number, and rules have no others."
            hint = "Count in smaller units, or divide: `x * 3 / 2 rounded down`."
            return self.bad(start, end, "decimal-number", message, hint)
        if not re.fullmatch(r"[0-9]+(_[0-9]+)*", written):
            message = f"{quoted(written)} is neither a number nor a name."
            hint = "In a number, `_` stands only between digits, as in `10_000`."
            return self.bad(start, end, "bad-name", message, hint)
        # `[100,200]` is a list, but no list has an item such as `000`.
        groups = len(written) <= 3 and _THOUSANDS.match(self.text, end, end + 24)
        if groups and ",0" in groups[0]:
            whole = written + groups[0]
            message = f"A comma separates items, so `{whole}` is not one number."
            hint = f"Write `{whole.replace(',', '')}` or `{whole.replace(',', '_')}`."
            return self.bad(start, groups.end(), "comma-in-number", message, hint)
        digits = written.replace("_", "").lstrip("0") or "0"
        if len(digits) > 19 or int(digits) > limits.LARGEST_NUMBER:
            hint = f"The largest is {limits.LARGEST_NUMBER:,}."
            return self.bad(start, end, "number-too-large", "This number is too large.", hint)
        return Token("NUMBER", digits, self.span(start, end))

    def sign(self, start: int, end: int) -> Token:
        sign = self.text[start:end]
        if sign in SIGNS:
            return self.token("COMPARE" if sign in COMPARISONS else sign, start, end)
        if sign in "\u2013\u2212":  # what word processors make of a minus
            return self.token("-", start, end)
        if sign in _FOREIGN_SIGNS:
            code, hint = _FOREIGN_SIGNS[sign]
            end = len(self.text) if code == "comment-style" else end
            return self.bad(start, end, code, f"`{sign}` has no meaning in a rulebook.", hint)
        if sign in "'\u2018\u2019`":
            if start and self.text[start - 1].isalnum():
                hint = "Leave it out. For something that a player has, write `p.hand`."
                return self.bad(start, end, "apostrophe", "A name cannot hold an apostrophe.", hint)
            rest = _SINGLE_QUOTED.match(self.text, end)
            end = rest.end() if rest else end
            hint = 'Write it "like this".'
            return self.bad(start, end, "single-quotes", "Text goes in double quotes.", hint)
        if UNSAFE.match(sign):
            return self.token("BAD", start, end).spoil(unsafe(sign, self.span(start, end)))
        shown = f"`{sign}`" if sign.isprintable() else f"The invisible sign U+{ord(sign):04X}"
        message = f"{shown} has no meaning in a rulebook."
        hint = "Remove it, or put it in quotes if it is text for the players."
        return self.bad(start, end, "stray-character", message, hint)

    def string(self, start: int, nesting: int) -> Token:
        text, opener = self.text, self.text[start]
        closers = _CLOSING_QUOTES.get(opener, '"\u201d')
        if opener == '"' and text.find('"', start + 1) < 0:
            closers = "\u201d"
        pieces: list[Words | list[Token]] = []
        content: list[str] = []
        words: list[str] = []
        problem: Diagnostic | None = None
        at = words_start = start + 1

        def end_words() -> None:
            if words:
                pieces.append(Words(self.span(words_start, at), "".join(words)))
                content.extend(words)
                words.clear()

        while at < len(text) and text[at] not in closers:
            pair = text[at : at + 2]
            if pair in ("{{", "}}", "\\\\") or (pair[0] == "\\" and pair[-1] in _QUOTES):
                words.append(pair[1])
                at += 2
                continue
            if pair[0] == "{" and not problem:
                inside: list[Token] = []
                end = len(text)
                if nesting < _STRINGS_IN_STRINGS and not self.has_open_brace:
                    inside, end = self.tokens(at + 1, nesting + 1)
                    self.has_open_brace |= end == len(text)
                if inside and end < len(text):
                    end_words()
                    pieces.append(inside)
                    content.append(text[at : end + 1])
                    at = words_start = end + 1
                    continue
            if pair[0] in "{}" and not problem:
                message = "Braces in text come in pairs, with a value between them."
                hint = f'Write "{{p}} wins" to show a value, or `{pair[0] * 2}` for a brace itself.'
                problem = Diagnostic("unmatched-brace", message, hint, self.span(at, at + 1))
            elif pair[0] == "\\" and not problem:
                message = f"{quoted(pair)} has no meaning in text."
                hint = 'Write `\\"` for a quote and `\\\\` for a backslash. In a path, use `/`.'
                problem = Diagnostic("unknown-escape", message, hint, self.span(at, at + len(pair)))
            words.append(pair[0])
            at += 1
        if at == len(text):
            hint = 'End it with `"` on the same line.'
            return self.bad(start, at, "unclosed-quote", "This text is never closed.", hint)
        end_words()
        token = Token("STRING", "".join(content), self.span(start, at + 1), pieces)
        return token.spoil(problem) if problem else token
