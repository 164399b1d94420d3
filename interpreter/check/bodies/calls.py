"""Calls: matches arguments to parameters, and finds the routine specialised for them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from ...base.diagnostics import mistake
from ...model.expr import Call, Const, Expr, Fault, Store, op
from ...model.tree import Routine, Vote
from ...model.types import NUMBER, UNKNOWN, Kind, Type
from ...syntax import nodes as ast
from ..context import Board, Chart, Context, Definition, Meaning, Method, Place, Value
from ..declarations import boards, grids, regions
from ..declarations.declared_types import written_type
from . import copies, functions, references, routines, statements
from . import expressions as ex


@dataclass(frozen=True)
class ZoneArgument:
    """A zone or variable as an argument. Its first `bound` indexes are passed in play."""

    store: Store
    bound: int


_BY_NAME = ast.ZoneType | ast.VoteType | ast.RuleType | ast.PhaseType
# Release 1 lets a rulebook call these even if it has a kind of the same name.
_ALWAYS_BUILT_IN = (
    *("count", "sum", "any", "all", "max", "min", "abs", "first", "last", "only", "after"),
    *("before", "roll", "random", "openly", "position", "distinct", "reversed"),
)
Argument = Type | ZoneArgument | Vote | Definition


@dataclass(frozen=True)
class Signature:
    """What is known of a call's arguments before play. Each signature gets its own routine."""

    arguments: tuple[Argument, ...]
    kinds: tuple[tuple[str, Kind], ...] = ()  # what each kind variable stands for


def call(node: ast.Call | ast.CallOver, cx: Context, wanted: Type | None) -> Value | Expr:
    """A Value, or a bare Expr if the phase gives none."""
    callee, given = node.callee, functions.arguments(node)
    found: Meaning | None
    if isinstance(callee, ast.Name):
        found = _called(callee, cx)
        if callee.text in functions.USAGE and not _beats_built_in(found, callee.text):
            return functions.call(callee.text, node, cx, wanted)
        if found is None and callee.text == "usual":
            return usual(node, given, cx)
        if found is None and callee.text == "chance":
            hint = (
                "Use it in an example: `expect chance(CONDITION) == 1/6`. To roll, write `roll(6)`."
            )
            raise mistake("misplaced", node.span, "`chance` does not belong here.", hint)
        if found is None:
            raise ex.unknown_name(callee, cx)
    elif isinstance(callee, ast.Field):
        holder = ex.meaning(callee.holder, cx)
        holder = grids.whole_board(holder, callee.holder, cx) or holder
        if isinstance(holder, Board):
            cx.checker.listener.field(holder, callee.name, cx)
            query = regions.query if callee.name.text in regions.QUERIES else boards.query
            return query(holder, callee.name, given, cx)
        found = references.field_of(holder, callee, cx)
    else:
        found = ex.meaning(callee, cx)
    if isinstance(found, Kind) and found.combined:
        return _construct(found, given, node, cx)
    if isinstance(found, Definition | Method):
        return invoke(found, given, node, cx)
    indexed = isinstance(found, Chart) or (isinstance(found, Place) and found.unbound)
    raise mistake(
        "not-callable",
        callee.span,
        f"`{callee.span.text}` is not a rule or a phase, so round brackets cannot follow it.",
        "Use square brackets to say which one." if indexed else "Remove the brackets.",
    )


def _called(name: ast.Name, cx: Context) -> Meaning | None:
    """What a name means before brackets. A local may share it with the rule that computes it."""
    found = cx.find(name)
    if isinstance(found, Definition | Kind):
        return found
    outer = [cx.scope.names, *(module.names for module in cx.scope.uses), cx.checker.builtins]
    hidden = next((names[name.text] for names in outer if name.text in names), None)
    if isinstance(hidden, Definition):
        cx.checker.used.add(hidden)
        cx.checker.listener.found(name, hidden, None, cx)
        return hidden
    return found


def _beats_built_in(found: Meaning | None, name: str) -> bool:
    if isinstance(found, Kind):
        return bool(found.combined) and name not in _ALWAYS_BUILT_IN
    return isinstance(found, Definition)


def usual(node: ast.Node, given: Sequence[ast.Expression] | None, cx: Context) -> Value | Expr:
    if cx.usual is None:
        raise mistake(
            "misplaced",
            node.span,
            "`usual` is the definition underneath a change, and this is not in one.",
            "Use it inside `change NAME`, or in a member's own rule or phase.",
        )
    return cx.usual(given, cx, node)


def _construct(
    kind: Kind, given: Sequence[ast.Expression], node: ast.Call | ast.CallOver, cx: Context
) -> Value:
    ex.check_count(node.callee, given, kind.name, list(kind.combined))
    result: Expr = Const(0)
    for (name, values), argument in zip(kind.combined.items(), given, strict=True):
        part = copies.plain(
            ex.typed(argument, cx, kind.attributes[name]), kind.attributes[name].kind
        )
        if kind.attributes[name] == NUMBER:
            fault = Fault(f"No {kind.name} has that {name}.", argument.span)
            part = op("within", part, Const(values[0]), Const(values[-1]), fault=fault)
            part = op("subtract", part, Const(values[0]))
        result = op("add", op("multiply", result, Const(len(values))), part)
    return Value(grids.from_box(result, kind, node, cx), Type(kind))


