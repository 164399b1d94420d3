"""Runs a rulebook's examples.

An example with `chance(...)` follows every way that play can go, with exact odds. Any other is
played a few times, with whatever it does not script left to seeded chance.
"""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice
from typing import cast

from ..base import limits
from ..base.diagnostics import Diagnostic, RulebookError, mistake
from ..base.source import Span
from ..check import settings
from ..check.bodies import examples as written
from ..check.rulebook import check, example_nodes
from ..compile import ir
from ..compile.python.code import Halted, Slots
from ..loading.bundle import Bundle
from ..model import tree
from ..model.expr import Fault, Store
from ..model.operations import common, without
from ..model.types import Datum
from ..syntax import nodes as ast
from .decisions.answers import Answer, Chosen, value_of
from .decisions.decision import Decision
from .engine import Engine
from .errors import GameFault, IllegalMove
from .example_copies import offered, unnumbered
from .position import fingerprint
from .values import JsonValue, tell, words

_RANDOM_RUNS = 12
_CHANCE = -1
# A scripted line that waits for its turn: the seat or _CHANCE, the line's site, and its values.
Line = tuple[int, int, Chosen]
# One way that play can go: slots, label or site, waiting lines, zones set by `given`, and odds.
Path = tuple[Slots, int, tuple[Line, ...], frozenset[int], Fraction]


@dataclass(frozen=True)
class Outcome:
    """How one example went. `failure` is None if it passed."""

    title: str
    span: Span
    failure: Diagnostic | None


def run_examples(bundle: Bundle, only: ast.Example | None = None) -> list[Outcome]:
    """Raises RulebookError if the rulebook or its examples do not pass the checker."""
    tables: dict[written.Settings, list[ast.Example]] = {}
    nodes = [only] if only else example_nodes(bundle)
    for node in nodes:
        tables.setdefault(written.settings(node), []).append(node)
        if len(tables) > limits.EXAMPLE_TABLES:
            message = f"The examples use more than {limits.EXAMPLE_TABLES} different settings."
            raise mistake("bad-example", node.span, message, "Let them share their `with`.")
    outcomes, mistakes = {}, dict[object, Diagnostic]()
    for table, group in tables.items():
        try:
            players = settings.player_count(bundle.header, table.players, group[0].span)
            options = settings.option_values(bundle.header, dict(table.options), group[0].span)
            engine = Engine(check(bundle, players, options, group))
        except RulebookError as error:
            mistakes.update({(found.code, found.span): found for found in error.diagnostics})
            continue
        for example, label in zip(engine.rules.examples, engine.program.examples, strict=True):
            outcomes[example.span] = Outcome(
                example.title, example.span, _run(engine, example, label)
            )
    if mistakes:
        raise RulebookError(mistakes.values())
    return [outcomes[node.span] for node in nodes]


def _failed(
    span: Span, message: str, hint: str = "Correct the rules, or the example."
) -> RulebookError:
    return mistake("example-failed", span, message, hint)


def _run(engine: Engine, example: written.Example, label: int) -> Diagnostic | None:
    scripts = [s for s in tree.statements_in(example.routine.body) if isinstance(s, tree.Script)]
    odds = [script for script in scripts if script.verb == "chance"]
    try:
        reached: set[tree.Script] = set()
        for seed in range(1 if odds else _RANDOM_RUNS):
            runner = _Runner(engine, None if odds else random.Random(seed), example.span)
            runner.run(label)
            reached |= runner.reached
            if not runner.was_random:
                break
        for script in scripts:
            if script not in reached and script.verb in ("expect", "chance"):
                raise _failed(script.span, "This line is never reached.")
    except RulebookError as error:
        return error.diagnostics[0]
    except (Halted, GameFault) as error:
        fault: Fault = error.args[0]
        return Diagnostic(
            "example-failed", fault.message, f'It happened in "{example.title}".', fault.span
        )
    return None


