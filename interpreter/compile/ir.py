"""The state machine: regions of structured instructions, joined by jumps and halts.

Expressions are those of model/expr.py, without Effect. Every Call is to a Function, and no
Function calls itself, however indirectly. A Get of a deck never appears: a deck is three stores.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from ..base.source import Span
from ..check.rulebook import Rules
from ..model import tree
from ..model.expr import Expr, Fault, Get, Local, Store
from ..model.tree import Routine, Sentence
from ..model.types import Datum, Type

Label = int


@dataclass(eq=False)
class Assign:
    """Sets a local or a cell."""

    target: Local | Get
    value: Expr


@dataclass(eq=False)
class Add:
    """Puts pieces into a pile, which stays sorted. Fails if it would hold more than `room`."""

    pile: Get
    pieces: Expr
    room: int = 0
    fault: Fault | None = None  # None: it always fits


@dataclass(eq=False)
class Remove:
    """Takes pieces out of a pile. Fails if one of them is not there."""

    pile: Get
    pieces: Expr
    fault: Fault | None = None  # None: they are always there


@dataclass(eq=False)
class Do:
    """Works out a value, only for what that does."""

    value: Expr


@dataclass(eq=False)
class If:
    """Runs the code of the first arm whose test holds."""

    arms: list[tuple[Expr, Code]]
    otherwise: Code = field(default_factory=list)


@dataclass(eq=False)
class For:
    """Goes through the list as it was when the loop began."""

    item: Local
    source: Expr
    body: Code


@dataclass(eq=False)
class Forever:
    """Repeats until a Break, a Return or a jump."""

    body: Code


@dataclass(eq=False)
class Break:
    """Leaves the innermost loop."""


@dataclass(eq=False)
class Return:
    """Leaves a Function."""

    value: Expr | None = None


@dataclass(eq=False)
class Traced:
    """Events and invariants. Playouts leave these out."""

    body: Code


@dataclass(eq=False)
class Notice:
    """A place that emits events. machine/events.py says what the values of each kind are."""

    kind: Literal[
        "move", "set", "shuffle", "show", "say", "chance", "choice", "vote", "end", "cue"
    ]  # a cue is no event, but says something of the events around it
    span: Span
    stores: tuple[Store, ...] = ()
    ends: tuple[str, ...] = ()  # of a move: how pieces leave, and where they arrive
    sentence: Sentence = field(default_factory=Sentence)
    type: Type | None = None
    action: Action | None = None
    vote: tree.Vote | None = None
    quiet: bool = False
    unnoticed: bool = False  # as in `tree.Show`
    question: str = ""  # of a choice, if its words never vary
    block: Span | None = None  # the start of the block that a `say` stands in for
    number: int = 0


@dataclass(eq=False)
class Emit:
    """Adds an event to the log."""

    notice: Notice
    values: tuple[Expr, ...]


@dataclass(eq=False)
class Visit:
    """Marks that a block of the rulebook ran. It is only ever inside Traced."""

    block: int  # a place in Program.blocks


@dataclass(eq=False)
class Goto:
    """A call of a shared phase also names where it comes `back` to, with which `result`."""

    label: Label
    back: Label | None = None
    result: Local | None = None


@dataclass(eq=False)
class Resume:
    """Jumps to the label that a local holds."""

    label: Local


@dataclass(eq=False)
class Halt:
    """Stops the machine at a site."""

    site: Site


Instruction = (
    Assign
    | Add
    | Remove
    | Do
    | If
    | For
    | Forever
    | Break
    | Return
    | Traced
    | Emit
    | Visit
    | Goto
    | Resume
    | Halt
)
Code = list[Instruction]


@dataclass(eq=False, repr=False)
class Function(Routine):
    """Runs to its end without halting. It may read and set the locals that have slots."""

    code: Code = field(default_factory=list)
    number: int = 0
    cost: int = 0  # an upper bound on the items that it visits without `charge`
    undoes: tuple[Store, ...] = ()  # put back as they were when it returns


@dataclass(eq=False)
class Pick:
    """One parameter of an action. Its functions read the earlier parameters' locals."""

    written: tree.Pick
    local: Local
    options: Function  # distinct for `one` and `split`; sorted for all forms but `one`
    low: Function  # the sizes, already clamped
    high: Function
    test: Function  # the conditions that can be judged once this one is set
    viable: Function  # false if no larger selection can pass `test`
    written_order: Function  # the options as the rulebook lists them, for showing to a person
    attempt: Function  # sets this and all later parameters at random; false if nothing is legal
    label: list[Function]  # the values in an option's label, once `local` holds that option
    conditions: list[tuple[Span, Function]]  # the parts of `test`, to tell which one fails


