"""What names mean, and what the checker knows at one place in a rulebook."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from ..base import limits
from ..base.codes import Code
from ..base.diagnostics import Diagnostic, RulebookError, did_you_mean, mistake
from ..base.source import Span
from ..loading.bundle import Document
from ..loading.cells import Cell
from ..model.expr import Const, ConstantTable, Expr, Get, Local, Store
from ..model.geometry import Lattice, Part, Step
from ..model.tree import Routine, Statement, Vote
from ..model.types import FLAG, NUMBER, Kind, Member, Type
from ..model.words import folded
from ..syntax import nodes as ast
from .listener import Listener
from .name_hints import OUR_TYPES

if TYPE_CHECKING:
    from ..syntax.gaps import Gap

_UNKNOWN = ("unknown-name", "unknown-kind", "unknown-member", "unknown-field")


@dataclass(frozen=True)
class Value:
    """A checked expression and its type."""

    expr: Expr
    type: Type


@dataclass(frozen=True)
class Place:
    """A zone or variable, with as many of its indexes as have been written."""

    store: Store
    index: tuple[Expr, ...] = ()

    @property
    def unbound(self) -> tuple[Kind, ...]:
        """The kinds of the indexes that are still to be written."""
        return self.store.indexes[len(self.index) :]

    @property
    def cell(self) -> Get:
        """The expression that reads it, once every index is written."""
        return Get(self.store, self.index)


@dataclass(eq=False)
class Board:
    """A grid or a map: its places, their links, and tables that are built when first used."""

    name: str
    kind: Kind
    span: Span
    links: ConstantTable
    size: tuple[int, int] | None = None  # columns and rows of a grid
    lattice: Lattice | None = None  # the shape of any board of squares or hexes
    steps: tuple[Step, ...] = ()  # from a cell of the lattice to its neighbours
    box: ConstantTable | None = None  # its place for each seat, column and row
    parts: dict[Part, Board] = field(default_factory=dict)  # its corners, edges and sides
    whole: Board | None = None  # the board of which these are the corners, edges or sides
    diagonal: Board | None = None
    distances: ConstantTable | None = None
    lines: dict[int, ConstantTable] = field(default_factory=dict)  # by length, then by square
    tables: dict[Kind | str, ConstantTable] = field(default_factory=dict)  # for rays and groups


@dataclass(frozen=True)
class ChartIndex:
    """One index of a constant table: a range of numbers, or a kind."""

    name: str
    type: Type
    values: range

    @property
    def in_play(self) -> Sequence[int]:
        """Its values, less any members that a variant has removed."""
        return self.values if self.type == NUMBER else self.type.kind.values

    def title(self, value: int) -> str:
        """One of its values, in words."""
        return str(value) if self.type == NUMBER else self.type.kind.members[value].title

    @property
    def ends(self) -> str:
        """Its first and last values, in words."""
        return f"{self.title(self.values[0])} to {self.title(self.values[-1])}"


@dataclass(eq=False)
class Chart:
    """A constant table. The last index varies fastest in `entries`."""

    name: str
    span: Span
    indexes: list[ChartIndex]
    entries: ConstantTable

    @property
    def usage(self) -> str:
        """How it is read, with the names of its indexes."""
        return f"{self.name}[{', '.join(index.name for index in self.indexes)}]"


@dataclass(eq=False)
class Change:
    """One `change`, or one member's own version of a rule or phase."""

    node: ast.Change | ast.Override
    scope: Scope
    kind: Kind | None = None
    members: tuple[int, ...] = ()
    while_in: ast.WhileIn | None = None


@dataclass(eq=False)
class Definition:
    """A rule or phase as written, with everything that changes it."""

    name: str
    span: Span
    is_rule: bool
    scope: Scope
    body: ast.Block | ast.Expression
    parameters: tuple[ast.Parameter, ...] = ()
    gives: ast.WrittenType | Type | None = None
    nests: int | None = None
    owner: Kind | None = None
    changes: list[Change] = field(default_factory=list)  # innermost first
    piece_changes: list[Change] = field(default_factory=list)
    # An instance is None if it has mistakes.
    instances: dict[object, Routine | None] = field(default_factory=dict)  # by signature

    @property
    def parameter_names(self) -> list[str]:
        """As the definition itself calls them. A change may use others."""
        return [parameter.name.text for parameter in self.parameters]