class _Runner:
    """Plays one example: along one random path with `rng`, and along every path without."""

    def __init__(self, engine: Engine, rng: random.Random | None, span: Span) -> None:
        self.engine, self.rng, self.span = engine, rng, span
        self.where = engine.program.slots
        self.was_random = False
        self.reached: set[tree.Script] = set()
        self.odds: dict[tree.Script, list[Fraction]] = {}  # what was found, and what is expected

    def run(self, label: int) -> None:
        """Takes all paths on a halt at a time, and merges those that meet."""
        paths: list[Path] = [(self.engine.fresh_slots(), label, (), frozenset(), Fraction(1))]
        visited = 0
        while paths:
            merged: dict[object, Path] = {}
            for slots, label, lines, given, weight in paths:
                site = self.engine.silent.run(slots, label)
                key = (
                    (fingerprint(self.engine, slots, site), lines, given)
                    if len(paths) > 1
                    else None
                )
                before = merged[key][4] if key in merged else 0
                merged[key] = (slots, site, lines, given, weight + before)
            paths = []
            for path in merged.values():
                paths += islice(self._onward(path), limits.ODDS_POSITIONS + 1)
                held = len(paths) * len(path[0]) > 100 * limits.ODDS_POSITIONS
                if self.rng is None and (visited + len(paths) > limits.ODDS_POSITIONS or held):
                    message = "This example can go too many ways to work out exact odds."
                    hint = "Set the position with `given`, and script what does not matter."
                    raise mistake("odds-too-large", self.span, message, hint)
            visited += len(paths)
        for script, (found, expected) in self.odds.items():
            if found != expected:
                raise _failed(script.span, f"The chance is {found}, not {expected}.")

    def _onward(self, path: Path) -> Iterator[Path]:
        slots, number, lines, given, weight = path
        site = self.engine.sites[number]
        if isinstance(site, ir.Scripted):
            yield self._script(site, path)
        elif isinstance(site, ir.Fork | ir.Join):
            yield slots, site.head, lines, given, weight
        elif isinstance(site, ir.Chance):
            line, lines = _next_line(lines, _CHANCE)
            for outcome, share in self._outcomes(site, slots, line):
                own = slots[:]
                own[self.where[site.into]] = outcome
                yield own, site.next, lines, given, weight * share
        elif isinstance(site, ir.Question):
            yield from self._question(site, path)
        elif lines:
            raise _failed(self.engine.sites[lines[0][1]].span, "Play never came to this.")

    def _written(self, line: Line) -> tree.Script:
        return cast(ir.Scripted, self.engine.sites[line[1]]).written

    def _outcomes(
        self, site: ir.Chance, slots: Slots, line: Line | None
    ) -> Sequence[tuple[Datum, Fraction]]:
        options, kind = self.engine.chance_options(site, slots), site.into.type.kind
        if line:
            script, wanted = self._written(line), line[2][0]
            wanted = next((x for x in options if kind.plain(x) == wanted), wanted)
            if script.types[0].kind is not kind or wanted not in options:
                could = tell(words(tuple(dict.fromkeys(options))[:8], kind))
                raise _failed(
                    script.span,
                    f"At line {site.span.line}, chance cannot give this. It has: {could}.",
                )
            return [(wanted, Fraction(1))]
        if self.rng:
            self.was_random |= len(set(options)) > 1
            return [(self.rng.choice(options), Fraction(1))]
        return [(outcome, Fraction(n, len(options))) for outcome, n in Counter(options).items()]

    def _question(self, site: ir.Question, path: Path) -> Iterator[Path]:
        slots, _, lines, given, weight = path
        decision = Decision(self.engine, site, slots)
        solver = decision._solver
        if not solver.legal and not site.may_pass and site.otherwise is None:
            raise Halted(site.fault)
        answers: list[Answer] = []
        is_asked = solver.legal or site.may_pass or site.written.reads_secret
        while is_asked and not answers:
            line, lines = _next_line(lines, decision.seat)
            if line is None:
                break
            answers = self._follow(line, site, decision)
        if not answers and self.rng:
            answers, self.was_random = [solver.read(decision.sample(self.rng))], True
        answers = answers or [
            solver.read(v) for v in islice(decision.values(), limits.ODDS_POSITIONS + 1)
        ]
        for answer in answers:
            own = slots[:]
            yield own, solver.asker.fill(own, answer), lines, given, weight / len(answers)

    def _follow(self, line: Line, site: ir.Question, decision: Decision) -> list[Answer]:
        script, asked = self._written(line), f'At line {site.span.line} ("{decision.prompt}")'
        if script.verb == "have":
            found = sum(1 for _ in islice(decision.values(), limits.ODDS_POSITIONS))
            if found != line[2][0]:
                raise _failed(script.span, f"{asked} there are {found:,} choices.")
            return []
        value = _scripted_value(script, line[2], site, asked)
        if any(holds.kind.copy_state for holds in script.types):
            value = offered(value, islice(decision.values(), limits.ODDS_POSITIONS))
        try:
            answer = decision._solver.read(value)
        except IllegalMove as error:
            if script.verb == "cannot":
                return []
            raise _failed(script.span, f"{asked} this is not legal. {error}") from None
        if script.verb == "cannot":
            raise _failed(script.span, f"{asked} this is legal after all.")
        return [answer]

    def _script(self, site: ir.Scripted, path: Path) -> Path:
        slots, _, lines, given, weight = path
        script, values = site.written, tuple(slots[self.where[local]] for local in site.values)
        self.reached.add(script)
        if script.verb == "expect" and not values[0]:
            found = (
                f" `{script.labels[0]}` is {tell(words(values[1], script.types[0].kind))}."
                if script.labels
                else ""
            )
            raise _failed(script.span, f"This does not hold.{found}")
        if script.verb == "chance":
            odds = self.odds.setdefault(script, [Fraction(0), Fraction(values[1], values[2])])
            odds[0] += weight * bool(values[0])
        elif script.verb == "given":
            assert script.zone
            kind = script.zone.type.kind
            pieces = tuple(map(kind.plain, values[0]))
            with unnumbered(self.engine, slots, kind, script.span):
                given = _give(
                    self.engine, slots, script.zone, values[1:], pieces, given, script.span
                )
        elif script.verb == "give":
            lines = (*lines, (_CHANCE, site.number, values))
        elif script.verb != "expect":
            lines = (*lines, (values[0], site.number, values[1:]))
        return slots, site.next, lines, given, weight


