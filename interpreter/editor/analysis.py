"""Checks one game in short passes, so that the first messages come at once."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ..base.diagnostics import Diagnostic, RulebookError
from ..base.source import Source, Span
from ..check.analysis.warnings import find_warnings, own_sources
from ..check.context import Definition
from ..check.declarations.table_schemas import schema_mistakes
from ..check.listener import Listener
from ..check.rulebook import Rules, check_leniently, example_nodes
from ..compile.lower.program import lower
from ..loading.bundle import Bundle, BundleError, bundle_from_loader
from ..syntax import nodes as ast
from ..verify.counts import MistakesByCount, example_groups
from .files import Files, is_inside
from .index import Index
from .recorder import Recorder


@dataclass(frozen=True)
class Pass:
    """One run of the checker: of the rules alone, or with the examples that share settings."""

    players: int | None
    options: tuple[tuple[str, int | bool | str], ...] = ()
    examples: Sequence[ast.Example] = ()


class Analysis:
    """What is known of a game at one moment. It finds what `check` does before anything is run."""

    def __init__(self, game: Path, files: Files) -> None:
        self.game, self.files = game, files
        self.recorder = Recorder()
        self.bundle: Bundle | None = None
        self.unread: Sequence[Diagnostic] = ()  # the mistakes of syntax, headers and tables
        self.rules: Rules | None = None  # from the first pass, and perhaps only partly sound
        self.helpers: list[Definition] = []  # the rules and phases of the file of examples
        self.pending: list[Pass] = []
        self.failed_examples: dict[Span, Diagnostic] = {}  # of those that were run
        self._others: list[Diagnostic] = []
        self._of_examples: list[Diagnostic] = []
        self._sound: Rules | None = None  # for the largest table, until it has been lowered
        loader, key = files.loader(game)
        try:
            self.bundle = bundle_from_loader(loader, key)
        except RulebookError as error:
            self.unread = error.diagnostics
            self.bundle = error.draft if isinstance(error, BundleError) else None
        self._paths = {s: loader.path(key.partition(":")[0]) for key, s in loader.sources.items()}
        self.paths = {game, *loader.paths, *filter(None, self._paths.values())}
        self.paths |= {self.path_of(found.span.source) for found in self.unread}
        if self.bundle:
            header, self._counted = self.bundle.header, MistakesByCount(self.bundle)
            groups, self._of_examples = example_groups(self.bundle)
            counts = [Pass(n) for n in range(header.max_players, header.min_players - 1, -1)]
            examples = [Pass(key.players, key.options, nodes) for key, nodes in groups.items()]
            self.pending = [counts[0], *examples, *counts[1:]]

    def path_of(self, source: Source) -> Path:
        """Where a file is. What has no file of its own counts as part of the game's."""
        named = Path(source.name)
        return self._paths.get(source) or (named if named.is_absolute() else self.game)

    def source_at(self, path: Path) -> Source | None:
        """The file with this path, if the game has read it."""
        return next((source for source, at in self._paths.items() if at == path), None)

    def example_at(self, path: Path, line: int) -> ast.Example | None:
        """The example that starts in this line, unless the game cannot be read in full."""
        source = self.source_at(path)
        nodes = example_nodes(self.bundle) if self.bundle and not self.unread else []
        return next((n for n in nodes if (n.span.source, n.span.line) == (source, line)), None)

    def prefer(self, path: Path, line: int) -> None:
        """Puts first the pass that checks this line, if it is in an example."""
        source = self.source_at(path)

        def holds(node: ast.Node) -> bool:
            return node.span.source is source and node.span.line <= line <= node.span.end_line

        is_helper = self.bundle and self.bundle.examples and self.bundle.examples.source is source
        self.pending.sort(
            key=lambda run: (not any(map(holds, run.examples)), not (is_helper and run.examples))
        )

    @property
    def is_finished(self) -> bool:
        """Whether every pass has run."""
        return not self.pending and self._sound is None

    def step(self) -> None:
        """Runs the next pass, if there is one."""
        if self.bundle and self.pending:
            self._check(self.bundle, self.pending.pop(0))
        elif self._sound:
            rules, self._sound = self._sound, None
            try:
                lower(rules)
            except RulebookError as error:
                self._others = list(error.diagnostics)

    def finish(self) -> Analysis:
        """Runs the passes that are left."""
        while not self.is_finished:
            self.step()
        return self

    def _check(self, bundle: Bundle, run: Pass) -> None:
        rules = check_leniently(bundle, run.players, dict(run.options), run.examples, self.recorder)
        rules.checker.listener = Listener()  # what the editor looks up later is no mention
        self.rules = self.rules or rules
        mistakes = list(rules.checker.diagnostics.values())
        if run.examples:
            self._of_examples += mistakes
            self.helpers += [d for d in rules.checker.definitions if d.scope.for_examples]
            return
        self._counted.add(rules.players, mistakes)
        if self._counted.is_beyond_limits:
            self.pending.clear()
        if rules.players == bundle.header.max_players and not (mistakes or self.unread):
            self._others, self._sound = schema_mistakes(bundle) + find_warnings(rules), rules

    def diagnostics(self) -> list[Diagnostic]:
        """What the passes so far have found."""
        if not self.bundle or is_inside(self.game, "stdlib"):  # which has only a stand-in game
            return list(self.unread)
        errors = self._counted.diagnostics()
        known, own = {str(found.span) for found in errors}, own_sources(self.bundle)
        errors += [
            found
            for found in {str(found.span): found for found in self._of_examples}.values()
            if str(found.span) not in known and (found.span.source in own or not known)
        ]
        others = [] if known else self._others
        return [*self.unread, *errors, *others, *dict.fromkeys(self.failed_examples.values())]

    def errors(self) -> list[Diagnostic]:
        """The mistakes that keep the game from being played."""
        failed = self.failed_examples.values()
        return [d for d in self.diagnostics() if d.severity == "error" and d not in failed]

    @cached_property
    def index(self) -> Index | None:
        """What each name stands for, or None if the game cannot be checked at all."""
        return self.finish().index_so_far()

    def index_so_far(self) -> Index | None:
        """As `index`, but quick, since it needs only one pass."""
        if not self.rules:
            self.step()
        return Index(self.rules, self.recorder, self.helpers) if self.rules else None