@dataclass(frozen=True)
class Method:
    """A kind's rule or phase, with the member that it is asked of."""

    definition: Definition
    this: Value


class Broken:
    """Stands for a name whose declaration had a mistake, so that its uses stay silent."""


BROKEN = Broken()
Meaning = Value | Place | Kind | Board | Vote | Definition | Method | Chart | Broken


class GivenUp(Exception):
    """The rulebook is beyond a limit, so checking stops. The reason is among the diagnostics."""


def already_reported() -> RulebookError:
    return RulebookError([])


@dataclass(eq=False)
class Scope:
    """The names of the game and its variants, or of one module."""

    is_module: bool
    for_examples: bool = False
    names: dict[str, Meaning] = field(default_factory=dict)
    declared_at: dict[str, Span] = field(default_factory=dict)
    kinds: list[Kind] = field(default_factory=list)
    uses: list[Scope] = field(default_factory=list)

    def declare(self, name: str, span: Span, meaning: Meaning) -> None:
        """Gives a name its meaning, or raises if the name is taken."""
        if earlier := self.declared_at.get(name):
            message = f"`{name}` is already declared, at {earlier.source.name} line {earlier.line}."
            hint = "Give one of them another name."
            if isinstance(self.names[name], Definition):
                hint = f"To alter it, write `change {name}`. Otherwise give this another name."
            elif isinstance(self.names[name], Kind):
                hint = f"To add members, write `change kind {name}`. Otherwise rename this."
            raise mistake("duplicate-name", span, message, hint)
        self.names[name], self.declared_at[name] = meaning, span


