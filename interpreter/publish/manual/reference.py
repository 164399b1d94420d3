"""What players look up: the cards, the places, the tables and the options."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby, islice, product

from ...check.context import Chart, ChartIndex
from ...loading.tables.rows import DISPLAY_COLUMNS
from ...model.types import Datum, Kind, Member
from ...present.theme import Theme
from ..components import Component, face
from ..document.parts import Paragraph, Part, Table, paragraphs, section
from ..english.context import is_left_out
from ..english.words import (
    allowed_values,
    lower,
    option_title,
    plural,
    sentence,
    setting,
    spoken,
    value,
)
from ..pictures.pieces import wording_of
from .table import MOST_NAMED, gallery, is_full_set, is_own, is_pictured_first, sorts_of
from .topics import Teller


def reference(
    teller: Teller, theme: Theme, pieces: Sequence[Component], texts: Mapping[Member, str]
) -> Iterator[Part]:
    """A section for each kind whose members have something to say, and for each table."""
    rules, components = teller.rules, {component.kind: component for component in pieces}
    places = {board.kind for board in rules.checker.boards}
    for kind in rules.checker.kinds:
        if component := components.get(kind.name):
            yield section(spoken(plural(component.noun)), *_cards(component, kind))
        elif is_own(kind, rules) and not kind.combined:
            yield section(spoken(plural(kind.name)), _members(kind, theme, texts, kind in places))
    for chart in rules.checker.charts:
        yield section(spoken(chart.name), *paragraphs(chart.span.prose), _chart(chart))
    options = [
        [
            option_title(name, option, teller.prose),
            setting(rules.options[name]),
            allowed_values(option),
        ]
        for name, option in rules.bundle.header.options.items()
    ]
    yield section("Options", Table(["What you may vary", "Here", "May be"], options))


def _cards(component: Component, kind: Kind) -> Iterator[Part]:
    """Those that are not pictured among the components, stack by stack."""
    is_plain = is_full_set(component, kind) and not any(map(wording_of, component.faces))
    for stack in dict.fromkeys(each.stack for each in component.faces):
        faces = [each for each in component.faces if each.stack == stack]
        rows = [
            [f.title, str(f.copies or ""), ", ".join(s.title for s in f.sides), wording_of(f)]
            for f in faces
        ]
        table = Table(["Name", "Copies", "Sides, clockwise from the top", "Text"], rows)
        names = Paragraph(sentence(", ".join(each.title for each in faces)))
        words = table if len(table.filled()[0]) > 1 else names
        if not is_pictured_first(component) and not is_plain:
            yield Paragraph("", f"In the {stack}:" if stack else "")
            yield gallery(component, faces, [words])
        elif any(each.sides for each in faces):
            yield words


def _members(kind: Kind, theme: Theme, texts: Mapping[Member, str], is_map: bool) -> Part:
    """Members that say the same share a row. Without texts, each attribute has a column."""
    members = {number: kind.members[number] for number in kind.values}
    if any(member.display.get("text") or texts.get(member) for member in members.values()):
        alike = defaultdict[str, list[str]](list)
        unsaid = {  # links are drawn, and a kind that is left out means nothing to players
            lower(name)
            for name, holds in kind.attributes.items()
            if is_map and (holds.kind is kind or (holds.kind.span and is_left_out(holds.kind.span)))
        }
        for number, member in members.items():
            shown = face(theme, kind, number, 1, texts)
            facts = tuple(fact for fact in shown.facts if fact[0].lower() not in unsaid)
            alike[wording_of(replace(shown, facts=facts))].append(member.title)
        return Table(["Name", "Text"], [[_in_runs(n), text] for text, n in alike.items() if text])
    columns = {name: t.kind for name, t in kind.attributes.items() if name not in DISPLAY_COLUMNS}
    rows = [
        [member.title, *(_cell(member.attributes.get(name), k) for name, k in columns.items())]
        for member in members.values()
    ]
    if len(columns) == 1 and len(rows) > 8 and all(row[1].isdigit() for row in rows):
        pairs = ", ".join(f"{title} = {number}" for title, number in rows)
        return Paragraph(f"{pairs}.", f"{spoken(next(iter(columns)))}:")
    is_named = len(sorts_of(kind)) <= MOST_NAMED  # among the components
    return Table(["Name", *map(spoken, columns)], rows if columns or not is_named else [])


def _cell(held: Datum, kind: Kind) -> str:
    if isinstance(held, tuple) and kind.span and len(set(held)) == len(held):
        return _in_runs(value(each, kind) for each in held)
    return value(held, kind)


def _in_runs(titles: Iterable[str]) -> str:
    """A list in which `Lane 1, Lane 2, Lane 3` is `Lane 1 to 3`."""

    def run_of(each: tuple[int, str]) -> tuple[str, int]:
        found = re.fullmatch(r"(.+ )([0-9]{1,9})", each[1])
        return (found[1], int(found[2]) - each[0]) if found else ("", each[0])

    said = []
    for (stem, _), found in groupby(enumerate(titles), run_of):
        run = [title for _, title in found]
        said += [f"{run[0]} to {run[-1].removeprefix(stem)}"] if len(run) > 2 else run
    return ", ".join(said)


def _chart(chart: Chart) -> Table:
    """The last index goes across, unless it is the only one."""
    down, across = chart.indexes[:-1] or chart.indexes, chart.indexes[1:][-1:]
    columns = [f"{spoken(index.name)} {index.title(v)}" for index in across for v in index.values]
    columns = columns or [spoken(chart.name)]
    entries = (value(entry, chart.entries.type.kind) for entry in chart.entries.rows)
    rows = [
        [*map(ChartIndex.title, down, key), *islice(entries, len(columns))]
        for key in product(*(index.values for index in down))
    ]
    return Table([*(spoken(index.name) for index in down), *columns], rows)
