"""The nodes of statements, and of the lines of examples."""

from __future__ import annotations

from .base import Expression, Name, Node, Number, Statement, String
from .types import WrittenType


class Block(Node):
    """The lines under a `:`."""

    statements: tuple[Statement, ...]


class Let(Statement):
    """`let NAME: TYPE = VALUE`."""

    name: Name
    type: WrittenType | None
    value: Expression


class Assignment(Statement):
    """Gives a variable a new value."""

    target: Expression
    value: Expression


class Assign(Assignment):
    """`TARGET = VALUE`."""


class Increase(Assignment):
    """`TARGET += VALUE for "REASON"`."""

    reason: String | None


class Decrease(Assignment):
    """`TARGET -= VALUE for "REASON"`."""

    reason: String | None


class Do(Statement):
    """A call on a line of its own."""

    value: Expression


class UpTo(Node):
    """`up to`."""


class Move(Statement):
    """`move up to PIECES from SOURCE to TARGET`."""

    up_to: UpTo | None
    pieces: Expression
    source: Expression
    target: Expression


class MoveAll(Statement):
    """`move all PIECES from SOURCE to TARGET`."""

    pieces: Expression | None
    source: Expression
    target: Expression


class Draw(Statement):
    """`draw up to COUNT from SOURCE to TARGET as NAME`."""

    up_to: UpTo | None
    count: Expression
    source: Expression
    target: Expression
    name: Name | None


class Shuffle(Statement):
    """`shuffle DECK`."""

    deck: Expression


class Roll(Statement):
    """`roll COUNT into TARGET`."""

    count: Expression
    target: Expression


class Reroll(Statement):
    """`reroll TARGET keeping KEPT`."""

    target: Expression
    kept: Expression | None


class Swap(Statement):
    """`swap FIRST with SECOND`."""

    first: Expression
    second: Expression


class Pass(Statement):
    """`pass ZONES to RECEIVER`."""

    zones: Expression
    receiver: Expression


class Show(Statement):
    """`show VALUE to AUDIENCE`."""

    value: Expression
    audience: Expression


class Say(Statement):
    """`say "TEXT", MARKS`."""

    text: String
    marks: tuple[Name, ...] | None


class Cast(Statement):
    """`cast VOTES`."""

    votes: Expression


class Spend(Statement):
    """`spend N seconds`."""

    seconds: Expression


class Return(Statement):
    """`return VALUE`."""

    value: Expression | None


class Leave(Return, Expression):
    """A `return` after `otherwise`."""


class Stop(Statement, Expression):
    """`stop`, on its own line or after `otherwise`."""


class Fail(Statement, Expression):
    """`fail "REASON"`, on its own line or after `otherwise`."""

    reason: String


class EndGame(Statement):
    """`end game "REASON"`."""

    reason: String | None


class Arm(Node):
    """`if TEST:`, first or after `else`."""

    test: Expression
    body: Block


class Else(Node):
    """`else:`."""

    body: Block


class If(Statement):
    """A chain of `if`, `else if` and `else`."""

    arms: tuple[Arm, ...]
    otherwise: Else | None


class For(Statement):
    """`for NAME in ITEMS:`."""

    name: Name
    items: Expression
    body: Block


class Repeat(Statement):
    """`repeat:`."""

    body: Block


class RepeatTimes(Statement):
    """`repeat N times:`."""

    times: Expression
    body: Block


class RepeatUntil(Statement):
    """`repeat until TEST:`."""

    test: Expression
    body: Block


class Turns(Statement):
    """`turns NAME in ITEMS until TEST:`."""

    name: Name
    items: Expression
    until: Expression | None
    body: Block


class Together(Statement):
    """`together NAME in SEATS:`."""

    name: Name
    seats: Expression
    body: Block


class Secretly(Statement):
    """`secretly SEAT:`."""

    seat: Expression
    body: Block


class Vote(Statement):
    """`vote NAME on OPTIONS, MODE by VOTERS`, with one vote each."""

    name: Name
    options: Expression
    mode: Name
    voters: Expression | None
    seconds: Expression | None
    default: Expression | None
    prompt: String | None


class Ballot(Statement):
    """`vote NAME on OPTIONS, MODE for VOTER in VOTERS:`."""

    name: Name
    options: Expression
    mode: Name
    voter: Name
    voters: Expression
    body: Block


class Timed(Node):
    """`SEAT within N seconds`."""

    seat: Expression
    seconds: Expression


class Race(Node):
    """`first NAME of SEATS within N seconds`."""

    name: Name
    seats: Expression
    seconds: Expression | None


class Pick(Node):
    """`SIZE NAME from OPTIONS shown as "LABEL"`."""

    size: Expression | None
    name: Name
    options: Expression
    label: String | None


class Writing(Node):
    """`NAME such as SUGGESTIONS`, after `writes`."""

    name: Name
    suggestions: Expression | None


class Order(Node):
    """`NAME from OPTIONS`, after `orders`."""

    name: Name
    options: Expression


class Split(Node):
    """`SIZE NAME among OPTIONS`."""

    size: Expression
    name: Name
    options: Expression


class Single(Node):
    """`chooses`, `orders`, `splits` or `writes`, with one choice."""

    pick: Pick | Order | Split | Writing
    condition: Expression | None
    default: Expression | None
    prompt: String | None


class Action(Node):
    """`NAME(PICKS) "LABEL" if CONDITION:`, whose body is one block or none."""

    name: Name
    picks: tuple[Pick | Split, ...]
    label: String | None
    condition: Expression | None
    body: tuple[Block, ...]


class Menu(Node):
    """`chooses "PROMPT":`."""

    prompt: String | None
    actions: tuple[Action, ...]


class OptionalMenu(Menu):
    """`may "PROMPT":`."""


class OptionalAction(Node):
    """`may ACTION`."""

    actions: tuple[Action, ...]


class Decision(Statement):
    """Who is asked, what they are asked, and what happens if they do not answer."""

    chooser: Expression | Timed | Race
    question: Single | Menu | OptionalAction
    otherwise: Else | None


class Given(Statement):
    """`given ZONE: PIECES`."""

    zone: Expression
    pieces: tuple[Expression, ...]


class WillChoose(Statement):
    """`SEAT will choose ANSWER`."""

    seat: Expression
    answer: Expression


class CannotChoose(WillChoose):
    """`SEAT cannot choose ANSWER`."""


class WillPass(Statement):
    """`SEAT will pass`."""

    seat: Expression


class WillHave(Statement):
    """`SEAT will have 3 choices`."""

    seat: Expression
    count: Number
    noun: Name


class WillGive(Statement):
    """`chance will give OUTCOMES`."""

    giver: Expression
    outcomes: tuple[Expression, ...]


class Expect(Statement):
    """`expect TEST`."""

    test: Expression


ExampleLine = Given | WillChoose | WillPass | WillHave | WillGive | Expect

Binding = Let | For | Turns | Together | Vote | Ballot | Race | Draw | Pick | Order | Split
