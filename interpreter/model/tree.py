"""The typed tree: statements and routines with every name resolved, for one player count."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from ..base.source import Span
from .expr import EMPTY, ONE, ZERO, Effect, Expr, Fault, Get, Local, Store, descend
from .types import Kind, Type

End = Literal["top", "bottom"]

NATURAL_END = "Play is complete"  # why a game ends that runs to its last line


@dataclass(eq=False)
class Sentence:
    """Text with values in it. Each Type among the pieces stands for the next of `values`."""

    pieces: tuple[str | Type, ...] = ()
    values: tuple[Expr, ...] = ()


@dataclass(eq=False)
class Statement:
    """One step of a routine."""

    span: Span

    def expressions(self) -> tuple[Expr, ...]:
        """The expressions that it reads, apart from those in its blocks."""
        return ()

    def blocks(self) -> tuple[list[Statement], ...]:
        """The lists of statements directly inside it."""
        return ()


@dataclass(eq=False)
class Assign(Statement):
    """Sets a local or a variable."""

    target: Local | Get
    value: Expr
    reason: Sentence = field(default_factory=Sentence)

    def expressions(self) -> tuple[Expr, ...]:
        index = self.target.index if isinstance(self.target, Get) else ()
        return (self.value, *index, *self.reason.values)


@dataclass(eq=False)
class Do(Statement):
    """Works out a value, only for what that does."""

    value: Expr

    def expressions(self) -> tuple[Expr, ...]:
        return (self.value,)


@dataclass(eq=False)
class Arm:
    """One test of an `if`, and what it leads to."""

    span: Span
    test: Expr
    body: list[Statement]


@dataclass(eq=False)
class If(Statement):
    """Runs the first arm whose test holds."""

    arms: list[Arm]
    otherwise: list[Statement] = field(default_factory=list)

    def expressions(self) -> tuple[Expr, ...]:
        return tuple(arm.test for arm in self.arms)

    def blocks(self) -> tuple[list[Statement], ...]:
        return (*(arm.body for arm in self.arms), self.otherwise)


@dataclass(eq=False)
class For(Statement):
    """Runs its body for each item of a list."""

    item: Local
    source: Expr
    body: list[Statement]

    def expressions(self) -> tuple[Expr, ...]:
        return (self.source,)

    def blocks(self) -> tuple[list[Statement], ...]:
        return (self.body,)


class Rounds(For):
    """`repeat N times`. Its source is `1..N`, which may be longer than any list."""


@dataclass(eq=False)
class Repeat(Statement):
    """Runs its body until a Stop."""

    body: list[Statement]

    def blocks(self) -> tuple[list[Statement], ...]:
        return (self.body,)


@dataclass(eq=False)
class Turns(Repeat):
    """`turns`, with the parts of its first line. `body` already holds all that they do."""

    order: Expr
    eligible: Expr
    written: Span  # the list
    start: Assign  # the statement of `body` that says whose turn it is


@dataclass(eq=False)
class Stop(Statement):
    """Leaves the innermost loop."""


@dataclass(eq=False)
class Return(Statement):
    """Leaves the routine."""

    value: Expr | None = None

    def expressions(self) -> tuple[Expr, ...]:
        return () if self.value is None else (self.value,)


@dataclass(eq=False)
class EndGame(Statement):
    """Ends the game at once."""

    reason: Expr


@dataclass(eq=False)
class Move(Statement):
    """Moves named pieces from one zone to another."""

    source: Get
    target: Get
    pieces: Expr | None  # a list; None is everything
    end: End = "top"
    betrays: str | None = None  # a secret that a seat could learn by watching this move

    def expressions(self) -> tuple[Expr, ...]:
        return (self.pieces or EMPTY, *self.source.index, *self.target.index)


class Swap(Move):
    """Two zones exchange all that they hold."""


class Passing(For):
    """`pass`. Its body is one Move, which all the holders make at the same moment."""


@dataclass(eq=False)
class Draw(Statement):
    """Moves pieces from an end of a deck, or at random from a pile."""

    source: Get
    target: Get
    count: Expr
    up_to: bool
    source_end: End
    end: End
    into: Local | None  # gathers the drawn pieces

    def expressions(self) -> tuple[Expr, ...]:
        return (self.count, *self.source.index, *self.target.index)


@dataclass(eq=False)
class Shuffle(Statement):
    """Makes the order of a deck unknown."""

    deck: Get

    def expressions(self) -> tuple[Expr, ...]:
        return self.deck.index


@dataclass(eq=False)
class Roll(Statement):
    """Chance picks one entry of `options`."""

    into: Local
    options: Expr
    stream: str
    is_die: bool

    def expressions(self) -> tuple[Expr, ...]:
        return (self.options,)


@dataclass(eq=False)
class Show(Statement):
    """Lets some seats see a value."""

    value: Expr
    type: Type
    label: Sentence
    audience: Expr | None  # None is the whole table
    declares: Local | None = None  # `openly` leaves the value here
    unnoticed: bool = False  # only those who are shown it hear of it, and not of one another

    def expressions(self) -> tuple[Expr, ...]:
        return (self.value, self.audience or EMPTY, *self.label.values)


@dataclass(eq=False)
class Say(Statement):
    """Adds a sentence to the log, perhaps `instead` of what its block has logged so far."""

    sentence: Sentence
    headline: bool = False
    instead: bool = False

    def expressions(self) -> tuple[Expr, ...]:
        return self.sentence.values


@dataclass(eq=False)
class Sealed(Statement):
    """`together`, or `secretly` with its one seat."""

    seat: Local
    seats: Expr
    body: list[Statement]
    alone: Expr | None = None  # the seat of `secretly`, as written
    needs_cover: bool = False  # whether its player is asked may depend on a secret

    def expressions(self) -> tuple[Expr, ...]:
        return (self.seats,)

    def blocks(self) -> tuple[list[Statement], ...]:
        return (self.body,)


@dataclass(eq=False)
class Vote:
    """Where a vote keeps its casts."""

    name: str
    kind: Kind
    mode: str
    options: Store
    voters: Store
    cast: Store  # by player and option
    totals: Store  # by option
    question: str = ""  # its prompt, if that is fixed


@dataclass(eq=False)
class VoteCount(Statement):
    """Tells the table how a vote went."""

    vote: Vote
    added: bool = False  # extra votes were added, so only the new totals are shown


Form = Literal["one", "several", "order", "split"]


@dataclass(eq=False)
class Pick:
    """One parameter of an action, chosen from `options`."""

    local: Local
    form: Form
    options: Expr
    span: Span
    low: Expr = ZERO
    high: Expr | None = None  # None is as many as there are
    clamps: bool = False  # `low` is lowered if there are too few options
    secret: bool = False  # other seats do not hear the answer
    is_typed: bool = False  # any word will do, and `options` are only those that bots write
    label: Sentence = field(default_factory=Sentence)  # how each option is shown, if not by name
    logs_label: bool = False  # the label holds no secret, so the log uses it too


@dataclass(eq=False)
class Action:
    """One thing that a decision offers."""

    span: Span
    name: str | None  # None for a decision that is not a menu
    label: Sentence
    picks: list[Pick]
    conditions: list[tuple[Span, Expr]]
    body: list[Statement]
    is_ballot: bool = False

    def expressions(self) -> tuple[Expr, ...]:
        sizes = (part for p in self.picks for part in (p.options, p.low, p.high or ONE))
        labels = (value for p in self.picks for value in p.label.values)
        return (*self.label.values, *sizes, *labels, *(test for _, test in self.conditions))


@dataclass(eq=False)
class Race:
    """Who may answer a decision that goes to the first to answer, and in how many seconds."""

    seat: Local
    seats: Expr
    within: Expr | None


@dataclass(eq=False)
class Deadline:
    """A time limit on the real clock. `default` answers a single choice when time is up."""

    seconds: Expr
    default: Expr | None = None


@dataclass(eq=False)
class Decide(Statement):
    """Asks a player to choose among actions."""

    seat: Expr
    prompt: Sentence
    actions: list[Action]
    may_pass: bool = False
    otherwise: list[Statement] | None = None
    race: Race | None = None
    reads_secret: bool = False
    deadline: Deadline | None = None
    sight_tests: dict[Expr, Fault] = field(default_factory=dict)  # must hold before it is asked

    def expressions(self) -> tuple[Expr, ...]:
        race = (self.race.seats, self.race.within or ZERO) if self.race else ()
        asked = (part for action in self.actions for part in action.expressions())
        timed = (self.deadline.seconds, self.deadline.default or ZERO) if self.deadline else ()
        return (*race, self.seat, *timed, *self.prompt.values, *asked)

    def blocks(self) -> tuple[list[Statement], ...]:
        return (*(action.body for action in self.actions), self.otherwise or [])


@dataclass(eq=False)
class Script(Statement):
    """A line that only examples have. The runner of examples gives it its meaning."""

    verb: Literal["given", "choose", "cannot", "have", "give", "expect", "chance"]
    values: tuple[Expr, ...]
    types: tuple[Type, ...]
    zone: Store | None = None
    action: str | None = None
    labels: tuple[str, ...] = ()

    def expressions(self) -> tuple[Expr, ...]:
        return self.values


@dataclass(eq=False, repr=False)
class Routine:
    """A rule or phase, specialised for the zones and kinds that it was called with."""

    name: str
    span: Span
    is_rule: bool
    parameters: list[Local] = field(default_factory=list)
    result: Type | None = None
    body: list[Statement] = field(default_factory=list)
    nests: int | None = None
    layered: bool = False  # applies one piece's change, and calls itself for the next
    from_module: bool = False
    passed_stores: tuple[str, ...] = ()  # the names of the zones and variables among its arguments
    supposes: bool = False  # a rule that calls a phase, gives a value, and undoes the phase

    def __repr__(self) -> str:
        return self.name


def statements_in(body: list[Statement]) -> Iterator[Statement]:
    """Every statement at any depth, those inside expressions included."""
    for statement in body:
        yield statement
        for expression in statement.expressions():
            for part in descend(expression):
                if isinstance(part, Effect):
                    yield from statements_in(list(part.statements))
        for block in statement.blocks():
            yield from statements_in(block)


def expressions_in(body: list[Statement]) -> Iterator[Expr]:
    """Every expression and every part of one, at any depth."""
    for statement in statements_in(body):
        for expression in statement.expressions():
            yield from descend(expression)
