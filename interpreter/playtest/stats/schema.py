"""The types of the playtest and comparison reports. Their keys are public: `--json` prints them."""

from __future__ import annotations

from typing import Literal, TypedDict

Level = Literal["fault", "warning", "note"]
Bar = TypedDict("Bar", {"from": int, "to": int, "games": int})


class Finding(TypedDict):
    """One sentence of a report's summary."""

    level: Level
    text: str


class Rate(TypedDict):
    """A proportion with its 95% interval."""

    rate: float
    low: float
    high: float


class SampledRate(Rate):
    """A proportion of the `sample` games to which it applies."""

    sample: int


class Frequency(Rate):
    """In how many finished games something happened."""

    games: int


class EndingRow(Frequency):
    """The games that ended for one reason."""

    ending: str


class OutcomeRow(Frequency):
    """The games with one sort of winner: sole, team, shared, everybody or nobody."""

    winner: str


class PileRow(Frequency):
    """The games in which one pile ran out."""

    pile: str


class AmongWinners(TypedDict, total=False):
    """The win rate if a shared win counted whole. Actions and cards have none."""

    among_winners: float


class WinRate(AmongWinners):
    """A win rate with its 95% interval, and its test against the `fair` rate."""

    win_rate: float
    low: float
    high: float
    fair: float
    sample: int
    p_value: float
    flagged: bool  # significant after allowing for the number of tests


class SeatRow(WinRate):
    """How one seat did. Seats count from 1."""

    seat: int
    mean_score: float | None


class RoleRow(WinRate):
    """How the holders of one role did."""

    role: str
    trait: str
    value: str


class TeamRow(WinRate):
    """How one team did, in the games at whose end it had members."""

    name: str
    declared: bool  # if not, it is made of roles that always won and lost together


class BotRow(WinRate):
    """How one sort of bot did."""

    bot: str


class CardName(TypedDict, total=False):
    """The card that a row is about. The row of an action itself has none."""

    card: str


class UseRow(WinRate, CardName):
    """How often an action or a card was offered and taken, and how its takers did."""

    action: str
    offered: int | None  # None for a card that was drawn, not chosen
    taken: int
    taken_by_winner: float


class Distribution(TypedDict):
    """One number's spread over the finished games. `low` and `high` bound its mean."""

    mean: float
    low: float | None
    high: float | None
    min: int
    p5: int
    p50: int
    p95: int
    max: int
    histogram: list[Bar]


class GameCounts(TypedDict):
    """How many games were played, and what became of them."""

    games: int
    finished: int
    errors: int
    unfinished: int
    draws: int
    imagined: int  # decisions for which a bot imagined what it could not see
    approximate: int  # those of them for which it found no possible past


class SkillTest(BotRow, GameCounts):
    """How one stronger bot did among weaker `rivals`."""

    rivals: str
    players: int


class FaultRow(TypedDict):
    """The games that broke off at one line, and the command that replays the first of them."""

    kind: Literal["error", "unfinished"]
    message: str
    file: str
    line: int
    text: str
    players: int
    games: int
    seed: int
    replay: str


class UnreachedBlock(TypedDict):
    """The first line of a block that no game ran."""

    file: str
    line: int
    text: str
    within: str  # the declaration that holds it


class Mean(TypedDict):
    """A mean with its 95% interval, which is None if there are too few games."""

    mean: float
    low: float | None
    high: float | None


class MeasureRow(Mean):
    """One of the designer's measures, for one player at the end of a game."""

    name: str
    is_rate: bool  # it is a yes or no, so its mean is a share
    winners: Mean | None
    others: Mean | None
    by_bot: dict[str, Mean]


class _Meeting(TypedDict):
    bot: str
    games: int
    win_rate: float
    low: float
    high: float


class EntrantRow(_Meeting):
    """How one bot fared in all its games of a round robin."""

    is_strategy: bool
    mean_score: float
    measures: dict[str, float]


class MatchRow(_Meeting):
    """How a bot fared against one rival."""

    rival: str
    p_value: float
    flagged: bool


class RoundRobinFigures(TypedDict):
    """If `apart`, the game has no rivals, so each bot played every seat, in no matches."""

    players: int
    apart: bool
    standings: list[EntrantRow]
    matches: list[MatchRow]


class RuleCost(TypedDict):
    """The share of the time that a rule, a phase or a decision takes, and its runs in a game."""

    name: str
    file: str
    line: int
    share: float
    with_calls: float
    runs: float


class Profile(TypedDict):
    """Where the time of some random games went."""

    games: int
    rules: list[RuleCost]


class PieceRow(TypedDict):
    """The win rate that a seat loses when it is barred from a card or an action."""

    name: str  # as in the rules
    title: str
    cost: int | None
    takers: float  # the share of players who take it
    worth: float
    low: float
    high: float
    barred_win_rate: float
    score: float | None  # the points that the seat loses
    games: int  # 0 if so few take it that the interval follows from that alone
    preferred: float | None  # how often it is taken when a rival is on offer
    flagged: bool  # it dominates the game
    forced_loss: float | None  # if few take it: the win rate lost by a seat that is made to
    unwanted: bool  # it can never be had, or few take it and those who are made to suffer
    is_needed: bool  # without it, most games do not end


