"""The stages of `rulewright check`: from syntax, through types and examples, to trial games."""

from __future__ import annotations

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import islice, product
from pathlib import Path

from ..base import shell
from ..base.diagnostics import Diagnostic, RulebookError
from ..base.source import Span
from ..check.analysis.blame import base_of, moved_to, suspects
from ..check.analysis.warnings import find_warnings, own_sources
from ..check.bodies.examples import settings
from ..check.declarations.table_schemas import schema_mistakes
from ..check.rulebook import Rules, check, example_nodes
from ..check.settings import player_count
from ..compile.lower.program import lower
from ..loading.bundle import Bundle, BundleError, load_bundle
from ..machine.examples import run_examples
from ..machine.game import Game
from ..machine.internal import bundle_of
from ..syntax import nodes as ast
from .counts import MistakesByCount, example_groups
from .trials import BOTS, EFFORT, UNIFORM_SHARE, Trials

_MOST_SUSPECTS = 8  # each costs another round of trial games


@dataclass
class Review:
    """The findings of `check` on one rulebook. A stage is skipped if those before it failed."""

    diagnostics: list[Diagnostic] = field(default_factory=list)
    paths: list[Path] = field(default_factory=list)  # the files to watch
    bundle: Bundle | None = None
    examples: int = 0  # that passed
    trials: Trials = field(default_factory=Trials)

    @property
    def errors(self) -> list[Diagnostic]:
        """The diagnostics that are not mere warnings."""
        return [found for found in self.diagnostics if found.severity == "error"]

    def read(self, game: str) -> None:
        """Loads a game by name or path, and checks it."""
        try:
            bundle = load_bundle(game)
        except RulebookError as error:
            self.check_unloaded(error)
            return
        self.paths += bundle.paths
        self.check(bundle)

    def check_unloaded(self, error: RulebookError) -> None:
        """Notes why a rulebook did not load, and checks the declarations that could be read."""
        self.diagnostics += error.diagnostics
        if isinstance(error, BundleError):
            self.paths += error.paths
            self.diagnostics += _draft_mistakes(error.draft) if error.draft else []

    def check(self, bundle: Bundle) -> None:
        """Runs the examples, and checks the rules at every player count."""
        self.bundle = bundle
        try:
            outcomes, unchecked = run_examples(bundle), []
            proven = _counts_of_examples(bundle)  # running them checked the rules too
        except RulebookError as error:
            outcomes, unchecked, proven = [], list(error.diagnostics), set()
        rules = self._check_every_count(bundle, proven)
        if rules and not self.errors:
            # The checker words a bad cell better, so the schemas speak only when it is silent.
            self.diagnostics += schema_mistakes(bundle) + find_warnings(rules)
        known, own = {str(found.span) for found in self.errors}, own_sources(bundle)
        self.diagnostics += [
            found
            for found in unchecked
            if str(found.span) not in known and (found.span.source in own or not self.errors)
        ]
        failures = [outcome.failure for outcome in outcomes if outcome.failure]
        self.examples = len(outcomes) - len(failures)
        self.diagnostics += dict.fromkeys(failures)
        self.diagnostics.sort(key=_order)
        self.diagnostics = _merge_unknown_names(self.diagnostics)

    def _check_every_count(self, bundle: Bundle, proven: set[int]) -> Rules | None:
        """Gives the rules for the largest table, if they are sound."""
        every, largest = _counts(bundle), None
        counted = MistakesByCount(bundle)
        for players in every:
            try:
                if players == every[-1]:
                    rules = check(bundle, players)
                    largest = rules if proven else lower(rules).rules  # else examples lowered it
                elif players not in proven:
                    check(bundle, players)
            except RulebookError as error:
                counted.add(players, error.diagnostics)
                if counted.is_beyond_limits:
                    break
            else:
                counted.add(players, ())
        self.diagnostics += counted.diagnostics()
        return largest

    def play_trials(self, game: str, seed: int = 1, games: int | None = None) -> None:
        """Plays trial games at every player count. `game` is its name on the command line."""
        if self.bundle is None or any(found.code != "example-failed" for found in self.errors):
            return
        counts = _counts(self.bundle)
        loaded: dict[int, Game] = {}
        for bot, players in product(BOTS, counts):
            number, effort = games, EFFORT // len(counts) if games is None else None
            if games is not None:
                uniform = games // UNIFORM_SHARE
                number = games - uniform if bot == "random" else uniform
            elif effort and bot != "random":
                effort //= UNIFORM_SHARE
            try:
                loaded[players] = loaded.get(players) or Game(
                    self.bundle, players, backend="python"
                )
            except RulebookError as error:
                self.diagnostics += error.diagnostics
                break
            earlier, played = set(self.trials.faults), self.trials.games
            self.trials.run(loaded[players], shell.command("play", game), seed, number, effort, bot)
            played = self.trials.games - played
            for span in [span for span in self.trials.faults if span not in earlier]:
                fault = self.trials.faults[span]
                cause = _cause_in_variant(loaded[players], fault, seed, played, effort, bot)
                self.trials.faults[span] = moved_to(cause, fault) if cause else fault
            if any(fault.code == "never-ends" for fault in self.trials.faults.values()):
                break
        self.diagnostics += self.trials.faults.values()

    def unreached(self) -> list[Diagnostic]:
        """The author's blocks that no trial game ran. That proves nothing: they may be rare."""
        if self.bundle is None or self.errors:
            return []
        own = own_sources(self.bundle)
        ran = {str(span) for span, reached in self.trials.reached.items() if reached}
        missed = {
            (span.source.name, span.line): span
            for span in self.trials.reached
            if span.source in own and str(span) not in ran
        }
        message = f"None of the {self.trials.games:,} trial games reached this."
        hint = "It may just be rare in random play. An example can show that it works."
        return [
            Diagnostic("not-tried", message, hint, missed[at], "warning") for at in sorted(missed)
        ]


