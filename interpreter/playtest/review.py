"""The stages of `rulewright check`: from syntax, through types and examples, to trial games."""

from __future__ import annotations

import shlex
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..check.blame import blame_variant
from ..check.table_schemas import schema_mistakes
from ..check.warnings import find_warnings, own_sources
from ..machine.examples import run_examples
from ..machine.game import Game
from ..syntax.bundle import Bundle, BundleError, load_bundle
from ..syntax.diagnostics import Diagnostic, RulebookError
from ..syntax.text import one_of
from .trials import Trials


@dataclass
class Review:
    """What is known of one rulebook. A stage runs only if it has something sound to work on."""

    diagnostics: list[Diagnostic] = field(default_factory=list)
    paths: list[Path] = field(default_factory=list)  # the files to watch
    bundle: Bundle | None = None
    games: list[Game] = field(default_factory=list)  # one for each player count
    examples: int = 0  # that passed
    trials: Trials = field(default_factory=Trials)

    @property
    def errors(self) -> list[Diagnostic]:
        return [found for found in self.diagnostics if found.severity == "error"]

    def read(self, game: str) -> None:
        try:
            bundle = load_bundle(game)
        except RulebookError as error:
            self.diagnostics += error.diagnostics
            self.paths += error.paths if isinstance(error, BundleError) else ()
            return
        self.paths += bundle.paths
        self.check(bundle)

    def check(self, bundle: Bundle) -> None:
        self.bundle = bundle
        self._check_every_count(bundle)
        self._check_tables(bundle)
        if self.games and not self.errors:
            self.diagnostics += find_warnings(self.games[-1]._engine.rules)
        self._run_examples(bundle)
        self.diagnostics.sort(
            key=lambda d: (d.severity, d.span.source.name, d.span.line, d.span.column)
        )

    def _check_every_count(self, bundle: Bundle) -> None:
        every = range(bundle.header.min_players, bundle.header.max_players + 1)
        found: dict[object, tuple[Diagnostic, list[int]]] = {}
        blamed: dict[frozenset[object], list[Diagnostic]] = {}
        for players in every:
            try:
                self.games.append(Game(bundle, players, backend="python"))
            except RulebookError as error:
                key = frozenset((d.code, d.span) for d in error.diagnostics)
                if key not in blamed:
                    blamed[key] = blame_variant(bundle, players, list(error.diagnostics))
                for mistake in blamed[key]:
                    place = mistake.message if mistake.code == "incomplete" else mistake.span
                    found.setdefault((mistake.code, place), (mistake, []))[1].append(players)
        for mistake, counts in found.values():
            if len(counts) < len(every):
                note = f"(With {one_of([str(count) for count in counts])} players.)"
                mistake = replace(mistake, message=f"{mistake.message} {note}")
            self.diagnostics.append(mistake)

    def _check_tables(self, bundle: Bundle) -> None:
        """The checker words a bad cell better, so the schemas speak only when it is silent."""
        if not self.errors and any(layer.tables for layer in bundle.layers):
            self.diagnostics += schema_mistakes(bundle)

    def _run_examples(self, bundle: Bundle) -> None:
        try:
            outcomes = run_examples(bundle)
        except RulebookError as error:
            known = {(found.code, found.span) for found in self.diagnostics}
            own = own_sources(bundle)
            self.diagnostics += [
                found
                for found in error.diagnostics
                if (found.code, found.span) not in known
                and (found.span.source in own or not self.errors)
            ]
            return
        failures = [outcome.failure for outcome in outcomes if outcome.failure]
        self.examples = len(outcomes) - len(failures)
        self.diagnostics += failures

    def play_trials(self, game: str, seed: int = 1, games: int | None = None) -> None:
        """`game` is what to type after `rulewright play`."""
        if any(found.code != "example-failed" for found in self.errors):
            return
        for loaded in self.games:
            self.trials.run(loaded, f"rulewright play {shlex.quote(game)}", seed, games)
            if any(fault.code == "never-ends" for fault in self.trials.faults.values()):
                break
        known = {found.span for found in self.errors}
        self.diagnostics += [d for d in self.trials.faults.values() if d.span not in known]

    def unreached(self) -> list[Diagnostic]:
        """The author's blocks that no trial game ran. That proves nothing: they may be rare."""
        if self.bundle is None or self.errors:
            return []
        own = own_sources(self.bundle)
        ran = {(span.source, span.line) for span, reached in self.trials.reached.items() if reached}
        missed = {
            (span.source.name, span.line): span
            for span in self.trials.reached
            if span.source in own and (span.source, span.line) not in ran
        }
        message = f"None of the {self.trials.games:,} trial games reached this."
        hint = "It may just be rare in random play. An example can show that it works."
        return [
            Diagnostic("not-tried", message, hint, missed[at], "warning") for at in sorted(missed)
        ]
