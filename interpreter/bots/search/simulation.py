"""The search's inner loop in Python: take a world, descend the tree, play out.

search.c does the same arithmetic in the same order, to give the same move: change them together.
"""

from __future__ import annotations

import time
from collections.abc import Callable
from math import sqrt
from typing import cast

from ...base.rng import word
from ...compile import ir
from ...compile.python.code import BITS, Halted, Slots
from ...machine.decisions.answers import Answer
from ...machine.internal import engine_of
from ...machine.teams import lineup, sides_of
from ..chance import Draws
from . import plan as tuning
from .plan import AnswerStats, Plan
from .worlds import Worlds

_PASS: Answer = (None, ())


class _Edge:
    """An answer at a node, with its rewards for the seat that gives it."""

    __slots__ = ("answer", "chances", "heard", "reward", "visits")

    def __init__(self, answer: Answer, heard: int, chances: int) -> None:
        self.answer = answer
        self.heard = heard  # the number of the public history that ends with this answer
        self.chances = chances  # added to its node's visits, gives those on which it was available
        self.reward, self.visits = 0.0, 0


class _Node:
    __slots__ = ("edges", "visits")

    def __init__(self) -> None:
        self.edges: dict[Answer, _Edge] = {}
        self.visits = 0


class _OutOfTime(Exception):
    pass


