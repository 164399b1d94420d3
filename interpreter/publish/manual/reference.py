"""What players look up: the cards, the places, the tables and the options."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, product

from ...check.context import Chart, ChartIndex
from ...check.rulebook import Rules
from ...loading.tables.rows import DISPLAY_COLUMNS
from ...model.types import Kind, Member
from ...present.theme import Theme
from ..components import Component, face
from ..document.parts import Paragraph, Part, Table, paragraphs, section
from ..english.words import allowed_values, plural, setting, spoken, value
from ..pictures.pieces import wording_of
from .table import MOST_NAMED, gallery, is_full_set, is_own, is_pictured_first, sorts_of


def reference(
    rules: Rules, theme: Theme, pieces: Sequence[Component], texts: Mapping[Member, str]
) -> Iterator[Part]:
    """A section for each kind whose members have something to say, and for each table."""
    components = {component.kind: component for component in pieces}
    for kind in rules.checker.kinds:
        if component := components.get(kind.name):
            yield section(spoken(plural(component.noun)), *_cards(component, kind))
        elif is_own(kind, rules) and not kind.combined:
            yield section(spoken(plural(kind.name)), _members(kind, theme, texts))
    for chart in rules.checker.charts:
        yield section(spoken(chart.name), *paragraphs(chart.span.prose), _chart(chart))
    options = [
        [option.help or spoken(name), setting(rules.options[name]), allowed_values(option), name]
        for name, option in rules.bundle.header.options.items()
    ]
    yield section("Options", Table(["What you may vary", "Here", "May be", "Name"], options))


def _cards(component: Component, kind: Kind) -> Iterator[Part]:
    """Those that are not pictured among the components, stack by stack."""
    is_plain = is_full_set(component, kind) and not any(map(wording_of, component.faces))
    for stack in dict.fromkeys(each.stack for each in component.faces):
        faces = [each for each in component.faces if each.stack == stack]
        rows = [
            [f.title, str(f.copies or ""), ", ".join(s.title for s in f.sides), wording_of(f)]
            for f in faces
        ]
        words = Table(["Name", "Copies", "Sides, clockwise from the top", "Text"], rows)
        if not is_pictured_first(component) and not is_plain:
            yield Paragraph("", f"In the {stack}:" if stack else "")
            yield gallery(component, faces, [words])
        elif any(each.sides for each in faces):
            yield words


def _members(kind: Kind, theme: Theme, texts: Mapping[Member, str]) -> Table:
    """Members that say the same share a row. Without texts, each attribute has a column."""
    members = {number: kind.members[number] for number in kind.values}
    if any(member.display.get("text") or texts.get(member) for member in members.values()):
        alike = defaultdict[str, list[str]](list)
        for number, member in members.items():
            alike[wording_of(face(theme, kind, number, 1, texts))].append(member.title)
        return Table(["Name", "Text"], [[", ".join(n), text] for text, n in alike.items() if text])
    columns = {name: t.kind for name, t in kind.attributes.items() if name not in DISPLAY_COLUMNS}
    rows = [
        [member.title, *(value(member.attributes.get(name), k) for name, k in columns.items())]
        for member in members.values()
    ]
    is_named = len(sorts_of(kind)) <= MOST_NAMED  # among the components
    return Table(["Name", *map(spoken, columns)], rows if columns or not is_named else [])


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
