"""Why a move is not allowed, in the game's words and never as an expression."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

from ...base.source import Span
from ...base.text import capitalised
from ...check.context import Definition
from ...compile import ir
from ...machine.decisions.decision import Decision
from ...machine.engine import Engine
from ...machine.internal import engine_behind, question_of, solver_of
from ...machine.values import spoken
from ...model.expr import Local
from ...syntax import nodes as ast
from ..story.english import first_sentence

UNEXPLAINED = "The rules do not allow that just now."
_SIGNS = {"==": "", "!=": "not ", "<=": "at most ", ">=": "at least ", "<": "below ", ">": "above "}
_STATES = ("is", "are", "has", "have", "can", "may", "must")


def _descend(node: ast.Node) -> Iterator[ast.Node]:
    yield node
    for child in node.children:
        yield from _descend(child)


@lru_cache(maxsize=4)
def _written(engine: Engine) -> dict[Span, ast.Node]:
    """The outermost piece of the rulebook at each place in its text."""
    found: dict[Span, ast.Node] = {}
    wholes = [node for file in engine.rules.bundle.layers for node in file.declarations]
    for whole in (*wholes, *(d.body for d in engine.checker.definitions if d.scope.is_module)):
        for node in _descend(whole):
            found.setdefault(node.span, node)
    return found


class Paraphrase:
    """Puts simple expressions into words. `you` is the rulebook's name for the player."""

    def __init__(self, engine: Engine, you: str) -> None:
        self._engine, self._you = engine, you

    def _is_you(self, node: ast.Node) -> bool:
        return node.is_word(self._you)

    def noun(self, node: ast.Node) -> str | None:
        """A value in words, if it is simple enough."""
        match node:
            case ast.Brackets():
                return self.noun(node.value)
            case ast.Number():
                return f"{int(node.text):,}"
            case ast.String() if "{" not in node.text:
                return f'"{node.text}"'
            case ast.Name():
                option = self._engine.rules.options.get(node.text)
                if type(option) is int:
                    return f"{option:,}"
                return "you" if self._is_you(node) else self._label(node.text)
            case ast.Field() if holder := self.noun(node.holder):
                whose = "your" if holder == "you" else f"{holder}'s"
                return f"{whose} {self._label(node.name.text)}"
            case ast.Call(callee=ast.Name(text="count"), arguments=(items,)):
                return (counted := self.noun(items)) and f"the number of {counted}"
            case ast.Call(callee=ast.Name(text="distinct"), arguments=(items,)):
                return (counted := self.noun(items)) and f"different {counted}"
            case ast.Call(callee=ast.Name(text=name), arguments=(one,)) if self._is_you(one):
                is_own = name not in ("first", "last", "after", "before")
                return f"your {spoken(name)}" if is_own else None
        return None

    def _label(self, name: str) -> str:
        return spoken(next((s.label for s in self._engine.stores if s.name == name), name))

    def clause(self, node: ast.Node, holds: bool = True) -> str | None:
        """A test in words, or its opposite, if it is simple enough."""
        no = "" if holds else "not "
        match node:
            case ast.Brackets():
                return self.clause(node.value, holds)
            case ast.Not():
                return self.clause(node.value, not holds)
            case ast.And() | ast.Or():
                parts = self.clause(node.left, holds), self.clause(node.right, holds)
                word = " and " if isinstance(node, ast.And) == holds else " or "
                return word.join(filter(None, parts)) if all(parts) else None
            case ast.Is() if thing := self.noun(node.value):
                is_lacking = holds != isinstance(node, ast.IsNot)
                if thing.startswith("your "):
                    return f"you have {'no' if is_lacking else 'some'} {thing[5:]}"
                return f"{thing} {_be(thing)} {'' if is_lacking else 'not '}{node.word.text}"
            case ast.In() | ast.NotIn():
                item, items = self.noun(node.left), self.noun(node.right)
                no = "" if holds == isinstance(node, ast.In) else "not "
                return item and items and f"{item} {_be(item)} {no}in {items}"
            case ast.Compare() if holds:
                left, right, sign = self.noun(node.left), self.noun(node.right), node.sign.text
                if left and right == "0" and sign in ("==", ">") and left.endswith("ed"):
                    return f"{'nothing' if sign == '==' else 'something'} is {left}"
                return left and right and f"{left} {_be(left)} {_SIGNS[sign]}{right}"
            case ast.Name() | ast.Field() | ast.Call():
                return _stated(node, no)
        return None

    def prose(self, node: ast.Node) -> str | None:
        """The first sentence above the first rule that it names, if there is one."""
        names = [part.text for part in _descend(node) if isinstance(part, ast.Name)]
        rules = [d for d in self._engine.checker.definitions if _is_explained(d)]
        found = (rule.span.prose for name in names for rule in rules if rule.name == name)
        return next(map(first_sentence, found), None)

    def _prose_of_let(self, name: ast.Name) -> str | None:
        """The first sentence above the nearest `let` that gives a name its value."""
        lets = [
            node.span
            for node in _written(self._engine).values()
            if isinstance(node, ast.Let) and node.name.text == name.text
            if node.span.source is name.span.source and node.span.line < name.span.line
        ]
        nearest = max(lets, key=lambda span: span.line, default=None)
        return first_sentence(nearest.prose) if nearest else None

    def unmet(self, node: ast.Node) -> str:
        """Why a condition stands in the way. A rule's own prose says that best."""
        inner = node.value if isinstance(node, ast.Not) else node
        named = inner.callee if isinstance(inner, ast.Call) else inner
        if isinstance(named, ast.Name) and (prose := self.prose(named)):
            return prose
        if isinstance(node, ast.Name) and (prose := self._prose_of_let(node)):
            return prose
        if (denial := _stated(node, "not ")) and denial.startswith(("you may ", "you can ")):
            return f"{denial.replace('can not', 'cannot')} just now."
        if clause := self.clause(node):
            return f"Only if {clause}."
        return self.prose(node) or UNEXPLAINED


