"""The things that names stand for, with where each is declared."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from ..base.source import Span
from ..check.bodies import functions, votes
from ..check.context import Board, Chart, Checker, Context, Definition, Meaning, Place, Value
from ..check.declarations import boards, regions
from ..check.declarations.scopes import documents
from ..check.rulebook import BUILT_IN
from ..loading.bundle import Bundle
from ..loading.header import Option
from ..model.expr import Const, Store
from ..model.tree import Vote
from ..model.types import NUMBER, Kind, Member, Type
from ..syntax import nodes as ast

Role = Literal[
    "rule", "phase", "zone", "variable", "kind", "member", "attribute", "option", "local",
    "board", "table", "action", "module", "function", "built-in",
]  # fmt: skip


@dataclass(frozen=True)
class Symbol:
    """Two mentions mean the same thing if their symbols are equal."""

    name: str
    role: Role
    home: Span | None = None  # its name in its declaration, or else what it comes from
    is_written: bool = False  # whether `home` is the name itself
    thing: Meaning | Store | Member | Option | None = field(default=None, compare=False)
    type: Type | None = field(default=None, compare=False)
    owner: Kind | None = field(default=None, compare=False)  # of a member or attribute
    forms: tuple[str, ...] = field(default=(), compare=False)  # how a function is called


def function(name: str) -> Symbol:
    """A built-in function."""
    return Symbol(name, "function", forms=tuple(functions.USAGE[name].split("` or `")))


def local(name: str, meaning: Meaning | None, binder: ast.Leaf | None) -> Symbol:
    """A parameter, `let`, loop item or choice."""
    holds = meaning.type if isinstance(meaning, Value) else None
    return Symbol(name, "local", binder.span if binder else None, bool(binder), meaning, holds)


class Symbols:
    """Makes the symbols of one game."""

    def __init__(self, bundle: Bundle) -> None:
        self.bundle = bundle
        beside = [bundle.examples, *(layer.strategies for layer in bundle.layers)]
        self.documents = documents([*bundle.layers, *filter(None, beside)])
        self.nodes = ast.every_node(*(n for file in self.documents for n in file.declarations))
        self.parents = {child: node for node in self.nodes for child in node.children}
        self._written: dict[tuple[Span | None, str], Span] = {}  # by declaration and name
        for leaf, parent in self.parents.items():
            if isinstance(leaf, ast.Name | ast.Number):
                owner = self.parents[parent] if isinstance(parent, ast.Attribute) else parent
                if not isinstance(parent, ast.Attribute) or leaf is parent.name:
                    self._written.setdefault((owner.span, leaf.text), leaf.span)

    def _home(self, declaration: Span | None, name: str) -> tuple[Span | None, bool]:
        if declaration and declaration.source.name == BUILT_IN:
            return None, False
        written = self._written.get((declaration, name))
        return written or declaration, written is not None

    def option(self, name: str) -> Symbol:
        """An option, whose home is the first header that has it."""
        headers = (layer.header for layer in self.bundle.layers if layer.header)
        first = next(header.options[name] for header in headers if name in header.options)
        return Symbol(name, "option", first.span, True, self.bundle.header.options[name])

    def member(self, kind: Kind, value: int) -> Symbol:
        """A member of a kind, or one of an option's choices."""
        member, option = kind.members[kind.plain(value)], self.bundle.header.options.get(kind.name)
        span = member.span or kind.span or (option.span if option else None)
        home, is_written = self._home(span, member.name)
        is_written &= span != kind.span
        return Symbol(member.name, "member", home, is_written, member, Type(kind), kind)

    def declared(self, thing: Definition | Store | Kind | Board | Chart) -> Symbol:
        """Something that has a declaration of its own."""
        role: Role = "kind" if isinstance(thing, Kind) else "board"
        holds = None
        if isinstance(thing, Definition):
            role = "rule" if thing.is_rule else "phase"
            results = {made.result for made in thing.instances.values() if made}
            holds = results.pop() if len(results) == 1 else None
        elif isinstance(thing, Store):
            role, holds = "zone" if thing.is_zone else "variable", thing.type
        elif isinstance(thing, Chart):
            role, holds = "table", thing.entries.type
        return Symbol(thing.name, role, *self._home(thing.span, thing.name), thing, holds)

    def named(self, word: str, meaning: Meaning | None) -> Symbol | None:
        """What a name that is not a local stands for."""
        if isinstance(meaning, Place):
            return self.declared(meaning.store)
        if isinstance(meaning, Definition | Kind | Board | Chart):
            return self.declared(meaning)
        if not isinstance(meaning, Value):
            return function(word) if word in functions.USAGE else None
        kind = meaning.type.kind
        if word in kind.numbers and meaning.expr == Const(kind.numbers[word]):
            return self.member(kind, kind.numbers[word])
        if word in self.bundle.header.options:
            return self.option(word)
        return Symbol(word, "built-in", type=meaning.type)

    def in_scope(self, cx: Context) -> Iterator[Symbol]:
        """Everything that a bare name can mean here, with those that hide others first."""
        yield from (local(word, found, None) for word, found in cx.names.items())
        for scope in (cx.scope, *cx.scope.uses):
            yield from filter(None, map(self.named, scope.names, scope.names.values()))
            for kind in scope.kinds:
                yield from self.members(kind)
        built_in = cx.checker.builtins
        yield from filter(None, map(self.named, built_in, built_in.values()))
        yield from map(function, functions.USAGE)

    def members(self, kind: Kind) -> list[Symbol]:
        """The members of a kind that are in play."""
        return [self.member(kind, value) for value in kind.values]

    def fields(self, kind: Kind, checker: Checker) -> Iterator[Symbol]:
        """What each member of a kind has: zones, variables, rules, phases and attributes."""
        for (owner, _), owned in checker.fields.items():
            if owner is kind and isinstance(owned, Store | Definition):
                yield self.declared(owned)
        own_boards = {board.name: board for board in checker.boards if kind.is_player}
        for name, holds in kind.attributes.items():
            if name in own_boards:
                yield self.declared(own_boards[name])
            else:
                yield Symbol(name, "attribute", *self._home(kind.span, name), None, holds, kind)

    def after_dot(self, holder: Meaning | None, checker: Checker) -> Iterator[Symbol]:
        """Everything that can follow `HOLDER.`."""
        if isinstance(holder, Vote):
            yield from (Symbol(name, "built-in") for name in votes.FIELDS)
        elif isinstance(holder, Board):
            asked = {name: ", ".join(wanted) for name, (wanted, _) in regions.QUERIES.items()}
            for name, wanted in (boards.QUERIES | asked).items():
                if holder.lattice or name not in boards.OF_LATTICES:
                    yield Symbol(name, "function", forms=(f"{name}({wanted})",))
            yield from [Symbol("diagonal", "built-in")] if holder.diagonal else []
        elif isinstance(holder, Kind):
            yield from (s for s in self.fields(holder, checker) if isinstance(s.thing, Store))
            yield from self.members(holder)
        elif isinstance(holder, Value) and not holder.type.many:
            kind = holder.type.kind
            yield from self.fields(kind, checker)
            if kind.span:
                yield Symbol("title", "built-in", type=Type(checker.text))
                yield Symbol("copies", "built-in", type=NUMBER)

    def enclosing(self, node: ast.Node) -> Iterator[ast.Node]:
        """The nodes around this one, innermost first."""
        while node in self.parents:
            node = self.parents[node]
            yield node

    def slot(self, node: ast.Node) -> str:
        """The name of the field in which its parent holds a node."""
        fields = vars(self.parents[node]).items()
        return next(k for k, v in fields if v is node or (isinstance(v, tuple) and node in v))
