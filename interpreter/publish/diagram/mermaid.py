"""A game's phases as a Mermaid flowchart."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterator

from ...base.source import Span
from ...check.context import Definition
from ...check.declarations.scopes import documents
from ...check.rulebook import Rules
from ...syntax import nodes as ast
from ..english.words import spoken
from .graph import Step, phase_graph

_LONGEST_REASON = 44
_MOST_REASONS = 3
_LOOPS = ast.For | ast.Repeat | ast.RepeatTimes | ast.RepeatUntil | ast.Turns
_OPENERS = _LOOPS | ast.Together | ast.Secretly | ast.Arm


def flowchart(rules: Rules) -> str:
    """Mermaid source with a box for each phase and ending, and an arrow for each step."""
    graph, reasons = phase_graph(rules), dict[Span, tuple[str, ...]]()
    for document in documents(rules.bundle.layers):
        for declaration in document.declarations:
            _note_reasons(declaration, (), reasons)
    setup, play = (
        next(d for d in graph if d is rules.checker.builtins[n]) for n in ("setup", "play")
    )
    if setup.scope.is_module and not setup.changes:
        del graph[setup]
    endings = [step.target for steps in graph.values() for step in steps]
    endings += [ending.text for ending in rules.endings]
    ids = {target: f"n{at}" for at, target in enumerate(dict.fromkeys([*graph, *endings]))}
    lines = ['start(("Start"))', 'finish(("End"))']
    for target, name in ids.items():
        if isinstance(target, str):
            lines += [f'{name}(["{_text(target)}"]) -.-> finish']
        else:
            lines += [f'{name}["{_box(target)}"]']
    lines += [" ==> ".join(["start", *(ids[d] for d in (setup, play) if d in graph), "finish"])]
    for definition, steps in graph.items():
        for target, label in _arrows(steps, reasons):
            arrow = "-.->" if isinstance(target, str) else "-->"
            arrow += f'|"{label}"|' if label else ""
            lines += [f"{ids[definition]} {arrow} {ids[target]}"]
    lines += [f'{ids[play]} -.->|"at any time"| {ids[ending.text]}' for ending in rules.endings]
    return "\n    ".join(["flowchart TD", *lines])


def _text(words: str) -> str:
    """Anything that Mermaid could take for its own is written as a character's number."""
    return re.sub(r"[^\w ,.']", lambda found: f"#{ord(found[0])};", words.replace("_", " ")) or " "


def _box(definition: Definition) -> str:
    owner = f"{definition.owner} " if definition.owner else ""
    bodies = [definition.body, *(c.node.body for c in definition.changes if not c.members)]
    actions = [
        n.name.text for body in bodies for n in ast.every_node(body) if isinstance(n, ast.Action)
    ]
    menu = textwrap.wrap(f"({', '.join(dict.fromkeys(actions))})", 30) if actions else []
    return "<br>".join(map(_text, [spoken(owner + definition.name), *menu]))


def _note_reasons(
    node: ast.Node, outer: tuple[str, ...], found: dict[Span, tuple[str, ...]]
) -> None:
    """For each piece of the rulebook: the loops, tests and actions that it stands under."""
    found[node.span] = outer
    for child in node.children:
        reason = ""
        if isinstance(node, _OPENERS) and isinstance(child, ast.Block):
            span, last = node.span, node.children[-2].span if len(node.children) > 1 else None
            whole = last and Span(
                span.source, span.line, span.column, last.end_line, last.end_column
            )
            reason = (
                whole.text + " times" * isinstance(node, ast.RepeatTimes) if whole else "repeat"
            )
        elif isinstance(node, ast.Action) and child in node.body:
            reason = f"on {node.name.text}"
        elif isinstance(node, ast.Listing) and child in node.body:
            reason = f"with {ast.span_of(node.members).text}"
        elif isinstance(node, ast.Else):
            reason = "otherwise"
        _note_reasons(child, (*outer, reason) if reason else outer, found)


def _arrows(
    steps: list[Step], reasons: dict[Span, tuple[str, ...]]
) -> Iterator[tuple[Definition | str, str]]:
    """One arrow for each target. Steps in a sequence are numbered; alternatives are not."""
    chosen = {
        step: next(
            (r for r in reasons.get(step.span, ())[::-1] if r.startswith(("on ", "with "))), ""
        )
        for step in steps
    }
    in_order = [s for s in steps if not chosen[s] and not isinstance(s.target, str)]
    labels: dict[Definition | str, dict[str, None]] = {}
    for step in steps:
        innermost = chosen[step] or "".join(reasons.get(step.span, ())[-1:])
        label = textwrap.shorten(innermost, _LONGEST_REASON, placeholder=" ...")
        if step in in_order and len(in_order) > 1:
            label = f"step {in_order.index(step) + 1}" + (f", {label}" if label else "")
        labels.setdefault(step.target, {})[label] = None
    for target, found in labels.items():
        shown = [label for label in found if label]
        shown[_MOST_REASONS:] = ["and more"] if len(shown) > _MOST_REASONS else []
        yield target, "<br>".join(map(_text, shown))
