"""A rulebook is checked once for each player count and each setting of its examples."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from ..base import limits
from ..base.diagnostics import Diagnostic, RulebookError
from ..base.text import one_of
from ..check.analysis.blame import blame_variant
from ..check.bodies.examples import Settings, settings
from ..check.rulebook import example_nodes
from ..check.settings import option_values, player_count
from ..loading.bundle import Bundle
from ..syntax import nodes as ast

_BEYOND_LIMITS = ("too-many-mistakes", "too-much-data", "program-too-large")  # slow to find again


class MistakesByCount:
    """Merges the mistakes of several player counts, so that each is reported once."""

    def __init__(self, bundle: Bundle) -> None:
        self.bundle = bundle
        self.is_beyond_limits = False
        self._checked = 0
        self._found: dict[object, tuple[Diagnostic, set[int]]] = {}
        self._blamed: dict[frozenset[object], list[Diagnostic]] = {}

    def add(self, players: int, mistakes: Sequence[Diagnostic]) -> None:
        """Notes what the checker found at one count, even if that is nothing."""
        self._checked += 1
        self.is_beyond_limits |= any(mistake.code in _BEYOND_LIMITS for mistake in mistakes)
        key = frozenset((mistake.code, mistake.span) for mistake in mistakes)
        if key not in self._blamed:
            self._blamed[key] = blame_variant(self.bundle, players, list(mistakes))
        for mistake in self._blamed[key]:
            # One slip may break two rules. The first message at a place stands for both.
            at = (mistake.span.source, mistake.span.line, mistake.span.column)
            place = mistake.message if mistake.code == "incomplete" else at
            self._found.setdefault(place, (mistake, set()))[1].add(players)

    def diagnostics(self) -> list[Diagnostic]:
        """Each mistake, with its player counts if it is not found at all of them."""
        merged = []
        for mistake, counts in self._found.values():
            if len(counts) < self._checked:
                note = f"(With {one_of([str(count) for count in sorted(counts)])} players.)"
                mistake = replace(mistake, message=f"{mistake.message} {note}")
            merged.append(mistake)
        return merged


def example_groups(bundle: Bundle) -> tuple[dict[Settings, list[ast.Example]], list[Diagnostic]]:
    """The examples by their settings, and the mistakes of those that ask for impossible ones."""
    mistakes: list[Diagnostic] = []
    groups: dict[Settings, list[ast.Example]] = {}
    for node in example_nodes(bundle):
        try:
            table = settings(node)
            players = player_count(bundle.header, table.players, node.span)
            option_values(bundle.header, dict(table.options), node.span)
            groups.setdefault(replace(table, players=players), []).append(node)
        except RulebookError as error:
            mistakes += error.diagnostics
    return dict(islice(groups.items(), limits.EXAMPLE_TABLES)), mistakes