def _next_line(lines: tuple[Line, ...], who: int) -> tuple[Line | None, tuple[Line, ...]]:
    for place, line in enumerate(lines):
        if line[0] == who:
            return line, lines[:place] + lines[place + 1 :]
    return None, lines


def _scripted_value(
    script: tree.Script, values: Chosen, site: ir.Question, asked: str
) -> JsonValue:
    if script.action is None and not values:
        return None
    names = [action.written.name for action in site.actions]
    place = 0 if names == [None] else names.index(script.action) if script.action in names else None
    if place is None:
        raise _failed(script.span, f"{asked} the actions are: {', '.join(map(str, names))}.")
    picks = [pick.written for pick in site.actions[place].picks]
    fits = len(picks) == len(values) and all(
        pick.local.type.listed.accepts(holds.listed) and (pick.form != "one" or not holds.many)
        for pick, holds in zip(picks, script.types, strict=True)
    )
    if picks and not fits or None in values:
        wanted = ", ".join(f"{pick.local.name}: {pick.local.type}" for pick in picks)
        raise _failed(script.span, f"{asked} the answer needs {wanted}.")
    pairs = zip(picks, values, strict=False)
    return value_of(
        site,
        (place, tuple(v if p.form == "one" or isinstance(v, tuple) else (v,) for p, v in pairs)),
    )


def _give(
    engine: Engine,
    slots: Slots,
    zone: Store,
    index: tuple[int, ...],
    pieces: tuple[int, ...],
    given: frozenset[int],
    span: Span,
) -> frozenset[int]:
    """Sets a zone. Pieces come from zones not yet given, and old ones go back where they began."""
    if zone.unlimited or (zone.shape == "slot" and len(pieces) > 1):
        raise _failed(span, f"`{zone.name}` cannot be given these pieces.")
    cell = list(zone.every_index()).index(index)
    target = engine.addresses(zone, cell)
    given |= {target[0]}
    old = engine.contents(zone, cell, slots)
    wanted, spare = without(pieces, old), without(old, pieces)
    kind = zone.type.kind
    others = [s for s in engine.stores if s.is_zone and s.type.kind is kind]
    if kind.copy_state:
        others.remove(kind.copy_state.spares)
    if not any(store.unlimited for store in others):
        for store in sorted(others, key=lambda store: not store.stock):
            for other in range(store.cells):
                addresses = engine.addresses(store, other)
                if addresses[0] in given:
                    continue
                for at in addresses:
                    taken = common(wanted, slots[at])
                    slots[at], wanted = without(slots[at], taken), without(wanted, taken)
                home = tuple(
                    x
                    for x in spare
                    if isinstance(start := store.start(other), tuple)
                    and x in map(kind.plain, start)
                )
                loose = addresses[len(addresses) // 2]
                slots[loose], spare = tuple(sorted(slots[loose] + home)), without(spare, home)
                if store.arrivals:  # the order in which its pieces came must list the same pieces
                    at = engine.program.base[store.arrivals] + other
                    held = engine.contents(store, other, slots)
                    slots[at] = common(slots[at], held) + without(held, slots[at])
    for at in target:
        slots[at] = ()
    slots[target[0]] = pieces if zone.shape == "deck" else tuple(sorted(pieces))
    if zone.arrivals:
        slots[engine.program.base[zone.arrivals] + cell] = pieces
    return given