@dataclass(eq=False)
class Checker:
    """Everything declared so far, and the mistakes found."""

    player: Kind
    text: Kind = field(default_factory=lambda: Kind("Text"))
    kinds: list[Kind] = field(default_factory=list)
    stores: list[Store] = field(default_factory=list)
    boards: list[Board] = field(default_factory=list)
    charts: list[Chart] = field(default_factory=list)
    definitions: list[Definition] = field(default_factory=list)
    teams: list[Definition] = field(default_factory=list)
    strategy_rules: list[Definition] = field(default_factory=list)  # from files of strategies
    actors: dict[Statement, Local | None] = field(default_factory=dict)  # who rolls or draws
    fields: dict[tuple[Kind, str], Store | Definition | Broken] = field(default_factory=dict)
    scopes: dict[Document, Scope] = field(default_factory=dict)
    builtins: dict[str, Meaning] = field(default_factory=dict)
    tables: dict[tuple[Kind, str], ConstantTable] = field(default_factory=dict)
    row_members: dict[tuple[Kind, Cell], Member] = field(default_factory=dict)  # by name cell
    broken_kinds: set[Kind] = field(default_factory=set)
    used: set[object] = field(default_factory=set)  # stores, kinds, boards, definitions, options
    suppositions: list[Routine] = field(default_factory=list)
    tops_read: dict[Store, Span] = field(default_factory=dict)
    calls: list[tuple[Span, bool]] = field(default_factory=list)  # open calls; True if to a module
    diagnostics: dict[object, Diagnostic] = field(default_factory=dict)
    warnings: list[Diagnostic] = field(default_factory=list)
    action_names: set[str] = field(default_factory=set)
    unhidden: frozenset[str] = frozenset()  # built-in words that no member hides
    gaps: Sequence[Gap] = ()  # declarations that could not be read in full
    listener: Listener = field(default_factory=Listener)
    instance_count: int = 0
    statement_count: int = 0
    constants: int = 0

    def __post_init__(self) -> None:
        self.text.add(Member("", ""))
        for kind in (NUMBER.kind, FLAG.kind, self.text, self.player):
            self.builtins[kind.name] = kind
        self.ending = self.bookkeeping("ending", Type(self.text))
        self.real_clock = self.bookkeeping("real clock", FLAG)
        self.playing = self.bookkeeping("playing", FLAG)
        self.builtins["players"] = Value(Const(self.player.values), Type(self.player).listed)
        self.builtins["ending"] = Value(Get(self.ending), Type(self.text))

    def bookkeeping(self, name: str, holds: Type, *indexes: Kind) -> Store:
        """Adds a variable that the language keeps for itself."""
        store = Store(name, "variable", holds, None, indexes, quiet=True, internal=True)
        store.initial = () if holds.many else 0
        self.stores.append(store)
        return store

    def fold_texts(self) -> None:
        """Makes texts equal whatever their case and spacing, as typed words must be."""
        self.text.folded[""] = 0

    def intern(self, text: str) -> int:
        """The number that stands for this text in play."""
        known = self.text.numbers.get(text)
        if self.text.folded:
            known = self.text.folded.get(key := folded(text))
            self.text.folded.setdefault(key, len(self.text.members))
        return self.text.add(Member(text, text)) if known is None else known

    def report(self, diagnostic: Diagnostic) -> None:
        """Notes a mistake, once for each code and place, unless a gap may be its cause."""
        for gap in self.gaps:
            if gap.holds(diagnostic.span) or (
                diagnostic.code in _UNKNOWN and gap.may_declare(diagnostic.span.text)
            ):
                return
        # The author cannot mend a module, so blame the line that called into it.
        entered = len(self.calls)
        while entered and self.calls[entered - 1][1]:
            entered -= 1
        if (
            entered < len(self.calls)
            and diagnostic.span.source is not self.calls[entered][0].source
        ):
            inside = f"{diagnostic.span.source.name} line {diagnostic.span.line}"
            message = f"{diagnostic.message} (This call leads there: {inside}.)"
            diagnostic = replace(diagnostic, message=message, span=self.calls[entered][0])
        if len(self.diagnostics) >= limits.MISTAKES:
            message = "There are many mistakes, so the rest was not checked."
            self.give_up("too-many-mistakes", diagnostic.span, message, "Mend the others first.")
        self.diagnostics.setdefault((diagnostic.code, diagnostic.span), diagnostic)

    def give_up(self, code: Code, span: Span, message: str, hint: str) -> None:
        """Notes a mistake and stops checking."""
        self.diagnostics[code] = Diagnostic(code, message, hint, span)
        raise GivenUp

    def spend(self, span: Span, members: int = 0, items: int = 0) -> None:
        """Counts members and list items against the limit. Call it before building them."""
        self.constants += 40 * members + items
        if self.constants > limits.CONSTANTS:
            message = "With this, the game's members, lists and boards are too large to hold."
            self.give_up("too-much-data", span, message, "Use fewer or smaller kinds and boards.")

    @contextmanager
    def recovering(self, otherwise: Callable[[], object] | None = None) -> Iterator[None]:
        """Notes a mistake and goes on, so that one run finds all independent ones."""
        try:
            yield
        except RulebookError as error:
            for diagnostic in error.diagnostics:
                self.report(diagnostic)
            if otherwise:
                otherwise()


