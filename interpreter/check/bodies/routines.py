"""Builds a routine from a definition and the changes that wrap it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from ...base import limits
from ...base.diagnostics import mistake
from ...base.source import Span
from ...model.expr import Call, Const, Expr, Local, op
from ...model.tree import Arm, Assign, Do, If, Return, Routine, Statement, statements_in
from ...model.types import UNKNOWN, Type, common_type
from ...syntax import nodes as ast
from ..context import (
    Change,
    Checker,
    Context,
    Definition,
    Place,
    Scope,
    Value,
    already_reported,
)
from ..declarations.declared_types import written_type
from . import calls, copies, piece_changes, statements
from . import expressions as ex


@dataclass
class Builder:
    """Builds one definition's routine for one signature. Each change wraps it in another."""

    definition: Definition
    signature: calls.Signature
    checker: Checker

    def open(self, span: Span, scope: Scope, names: Sequence[ast.Name]) -> tuple[Routine, Context]:
        """An empty routine, and a context in which its parameters have these names."""
        definition = self.definition
        routine = Routine(definition.name, span, definition.is_rule, from_module=scope.is_module)
        cx = Context(self.checker, scope, routine, dict(self.signature.kinds))
        cx.pure = "a rule" if definition.is_rule else None
        if definition.owner:
            routine.parameters.append(cx.bind("this", Type(definition.owner)))
        for name, argument in zip(names, self.signature.arguments, strict=True):
            if isinstance(argument, Type):
                routine.parameters.append(cx.bind(name, argument))
            elif isinstance(argument, calls.ZoneArgument):
                kinds = argument.store.indexes[: argument.bound]
                index = tuple(Local(name.text, Type(kind)) for kind in kinds)
                routine.parameters += index
                routine.passed_stores += (argument.store.name,)
                cx.define(name, Place(argument.store, index))
            else:
                cx.define(name, argument)
        return routine, cx

    def blank(self, like: Routine | None = None) -> Routine:
        """An empty routine with the definition's parameters, and the result of `like` if given."""
        return self._open_own(like)[0]

    def _open_own(self, like: Routine | None = None) -> tuple[Routine, Context]:
        own = self.definition
        routine, cx = self.open(own.span, own.scope, [part.name for part in own.parameters])
        gives = like.result if like else own.gives
        routine.result = written_type(gives, cx) if isinstance(gives, ast.Node) else gives
        return routine, cx

    def open_change(self, change: Change, under: Routine) -> tuple[Routine, Context]:
        """An empty routine for a change to `under`, and the context for its body."""
        given, wanted = change.node.parameters, self.definition.parameter_names
        ex.check_count(change.node, given, self.definition.name, wanted)
        routine, cx = self.open(change.node.span, change.scope, given)
        routine.result = under.result
        if not isinstance(change.node.body, ast.Block) and not self.definition.is_rule:
            raise mistake(
                "wrong-change",
                change.node.body.span,
                f"`{self.definition.name}` is a phase, so a change to it holds statements.",
                "Write `:` in place of `=`, with `usual` where the old phase should run.",
            )
        return routine, cx

    def offer_usual(self, cx: Context, under: Routine, own: list[Local], more: list[Expr]) -> None:
        """Makes `usual` call `under`, with `own` unless it gives arguments, and then `more`."""

        def usual(
            given: Sequence[ast.Expression] | None, here: Context, node: ast.Node
        ) -> Value | Expr:
            values: list[Expr] = list(own)
            if given is not None:
                signature, values = calls.match_arguments(self.definition, given, node, here)
                values = [*own[: bool(self.definition.owner)], *values]
                if signature != self.signature:
                    hint = "Pass `usual` the same zones and kinds, or write it without brackets."
                    raise mistake("wrong-change", node.span, "`usual` cannot swap these.", hint)
            if not under.is_rule:
                statements.forbid_in_pure(node, here, "`usual`")
            return calls.result_of(under, [*values, *more], node, layer=bool(more))

        cx.usual = usual

    def wrap(self, change: Change, under: Routine) -> Routine:
        """The routine for a change, in which `usual` is `under`."""
        routine, cx = self.open_change(change, under)
        self.offer_usual(cx, under, routine.parameters, [])
        fill(routine, change.node.body, cx, has_result=under.result is not None)
        return routine

    def dispatch(self, changes: list[Change], under: Routine) -> Routine:
        """A routine that runs the member's own version if it has one, and otherwise `under`."""
        routine, arms = self.blank(under), []
        for change in changes:
            with self.checker.recovering():
                body = [forward(self.wrap(change, under), list(routine.parameters))]
                this = routine.parameters[0]
                test = op("has", Const(change.members), copies.plain(this, this.type.kind))
                arms.append(Arm(change.node.span, test, body))
        routine.body = [If(routine.span, arms, [forward(under, list(routine.parameters))])]
        return routine

    def layers(self) -> Routine:
        """The definition with all its changes, the latest outermost."""
        wrappers = [change for change in self.definition.changes if not change.members]
        if len(wrappers) > limits.CHANGES:
            message = f"`{self.definition.name}` is changed more than {limits.CHANGES} times."
            raise mistake("calls-too-deep", wrappers[-1].node.span, message, "Merge the changes.")
        top, cx = self._open_own()
        fill(top, self.definition.body, cx)
        by_file = groupby(self.definition.changes, lambda c: (bool(c.members), c.node.span.source))
        for (of_members, _), changes in by_file:
            if of_members:
                top = self.dispatch(list(changes), top)
                continue
            for change in changes:
                with self.checker.recovering():
                    top = self.wrap(change, top)
        return piece_changes.apply(self, top) if self.definition.piece_changes else top