@dataclass(eq=False)
class Action:
    """One thing that a decision offers. Play goes on at `target`."""

    written: tree.Action
    target: Label
    picks: list[Pick]
    label: list[Function]  # the values in its label
    conditions: list[tuple[Span, Function]]  # those that need no parameter
    legal: Function  # whether the parameters now in the picks' locals are a legal answer
    attempt: Function  # as Pick.attempt, after testing `conditions`


@dataclass(eq=False)
class Site:
    """A place where the machine halts."""

    span: Span
    phases: tuple[Routine, ...] = field(default=(), kw_only=True)  # outermost first
    number: int = field(default=0, kw_only=True)
    live: tuple[Local, ...] = field(default=(), kw_only=True)  # see Program.live_locals


@dataclass(eq=False)
class Timer:
    """A decision's time limit. Only ticks of the real clock touch it, so playouts never do."""

    left: Local  # seconds
    announce: Function  # emits the news that time is up
    default: Function | None


@dataclass(eq=False)
class Question(Site):
    """A decision. `sample` sets parameters at random and gives an action's place in `actions`.

    It gives len(actions) for a pass or when nothing is legal: play goes on at `otherwise`, and
    without one that is `fault`.
    """

    written: tree.Decide
    seat: Local
    prompt: list[Function]
    actions: list[Action]
    may_pass: bool
    otherwise: Label | None
    fault: Fault
    sample: Function
    sealed: bool  # other seats do not learn the answer
    answerable: Function | None = None  # whether any action is legal, if that needs no sampling
    timer: Timer | None = None
    is_cover: bool = False  # a dummy question; see Fork.cover
    names: dict[Local, Expr] = field(default_factory=dict)  # the phase's, for strategies to read


@dataclass(eq=False)
class Chance(Site):
    """Sets `into` to one entry of `options`, each as likely. The list is never empty."""

    options: Expr  # a Const, Local or Get
    into: Local
    stream: int
    next: Label
    is_plain_draw: bool = False  # the outcome is moved from one zone to another, and that is all


@dataclass(eq=False)
class Fork(Site):
    """Starts a secret block. Playouts just go to `head`, which runs the seats in turn.

    `head` takes a seat off `pending` and runs its branch up to a Join, which leads back to `head`.
    A table instead gives each seat a copy of the state with only that seat pending.
    """

    pending: Local
    head: Label
    touched: list[tuple[Store, tuple[Function | None, ...]]]  # may be written; None is any index
    seat: Local
    answered: Store | None = None  # in a race: by seat, not none once it has answered
    within: Local | None = None  # in a race: seconds allowed
    # A seat that was asked nothing is sent to `cover`, with `covered` set to it, for a dummy
    # question, so that others cannot tell who had a real one. Playouts never go there.
    cover: Label | None = None
    covered: Local | None = None


@dataclass(eq=False)
class Join(Site):
    """Ends one seat's branch of a secret block."""

    head: Label


@dataclass(eq=False)
class Scripted(Site):
    """A line of an example, for the runner of examples."""

    written: tree.Script
    values: tuple[Local, ...]
    next: Label


@dataclass(eq=False)
class Finish(Site):
    """The end of the game, or of an example."""


