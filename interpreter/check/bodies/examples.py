"""Checks examples: the lines that set a position, script play and state what to expect."""

from __future__ import annotations

from dataclasses import dataclass

from ...base.diagnostics import mistake
from ...base.source import Span
from ...model.expr import Const, Effect, Expr, Local
from ...model.tree import Assign, Routine, Script, Statement
from ...model.types import FLAG, NUMBER, Type
from ...syntax.nodes import Node
from ..context import Checker, Context, Scope, Value, every_node
from . import expressions as ex
from . import moves, statements


@dataclass(frozen=True)
class Settings:
    """The table that an example is written for."""

    players: int | None
    options: tuple[tuple[str, int | bool | str], ...]


@dataclass(eq=False)
class Example:
    title: str
    span: Span
    routine: Routine


def settings(node: Node) -> Settings:
    players, options = None, list[tuple[str, int | bool | str]]()
    for setting in node.listed(1):
        if setting.kind == "seat_count" and setting[1].text in ("players", "player"):
            players = int(setting[0].text)
            continue
        written = setting[1].span.text.replace(" ", "")
        if setting.kind == "seat_count" or setting[1].kind not in ("name", "number", "negate"):
            hint = "Write `with 4 players`, or `with OPTION = VALUE`."
            raise mistake("bad-example", setting.span, "An example cannot set this.", hint)
        options.append((setting[0].text, written))
    return Settings(players, tuple(options))


def example_scope(game: Scope, checker: Checker) -> Scope:
    """The game's names, with `p1`, `p2` and so on for the players."""
    scope = Scope(False, True, dict(game.names), dict(game.declared_at), game.kinds, game.uses)
    for seat in checker.player.values:
        scope.names[f"p{seat + 1}"] = Value(Const(seat), Type(checker.player))
    return scope


def example(node: Node, cx: Context) -> Example:
    title = ex.plain_text(node[0])
    cx.routine, cx.in_example = Routine(title, node.span, is_rule=False), True
    cx.routine.body = statements.block(node[2], cx)
    if not any(part.kind in ("expect", "cannot_choose", "will_have") for part in every_node(node)):
        hint = "Add a line such as `expect p1.points == 5`."
        raise mistake("bad-example", node[0].span, "This example expects nothing.", hint)
    return Example(title, node.span, cx.routine)


def script(node: Node, cx: Context) -> list[Statement]:
    if not cx.scope.for_examples:
        hint = "To state a rule that must hold in play, write `always CONDITION` at the top level."
        raise mistake("misplaced", node.span, "This line belongs in an example.", hint)
    span, player = node.span, Type(cx.checker.player)
    if node.kind == "expect":
        return [_expect(node[0], cx)]
    if node.kind == "given":
        cure = f"`given` is for piles, decks and slots. Write `{node[0].span.text} = ...` alone."
        zone = moves.zone(node[0], cx, if_variable=cure)
        pieces = ex.typed(Node("list", node[1].span, (node[1],)), cx, zone.store.type)
        return [Script(span, "given", (pieces, *zone.index), (zone.store.type,), zone.store)]
    if node.kind == "will_give":
        if not node[0].is_word("chance"):
            hint = "Write `chance will give 3`, or `p1 will choose ...`."
            raise mistake("bad-example", node[0].span, "Only chance gives outcomes.", hint)
        outcomes = [ex.value(part, cx) for part in node[1].children]
        return [Script(span, "give", (found.expr,), (found.type,)) for found in outcomes]
    seat = ex.typed(node[0], cx, player)
    if node.kind == "will_pass":
        return [Script(span, "choose", (seat,), ())]
    if node.kind == "will_have":
        return [Script(span, "have", (seat, Const(int(node[1].text))), (NUMBER,))]
    action, given = _answer(node[1], cx)
    found = [ex.value(part, cx) for part in given]
    values, types = tuple(f.expr for f in found), tuple(f.type for f in found)
    made = Script(span, "choose", (seat, *values), types, action=action)
    if node.kind == "cannot_choose":
        made.verb = "cannot"
    return [made]


def _answer(node: Node, cx: Context) -> tuple[str | None, list[Node]]:
    """`elect(kiwi)` and `research` name actions; anything else is the value chosen."""
    head = node[0] if node.kind == "call" else node
    if head.kind == "name" and head.text in cx.checker.action_names:
        if node.kind == "call":
            return head.text, node.listed(1)
        return head.text, [node] if isinstance(cx.find(node), Value) else []
    return None, [node]


def _expect(node: Node, cx: Context) -> Statement:
    is_comparison = node.kind == "compare"
    if is_comparison and node[0].kind == "call" and node[0][0].is_word("chance"):
        ex.check_count(node[0], node[0].listed(1), "chance", ["CONDITION"])
        if not cx.in_example:
            hint = "Move this line into the example."
            raise mistake("misplaced", node.span, "`chance` cannot stand in a phase.", hint)
        odds = node[2]
        parts = [odds[0], odds[1]] if odds.kind == "divide" else [odds]
        fraction = [ex.fixed_number(part, cx) for part in parts] + [1]
        if node[1].text != "==" or fraction[1] == 0:
            hint = "Write `expect chance(CONDITION) == 7/10`."
            raise mistake(
                "bad-example", node.span, "A chance is compared with an exact fraction.", hint
            )
        test = ex.typed(node[0][1][0], cx, FLAG)
        return Script(node.span, "chance", (test, Const(fraction[0]), Const(fraction[1])), (FLAG,))
    if not is_comparison:
        return Script(node.span, "expect", (ex.typed(node, cx, FLAG),), ())
    # Name the left side, so that it runs once and a failure can say what it was.
    left = ex.value(node[0], cx)
    left = ex.untested(left) if node[1].text in ("==", "!=") else left
    held = Local("left", left.type)
    inner = cx.inner()
    shown: Expr = left.expr if ex.is_unordered(left) else held
    inner.names["left side"] = Value(shown, left.type)
    renamed = Node("name", node[0].span, text="left side")
    test = ex.typed(Node("compare", node.span, (renamed, node[1], node[2])), inner, FLAG)
    keep = Effect((Assign(node.span, held, left.expr),), test)
    return Script(node.span, "expect", (keep, held), (left.type,), labels=(node[0].span.text,))
