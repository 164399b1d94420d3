"""Why a line does not parse, in a designer's words.

Most guesses are tested: a cure is offered when the line parses with that cure applied.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

from ..base.codes import Code
from ..base.diagnostics import Diagnostic, nearest
from ..base.names import identifier
from ..base.source import Span
from ..base.text import one_of, quoted
from . import strategy_hints
from .error_hints import FILLERS, FOREIGN_OPENINGS, FORMS, SYNONYMS
from .grammar import KEYWORDS, RESERVED
from .lexer import CLOSERS, COMPARISONS, Token, between, just_after
from .state import SECTIONS, Failure, ParserState

_LONGEST_MENDED = 300  # tokens; each guess reads the line again
_LOOK_BACK = 4  # tokens before the one that does not fit, in which the cause is sought
_ENDS = ("_NL", "$END")
_CONTINUE_A_VALUE = {
    *("+", "-", "*", "/", ".", "..", "(", "[", "COMPARE", "mod", "of", "and", "or", "not", "in"),
    *("is", "otherwise", "where", "sorted", "with", "starting", "rounded"),
}
_DESCRIPTIONS = {
    "NAME": "a name",
    "NUMBER": "a number",
    "STRING": "text in quotes",
    "COMPARE": "a comparison",
    "_NL": "the end of the line",
    "$END": "`}`",
}


@dataclass
class Explanation:
    """What is wrong with a line."""

    diagnostic: Diagnostic
    mended: ParserState | None = None  # after reading the line with the cure applied


@dataclass
class _Guess:
    """Tokens `start` to `end` should have been `words`."""

    start: int
    end: int
    words: str
    code: Code
    message: str
    hint: str
    span: Span | None = None


def imagined(words: str, near: Token) -> list[Token]:
    """Tokens that are not in the file. `x` stands for any name."""
    kinds = {"x": "NAME", "1": "NUMBER", **dict.fromkeys(COMPARISONS, "COMPARE")}
    return [Token(kinds.get(word, word), word, near.span) for word in words.split()]


def explain(state: ParserState, tokens: list[Token], failure: Failure) -> Explanation:
    """The likeliest cause of `failure`, which came of reading `tokens` after `state`."""
    stuck = tokens[failure.position]
    for token in tokens:
        if token.problem and token.span.line <= stuck.span.line:
            return Explanation(token.problem)
    line = _BrokenLine(state, tokens, failure)
    if len(tokens) <= _LONGEST_MENDED:
        if known := line.misplaced():
            return Explanation(known)
        for guess in line.guesses():
            cure = imagined(guess.words, stuck)
            result = state.read([*tokens[: guess.start], *cure, *tokens[guess.end :]])
            if isinstance(result, ParserState):
                span = guess.span or line.span(guess.start, guess.end)
                return Explanation(Diagnostic(guess.code, guess.message, guess.hint, span), result)
    return Explanation(line.foreign() or line.unexpected())


class _BrokenLine:
    """`at` is the position of `stuck`, the token that the parser could not take."""

    def __init__(self, state: ParserState, tokens: list[Token], failure: Failure) -> None:
        self.state, self.tokens, self.at = state, tokens, failure.position
        self.stuck = tokens[self.at]
        self.expected = failure.expected()
        self.words = [token.text if token.kind != "STRING" else '"' for token in tokens]
        self.last = len(tokens) - 1

    def span(self, start: int, end: int) -> Span:
        if start == end:
            return just_after(self.tokens[max(start - 1, 0)].span)
        return between(self.tokens[start].span, self.tokens[end - 1].span)

    def can_start_with(self, keyword: str) -> bool:
        return self.state.feed(keyword, self.tokens[0]) is not None

    def parses_after(self, opening: str) -> bool:
        """Whether the line would parse in a file that starts with these symbols."""
        before = imagined(opening, self.stuck)
        return isinstance(ParserState.begin("start").read(before + self.tokens), ParserState)

    def misplaced(self) -> Diagnostic | None:
        """A line that is fine in itself, but not here."""
        if self.tokens[-1].kind != "_NL":
            return None
        first, whole = self.tokens[0], self.span(0, self.last)
        if known := self.about_strategies():
            return Diagnostic(*known, whole)
        if self.words[0] == "else" and self.at == 0:
            message = "This `else` has no `if` or decision just above it."
            hint = "Line it up with the `if` that it belongs to. It comes once, and last."
            return Diagnostic("stray-else", message, hint, first.span)
        if self.words[0] == "supposing" and self.tokens[1].kind == "NAME" and self.at == 1:
            message = "`supposing` gives a value, so it cannot be a step or open a block."
            hint = (
                "Write `if supposing PHASE(...): TEST:`, or `let x = supposing PHASE(...): VALUE`."
            )
            return Diagnostic("bad-supposition", message, hint, first.span)
        if crowded := self.crowded():
            return crowded
        is_step = self.parses_after("setup : _NL _INDENT")
        if self.can_start_with("setup"):  # at the left edge
            if not is_step or self.last == 1 or self.words[:2] == ["winners", "="]:
                return None
            if self.words[0] == "let" or (self.words[1] == "=" and first.kind == "NAME"):
                name = self.words[self.words[0] == "let"]
                hint = (
                    f"For a value that changes, write `{name}: Number = ...`. "
                    f"For a fixed one, write `rule {name} = ...`."
                )
                message = "Outside a phase, a name is declared with a type or as a rule."
                return Diagnostic("missing-type", message, hint, whole)
            message = "This is a step of play, but it is not inside any block."
            hint = "Indent it under `setup:`, `play:` or a phase."
        elif self.can_start_with("let") and self.words[1:2] == [":"]:
            if not self.parses_after("") or self.words[0] in SECTIONS:
                return self.declaration_in_block()
            message = "A variable is declared at the left edge, not inside a block."
            hint = f"Move it there. For a passing value, write `let {self.words[0]} = ...`."
        elif self.can_start_with("let") or self.can_start_with("pile"):
            return self.declaration_in_block()
        elif self.can_start_with("NAME") and is_step:
            if self.words[0] not in KEYWORDS and not {"=", "+=", "-="} & {*self.words}:
                return None
            message = "This is a step of play, but this block lists actions or members."
            hint = "Put it under one of them, in an indented block after a `:`."
        else:
            return None
        return Diagnostic("misplaced-line", message, hint, whole)

    def about_strategies(self) -> strategy_hints.Hint | None:
        if self.last < 1:
            return None
        if self.can_start_with("setup"):
            return strategy_hints.at_the_edge(self.words)
        if self.can_start_with("prefer"):
            return strategy_hints.in_a_strategy(self.words, self.at)
        return strategy_hints.in_a_phase(self.words)

    def crowded(self) -> Diagnostic | None:
        """A decision, test or loop on the same line as the `:` that it belongs under."""
        for after in (at + 1 for at in range(min(self.at + 1, self.last)) if self.words[at] == ":"):
            broken = [*self.tokens[:after], *imagined("_NL _INDENT", self.stuck)]
            if isinstance(self.state.read(broken + self.tokens[after:]), ParserState):
                message = "Only a simple step may follow a `:` on the same line."
                hint = "Put this on a line of its own, indented."
                return Diagnostic("misplaced-line", message, hint, self.span(after, self.last))
        return None

    def declaration_in_block(self) -> Diagnostic | None:
        if self.words[0] not in KEYWORDS or not self.parses_after(""):
            return None
        message = f"`{self.words[0]}` declares something, so it cannot be inside this block."
        return Diagnostic("misplaced-line", message, "Move it to the left edge.", self.span(0, 1))

    def guesses(self) -> Iterator[_Guess]:
        """Cures to try, the likeliest first."""
        recent = range(max(self.at - _LOOK_BACK, 0), min(self.at + 1, self.last))
        nearby = sorted({0, *recent}, reverse=True)
        yield from self.signs()
        names = [position for position in nearby if self.tokens[position].kind == "NAME"]
        yield from chain(*map(self.other_words, names), *map(self.typos, names))
        for position in nearby:
            word = self.words[position]
            following = self.tokens[position + 1].kind
            if word in RESERVED and (following not in _ENDS or self.expected == {"NAME"}):
                message = f"`{word}` is part of the language, so it cannot be a name."
                hint = f"Choose another name, such as `{word}_`."
                yield _Guess(position, position + 1, "x", "reserved-word", message, hint)
        yield from self.omissions()

    def signs(self) -> Iterator[_Guess]:
        """Signs that are wrong, missing or needless."""
        at, word, words = self.at, self.words[self.at], self.words
        before = words[at - 1] if at else ""
        if at == self.last:
            message = "This line opens a block, but does not end in `:`."
            yield _Guess(at, at, ":", "missing-colon", message, "Add `:` here.")
            if before == ":" and "NAME" not in self.expected:
                yield self.needless(at - 1, "extra-colon")
        if word == ":" and at == self.last - 1:
            yield self.needless(at, "extra-colon")
        if word == "=":
            message = "A single `=` sets a value; it does not compare."
            yield _Guess(at, at + 1, "==", "single-equals", message, "To compare, write `==`.")
            if before in ("<", ">", "+", "-"):
                message = f"`{before}=` is one sign."
                yield _Guess(at - 1, at + 1, f"{before}=", "wrong-sign", message, "Close the gap.")
        if word == "==":
            message = "`==` compares two values; it does not set one."
            yield _Guess(at, at + 1, "=", "double-equals", message, "To set a value, write `=`.")
        if words[0] == "change" and ".." in words:
            message = "To change a variable's range, `range of` comes before its name."
            hint = "Write it like `change range of Player.points: 0..9`."
            yield _Guess(1, 1, "range of", "missing-word", message, hint, self.tokens[0].span)
        if words[0] in ("rule", "change") and ":" in words[:at]:
            colon = at - 1 - words[:at][::-1].index(":")
            message = "A rule that is one calculation takes `=`, not `:`."
            yield _Guess(colon, colon + 1, "=", "wrong-sign", message, "Write `=`.")
        if words[:2] == ["score", ":"]:
            message = "`score` needs a name for the player whose score it is."
            yield _Guess(1, 1, "x", "missing-word", message, self.form(), self.tokens[0].span)
        for wrong, right in (("=", ":"), (":", "=")):
            if word == wrong:
                message = f"`{right}` belongs here, not `{wrong}`."
                yield _Guess(at, at + 1, right, "wrong-sign", message, f"Write `{right}`.")
        if self.stuck.kind == "COMPARE" and "and" in self.expected:
            message = "Comparisons cannot be chained."
            hint = "Join two with `and`, as in `1 < x and x < 5`."
            yield _Guess(at, at + 1, "and", "chained-comparison", message, hint)
        if before == "is" and self.stuck.kind in ("NUMBER", "COMPARE"):
            message = "`is` goes with words such as `empty` and `none`."
            hint = "Compare numbers with `==`, `<` or `>` alone."
            cure = "==" if self.stuck.kind == "NUMBER" else ""
            yield _Guess(at - 1, at, cure, "wrong-word", message, hint)
        if before == ",":
            yield self.needless(at - 1, "extra-comma")
        if word == "," and before.isdigit() and words[at + 1].isdigit():
            message = "A comma separates items, so it cannot stand inside a number."
            hint = "Write a whole number without commas, as in `12500` or `12_500`."
            yield _Guess(at - 1, at + 2, "1", "comma-in-number", message, hint)
        if before == ".":
            yield self.needless(at - 1, "wrong-sign")
        if word == "-" and self.tokens[at - 1].touches(self.stuck):
            if before.isdigit():
                message = "A range is written with two dots."
                hint = f"Write `{before}..{words[at + 1]}`."
                yield _Guess(at, at + 1, "..", "wrong-sign", message, hint)
            hint = f"Write {quoted(f'{before}_{words[at + 1]}')}."
            yield _Guess(at - 1, at + 2, "x", "bad-name", "A name cannot hold a hyphen.", hint)

    def needless(self, position: int, code: Code) -> _Guess:
        message = f"This {quoted(self.words[position])} is not needed."
        return _Guess(position, position + 1, "", code, message, "Remove it.")

    def other_words(self, position: int) -> Iterator[_Guess]:
        """Capital letters, and the words of other languages."""
        word = self.words[position]
        if word != word.lower() and word.lower() in KEYWORDS:
            message = "The words of the language are in small letters."
            hint = f"Write `{word.lower()}`."
            yield _Guess(position, position + 1, word.lower(), "keyword-case", message, hint)
        for ours in SYNONYMS.get(word.lower(), ()):
            message = f"The language says `{ours}` here, not `{word}`."
            yield _Guess(position, position + 1, ours, "wrong-word", message, f"Write `{ours}`.")

    def typos(self, position: int) -> Iterator[_Guess]:
        token = self.tokens[position]
        if len(token.text) > 20:
            return
        word = token.text.lower()
        candidates = set(KEYWORDS - {word})
        close = sorted(keyword for keyword in candidates if sorted(keyword) == sorted(word))
        while len(close) < 3 and (keyword := nearest(word, candidates - {*close})):
            close.append(keyword)
        for keyword in close:
            message = f"`{token.text}` is not understood here."
            hint = f"Did you mean `{keyword}`?"
            yield _Guess(position, position + 1, keyword, "misspelt-keyword", message, hint)

    def omissions(self) -> Iterator[_Guess]:
        """Words, commas and quotes that are missing or needless."""
        at, words = self.at, self.words
        if self.foreign():
            return
        if words[0] in ("phase", "rule") and words[at] in (",", ")") and ":" in self.expected:
            return  # `unexpected` asks for the type
        if self.stuck.kind == "NAME" and at and self.tokens[at - 1].kind == "NAME":
            pair = f"{words[at - 1]}_{words[at]}"
            if "," in self.expected:
                message = f"A comma is missing before {quoted(words[at])}."
                hint = f"Add it. If this is one name, write {quoted(identifier(pair))}."
                yield _Guess(at, at, ",", "missing-comma", message, hint, self.stuck.span)
            if at == 2 and words[0] in ("phase", "rule", "let") and words[at] not in KEYWORDS:
                message = "A name cannot hold a space."
                yield _Guess(at - 1, at + 1, "x", "bad-name", message, f"Write {quoted(pair)}.")
        if words[at] == "from" and "such" in self.expected:
            message = "A player may write any word, so there is no list to choose `from`."
            hint = "Write `such as` before the words that bots use."
            yield _Guess(at, at + 1, "default", "unexpected-word", message, hint)
        if at < self.last:
            yield _Guess(at, at, ",", "missing-comma", "A comma is missing here.", "Add `,`.")
        if words[at] == "then" or (words[at] == "do" and at >= self.last - 2):
            message = f"A block starts with `:`, not with `{words[at]}`."
            end = at + 1 + (words[at + 1] == ":")
            yield _Guess(at, end, ":", "missing-colon", message, "Write just `:`.")
        if ":" in self.expected and words[at] not in ("=", "("):
            yield _Guess(at, at, ":", "missing-colon", "A `:` is missing here.", "Add `:`.")
        if words[0] in ("say", "fail", "example") and '"' not in words and at < self.last:
            end = self.last - (words[-2] == ":")
            message = "Words for people to read go in double quotes."
            hint = f'Write `{words[0]} "..."`.'
            yield _Guess(1, end, "STRING", "missing-quotes", message, hint)
        if self.stuck.kind == "STRING" and "NAME" in self.expected:
            message = "A name is written without quotes."
            hint = f"Write {quoted(identifier(self.stuck.text[:60]) or 'name')}."
            end = max(n for n, word in enumerate(words) if word == '"') + 1
            yield _Guess(at, end, "x", "extra-quotes", message, hint, self.stuck.span)
        if self.expected == {"STRING"} and at < self.last:
            hint = "Write " + quoted(f'"{self.span(at, self.last).text}"') + "."
            message = "This goes in double quotes."
            yield _Guess(at, self.last, "STRING", "missing-quotes", message, hint)
        for position in range(max(at - 2, 1), min(at + 1, self.last)):
            if words[position] in FILLERS:
                yield self.needless(position, "extra-word")
            if words[position] == "from" and words[position - 1] in ("chooses", "orders"):
                message = "What is chosen needs a name, for the next lines to use."
                yield _Guess(position, position, "x", "missing-word", message, self.form())
        operators = _CONTINUE_A_VALUE if "." in self.expected else set()
        for keyword in sorted((self.expected & KEYWORDS) - operators - {"if"}):
            if at and keyword not in ("all", "up"):
                message = f"The word `{keyword}` is missing here."
                hint = self.form() or f"Add `{keyword}`."
                yield _Guess(at, at, keyword, "missing-word", message, hint)
        if at < self.last and words[at] == words[at - 1]:
            yield self.needless(at, "extra-word")

    def foreign(self) -> Diagnostic | None:
        """A line that begins the way that another language would."""
        word = self.words[0].lower()
        if word not in FOREIGN_OPENINGS or self.at > 2 or self.words[1] in ("=", ".", "+="):
            return None
        if self.can_start_with(word):
            return None
        message = f"A line cannot start with `{self.words[0]}` here."
        return Diagnostic("wrong-word", message, FOREIGN_OPENINGS[word], self.tokens[0].span)

    def form(self) -> str:
        """An example of the kind of line that this seems to be."""
        if "supposing" in self.words[: self.at] and ":" in self.expected:
            return "It is written like this: `supposing gain(p): p.points > 3`."
        for position, word in enumerate(self.words[: self.at + 1]):
            decides = word in ("chooses", "orders", "splits", "writes", "may")
            if word in FORMS and (decides or (position == 0 and self.can_start_with(word))):
                return f"It is written like this: `{FORMS[word]}`."
        return ""

    def unexpected(self) -> Diagnostic:
        """The last resort: says what could have stood there."""
        at, stuck, expected = self.at, self.stuck, self.expected
        if expected == {":", "["} or (expected == {":"} and self.words[at] in (",", ")")):
            name = self.tokens[at - 1]
            if at > 1 or self.last == 1 or self.words[1] == "=":
                message = f"{quoted(name.text)} needs a type."
                holds = "Player" if name.text in ("p", "q", "player") else "Number"
                hint = f"Say what it holds, as in {quoted(f'{name.text}: {holds}')}."
                return Diagnostic("missing-type", message, hint, name.span)
        if at <= 1 and self.can_start_with("setup") and self.words[0] not in FORMS:
            message = f"A declaration cannot start with {quoted(self.tokens[0].span.text)}."
            hint = (
                "Start with a word such as `kind`, `pile`, `rule`, `phase` or `play:`, "
                "or with `#` for a comment."
            )
            return Diagnostic("unknown-declaration", message, hint, self.tokens[0].span)
        wanted = self.describe_expected()
        if stuck.kind in _ENDS:
            message = f"Something is missing after {quoted(self.tokens[at - 1].span.text)}."
            wraps = stuck.kind == "_NL" and self.words[at - 1] in _CONTINUE_A_VALUE
            advice = "To go on in the next line, indent it further." if wraps else self.form()
            hint = f"Go on with {wanted}. {advice}".strip()
            return Diagnostic("unfinished-line", message, hint, stuck.span)
        message = f"{quoted(stuck.span.text)} does not fit here."
        opening = (
            "The line should end before it." if wanted in map(_DESCRIPTIONS.get, _ENDS) else ""
        )
        if stuck.kind == "NUMBER" and "NAME" in expected:
            opening = "A name belongs here, and a name starts with a letter."
        if self.words[0] == "cast" and stuck.text == "in":
            opening = "Put what is cast in brackets, as in `cast (a > b) in NAME`."
        hint = f"{opening or f'This is the place for {wanted}.'} {self.form()}".strip()
        return Diagnostic("unexpected-word", message, hint, stuck.span)

    def describe_expected(self) -> str:
        symbols = self.expected - {"_INDENT", "_DEDENT"}
        if self.at == 0 and self.can_start_with("let"):
            return "a step, such as `move`, `let`, `if` or a player's decision"
        if {"NAME", "NUMBER", "STRING"} <= symbols:
            return "a value, such as a name or a number"
        if "*" in symbols:
            symbols = symbols - _CONTINUE_A_VALUE or {"_NL"}
        elif "." in symbols and len(symbols) > 3:
            symbols = symbols - {".", "will", "cannot", *CLOSERS}
        ordered = sorted(symbols, key=lambda symbol: (symbol in _ENDS, symbol))
        return one_of([_DESCRIPTIONS.get(symbol, f"`{symbol}`") for symbol in ordered[:8]])
