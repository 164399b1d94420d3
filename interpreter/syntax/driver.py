"""Runs the grammar's table over tokens, and decides which words are keywords.

A stack is never changed, only built upon, so going back to try a word as a name, or a whole line
with a mistake mended, costs nothing.
"""

from __future__ import annotations

from dataclasses import dataclass

from ..base.source import Span
from .lalr import KEYWORDS, RESERVED, ParseTable, parse_table
from .lexer import Token, between, just_after
from .nodes import Node

LAYOUT = ("_NL", "_INDENT", "_DEDENT", "$END")
_LEAVES = {"NAME": "name", "NUMBER": "number", "COMPARE": "operator"}
_SECTIONS = ("setup", "play", "winners")  # `play:` is never a variable

# A list is an inlined rule. Lists nest until a node is built, to keep long ones linear.
Value = Node | None | list["Value"]


@dataclass(slots=True, eq=False, repr=False)
class Stack:
    state: int
    value: Value
    span: Span | None  # of the real tokens that make up the value
    below: Stack | None
    reduction: tuple[int, Stack] | None = None  # so that a second try builds no node twice


@dataclass
class Failure:
    """The furthest token that any reading reached, and the readings that reached it."""

    position: int
    stacks: list[Stack]

    def accepts(self, symbol: str, near: Token) -> bool:
        token = Token(symbol, symbol, near.span)
        return any(feed(stack, symbol, token) for stack in self.stacks)

    def expected(self, near: Token) -> set[str]:
        actions = parse_table().actions
        symbols = {symbol for stack in self.stacks for symbol in actions[stack.state]}
        return {s for s in symbols if not s.startswith("<") and self.accepts(s, near)}


def begin(rule: str) -> Stack:
    return Stack(parse_table().starts[rule], None, None, None)


def layout(kind: str, after: Token) -> Token:
    return Token(kind, "", just_after(after.span))


def feed(stack: Stack, symbol: str, token: Token) -> Stack | None:
    """The stack with `token` read as `symbol`, or None if the grammar has no place for it."""
    table = parse_table()
    actions = table.actions
    while (action := actions[stack.state].get(symbol)) is not None:
        if action >= 0:
            leaf = _LEAVES.get(symbol)
            value = Node(leaf, token.span, (), token.text) if leaf else token.node
            return Stack(action, value, None if symbol in LAYOUT else token.span, stack)
        if stack.reduction is None or stack.reduction[0] != action:
            stack.reduction = (action, _reduce(stack, table, ~action, token))
        stack = stack.reduction[1]
        if symbol == "$END" and stack.state in table.ends.values():
            return stack
    return None


def _reduce(stack: Stack, table: ParseTable, production: int, ahead: Token) -> Stack:
    origin, length, kind, collapses, positions = table.productions[production]
    if collapses and length == len(positions) == 1 and stack.below and type(stack.value) is Node:
        return Stack(table.actions[stack.below.state][origin], stack.value, stack.span, stack.below)
    taken = []
    for _ in range(length):
        taken.append(stack)
        assert stack.below
        stack = stack.below
    taken.reverse()
    spans = [entry.span for entry in taken if entry.span]
    span = between(spans[0], spans[-1]) if len(spans) > 1 else next(iter(spans), None)
    parts: list[Value] = [None if at < 0 else taken[at].value for at in positions]
    built: Value = parts
    if kind:
        flat = _flatten(parts)
        place = span or just_after(stack.span or ahead.span)
        built = flat[0] if collapses and len(flat) == 1 else Node(kind, place, flat)
    return Stack(table.actions[stack.state][origin], built, span, stack)


def _flatten(parts: list[Value]) -> tuple[Node | None, ...]:
    backwards: list[Node | None] = []
    while parts:
        part = parts.pop()
        if isinstance(part, list):
            parts += part
        else:
            backwards.append(part)
    return tuple(reversed(backwards))


def read(stack: Stack, tokens: list[Token]) -> Stack | Failure:
    """Reads one line. A word that may be a keyword or a name is whichever lets the line parse."""
    failure = Failure(0, [])
    untried: list[tuple[int, Stack, str]] = []
    second_tries = 10 * len(tokens) + 100  # no real line comes near; a contrived one stays linear
    position, symbol = 0, ""
    while position < len(tokens):
        token = tokens[position]
        if not symbol:
            symbol = token.kind
            if symbol == "NAME" and token.text in KEYWORDS:
                symbol, *others = _readings(stack, tokens, position)
                untried += [(position, stack, other) for other in others]
        if fed := feed(stack, symbol, token):
            position, stack, symbol = position + 1, fed, ""
            second_tries -= position <= failure.position
            continue
        if position > failure.position:
            failure = Failure(position, [])
        if position == failure.position and len(failure.stacks) < 8:
            failure.stacks.append(stack)
        if not untried or second_tries < 0:
            return failure
        position, stack, symbol = untried.pop()
    return stack


def _readings(stack: Stack, tokens: list[Token], position: int) -> tuple[str, ...]:
    """What a keyword's spelling may be here, the likelier first."""
    token = tokens[position]
    word = token.text
    if word in RESERVED:
        return (word,)
    if word not in parse_table().actions[stack.state]:
        return ("NAME",)
    following = tokens[min(position + 1, len(tokens) - 1)]
    if word in _SECTIONS and following.kind == ":" and feed(stack, word, token):
        return (word,)
    if following.kind in ("(", "[") and token.touches(following) and word != "expect":
        follows_value = isinstance(stack.value, Node) or tokens[position - 1].kind in (")", "]")
        if position == 0 or not follows_value:
            return ("NAME", word)
    return (word, "NAME")