def _order(found: Diagnostic) -> tuple[str, str, int, int]:
    return found.severity, found.span.source.name, found.span.line, found.span.column


def _draft_mistakes(draft: Bundle) -> list[Diagnostic]:
    """What the checker finds in a rulebook with gaps, which cannot be run."""
    counted = MistakesByCount(draft)
    for players in _counts(draft):
        counted.add(players, _mistakes(draft, players, []))
        if counted.is_beyond_limits:
            return counted.diagnostics()
    groups, found = example_groups(draft)
    for table, group in groups.items():
        found += _mistakes(draft, table.players, group, dict(table.options))
    own = [each for each in found if each.span.source in own_sources(draft)]
    places = {str(each.span): each for each in [*own, *counted.diagnostics()]}
    return _merge_unknown_names(sorted(places.values(), key=_order))


def _mistakes(
    bundle: Bundle,
    players: int | None,
    examples: list[ast.Example],
    options: dict[str, object] | None = None,
) -> Sequence[Diagnostic]:
    try:
        check(bundle, players, options, examples)
    except RulebookError as error:
        return error.diagnostics
    return ()


def _merge_unknown_names(diagnostics: list[Diagnostic]) -> list[Diagnostic]:
    """A name that is unknown in many places is one mistake: its declaration."""
    groups: dict[object, list[Diagnostic]] = {}
    for found in diagnostics:
        is_name = found.code in ("unknown-name", "unknown-kind", "unknown-field")
        groups.setdefault((found.message, found.hint) if is_name else found, []).append(found)
    kept = []
    for first, *others in groups.values():
        if len(others) < 2:
            kept += [first, *others]
        else:
            note = f"The same goes for {len(others)} more places. The next is {others[0].span}."
            kept.append(replace(first, hint=f"{first.hint}\n{note}"))
    return kept


def _cause_in_variant(
    game: Game, fault: Diagnostic, seed: int, games: int, effort: int | None, bot: str
) -> Span | None:
    """The line of a variant to blame for a fault in its base, if undoing only it helps."""
    bundle = bundle_of(game)
    base = base_of(bundle)
    if base is None or fault.code != "trial-fault" or fault.span.source in own_sources(bundle):
        return None
    causes = []
    for span, without in islice(suspects(bundle, base), _MOST_SUSPECTS):
        with contextlib.suppress(RulebookError):
            trials = Trials()
            trials.run(Game(without, game.players, backend="python"), "", seed, games, effort, bot)
            causes += [] if trials.faults else [span]
    return causes[0] if len(causes) == 1 else None


def _counts(bundle: Bundle) -> range:
    return range(bundle.header.min_players, bundle.header.max_players + 1)


def _counts_of_examples(bundle: Bundle) -> set[int]:
    tables = map(settings, example_nodes(bundle))
    return {player_count(bundle.header, table.players) for table in tables if not table.options}