@dataclass(eq=False)
class Context:
    """What may be named and done at one place in a rulebook."""

    checker: Checker
    scope: Scope
    routine: Routine | None = None
    names: dict[str, Meaning] = field(default_factory=dict)
    present: frozenset[Expr] = frozenset()  # tested, and so known not to be none
    pure: str | None = None  # where we are, if nothing may happen here: "a rule", "a filter"
    in_loop: bool = False
    sealed: frozenset[Local] | None = None  # in a secret block, the locals from outside it
    ballot: tuple[Vote, Local] | None = None
    usual: Callable[[Sequence[ast.Expression] | None, Context, ast.Node], Value | Expr] | None = (
        None
    )
    results: list[tuple[Span, Type | None]] = field(default_factory=list)
    in_example: bool = False

    def inner(self, pure: str | None = None) -> Context:
        """The context of a nested part. `pure` names that part if it may only look."""
        return replace(self, names=dict(self.names), pure=self.pure or pure)

    def knowing(self, present: set[Expr]) -> Context:
        """A nested context in which these values are known not to be none."""
        return replace(self, names=dict(self.names), present=self.present | present)

    def bind(self, name: ast.Name | str, holds: Type) -> Local:
        """Makes a local with this name. Text is for a name that is implied, such as `it`."""
        local = Local(name if isinstance(name, str) else name.text, holds)
        self.define(name, Value(local, holds))
        return local

    def define(self, name: ast.Name | str, meaning: Meaning) -> None:
        """Gives a name its meaning for the rest of the block."""
        self.names[name if isinstance(name, str) else name.text] = meaning
        if not isinstance(name, str):
            self.checker.listener.bound(name, meaning, self)

    def find(self, name: ast.Leaf, wanted: Type | None = None) -> Meaning | None:
        """Locals hide declarations, which hide those of modules, which hide built-in names."""
        word = name.text
        found = self.names.get(word)
        for scopes in ([self.scope], self.scope.uses):
            if found is not None:
                break
            kinds = [kind for scope in scopes for kind in scope.kinds if word in kind.numbers]
            found = next((scope.names[word] for scope in scopes if word in scope.names), None)
            if wanted and wanted.kind in kinds and not _holds(found, wanted.kind):
                found = self._member(name, [wanted.kind])
            if found is None and kinds and word not in self.checker.unhidden:
                found = self._member(name, kinds)
        found = self.checker.builtins.get(word) if found is None else found
        if self.checker.gaps and self._is_lost(word):
            found = BROKEN
        self.checker.listener.found(name, found, wanted, self)
        if found is BROKEN or found in self.checker.broken_kinds:
            raise already_reported()
        self.checker.used.add(found.store if isinstance(found, Place) else found)
        self.checker.used.add(word)
        return found

    def _is_lost(self, word: str) -> bool:
        """Whether a broken declaration of this name would hide its other meanings."""
        is_sound = word in self.names or word in self.scope.names
        return not is_sound and any(word in gap.names for gap in self.checker.gaps)

    def _member(self, name: ast.Leaf, kinds: list[Kind]) -> Value:
        if len(kinds) > 1:
            raise mistake(
                "ambiguous-name",
                name.span,
                f"`{name.text}` is a member of both {kinds[0].name} and {kinds[1].name}.",
                f"Say which: `{kinds[0].name}.{name.text}`.",
            )
        self.checker.used.add(kinds[0])
        return Value(Const(kinds[0].numbers[name.text]), Type(kinds[0]))

    def known_names(self) -> set[str]:
        """Every name that means something here, for suggestions."""
        scopes = [self.scope, *self.scope.uses]
        known = {*self.names, *self.checker.builtins, *(n for s in scopes for n in s.names)}
        return known.union(*(kind.numbers for scope in scopes for kind in scope.kinds))

    def kind(self, name: ast.Name) -> Kind:
        """The kind with this name, or raises."""
        found = self.find(name)
        if isinstance(found, Kind):
            return found
        scopes = [self.scope, *self.scope.uses]
        kinds = ["Number", "Flag", "Text", "Player", *(k.name for s in scopes for k in s.kinds)]
        cure = f"Declare it with `kind {name.text}: ...`, or use Number, Flag, Text or Player."
        raise mistake(
            "unknown-kind",
            name.span,
            f"There is no kind called `{name.text}`.",
            did_you_mean(OUR_TYPES.get(name.text.lower(), name.text), kinds, cure),
        )

    def finite_kind(self, name: ast.Name) -> Kind:
        """The kind with this name, which must have a fixed list of members."""
        kind = self.checker.player if name.text == "player" else self.kind(name)
        if not kind.is_finite:
            raise mistake(
                "not-a-kind",
                name.span,
                f"This needs a kind with a fixed list of members, and {kind.name} has none.",
                "For numbered things, declare a kind such as `kind Coin(value: 1..5)`.",
            )
        return kind


def _holds(meaning: Meaning | None, kind: Kind) -> bool:
    if isinstance(meaning, Place):
        return meaning.store.type.kind is kind
    return isinstance(meaning, Value) and meaning.type.kind is kind