@dataclass(frozen=True)
class Deck:
    """A fixed top, an unordered pool and a fixed bottom. Both lists run from the top down."""

    top: Store
    pool: Store
    bottom: Store


@dataclass(eq=False)
class Program:
    """A state is one flat list: every cell of every store, then the lasting locals."""

    rules: Rules
    steps: Store  # decisions and rounds so far
    work: Store  # `charge(n)` adds to it, and fails above limits.WORK
    regions: dict[Label, Code] = field(default_factory=dict)
    functions: list[Function] = field(default_factory=list)
    sites: list[Site] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    blocks: dict[Span, int] = field(default_factory=dict)  # by their first statement
    stores: list[Store] = field(default_factory=list)  # as laid out: decks in three parts
    decks: dict[Store, Deck] = field(default_factory=dict)
    base: dict[Store, int] = field(default_factory=dict)
    slots: dict[Local, int] = field(default_factory=dict)
    first_local: int = 0
    initial: list[Datum] = field(default_factory=list)
    streams: list[str] = field(default_factory=list)
    start: Label = 0
    finale: Label = 0
    examples: list[Label] = field(default_factory=list)
    named: dict[str, Function] = field(default_factory=dict)  # score, winners, estimate, ended...
    score_parts: list[tuple[str, Function]] = field(default_factory=list)
    ranking: list[tuple[str, bool, Function]] = field(default_factory=list)  # as in Rules
    teams: dict[str, Function] = field(default_factory=dict)
    viewers: dict[Store, Function] = field(default_factory=dict)  # for `seen by`
    returns: set[Local] = field(default_factory=set)  # locals that hold a label to Resume
    callers: dict[Label, Site] = field(default_factory=dict)  # what waits at each such label
    phase_of: dict[Label, Routine] = field(default_factory=dict)  # where each region starts
    # Filled only by lower/playbook.py. A strategy's function is as `Question.sample`, but gives
    # -1 where it has no preference.
    strategies: dict[str, dict[Question, Function]] = field(default_factory=dict)
    measures: dict[str, Function] = field(default_factory=dict)

    def frames(self, site: Site, slots: list[Datum]) -> list[Site]:
        """The site, then each call of a shared phase that is waiting on it."""
        found = [site]
        for frame in found:
            held = (slots[self.slots[local]] for local in frame.live if local in self.returns)
            found += [self.callers[label] for label in held if label in self.callers]
        return found

    def live_locals(self, site: Site, slots: list[Datum]) -> list[Local]:
        """The locals that will be read again. The others may hold leftovers, even secret ones."""
        return [local for frame in self.frames(site, slots) for local in frame.live]


def blocks_of(instruction: Instruction) -> list[Code]:
    """The code directly inside an instruction."""
    if isinstance(instruction, If):
        return [*(body for _, body in instruction.arms), instruction.otherwise]
    return [instruction.body] if isinstance(instruction, For | Forever | Traced) else []


def expressions_of(instruction: Instruction) -> tuple[Expr, ...]:
    """The expressions that an instruction reads, apart from those in its blocks."""
    match instruction:
        case Assign():
            target = instruction.target
            return (instruction.value, *(target.index if isinstance(target, Get) else ()))
        case Add() | Remove():
            return (instruction.pieces, instruction.pile)
        case Do() | Return():
            return (instruction.value,) if instruction.value else ()
        case If():
            return tuple(test for test, _ in instruction.arms)
        case For():
            return (instruction.source,)
        case Emit():
            return instruction.values
        case Resume():
            return (instruction.label,)
    return ()


def instructions_in(code: Code) -> Iterator[Instruction]:
    """Every instruction, at any depth."""
    for instruction in code:
        yield instruction
        for block in blocks_of(instruction):
            yield from instructions_in(block)


def leaves(code: Code) -> bool:
    """Whether control never runs off the end of this code."""
    last = code[-1] if code else None
    if isinstance(last, If):
        return all(map(leaves, blocks_of(last)))
    return isinstance(last, Break | Return | Goto | Resume | Halt)