def forward(routine: Routine, values: list[Expr]) -> Statement:
    made = Call(routine, tuple(values), routine.span)
    return Return(routine.span, made) if routine.result else Do(routine.span, made)


def instance(
    definition: Definition, signature: calls.Signature, called_at: Span, checker: Checker
) -> Routine:
    if signature in definition.instances:
        entry = definition.instances[signature]
        if entry is None:
            raise already_reported()
        if entry.is_rule and entry.result is None:
            raise mistake(
                "call-cycle",
                called_at,
                f"The rule `{definition.name}` depends on itself.",
                "Use another name, or `usual` in a change. If it is meant, declare the rule with "
                "`gives TYPE nests up to 8`.",
            )
        return entry
    checker.instance_count += 1
    if len(checker.calls) > limits.CALL_DEPTH or checker.instance_count > limits.PROGRAM_SIZE // 10:
        message = (
            f"Rules and phases call one another more than {limits.CALL_DEPTH} deep, or too often."
        )
        raise mistake("calls-too-deep", called_at, message, "Flatten some of them.")
    builder = Builder(definition, signature, checker)
    checker.calls.append((called_at, definition.scope.is_module))
    try:
        with checker.recovering(lambda: definition.instances.__setitem__(signature, None)):
            # The entry exists before its body, so that a nested call can refer to it.
            entry = definition.instances[signature] = builder.blank()
            top = builder.layers()
            entry.parameters, entry.body, entry.result = top.parameters, top.body, top.result
            entry.nests = definition.nests
    finally:
        checker.calls.pop()
    return instance(definition, signature, called_at, checker)


def fill(
    routine: Routine, body: ast.Block | ast.Expression, cx: Context, has_result: bool | None = None
) -> None:
    """Checks a body, and works out the routine's result if it was not declared."""
    if not isinstance(body, ast.Block):
        found = ex.value(body, cx, routine.result)
        if routine.result is None:
            ex.check_kind_known(found, body)
        routine.result = routine.result or found.type
        routine.body = [Return(body.span, ex.conform(found, body, routine.result))]
        if cx.results:
            _check_results(routine, cx)
        return
    mistakes = len(cx.checker.diagnostics)
    routine.body = statements.block(body, cx)
    if any(gap.holds(body.span) for gap in cx.checker.gaps):
        raise already_reported()  # a line that was lost may have given its result
    if routine.result is None and has_result is None:
        for _, gives in cx.results:
            if gives and routine.result:
                routine.result = common_type(routine.result, gives) or routine.result
            routine.result = routine.result or gives
    if statements.has_gap(routine.body) or len(cx.checker.diagnostics) > mistakes:
        returns = any(isinstance(n, ast.Return) and n.value for n in ast.every_node(body))
        is_unclear = routine.result is None or routine.result.kind is UNKNOWN
        if is_unclear and (returns or routine.is_rule):
            raise already_reported()
        return
    _check_results(routine, cx)


def _check_results(routine: Routine, cx: Context) -> None:
    result = routine.result
    for span, gives in cx.results:
        if not (result.accepts(gives) if result and gives else result is gives):
            raise mistake(
                "wrong-result",
                span,
                f"`{routine.name}` gives {result or 'no value'}, but this gives {gives or 'none'}.",
                "Make every `return` give the same kind of value.",
            )
    if (result or routine.is_rule) and (
        statements.may_continue(routine.body) or result is None or result.kind is UNKNOWN
    ):
        raise mistake(
            "wrong-result",
            routine.span,
            f"`{routine.name}` can reach its end without giving a value.",
            "End it with `return VALUE`.",
        )
    returns = sum(isinstance(step, Return) for step in statements_in(routine.body))
    match routine.body:
        case [Return(span=span, value=value)] if value and result and returns > 1:
            # Later stages inline a body of one `return`, but this holds an `otherwise return`.
            held = Local("result", result)
            routine.body = [Assign(span, held, value), Return(span, held)]
