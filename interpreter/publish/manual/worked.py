"""A rulebook's examples as worked examples."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from ...check.bodies.examples import settings
from ...check.context import Definition, Scope, Value
from ...check.rulebook import example_nodes
from ...model.expr import Const
from ...model.types import FLAG, NUMBER, Type
from ...syntax import nodes as ast
from ..document.parts import Aside, Paragraph, Part, Points, paragraphs
from ..english import steps
from ..english.context import Context, Local, Noun
from ..english.words import listed, lower, sentence
from .topics import Teller


def worked_examples(teller: Teller, everything: bool) -> Iterator[tuple[list[Definition], Aside]]:
    """Those with prose, or all. Each comes with the rules and phases that it tries, last first."""
    for node in example_nodes(teller.rules.bundle):
        if node.span.prose or everything:
            cx, notes = _context(node, teller)
            parts: list[Part] = paragraphs(node.span.prose)
            if not parts:
                parts += [Paragraph(f"With {listed(notes)}:")] if notes else []
                parts.append(Points(steps.steps(node.body.statements, cx), numbered=True))
            lead = "Example." if node.span.prose else f"Example. {sentence(node.title.text)}"
            used = teller.used_in(node.body, cx)[::-1]
            yield sorted(used, key=lambda each: each.is_rule), Aside(lead, parts)


def _context(node: ast.Example, teller: Teller) -> tuple[Context, list[str]]:
    """The example's own players, options and helpers, and words for its settings."""
    rules, game, table = teller.rules, teller.cx.scope, settings(node)
    scope = Scope(False, True, dict(game.names), {}, game.kinds, game.uses)
    for helper in rules.bundle.examples.declarations if rules.bundle.examples else ():
        if isinstance(helper, ast.Routine):
            name, is_rule = helper.name.text, isinstance(helper, ast.Rule)
            found = Definition(name, helper.span, is_rule, scope, helper.body, helper.parameters)
            scope.names[name] = found
    for seat in range(1, rules.bundle.header.max_players + 1):
        scope.names[f"p{seat}"] = Value(Const(seat - 1), Type(rules.checker.player))
    notes, own = [f"{table.players} players"] if table.players else [], dict(table.options)
    cx = replace(teller.cx, scope=scope)
    for name, option in rules.bundle.header.options.items():
        chosen = str(own.get(name, option.default))
        notes += [f"{lower(name)} set to {chosen}"] * (name in own)
        if isinstance(option.default, bool):
            scope.names[name] = Value(Const(int(chosen in ("True", "yes"))), FLAG)
        elif isinstance(option.default, int):
            scope.names[name] = Value(Const(int(chosen)), NUMBER)
        else:
            cx = cx.naming(name, Local(Noun(lower(chosen)), None))
    return cx, notes