class PythonSimulation:
    """A Simulation. A node of its tree is what a seat knows: its own answers and public ones."""

    def __init__(self, plan: Plan, deadline: float | None = None) -> None:
        self.plan, self.deadline = plan, deadline
        self.engine = engine = engine_of(plan.view.game)
        self.where, self.players = engine.program.slots, engine.rules.players
        self.draws = Draws()
        self.nodes: dict[tuple[_Edge | None, int, int, int], _Node] = {}
        self.histories: dict[tuple[object, ...], int] = {}  # numbers each run of public answers
        self.edges = self.halts = 0
        # The sum, count and mean of the sizes of margins so far, by which a lead is measured.
        # Each has one entry for finished games, and one for playouts cut at the horizon.
        self.spreads, self.margins, self.scales = [1.0, 1.0], [1, 1], [1.0, 1.0]
        self.site, self.seat = plan.site, plan.view.seat or 0
        self.roots = [
            _Edge(answer, self._heard(0, self.site, self.seat, answer), 0)
            for answer in plan.answers
        ]
        self.worlds = Worlds(plan, deadline)

    def rounds(self, candidates: list[int], first: int, count: int) -> AnswerStats:
        """See `Simulation.rounds`. It stops short at the deadline."""
        rewards, counts, self.halts = [0.0] * len(candidates), [0] * len(candidates), 0
        for number in range(first, first + count):
            self.draws.key = word(self.plan.key, number)
            world = self.worlds.slots[number % len(self.worlds.slots)]
            world[BITS] = self.draws.bits
            self.scales = [self.spreads[cut] / self.margins[cut] for cut in (0, 1)]
            for place, candidate in enumerate(candidates):
                try:
                    rewards[place] += self._iterate(world[:], self.roots[candidate])
                    counts[place] += 1
                except Halted:
                    continue
                except _OutOfTime:
                    return AnswerStats(rewards, counts, self.halts)
        return AnswerStats(rewards, counts, self.halts)

    def _call(self, function: ir.Function, slots: Slots, *args: int) -> object:
        slots[self.engine.work] = 0
        return self.engine.silent.function(function)(slots, *args)

    def _iterate(self, slots: Slots, root: _Edge) -> float:
        engine, where, draws, deadline = self.engine, self.where, self.draws, self.deadline
        run, sites, players = engine.silent.run, engine.sites, self.players
        function: Callable[[ir.Function], Callable[[Slots], int]] = engine.silent.function
        own: list[_Edge | None] = [None] * players
        own[self.seat], heard, in_tree = root, root.heard, self.plan.grows_tree
        path: list[tuple[_Edge, int]] = []
        # Every source of chance, and every seat at every decision, reads its own stretch (lane) of
        # the random stream. So playouts that began with different moves have much the same luck.
        uses: dict[int, int] = {}
        first_question, decisions = 1 + len(engine.program.streams), 0
        label, slots[engine.work] = self._give(slots, self.site, root.answer), 0
        while True:
            if deadline is not None and time.monotonic() > deadline:
                raise _OutOfTime
            site = sites[run(slots, label)]
            if type(site) is ir.Question:
                if decisions == self.plan.horizon:
                    break
                decisions += 1
                self.halts += 1
                seat = slots[where[site.seat]]
                lane = first_question + site.number * players + seat
                uses[lane] = use = uses.get(lane, -1) + 1
                draws.counter = lane << 40 | use << 20
                place = function(site.sample)(slots)
                if place < len(site.actions):
                    label = site.actions[place].target
                elif site.otherwise is None:
                    raise Halted(site.fault)
                else:
                    label = site.otherwise
                if in_tree and (place < len(site.actions) or site.may_pass):
                    key = (own[seat], heard, site.number, seat)
                    edge, label = self._descend(key, slots, site, place)
                    in_tree = edge is not None and edge.visits > 0
                    if edge is not None:
                        own[seat], heard = edge, edge.heard
                        path.append((edge, seat))
            elif type(site) is ir.Chance:
                self.halts += 1
                lane = 1 + site.stream
                uses[lane] = use = uses.get(lane, -1) + 1
                options = engine.chance_options(site, slots)
                drawn = word(draws.key, lane << 40 | use << 20) >> 32
                slots[where[site.into]], label = options[drawn * len(options) >> 32], site.next
            elif isinstance(site, ir.Fork | ir.Join):
                label = site.head
            else:
                break
        rewards = self._rewards(slots, not isinstance(site, ir.Finish), decisions)
        for edge, seat in path:
            edge.reward += rewards[seat]
            edge.visits += 1
        return rewards[self.seat]

    # The tree

    def _heard(self, before: int, site: ir.Question, seat: int, answer: Answer) -> int:
        if site.sealed:
            return before
        place, chosen = answer
        picks = zip(site.actions[place or 0].picks, chosen, strict=False)
        told = (before, site.number, seat, place, *(v for p, v in picks if not p.written.secret))
        return self.histories.setdefault(told, len(self.histories) + 1)

    def _descend(
        self, key: tuple[_Edge | None, int, int, int], slots: Slots, site: ir.Question, place: int
    ) -> tuple[_Edge | None, int]:
        """The answer just sampled if it is new and there is room, or else the most promising."""
        sampled = _PASS
        if place < len(site.actions):
            sampled = place, tuple(slots[self.where[p.local]] for p in site.actions[place].picks)
        node, has_room = self.nodes.get(key), self.edges < tuning.MOST_EDGES
        if node is None:
            if not has_room:
                return None, self._give(slots, site, sampled)
            node = self.nodes[key] = _Node()
        node.visits += 1
        width = len(node.edges)
        may_widen = has_room and width < tuning.WIDEST and width * width <= 4 * node.visits + 16
        if may_widen and sampled not in node.edges:
            edge = _Edge(sampled, self._heard(key[1], site, key[3], sampled), 1 - node.visits)
            node.edges[sampled], self.edges = edge, self.edges + 1
            return edge, self._give(slots, site, sampled)
        edges = list(node.edges.values())
        promises = [
            edge.reward / edge.visits
            + tuning.EXPLORATION * sqrt(sqrt(edge.chances + node.visits) / edge.visits)
            if edge.visits
            else 0.0
            for edge in edges
        ]
        for _ in edges:
            best = promises.index(max(promises))
            edge = edges[best]
            if edge.answer == sampled or self._is_legal(slots, site, edge.answer):
                return edge, self._give(slots, site, edge.answer)
            edge.chances -= 1
            promises[best] = -1.0
        return None, self._give(slots, site, sampled)

    def _is_legal(self, slots: Slots, site: ir.Question, answer: Answer) -> bool:
        """An answer that was found in one world may not be legal in another."""
        self._give(slots, site, answer)
        return answer[0] is None or bool(self._call(site.actions[answer[0]].legal, slots))

    def _give(self, slots: Slots, site: ir.Question, answer: Answer) -> int:
        place, chosen = answer
        if place is None:
            assert site.otherwise is not None
            return site.otherwise
        for pick, value in zip(site.actions[place].picks, chosen, strict=True):
            slots[self.where[pick.local]] = value
        return site.actions[place].target

    # Rewards

    def _rewards(self, slots: Slots, cut: bool, decisions: int) -> list[float]:
        """From 0 to 1 for each seat: partly for winning, and partly for its side's margin."""
        named, players = self.engine.program.named, self.players
        judge = named["estimate" if cut and "estimate" in named else "score"]
        scores = [float(cast(int, self._call(judge, slots, seat))) for seat in range(players)]
        winners = set() if cut else set(cast(tuple[int, ...], self._call(named["winners"], slots)))
        side = sides_of(lineup(self.engine, slots), players)
        sides, winning = len(set(side)), len({side[seat] for seat in winners})
        if sides < players:
            scores = [
                _mean([s for s, its in zip(scores, side, strict=True) if its == own])
                for own in side
            ]
        rewards = []
        for seat, score in enumerate(scores):
            rivals = [s for s, its in zip(scores, side, strict=True) if its != side[seat]]
            margin = score - tuning.RIVALRY * _rival(rivals)
            self.spreads[cut] += abs(margin)
            self.margins[cut] += 1
            lead = 0.5 + 0.5 * margin / (abs(margin) + self.scales[cut])
            if cut:
                win = lead * lead if sides > 2 else lead
            elif seat in winners:
                win = (1.0 - tuning.HASTE * decisions) / winning
            else:
                win = 0.0 if winners or sides == 1 else tuning.NO_WINNER / sides
            rewards.append(tuning.WIN_WEIGHT * win + (1.0 - tuning.WIN_WEIGHT) * lead)
        return rewards


def _rival(others: list[float]) -> float:
    """The score to beat: halfway from the others' mean to their best, which alone is noisy."""
    return 0.5 * (max(others) + _mean(others)) if others else 0.0


def _mean(scores: list[float]) -> float:
    total = 0.0
    for score in scores:  # `sum` rounds differently from one Python to the next
        total += score
    return total / len(scores)
