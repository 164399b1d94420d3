"""Moves a mistake that shows up in a base game to the line of the variant that caused it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from ...base.diagnostics import Diagnostic, RulebookError
from ...base.source import Span
from ...loading.bundle import Bundle
from ...loading.header import read_front_matter
from ...syntax import nodes as ast
from ..rulebook import check
from .warnings import own_sources

_MOST_SUSPECTS = 40  # each costs one more check of the whole rulebook
_LIKELY_FIRST = ast.Removal | ast.KindChange | ast.Change


def base_of(bundle: Bundle) -> Bundle | None:
    header = bundle.layers[-2].header if len(bundle.layers) > 1 else None
    if header is None:
        return None
    return replace(bundle, header=header, layers=bundle.layers[:-1], examples=None)


def moved_to(cause: Span, diagnostic: Diagnostic) -> Diagnostic:
    place = f"{diagnostic.span.source.name} line {diagnostic.span.line}"
    message = f"This leads to trouble at {place}. {diagnostic.message}"
    return replace(diagnostic, message=message, span=cause)


def blame_variant(bundle: Bundle, players: int, found: list[Diagnostic]) -> list[Diagnostic]:
    """Undoes the variant's differences one at a time, to see which takes each mistake away."""
    own = own_sources(bundle)
    foreign = {(d.code, d.span) for d in found if d.span.source not in own}
    base = base_of(bundle)
    if not foreign or base is None:
        return found
    written = read_front_matter(bundle.layers[-1].source, validate=False).fields
    nearest_count = min(max(players, base.header.min_players), base.header.max_players)
    foreign -= _mistakes(base, nearest_count)
    causes = dict.fromkeys(foreign, written["extends"].span)
    if nearest_count != players:
        for key in foreign - _mistakes(bundle, nearest_count):
            causes[key] = written["players"].span
            foreign.remove(key)
    known = {(d.code, d.span) for d in found}
    for span, without in islice(suspects(bundle, base), _MOST_SUSPECTS):
        if not foreign:
            break
        left = _mistakes(without, players)
        if left <= known:  # a new mistake could merely be hiding the old one
            causes |= dict.fromkeys(foreign - left, span)
            foreign &= left
    moved: dict[object, Diagnostic] = {}
    for diagnostic in found:
        if cause := causes.get((diagnostic.code, diagnostic.span)):
            diagnostic = moved_to(cause, diagnostic)
        moved.setdefault(cause or (diagnostic.code, diagnostic.span), diagnostic)
    return list(moved.values())


def _mistakes(bundle: Bundle, players: int) -> set[tuple[str, Span]]:
    header = replace(bundle.header, min_players=players, max_players=players)
    try:
        check(replace(bundle, header=header))
    except RulebookError as error:
        return {(found.code, found.span) for found in error.diagnostics}
    return set()


def suspects(bundle: Bundle, base: Bundle) -> Iterator[tuple[Span, Bundle]]:
    """Each of a variant's differences, with the variant as it would be without it."""
    header, variant = bundle.header, bundle.layers[-1]
    for name, option in base.header.options.items():
        if header.options[name].default != option.default:
            undone = replace(header, options={**header.options, name: option})
            yield header.options[name].span, replace(bundle, header=undone)
    for node in sorted(variant.declarations, key=lambda node: not isinstance(node, _LIKELY_FIRST)):
        if not isinstance(node, ast.Example):
            rest = [other for other in variant.declarations if other is not node]
            layers = [*base.layers, replace(variant, declarations=rest)]
            yield node.span, replace(bundle, layers=layers)
