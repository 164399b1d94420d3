"""Warnings about what is legal but surely not meant, found without playing the game."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise

from ...base.codes import Code
from ...base.diagnostics import Diagnostic, did_you_mean, nearest
from ...base.names import identifier
from ...base.source import Source, Span
from ...base.text import quoted
from ...loading.bundle import Bundle, Document
from ...loading.tables.rows import BUILT_IN_COLUMNS
from ...model import tree
from ...model.expr import Call, Effect, Expr, Get, Op, descend
from ...syntax import nodes as ast
from ..declarations.scopes import SPECIAL, documents
from ..rulebook import Rules, example_nodes
from .list_warnings import list_warnings

_LEAVING = {ast.Return: "return", ast.Stop: "stop", ast.EndGame: "end game", ast.Fail: "fail"}
_COMPARISONS = {
    "==": int.__eq__,
    "!=": int.__ne__,
    "<": int.__lt__,
    "<=": int.__le__,
    ">": int.__gt__,
    ">=": int.__ge__,
}


def own_sources(bundle: Bundle) -> set[Source]:
    """The files that this rulebook's author wrote: not its base's, and not the library's."""
    inherited = _sources(bundle.layers[:-1])
    beside = filter(None, [bundle.examples, bundle.layers[-1].strategies])
    own = _sources([bundle.layers[-1], *beside]) - inherited
    return {source for source in own if not source.name.startswith("stdlib/")}


def _sources(files: list[Document]) -> set[Source]:
    return {s for d in documents(files) for s in (d.source, *(t.source for t in d.tables.values()))}


def find_warnings(rules: Rules) -> list[Diagnostic]:
    layer, own = rules.bundle.layers[-1], own_sources(rules.bundle)
    found = [*_never_used(rules), *_unused_modules(rules), *_misspelt_columns(rules)]
    found += _unknown_tracks(rules)
    found += [*_open_secrets(rules), *_telling_moves(rules)]
    found += [*list_warnings(rules), *rules.bundle.warnings, *rules.checker.warnings]
    for declaration in layer.declarations:
        if not isinstance(declaration, ast.Example):
            nodes = ast.every_node(declaration)
            found += [*_never_reached(nodes), *_unused_names(nodes)]
    return [warning for warning in dict.fromkeys(found) if warning.span.source in own]


def _warning(code: Code, span: Span, message: str, hint: str) -> Diagnostic:
    return Diagnostic(code, message, hint, span, "warning")


def _words(nodes: Iterable[ast.Node]) -> set[str]:
    return {part.text for part in ast.every_node(*nodes) if isinstance(part, ast.Name)}


def _never_used(rules: Rules) -> Iterator[Diagnostic]:
    checker, source = rules.checker, rules.bundle.layers[-1].source
    # The checker has not been through these, so any mention in them counts.
    unchecked = [d.body for d in checker.definitions if not d.instances]
    mentioned = _words([*example_nodes(rules.bundle), *unchecked])
    things: list[tuple[object, str, str, Span | None, str]] = []
    for d in checker.definitions:
        if d.name not in SPECIAL or d.owner:
            cure = "Use it where it matters" if d.is_rule else "Call it from `play` or a phase"
            things.append((d, "rule" if d.is_rule else "phase", d.name, d.span, cure))
    for s in checker.stores:
        if not (s.internal or s.is_clock):
            things.append((s, s.shape, s.name, s.span, "Use it in the rules"))
    things += [(c, "table", c.name, c.span, "Use it in the rules") for c in checker.charts]
    gridded = {board.kind for board in checker.boards if board.lattice or board.whole}
    for k in checker.kinds:
        if k not in gridded:
            things.append((k, "kind", k.name, k.span, f"Give it a `pile NAME of {k.name}`"))
    inherited = rules.bundle.layers[-2].header if len(rules.bundle.layers) > 1 else None
    for name, option in rules.bundle.header.options.items():
        if not (inherited and name in inherited.options):
            things.append((name, "option", name, option.span, "Use it in the rules"))
    for thing, what, name, span, cure in things:
        if span and span.source is source and thing not in checker.used and name not in mentioned:
            message = f"The {what} `{name}` is never used."
            yield _warning("never-used", span, message, f"{cure}, or remove it.")


def _unused_modules(rules: Rules) -> Iterator[Diagnostic]:
    layer = rules.bundle.layers[-1]
    written = (*layer.declarations, *example_nodes(rules.bundle))
    mentioned = _words(node for node in written if not isinstance(node, ast.Use))
    for name in (n for node in written if isinstance(node, ast.Use) for n in node.modules):
        for module in layer.uses:
            scope = rules.checker.scopes[module]
            offered = {*scope.names, *(member for kind in scope.kinds for member in kind.numbers)}
            only_offers = all(isinstance(n, ast.Use | ast.Routine) for n in module.declarations)
            is_named = module.source.name.replace("\\", "/").split("/")[-1] == f"{name.text}.rules"
            if is_named and only_offers and not offered & mentioned:
                message = f"Nothing from the module `{name.text}` is used."
                yield _warning("never-used", name.span, message, "Remove it from this line.")


