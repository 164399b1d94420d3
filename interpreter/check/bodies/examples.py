"""Checks examples: the lines that set a position, script play and state what to expect."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from ...base.diagnostics import mistake
from ...base.source import Span
from ...model.expr import Const, Effect, Expr, Local
from ...model.tree import Assign, Routine, Script, Statement
from ...model.types import FLAG, NUMBER, Type
from ...syntax import nodes as ast
from ..context import Checker, Context, Scope, Value
from . import expressions as ex
from . import moves, statements


@dataclass(frozen=True)
class Settings:
    """The number of players and the options that an example is written for."""

    players: int | None
    options: tuple[tuple[str, int | bool | str], ...]


@dataclass(eq=False)
class Example:
    """A checked example, as a routine that scripts a game."""

    title: str
    span: Span
    routine: Routine


def settings(node: ast.Example) -> Settings:
    players, options = None, list[tuple[str, int | bool | str]]()
    for setting in node.settings:
        match setting:
            case ast.SeatCount() if setting.noun.text in ("players", "player"):
                players = int(setting.count.text)
            case ast.OptionValue(value=ast.Name() | ast.Number() | ast.Negate()):
                options.append((setting.name.text, setting.value.span.text.replace(" ", "")))
            case _:
                hint = "Write `with 4 players`, or `with OPTION = VALUE`."
                raise mistake("bad-example", setting.span, "An example cannot set this.", hint)
    return Settings(players, tuple(options))


def example_scope(game: Scope, checker: Checker) -> Scope:
    """The game's names, with `p1`, `p2` and so on for the players."""
    scope = Scope(False, True, dict(game.names), dict(game.declared_at), game.kinds, game.uses)
    for seat in checker.player.values:
        scope.names[f"p{seat + 1}"] = Value(Const(seat), Type(checker.player))
    return scope


def example(node: ast.Example, cx: Context) -> Example:
    title = ex.plain_text(node.title)
    cx.routine, cx.in_example = Routine(title, node.span, is_rule=False), True
    cx.routine.body = statements.block(node.body, cx)
    if not any(
        isinstance(part, ast.Expect | ast.CannotChoose | ast.WillHave)
        for part in ast.every_node(node)
    ):
        hint = "Add a line such as `expect p1.points == 5`."
        raise mistake("bad-example", node.title.span, "This example expects nothing.", hint)
    return Example(title, node.span, cx.routine)


def script(node: ast.ExampleLine, cx: Context) -> list[Statement]:
    if not cx.scope.for_examples:
        hint = "To state a rule that must hold in play, write `always CONDITION` at the top level."
        raise mistake("misplaced", node.span, "This line belongs in an example.", hint)
    span, player = node.span, Type(cx.checker.player)
    if isinstance(node, ast.Expect):
        return [_expect(node.test, cx)]
    if isinstance(node, ast.Given):
        cure = f"`given` is for piles, decks and slots. Write `{node.zone.span.text} = ...` alone."
        zone = moves.zone(node.zone, cx, if_variable=cure)
        pieces = ex.typed(ast.List(ast.span_of(node.pieces), node.pieces), cx, zone.store.type)
        return [Script(span, "given", (pieces, *zone.index), (zone.store.type,), zone.store)]
    if isinstance(node, ast.WillGive):
        if not node.giver.is_word("chance"):
            hint = "Write `chance will give 3`, or `p1 will choose ...`."
            raise mistake("bad-example", node.giver.span, "Only chance gives outcomes.", hint)
        outcomes = [ex.value(part, cx) for part in node.outcomes]
        return [Script(span, "give", (found.expr,), (found.type,)) for found in outcomes]
    seat = ex.typed(node.seat, cx, player)
    if isinstance(node, ast.WillPass):
        return [Script(span, "choose", (seat,), ())]
    if isinstance(node, ast.WillHave):
        return [Script(span, "have", (seat, Const(int(node.count.text))), (NUMBER,))]
    action, given = _answer(node.answer, cx)
    found = [ex.value(part, cx) for part in given]
    values, types = tuple(f.expr for f in found), tuple(f.type for f in found)
    verb: Literal["cannot", "choose"] = "cannot" if isinstance(node, ast.CannotChoose) else "choose"
    return [Script(span, verb, (seat, *values), types, action=action)]


def _answer(node: ast.Expression, cx: Context) -> tuple[str | None, Sequence[ast.Expression]]:
    """`elect(kiwi)` and `research` name actions; anything else is the value chosen."""
    head = node.callee if isinstance(node, ast.Call) else node
    if isinstance(head, ast.Name) and head.text in cx.checker.action_names:
        if isinstance(node, ast.Call):
            return head.text, node.arguments
        return head.text, [node] if isinstance(cx.find(head), Value) else []
    return None, [node]


def _expect(node: ast.Expression, cx: Context) -> Statement:
    if not isinstance(node, ast.Compare):
        return Script(node.span, "expect", (ex.typed(node, cx, FLAG),), ())
    if isinstance(node.left, ast.Call) and node.left.callee.is_word("chance"):
        ex.check_count(node.left, node.left.arguments, "chance", ["CONDITION"])
        if not cx.in_example:
            hint = "Move this line into the example."
            raise mistake("misplaced", node.span, "`chance` cannot stand in a phase.", hint)
        odds = node.right
        parts = [odds.left, odds.right] if isinstance(odds, ast.Divide) else [odds]
        fraction = [ex.fixed_number(part, cx) for part in parts] + [1]
        if node.sign.text != "==" or fraction[1] == 0:
            hint = "Write `expect chance(CONDITION) == 7/10`."
            raise mistake(
                "bad-example", node.span, "A chance is compared with an exact fraction.", hint
            )
        test = ex.typed(node.left.arguments[0], cx, FLAG)
        return Script(node.span, "chance", (test, Const(fraction[0]), Const(fraction[1])), (FLAG,))
    # Name the left side, so that it runs once and a failure can say what it was.
    left = ex.value(node.left, cx)
    left = ex.untested(left) if node.sign.text in ("==", "!=") else left
    held = Local("left", left.type)
    inner = cx.inner()
    shown: Expr = left.expr if ex.is_unordered(left) else held
    inner.names["left side"] = Value(shown, left.type)
    renamed = ast.Name(node.left.span, "left side")
    test = ex.typed(ast.Compare(node.span, renamed, node.sign, node.right), inner, FLAG)
    keep = Effect((Assign(node.span, held, left.expr),), test)
    return Script(node.span, "expect", (keep, held), (left.type,), labels=(node.left.span.text,))