def invoke(
    target: Definition | Method, given: Sequence[ast.Expression], node: ast.Node, cx: Context
) -> Value | Expr:
    definition = target.definition if isinstance(target, Method) else target
    signature, values = match_arguments(definition, given, node, cx)
    if isinstance(target, Method):
        values.insert(0, target.this.expr)
    if not definition.is_rule:
        statements.forbid_in_pure(node, cx, f"The phase `{definition.name}`")
    return result_of(routines.instance(definition, signature, node.span, cx.checker), values, node)


def result_of(
    routine: Routine, values: list[Expr], node: ast.Node, layer: bool = False
) -> Value | Expr:
    made = Call(routine, tuple(values), node.span, layer)
    return Value(made, routine.result) if routine.result else made


def is_kind_variable(name: ast.Name, cx: Context) -> bool:
    return len(name.text) == 1 and name.text.isupper() and name.text not in cx.scope.names


def match_arguments(
    definition: Definition, given: Sequence[ast.Expression], node: ast.Node, cx: Context
) -> tuple[Signature, list[Expr]]:
    ex.check_count(node, given, definition.name, definition.parameter_names)
    home = Context(cx.checker, definition.scope)
    arguments: list[Argument] = []
    values: list[Expr] = []
    for parameter, argument in zip(definition.parameters, given, strict=True):
        if is_static(parameter):
            found = _static(parameter, argument, cx, home)
            if isinstance(found, Place):
                arguments.append(ZoneArgument(found.store, len(found.index)))
                values += found.index
            else:
                arguments.append(found)
            continue
        variable, passed = _kind_name(parameter.type), None
        if variable and is_kind_variable(variable, home) and variable.text not in home.names:
            passed = ex.value(argument, cx)
            ex.check_kind_known(passed, argument)
            home.names[variable.text] = passed.type.kind
        holds = written_type(parameter.type, home)
        values.append(ex.conform(passed or ex.value(argument, cx, holds), argument, holds))
        arguments.append(holds)
    kinds = tuple((name, kind) for name, kind in home.names.items() if isinstance(kind, Kind))
    return Signature(tuple(arguments), kinds), values


def is_static(parameter: ast.Parameter) -> bool:
    """Whether the argument is a zone, variable, vote, rule or phase itself, and not a value."""
    return bool(parameter.indexes) or isinstance(parameter.type, _BY_NAME)


def _kind_name(written: ast.WrittenType) -> ast.Name | None:
    if isinstance(written, ast.OptionalType):
        return _kind_name(written.type)
    if isinstance(written, ast.ZoneType | ast.VoteType | ast.ListType):
        return written.kind
    return written if isinstance(written, ast.Name) else None


def is_generic(parameter: ast.Parameter, home: Context) -> bool:
    name = _kind_name(parameter.type)
    return is_static(parameter) or bool(name and is_kind_variable(name, home))


def _fits(name: ast.Name | None, kind: Kind, home: Context) -> bool:
    if name is None:
        return kind is NUMBER.kind
    if is_kind_variable(name, home) and kind is not UNKNOWN:
        home.names.setdefault(name.text, kind)
    return home.kind(name) is kind


def _static(
    parameter: ast.Parameter, argument: ast.Expression, cx: Context, home: Context
) -> Place | Vote | Definition:
    written, found = parameter.type, ex.meaning(argument, cx)
    if isinstance(written, ast.RuleType | ast.PhaseType):
        if isinstance(found, Definition) and found.is_rule == (isinstance(written, ast.RuleType)):
            return found
    elif isinstance(written, ast.VoteType):
        if isinstance(found, Vote) and _fits(written.kind, found.kind, home):
            return found
    elif isinstance(found, Place) and len(found.unbound) == len(parameter.indexes):
        store, pairs = found.store, zip(parameter.indexes, found.unbound, strict=True)
        if all(_fits(*pair, home) for pair in [*pairs, (_kind_name(written), store.type.kind)]):
            if not isinstance(written, ast.ZoneType):
                if not store.is_zone and written_type(written, home) == store.type:
                    return found
            elif store.is_zone and written.shape.rule in ("pile", store.shape):
                return found
    bound = [f"{name} is {kind}" for name, kind in home.names.items()]
    hint = "Pass it by name. For something that each player has, write `Player.NAME`."
    raise mistake(
        "wrong-type",
        argument.span,
        f"`{argument.span.text}` does not fit `{parameter.span.text}`"
        + (f", where {' and '.join(bound)}." if bound else "."),
        hint if parameter.indexes else f"Pass the name of a {written.span.text}.",
    )