class Stall(TypedDict):
    """The games that did not end when one seat took an action whenever it could."""

    action: str  # empty for a pass
    games: int
    unfinished: int
    decisions: int  # at which they were cut off


class Match(TypedDict):
    """How the main bot fared against a weaker sort. Win rates are those of one seat."""

    rivals: str
    games: int
    win_rate: float
    low: float
    high: float
    rivals_win_rate: float
    fair: float
    score: float
    rivals_score: float
    verdict: Literal["better", "unclear", "worse"]


class Competence(TypedDict):
    """Whether to believe the report. If `apart`, the rivals played tables of their own."""

    apart: bool
    decisions: int  # that the bots learned from
    random: Match | None
    search: Match | None
    younger: Match | None
    younger_seats: list[float]  # each seat's win rate, when those have a table to themselves
    improving: bool
    can_play: bool


class HabitRow(TypedDict):
    """The share of its offers in which a choice is taken, in one half of a game."""

    when: Literal["early", "late"]
    action: str
    card: str | None
    winners: float
    others: float
    p_value: float


class GrowthRow(TypedDict):
    """One player's mean amount of something, at the start and after each eighth of a game."""

    name: str
    source: Literal["score", "measure", "number", "holding"]
    winners: list[float]
    others: list[float]
    flagged: bool  # they really differ at some point


class GoodPlay(TypedDict):
    """How winners differ from the others, in the first `games` that had both."""

    games: int
    between: str  # players; or, with no rivals, games (won and lost) or scores (high and low)
    habits: list[HabitRow]
    growth: list[GrowthRow]


class TableFigures(GameCounts):
    """All the figures for one player count. A distribution is None if no game finished."""

    players: int
    bots: list[str]
    seats: list[SeatRow]
    teams: list[TeamRow]
    cooperative: bool  # one team, or one player, against the game
    roles: list[RoleRow]
    by_bot: list[BotRow]
    endings: list[EndingRow]
    losses: list[EndingRow]  # the endings of the games that nobody won, as shares of those
    outcomes: list[OutcomeRow]
    length: Distribution | None
    winning_score: Distribution | None
    margin: Distribution | None
    spread: Distribution | None
    lead_changes: Distribution | None
    lead_by: str | None
    comebacks: SampledRate | None
    last_at_halfway: SampledRate | None
    actions: list[UseRow]
    cards: list[UseRow]
    ran_out: list[PileRow]
    measures: list[MeasureRow]
    good_play: GoodPlay | None
    # These need learned bots:
    pieces: list[PieceRow]
    action_worth: list[PieceRow]
    stalls: list[Stall]
    competence: Competence | None


class Report(TypedDict):
    """What a playtest and a comparison both say."""

    title: str
    settings: dict[str, str]
    bots: list[str]
    seed: int
    complete: bool
    planned: int
    games: int
    errors: int
    unfinished: int
    caveat: str
    findings: list[Finding]
    faults: list[FaultRow]


class PlaytestReport(Report):
    """The report of `playtest`. `seats` is for the main player count, which `players` gives."""

    game: str
    options: dict[str, int | bool | str]
    player_counts: list[int]
    players: int
    finished: int
    draws: int
    imagined: int
    approximate: int
    seats: list[SeatRow]
    tables: list[TableFigures]
    skill: SkillTest | None
    never_ran: list[UnreachedBlock]
    round_robin: RoundRobinFigures | None
    profile: Profile | None


class ChangeRow(TypedDict):
    """One figure in the base and in the variant. `low` and `high` bound the change."""

    measure: str
    name: str
    subject: str  # its name inside a sentence
    is_rate: bool
    base: float
    variant: float
    change: float
    low: float | None
    high: float | None
    p_value: float
    flagged: bool


class CardChange(TypedDict):
    """One card in the base and in the variant. A cost is None where it has none, or is absent."""

    name: str  # as in the rules
    title: str
    base_cost: int | None
    cost: int | None
    takers: ChangeRow  # the share of players who take it
    taken: ChangeRow  # times a game


class VersionLabel(TypedDict):
    """Names one version of a game at one player count."""

    version: str
    players: int


class VersionRow(VersionLabel, GameCounts):
    """The options of one version, and what became of its games."""

    options: dict[str, int | bool | str]


class VersionChanges(VersionLabel):
    """One version against the base, over the `pairs` of games that finished in both."""

    pairs: int
    identical: bool
    value: int | bool | str | None  # of the option that is swept
    changes: list[ChangeRow]
    cards: list[CardChange]


class ComparisonReport(Report):
    """The report of `compare`."""

    base: str
    variant: str
    sweep: str | None
    versions: list[VersionRow]
    comparisons: list[VersionChanges]