def _is_explained(rule: Definition) -> bool:
    return rule.is_rule and bool(rule.span.prose) and not rule.scope.is_module


def _be(subject: str) -> str:
    is_plural = re.search(r"[^su]s$", subject) and not subject.startswith("the number")
    return "are" if is_plural or subject == "you" else "is"


def _stated(node: ast.Node, no: str) -> str | None:
    """A flag whose name is a statement, such as `election_is_due` or `may_raise`."""
    name = node.callee if isinstance(node, ast.Call) else node
    name = name.name if isinstance(name, ast.Field) else name
    words = name.text.split("_") if isinstance(name, ast.Name) else []
    at = next((n for n, word in enumerate(words) if word in _STATES), None)
    if at is None or at == len(words) - 1:
        return None
    verb, rest = words[at], " ".join(words[at + 1 :])
    subject = " ".join(words[:at]) or ("it" if verb == "is" else "you")
    return f"{subject} {'have' if (subject, verb) == ('you', 'has') else verb} {no}{rest}"


def _paraphrase(decision: Decision) -> Paraphrase:
    chooser = question_of(decision).written.seat
    return Paraphrase(engine_behind(decision), chooser.name if isinstance(chooser, Local) else "")


def unmet(decision: Decision, condition: Span) -> str:
    """A sentence on a condition of this decision that does not hold."""
    node = _written(engine_behind(decision)).get(condition)
    return capitalised(_paraphrase(decision).unmet(node)) if node else UNEXPLAINED


def obstacle(decision: Decision, action: ir.Action) -> str:
    """A sentence on why an action cannot be chosen."""
    solver = solver_of(decision)
    for span, test in action.conditions:
        if not solver.ask(test):
            return unmet(decision, span)
    first = action.picks[0]
    is_one, name = first.written.form == "one", spoken(first.local.name)
    fewest = 1 if is_one else solver.ask(first.low)
    if len(solver.ask(first.options)) < fewest and first.written.form != "split":
        kind = first.local.type.kind
        thing = spoken(kind.name).lower() if len(name) < 3 or name.endswith("ed") else name
        lack = f"There is no {thing} to choose." if is_one else "There are too few to choose from."
        node = _written(engine_behind(decision)).get(first.written.span)
        source = node.options if isinstance(node, ast.Pick) else None
        why = source and _paraphrase(decision).prose(source)
        return f"{lack} {why}" if why else lack
    waiting = [span for pick in action.picks for span, _ in pick.conditions]
    return unmet(decision, waiting[0]) if len(waiting) == 1 else UNEXPLAINED
