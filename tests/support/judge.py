"""The exact judge: walks a small game's whole tree, and holds samples against what is possible."""

import random
from collections import Counter, defaultdict
from fractions import Fraction
from itertools import islice
from math import sqrt

from rulewright.machine.internal import engine_of, imagination_of, position_of, site_of
from rulewright.machine.position import fingerprint


class TooLarge(Exception):
    pass


class Group:
    """The worlds that give one seat one View, each with its odds by chance alone."""

    def __init__(self):
        self.view, self.in_block = None, False
        self.odds, self.answers = Counter(), set()


def world_of(state):
    position, engine = position_of(state), engine_of(state.game)
    halts = [(b.slots, b.site) for b in position.branches] or [position[:2]]
    return tuple(fingerprint(engine, *halt) for halt in halts)


def groups(game, most):
    """Every View of a game that waits for a player or is over. Seats answer in order."""
    found, todo = defaultdict(Group), [(game.start(0, chance="manual"), Fraction(1), ())]
    for _ in range(most):
        if not todo:
            return list(found.values())
        state, odds, answers = todo.pop()
        for outcome, share in (outcomes := state.outcomes()):
            (later := state.copy()).resolve(outcome)
            todo.append((later, odds * share, answers))
        if outcomes:
            continue
        for view in map(state.view, range(game.players)):
            group = found[view.to_json()]
            group.view, group.in_block = view, bool(position_of(state).branches)
            group.odds[world_of(state)] += odds
            group.answers.add(answers)
        for seat in state.waiting[:1]:
            for value in state.decision(seat).values():
                (later := state.copy()).apply(seat, value)
                todo.append((later, odds, (*answers, repr(value))))
    raise TooLarge


def judge(group, thorough, samples=80):
    """No sample is impossible. If `thorough`, all worlds come up, and chance has its odds."""
    seen, total = Counter(), sum(group.odds.values())
    for seed in range(40 * samples if thorough else 2):
        state = group.view.sample(seed)
        assert not state.approximate
        assert world_of(state) in group.odds, group.view.to_json()
        seen[world_of(state)] += 1
        if seed + 1 >= samples and len(seen) == len(group.odds):
            break
    if thorough:
        assert len(seen) == len(group.odds), group.view.to_json()
    for world, odds in group.odds.items() if thorough and len(group.answers) == 1 else ():
        share, count = odds / total, seen.total()
        assert abs(seen[world] - count * share) <= 1 + 4 * sqrt(count * share * (1 - share))


def judge_states(game, views, most=2_000):
    """Holds the states in which a search would play against what is possible."""
    doubtful = [g for g in groups(game, most) if len(g.odds) > 1 and not g.in_block]
    for group in random.Random(0).sample(doubtful, min(views, len(doubtful))):
        view = group.view
        for slots, _ in islice(imagination_of(view).states(1), 24):
            assert (fingerprint(engine_of(game), slots, site_of(view)),) in group.odds


def judge_game(game, glances, studies, most=2_000):
    """Glances at some of the game's Views, and studies a few of those that leave doubt."""
    # Inside a secret block, a View does not say how far the others have got.
    every = [group for group in groups(game, most) if not group.in_block]
    luck = random.Random(0)
    doubtful = [group for group in every if 1 < len(group.odds) <= 16]
    for group in luck.sample(every, min(glances, len(every))):
        judge(group, thorough=False)
    for group in luck.sample(doubtful, min(studies, len(doubtful))):
        judge(group, thorough=True)


_START = """
kind Card: ant, bee, cod
deck stock of Card, hidden: 2 of ant, bee, cod
pile table of Card
pile bag of Card, hidden, screened
omen: 0..3, hidden
each player has:
    pile hand of Card, private
    pile kept of Card, private
    mark: 0..3, private
score p: 0
play:
    shuffle stock
    for p in players: draw 1 from stock to p.hand
"""
_STEPS = [
    "draw up to 1 from stock to {a}.hand",
    "draw up to 1 from {a}.hand to {b}.hand",
    "draw up to 1 from stock to table",
    "draw up to 1 from stock to bag",
    "show {a}.hand to {b}",
    "swap {a}.hand with {b}.hand",
    "omen = roll(3)",
    "{a}.mark = count({a}.hand, {card})",
    'say "{{openly({card} in {a}.hand, "Holding it")}}"',
    'say "{{openly(omen + {a}.mark, "The sum")}}"',
    'say "{{openly(count(bag, {card}), "In the bag")}}"',
    "move all from {a}.kept to table",
    "{a} may lay(card from {a}.hand): move card from {a}.hand to table",
    "{a} may bury(card from {a}.hand): move card from {a}.hand to stock",
    "{a} may claim if {card} in {a}.hand: nothing",
    "{a} may follow(card from ({a}.hand where it == {card}) otherwise {a}.hand):\n"
    "    move card from {a}.hand to table",
    "secretly {a}:\n    {a} may keep(card from {a}.hand): move card from {a}.hand to {a}.kept",
    "secretly {a}:\n    {a} may hide(card from {a}.hand): move card from {a}.hand to bag",
    "together p in players:\n    p chooses n from 0..1\n    p.mark = n",
    "together p in players:\n    p may give(card from p.hand): move card from p.hand to p.kept",
    'vote poll{n} on Flag, anonymous "Agreed?"',
]


def generated(seed):
    """The body of a small rulebook, in which secrets are made, moved and partly given away."""
    luck, lines = random.Random(seed), ["let one = players[1]", "let two = players[2]"]
    for n in range(luck.randint(3, 5)):
        a, b = luck.sample(["one", "two"], 2)
        card = luck.choice(["ant", "bee", "cod"])
        lines += luck.choice(_STEPS).format(a=a, b=b, card=card, n=n).splitlines()
    return _START + "".join(f"    {line}\n" for line in [*lines, "one may finish: nothing"])
