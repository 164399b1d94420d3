"""The nodes of what stands at the left edge of a rulebook."""

from __future__ import annotations

from .base import Expression, Name, Node, Number, String
from .statements import Block
from .types import Shape, WrittenType


class Use(Node):
    """`use MODULES`."""

    modules: tuple[Name, ...]


class Heading(Node):
    """`COLUMN = "HEADING"`, after `with`."""

    column: Name
    heading: String | Name


class Table(Node):
    """`"PATH" sheet "SHEET" with HEADINGS`, after `from`."""

    path: String
    sheet: String | None
    headings: tuple[Heading, ...]


class Attribute(Node):
    """`NAME: TYPE`, in a kind's brackets."""

    name: Name
    type: WrittenType


class Member(Node):
    """`NAME(VALUES)`."""

    name: Name | Number
    values: tuple[Expression, ...]


class Override(Node):
    """A member's own version of one of its kind's rules or phases."""

    name: Name
    parameters: tuple[Name, ...]
    body: Block | Expression


class Change(Node):
    """`change NAME`, or `change KIND.FIELD` with the kind as its name."""

    name: Name
    field: Name | None
    parameters: tuple[Name, ...]
    body: Block | Expression


class WhileIn(Node):
    """`while in ZONE for NAME in KIND:`."""

    zone: Expression
    name: Name | None
    kind: Name | None
    changes: tuple[Change, ...]


class Listing(Node):
    """A line of members, and the rules that they share."""

    members: tuple[Member, ...]
    body: tuple[Override | WhileIn, ...]


class Parameter(Node):
    """`NAME[INDEXES]: TYPE`."""

    name: Name
    indexes: tuple[Name, ...]
    type: WrittenType


class Nesting(Node):
    """`nests up to DEPTH`."""

    depth: Number


class Routine(Node):
    """A rule or a phase."""

    name: Name
    parameters: tuple[Parameter, ...]
    gives: WrittenType | None
    nesting: Nesting | None
    body: Block | Expression


class Rule(Routine):
    """`rule NAME(PARAMETERS) gives TYPE = VALUE`."""


class Phase(Routine):
    """`phase NAME(PARAMETERS) gives TYPE:`."""


class Kind(Node):
    """`kind NAME(ATTRIBUTES) from TABLE "TITLE":`."""

    name: Name
    attributes: tuple[Attribute, ...]
    table: Table | None
    title: String | None
    body: tuple[Listing | Routine, ...]


class KindChange(Node):
    """`change kind NAME from TABLE:`."""

    name: Name
    table: Table | None
    body: tuple[Listing | Routine, ...]


class Removal(Node):
    """`remove MEMBERS from KIND`."""

    members: tuple[Name | Number, ...]
    kind: Name


class RangeChange(Node):
    """`change range of VARIABLE: LOW..HIGH`."""

    variable: Expression
    type: WrittenType


class Board(Node):
    """`board NAME of KIND from TABLE`."""

    name: Name
    kind: Name
    table: Table


class Squares(Node):
    """`COLUMNS by ROWS`."""

    columns: Expression
    rows: Expression


class Hexes(Node):
    """`hexes COLUMNS by ROWS`, or `hexes SIDE`."""

    columns: Expression
    rows: Expression | None


class Growing(Node):
    """`growing up to PLACES`."""

    places: Expression


class GrowingHexes(Node):
    """`hexes growing up to PLACES`."""

    places: Expression


class Parts(Node):
    """`corners of BOARD`, and likewise its edges or sides."""

    written: Expression


class Grid(Node):
    """`board NAME of KIND: LAYOUT`."""

    name: Name
    kind: Name
    layout: Squares | Hexes | Growing | GrowingHexes | Parts


class ChartRow(Node):
    """`KEYS: VALUES`, in a constant table."""

    keys: tuple[Expression, ...]
    values: tuple[Expression, ...]


class Chart(Node):
    """`table NAME[INDEXES] of TYPE from TABLE:`, a constant table."""

    name: Name
    indexes: tuple[Attribute, ...]
    type: WrittenType
    table: Table | None
    rows: tuple[ChartRow, ...]


class SeenBy(Node):
    """`seen by SEATS`."""

    seats: Expression


class Refills(Node):
    """`refills from ZONE`."""

    zone: Expression


class ShownAs(Node):
    """`shown as "LABEL"`."""

    words: String


class ShownUnder(Node):
    """`shown under "HEADING"`."""

    words: String


class ShownSorted(Node):
    """`sorted by ATTRIBUTE`, as a mark."""

    attribute: Name


class ShownGrouped(Node):
    """`grouped by ATTRIBUTE`."""

    attribute: Name


Showing = ShownAs | ShownUnder | ShownSorted | ShownGrouped


class Zone(Node):
    """`pile NAME[INDEXES] of KIND, MARKS: CONTENTS`."""

    shape: Shape
    name: Name
    indexes: tuple[Name, ...]
    kind: Name
    marks: tuple[Name | SeenBy | Refills | Showing, ...]
    contents: tuple[Expression, ...]


class Variable(Node):
    """`NAME[INDEXES]: TYPE = START, MARKS`."""

    name: Name
    indexes: tuple[Name, ...]
    type: WrittenType
    start: Expression | None
    marks: tuple[Name | SeenBy | Refills | Showing, ...]


class Clock(Node):
    """`clock NAME: N seconds`."""

    name: Name
    seconds: Expression


class Each(Node):
    """`each KIND has:`."""

    kind: Name
    stores: tuple[Zone | Variable | Grid, ...]


class EachCopy(Each):
    """`each copy of KIND has:`."""


class Setup(Node):
    """`setup:`."""

    body: Block


class Play(Node):
    """`play:`."""

    body: Block


class Score(Node):
    """`score PLAYER: VALUE`."""

    player: Name
    body: Expression


class Estimate(Node):
    """`estimate PLAYER: VALUE`."""

    player: Name
    body: Expression


class Team(Node):
    """`team NAME: PLAYERS`."""

    name: Name
    body: Expression


class Winners(Node):
    """`winners: PLAYERS`."""

    body: Expression


class EndWhen(Node):
    """`end when TEST "REASON"`."""

    test: Expression
    reason: String | None


class Always(Node):
    """`always TEST "REASON"`."""

    test: Expression
    reason: String | None


class Prefer(Node):
    """`prefer ANSWER, ANSWER if CONDITION`."""

    answers: tuple[Expression, ...]
    condition: Expression | None


class Fallback(Node, rule="fallback_bot"):
    """`otherwise BOT:BUDGET`."""

    bot: Name
    budget: Number | None


class Strategy(Node):
    """`strategy NAME for PLAYER:`."""

    name: Name
    player: Name
    lines: tuple[Prefer | Fallback, ...]


class Measure(Node):
    """`measure "NAME" PLAYER: VALUE`."""

    name: String
    player: Name
    body: Expression


class SeatCount(Node):
    """`4 players`, after an example's `with`."""

    count: Number
    noun: Name


class OptionValue(Node):
    """`NAME = VALUE`, after an example's `with`."""

    name: Name
    value: Expression


class Example(Node):
    """`example "TITLE" with SETTINGS:`."""

    title: String
    settings: tuple[SeatCount | OptionValue, ...]
    body: Block


Store = Zone | Variable | Clock

Section = Setup | Play | Score | Estimate | Winners
