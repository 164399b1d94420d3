"""Every mention of a name in a game's files, and the symbol that it stands for."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ..base.diagnostics import RulebookError
from ..base.source import Source, Span
from ..base.text import start_of
from ..check.bodies import functions
from ..check.context import Context, Definition, Meaning
from ..check.rulebook import Rules
from ..model.types import Kind
from ..syntax import nodes as ast
from .recorder import Recorder
from .symbols import Symbol, Symbols, function, local

_WORDS = ("marks", "mode", "rounding", "word", "noun", "heading")  # slots that name nothing
_BINDING = ("name", "voter", "player", "parameters")
_REFERRING = ast.Field | ast.Change | ast.KindChange | ast.OptionValue  # their `name` binds nothing


@dataclass(frozen=True)
class Mention:
    """A place where something is named."""

    span: Span
    symbol: Symbol


def _called(word: str, symbols: Iterable[Symbol]) -> Symbol | None:
    return next((symbol for symbol in symbols if symbol.name == word), None)


class Index:
    """The checker's word counts. Names that it did not reach are looked up by their place."""

    def __init__(self, rules: Rules, recorder: Recorder, helpers: Sequence[Definition]) -> None:
        self.checker, self.recorder = rules.checker, recorder
        self.symbols = Symbols(rules.bundle)
        self._scopes = {file.source: scope for file, scope in self.checker.scopes.items()}
        self._game = self._scopes[rules.bundle.layers[-1].source]
        helpers = [*helpers, *self.checker.strategy_rules]
        self._scopes |= {helper.span.source: helper.scope for helper in helpers}
        declared = [*self._declarations(), *map(self.symbols.declared, helpers)]
        self._declared = {symbol.home: symbol for symbol in declared if symbol.is_written}
        self._actions = [node for node in self.symbols.nodes if isinstance(node, ast.Action)]

    def at(self, source: Source | None, line: int, column: int) -> Mention | None:
        """The mention that the cursor is in, or just after."""
        touching = [
            mention
            for mention in self.mentions(source, line)
            if mention.span.column <= column <= mention.span.end_column
        ]
        return max(touching, key=lambda mention: mention.span.column, default=None)

    def mentions(self, source: Source | None = None, line: int = 0) -> Iterator[Mention]:
        """Those in the rules, the headers and the tables: all of them, or on one line."""

        def is_wanted(span: Span) -> bool:
            return not line or (span.line == line and span.source is source)

        symbols = self.symbols
        for node in symbols.nodes:
            is_name = isinstance(node, ast.Name | ast.Number)
            if is_name and is_wanted(node.span) and (symbol := self.symbol(node)):
                yield Mention(node.span, symbol)
        headers = [layer.header for layer in symbols.bundle.layers if layer.header]
        for span, name in {o.span: o.name for h in headers for o in h.options.values()}.items():
            if is_wanted(span):
                yield Mention(span, symbols.option(name))
        rows = self.checker.row_members.items()
        cells = {cell.span: (kind, kind.numbers[member.name]) for (kind, cell), member in rows}
        for span, (kind, value) in (self.recorder.cells | cells).items():
            if is_wanted(span):
                yield Mention(span, symbols.member(kind, value))

    def _declarations(self) -> Iterator[Symbol]:
        checker = self.checker
        for kind in checker.kinds:
            yield from self.symbols.fields(kind, checker)
            listed = [n for n, member in enumerate(kind.members) if member.span != kind.span]
            yield from (self.symbols.member(kind, value) for value in listed)
        for things in (checker.kinds, checker.definitions, checker.stores, checker.boards):
            yield from map(self.symbols.declared, things)
        yield from map(self.symbols.declared, checker.charts)

    def symbol(self, leaf: ast.Node) -> Symbol | None:
        """What a name stands for, if anything."""
        assert isinstance(leaf, ast.Leaf)
        word, parent = leaf.text, self.symbols.parents[leaf]
        if leaf.span in self._declared:
            return self._declared[leaf.span]
        if holder := self.recorder.holders.get(leaf):
            return _called(word, self.symbols.after_dot(holder.meaning, holder.cx.checker))
        if action := self._action(leaf, parent):
            return action
        lookup = self.recorder.names.get(leaf)
        if lookup is None or lookup.meaning is None:
            return self._guess(leaf, parent, self.symbols.slot(leaf))
        if (
            self.symbols.slot(leaf) == "callee"
            and word in functions.USAGE
            and not _is_callable(lookup.meaning)
        ):
            return function(word)
        if lookup.is_local:
            return local(word, lookup.meaning, lookup.binder)
        return self.symbols.named(word, lookup.meaning)

    def _action(self, leaf: ast.Leaf, parent: ast.Node) -> Symbol | None:
        """Actions of one name are one symbol, since an example names them all at once."""
        answer = parent if self.symbols.slot(leaf) == "callee" else leaf
        line = self.symbols.parents[answer]
        is_answer = isinstance(line, ast.WillChoose) and line.answer is answer
        while isinstance(line, ast.Query) and line.items is answer:
            answer, line = line, self.symbols.parents[line]
        is_answer |= isinstance(line, ast.Prefer) and answer in line.answers
        if is_answer or (isinstance(parent, ast.Action) and parent.name is leaf):
            for action in self._actions:
                if action.name.text == leaf.text:
                    return Symbol(leaf.text, "action", action.name.span, True)
        return None

    def context(self, node: ast.Node) -> Context:
        """What the nearest statement that was checked could name, or else the whole file."""
        for around in self.symbols.enclosing(node):
            if around in self.recorder.statements:
                return self.recorder.statements[around]
        return self.context_of(node.span.source)

    def context_of(self, source: Source | None) -> Context:
        """What can be named anywhere in a file."""
        return Context(self.checker, self._scopes.get(source, self._game) if source else self._game)

    def owner(self, leaf: ast.Leaf) -> Kind | None:
        """The kind of which this names a member or field, in a place that is no expression."""
        parent, slot = self.symbols.parents[leaf], self.symbols.slot(leaf)
        named = None
        if isinstance(parent, ast.Removal) and slot == "members":
            named = parent.kind
        elif isinstance(parent, ast.Change) and slot == "field":
            named = parent.name
        elif slot in ("name", "column", "parts"):
            *_, top = self.symbols.enclosing(leaf)
            is_part = isinstance(parent, ast.Member | ast.Override | ast.Heading)
            is_title = isinstance(top, ast.Kind) and parent is top.title
            if isinstance(top, ast.Kind | ast.KindChange) and (is_part or is_title):
                named = top.name
        found = self.meaning(named) if named else None
        return found if isinstance(found, Kind) else None

    def meaning(self, name: ast.Leaf) -> Meaning | None:
        """What a name means throughout its file."""
        with suppress(RulebookError):
            return self.context_of(name.span.source).find(name)
        return None

    def binders(self, leaf: ast.Node) -> list[ast.Name]:
        """The names that the declaration around this one introduces, in the order of the text."""
        *_, declaration = self.symbols.enclosing(leaf)
        names = (node for node in ast.every_node(declaration) if isinstance(node, ast.Name))
        found = [name for name in names if self.binds(name)]
        return sorted(found, key=lambda name: (name.span.line, name.span.column))

    def binds(self, leaf: ast.Leaf) -> bool:
        """Whether this is the place where a new local gets its name."""
        parent, slot = self.symbols.parents[leaf], self.symbols.slot(leaf)
        declares = leaf.span in self._declared or isinstance(parent, ast.Action | ast.Member)
        refers = slot == "name" and isinstance(parent, _REFERRING | ast.Override)
        return slot in _BINDING and not declares and not refers

    def _guess(self, leaf: ast.Leaf, parent: ast.Node, slot: str) -> Symbol | None:
        word, checker = leaf.text, self.checker
        if kind := self.owner(leaf):
            if isinstance(parent, ast.Member | ast.Removal):
                value = kind.find(word)
                return None if value is None else self.symbols.member(kind, value)
            return _called(word, self.symbols.fields(kind, checker))
        if slot in _WORDS or isinstance(leaf, ast.Number):
            return None
        if isinstance(parent, ast.Use):
            files = (file.source for file in self.symbols.documents if not file.header)
            used = next((s for s in files if Path(s.name).name == f"{word}.rules"), None)
            return Symbol(word, "module", start_of(used)) if used else None
        if isinstance(parent, ast.Field) and slot == "name":
            kinds = (checker.player, *checker.kinds)
            known = {_called(word, self.symbols.fields(k, checker)) for k in kinds} - {None}
            return known.pop() if len(known) == 1 else None
        if self.binds(leaf):
            return local(word, None, leaf)
        if not (slot == "callee" or isinstance(parent, ast.Change | ast.OptionValue)):
            same = [name for name in self.binders(leaf) if name.text == word]
            if earlier := [name for name in same if name.span.line <= leaf.span.line]:
                return local(word, None, earlier[-1])
        return self.symbols.named(word, self.meaning(leaf))


def _is_callable(meaning: Meaning) -> bool:
    return isinstance(meaning, Definition | Kind)
