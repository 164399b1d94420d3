"""What secret teams allow: a player may ask if they are in one, and one may be told things."""

from __future__ import annotations

from ...model import tree
from ...model.expr import Call, Const, Expr, Op, Store, acts, conjuncts, is_filter, op, substitute
from ..analysis.effects import EffectFinder
from ..context import Checker
from .deduction import formula

# Where a secret picks out players, making it public would spoil the game.
_AS_TEAM = "To keep these players secret, declare them as a team, as in `team spies: LIST`"
SHOW_TO_TEAM = f"{_AS_TEAM}, and show it to the team by its name."
SEEN_BY_TEAM = (
    f"{_AS_TEAM}, and write `seen by spies`. Each must be able to tell if they are in it."
)
_ONLY_SHOW = (
    "To keep a team secret, let this `for` or `if` do nothing but `show` things to a team. To have "
    "its players act unseen, write `together p in players:`, and `if p in TEAM:` under that."
)
ASK_ALL = (
    "To keep secret who acts, write `together p in players:`, and under it an `if` on what `p` "
    "can see, such as their own role or `p in TEAM`."
)


class Teams:
    """Recognises the uses of a rulebook's teams."""

    def __init__(self, checker: Checker, effects: EffectFinder) -> None:
        rules = (rule for team in checker.teams for rule in team.instances.values() if rule)
        self._rules = {r: {store for store, _ in effects.of_routine(r).reads} for r in rules}

    def reading(self, written: set[Store]) -> list[tree.Routine]:
        """The teams that may have other members once these stores have changed."""
        return [rule for rule, reads in self._rules.items() if not reads.isdisjoint(written)]

    def is_team(self, seats: Expr | None) -> bool:
        """Whether this is a team, or those of a team who pass a test."""
        while seats is not None and is_filter(seats):
            seats = seats.source
        return isinstance(seats, Call) and seats.routine in self._rules

    def own_part(self, test: Expr) -> Expr | None:
        """For `p in TEAM`, a test that reads only what bears on `p`. None for anything else."""
        if isinstance(test, Op) and test.name == "has" and self.is_team(test.args[0]):
            narrowed = test if acts(test) else _narrowed(*test.args)
            return None if narrowed == test else narrowed
        return None

    def members_in(self, test: Expr) -> list[tuple[Expr, Expr]]:
        """Each seat that is in a team if this test holds, with the team."""
        parts = (part for part in conjuncts(test) if isinstance(part, Op) and part.name == "has")
        return [(part.args[1], part.args[0]) for part in parts if self.is_team(part.args[0])]

    def cure_for(self, step: tree.For | tree.If, picks_players: bool) -> str:
        """How to keep secret what steers this block, if that seems to be a team."""
        shows = (part for body in step.blocks() for part in body if isinstance(part, tree.Show))
        told = [show.audience for show in shows if not isinstance(show.audience, Const | None)]
        if any(map(self.is_team, told)):
            return _ONLY_SHOW
        if picks_players and told:
            return SHOW_TO_TEAM
        asks = any(
            isinstance(part, tree.Decide | tree.Sealed) for part in tree.statements_in([step])
        )
        return ASK_ALL if picks_players and asks else ""

    def only_shows(self, step: tree.Statement) -> bool:
        """Whether all that this does is show things to teams."""
        if any(map(acts, step.expressions())):
            return False
        if isinstance(step, tree.Show):
            return self.is_team(step.audience)
        if not isinstance(step, tree.For | tree.If):
            return False
        inside = [part for block in step.blocks() for part in block]
        return bool(inside) and all(map(self.only_shows, inside))


def _narrowed(seats: Expr, seat: Expr) -> Expr:
    if (written := formula(seats)) is not None:
        return _narrowed(written, seat)
    if is_filter(seats):
        return op("and", _narrowed(seats.source, seat), substitute(seats.test, {seats.item: seat}))
    if isinstance(seats, Op) and seats.name == "without":
        kept, dropped = (_narrowed(part, seat) for part in seats.args)
        return op("and", kept, op("not", dropped))
    if isinstance(seats, Op) and seats.name == "join":
        return op("or", *(_narrowed(part, seat) for part in seats.args))
    return op("has", seats, seat)