def _misspelt_columns(rules: Rules) -> Iterator[Diagnostic]:
    """A table may have columns of notes, but one that is nearly a real column is a slip."""
    known = set(BUILT_IN_COLUMNS)
    known |= {identifier(name) for kind in rules.checker.kinds for name in kind.attributes}
    for table in rules.bundle.layers[-1].tables.values():
        for column, span in list(table.columns.items())[:200]:
            close = None if column in known else nearest(column[:80], known)
            if close and abs(len(close) - len(column)) <= 2 and column not in ("note", "notes"):
                message = f"The column `{column}` is never read."
                yield _warning("never-used", span, message, f"Did you mean `{close}`?")


def _unknown_tracks(rules: Rules) -> Iterator[Diagnostic]:
    known = {store.name for store in rules.checker.stores if not store.is_zone and store.span}
    for prop in rules.bundle.header.props.values():
        for name in prop.tracks:
            if prop.span and name not in known:
                message = f"{quoted(prop.name)} tracks {quoted(name)}, which is not a variable."
                hint = did_you_mean(name[:80], known, "Name a variable, or remove it.")
                yield _warning("unknown-name", prop.span, message, hint)


def _unused_names(nodes: list[ast.Node]) -> Iterator[Diagnostic]:
    mentions = Counter(node.text for node in nodes if isinstance(node, ast.Name))
    for node in nodes:
        if isinstance(node, ast.Let) and mentions[node.name.text] == 1:
            message = f"`{node.name.text}` is given a value that is never used."
            hint = f"Use it, or remove it. To change a variable, write `{node.name.text} = ...`."
            yield _warning("never-used", node.name.span, message, hint)


def _never_reached(nodes: list[ast.Node]) -> Iterator[Diagnostic]:
    for node in nodes:
        if isinstance(node, ast.Block):
            for before, after in pairwise(node.statements):
                if reason := _dead_end(before):
                    message = f"Play never reaches this line, because {reason}."
                    hint = "Move it up, remove it, or check the indentation of both lines."
                    yield _warning("never-reached", after.span, message, hint)
                    break
        elif isinstance(node, ast.Arm) and _is_never(node.test):
            message = "This test never holds, so play never reaches what is under it."
            yield _warning("never-reached", node.test.span, message, "Correct it, or remove it.")


def _dead_end(node: ast.Node) -> str | None:
    if type(node) in _LEAVING:
        return f"of the `{_LEAVING[type(node)]}` on line {node.span.line}"
    if isinstance(node, ast.Repeat) and not any(
        isinstance(part, ast.Stop) for part in ast.every_node(node)
    ):
        return f"the `repeat` on line {node.span.line} has no `stop`"
    return None


def _is_never(test: ast.Node) -> bool:
    match test:
        case ast.Compare(left=ast.Number(text=left), right=ast.Number(text=right)):
            return not _COMPARISONS[test.sign.text](int(left), int(right))
    return test.is_word("no")


def _open_secrets(rules: Rules) -> Iterator[Diagnostic]:
    """A choice or roll that the whole table hears, put straight into a private variable."""
    routines = [rules.routines[name] for name in ("setup", "play")]
    seen = set(routines)
    for routine in routines:
        heard: set[Expr] = set()
        for step in _in_the_open(routine.body):
            if isinstance(step, tree.Decide):
                heard |= {p.local for action in step.actions for p in action.picks if not p.secret}
            elif isinstance(step, tree.Roll):
                heard.add(step.into)
            elif isinstance(step, tree.Assign) and isinstance(step.target, Get):
                store, value = step.target.store, step.value
                if isinstance(value, Op) and value.name == "within":  # the test of its range
                    value = value.args[0]
                value = value.value if isinstance(value, Effect) else value
                if store.visibility != "public" and not store.internal and value in heard:
                    message = f"`{store.name}` is secret, but everyone hears what is put in it."
                    hint = "Choose or roll under `secretly p:`, or choose under `together`."
                    yield _warning("open-secret", step.span, message, hint)
            for part in (part for whole in step.expressions() for part in descend(whole)):
                if isinstance(part, Call) and part.routine not in seen:
                    seen.add(part.routine)
                    routines.append(part.routine)


def _telling_moves(rules: Rules) -> Iterator[Diagnostic]:
    for step in (step for routine in rules.graph for step in tree.statements_in(routine.body)):
        if isinstance(step, tree.Move) and step.betrays:
            message = (
                f"The secret `{step.betrays}` decides what moves here, "
                "so those who see the move can work it out."
            )
            hint = (
                "To keep it secret, move from a `hidden` zone or under `secretly p:`, and always "
                'as many pieces. If the table may know, write `openly(VALUE, "What it is")`.'
            )
            yield _warning("telling-move", step.span, message, hint)


def _in_the_open(body: list[tree.Statement]) -> Iterator[tree.Statement]:
    for step in body:
        if not isinstance(step, tree.Sealed):
            for part in (part for whole in step.expressions() for part in descend(whole)):
                if isinstance(part, Effect):
                    yield from _in_the_open(list(part.statements))
            yield step
            for block in step.blocks():
                yield from _in_the_open(block)
