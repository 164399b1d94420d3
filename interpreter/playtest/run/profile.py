"""Times random games, to name the rules that are slow."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass

from ...base import rng
from ...base.source import Span
from ...base.stack import deep_stack
from ...compile import ir
from ...compile.lower.program import lower
from ...compile.optimise.layout import functions_of
from ...compile.python.code import BITS, Halted, Slots
from ...compile.python.timing import OutOfTime, TimedCode, Timing
from ...machine.game import Game
from ...machine.internal import engine_of

_NANOSECONDS, _MOST_GAMES = 3_000_000_000, 500


@dataclass
class Cost:
    """What one rule, phase or decision took, over all the code that was made from it."""

    name: str
    span: Span
    timing: Timing


def _owners(program: ir.Program) -> dict[int, tuple[str, Span]]:
    """For each piece of code, the part of the rulebook that it comes from."""
    owners = {id(f.code): (f.name, f.span) for f in program.functions}
    if ended := program.named.get("ended"):
        owners[id(ended.code)] = ("end when", program.rules.endings[0].span)
    for site in (site for site in program.sites if isinstance(site, ir.Question)):
        names = [a.written.name or a.picks[0].local.name for a in site.actions]
        what = f"choosing {names[0]}{', ...' * (len(names) > 1)}"
        owners.update((id(f.code), (what, site.span)) for f in functions_of(site))
    for store, rule in ((s, s.refills) for s in program.rules.checker.stores if s.refills):
        made = (f for f in program.functions if f.span == rule.span)
        owners.update((id(f.code), (f"refilling {store.name}", f.span)) for f in made)
    play = program.rules.routines["play"]
    for label, code in program.regions.items():
        phase = program.phase_of.get(label, play)
        owners[id(code)] = (phase.name, phase.span)
    return owners


@deep_stack()
def profile(game: Game, seed: int) -> tuple[int, list[Cost]]:
    """The games begun in a few seconds, and the costs. A game that meets a fault ends there."""
    program = lower(engine_of(game).rules, apart=True)
    code, games = TimedCode(program, _NANOSECONDS), 0
    with suppress(OutOfTime):
        while games < _MOST_GAMES:
            slots: Slots = [*program.initial, None, None]
            slots[BITS] = rng.source(rng.word(rng.stream_key(seed, "profile"), games := games + 1))
            with suppress(Halted):
                code.run(slots, program.start)
                for seat in range(game.players):
                    slots[program.base[program.work]] = 0
                    code.function(program.named["score"])(slots, seat)
    return games, _costs(program, code.timings)


def _costs(program: ir.Program, timings: dict[int, Timing]) -> list[Cost]:
    questions = [site for site in program.sites if isinstance(site, ir.Question)]
    inner = {id(f.code) for site in questions for f in functions_of(site) if f is not site.sample}
    regions = set(map(id, program.regions.values()))
    steps = (step for code in program.regions.values() for step in ir.instructions_in(code))
    called = [step.label for step in steps if isinstance(step, ir.Goto) and step.back is not None]
    midway = regions - {id(program.regions[label]) for label in (program.start, *called)}
    costs: dict[tuple[str, Span], Cost] = {}
    for place, owner in _owners(program).items():
        if (part := timings.get(place)) and part.runs:
            total = costs.setdefault(owner, Cost(*owner, Timing())).timing
            total.own += part.own
            if place not in inner:  # which `sample` calls, and so has counted
                total.whole += part.whole
                total.runs += 0 if place in midway else part.runs
    return list(costs.values())
