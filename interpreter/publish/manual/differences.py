"""The part of a variant's manual that says how it differs from its base."""

from __future__ import annotations

from collections.abc import Iterator

from ...check.analysis.blame import base_of
from ...check.rulebook import Rules, check
from ...model.types import Kind, Member
from ...syntax import nodes as ast
from ..document.parts import Paragraph, Point, Points, Section, section
from ..english import values
from ..english.conditions import clause
from ..english.context import own_prose
from ..english.words import listed, lower, player_range, sentence, setting, spoken, value
from .members import in_words
from .topics import Teller, flattened


def differences(teller: Teller) -> Section:
    """The section that opens a variant's manual. That of any other game is empty."""
    rules = teller.rules
    original = base_of(rules.bundle)
    if original is None:
        return section("")
    header = original.header
    base = check(original, min(max(rules.players, header.min_players), header.max_players))
    points = [Point(text, lead) for lead, text in (*_settings(base, rules), *_members(base, rules))]
    for node in rules.bundle.layers[-1].declarations:
        points += _declared(node, teller)
    opening = "Where these differ from the rules further down, these hold."
    title = f"What differs from {header.title}"
    return section(title, Paragraph(opening if points else "Nothing yet."), Points(points))


def _settings(base: Rules, rules: Rules) -> Iterator[tuple[str, str]]:
    before, now = base.bundle.header, rules.bundle.header
    if player_range(before) != player_range(now):
        yield "Players.", f"For {player_range(now)}, instead of {player_range(before)}."
    for name, option in now.options.items():
        term, chosen = sentence(option.help or spoken(name)), rules.options[name]
        if name not in base.options:
            yield term, f"A new option, set to {setting(chosen)}."
        elif chosen != base.options[name]:
            yield term, f"{setting(chosen)}, instead of {setting(base.options[name])}."


def _facts(kind: Kind, member: Member) -> dict[str, str]:
    facts = {
        name: value(member.attributes.get(name), t.kind) for name, t in kind.attributes.items()
    }
    return {**facts, "copies": str(member.copies), "text": member.display.get("text", "")}


def _members(base: Rules, rules: Rules) -> Iterator[tuple[str, str]]:
    earlier = {kind.name: kind for kind in base.checker.kinds}
    for kind in rules.checker.kinds:
        old = earlier.get(kind.name)
        if old is None or kind.combined:
            continue
        before, now = ({k.members[v].name: k.members[v] for v in k.values} for k in (old, kind))
        for verb, these, others in (("Added", now, before), ("Removed", before, now)):
            if titles := [member.title for name, member in these.items() if name not in others]:
                yield f"{spoken(kind.name)}.", f"{verb}: {', '.join(titles)}."
        for name in (name for name in now if name in before):
            was, facts = _facts(old, before[name]), _facts(kind, now[name])
            changed = [
                f"Its text is now: {sentence(fact)}"
                if column == "text"
                else f"{spoken(column)}: {fact or 'none'}, instead of {was[column] or 'none'}."
                for column, fact in facts.items()
                if fact != was[column]
            ]
            if changed:
                yield f"{now[name].title}.", " ".join(changed)


def _changed(node: ast.Change | ast.Override, teller: Teller, prose: str) -> Iterator[Point]:
    for definition in teller.rules.checker.definitions:
        for change in (
            c for c in (*definition.changes, *definition.piece_changes) if c.node is node
        ):
            if change.kind and change.members:
                names = listed(change.kind.members[number].title for number in change.members)
                yield Point(prose or in_words(teller, definition, change, names), f"{names}.")
            else:
                cx, what = (
                    teller.changing(definition, change),
                    f"This change to `{definition.name}`",
                )
                text = prose or flattened(teller.body(node.body, "", cx, what, node.span))
                yield Point(text, f"{values.title_of(definition)}.")


def _declared(node: ast.Node, teller: Teller) -> Iterator[Point]:
    """What is new and has no prose is explained further down, where it is used."""
    prose = own_prose(node).replace("\n\n", " ")
    match node:
        case ast.Change() | ast.Override():
            yield from _changed(node, teller, prose)
        case ast.KindChange() | ast.Removal() if prose:
            kind = node.name if isinstance(node, ast.KindChange) else node.kind
            yield Point(prose, f"{spoken(kind.text)}.")
        case ast.RangeChange() if prose:
            yield Point(prose, f"{spoken(node.variable.span.text.rpartition('.')[2].strip())}.")
        case ast.Listing() if prose:
            yield Point(prose, f"{listed(spoken(member.name.text) for member in node.members)}.")
        case ast.WhileIn() if prose:
            yield from _changed(node.changes[0], teller, prose)
        case ast.KindChange() | ast.Listing() | ast.WhileIn():
            for child in node.children:
                yield from _declared(child, teller)
        case ast.EndWhen():
            text = prose or f"The game ends as soon as {clause(node.test, teller.cx)}."
            yield Point(text, "A new ending.")
        case ast.Each():
            names = listed(lower(part.name.text) for part in node.stores)
            notes = " ".join(filter(None, [prose, *(part.span.prose for part in node.stores)]))
            yield Point(f"{names}. {notes}".strip(), f"Each {lower(node.kind.text)} also has:")
        case ast.Setup() | ast.Score() | ast.Winners():
            title = "Set-up" if isinstance(node, ast.Setup) else "Scoring"
            yield Point(prose or f"See “{title}”.", f"{title} (new).")
        case ast.Routine() if prose:
            yield Point(prose, f"{spoken(node.name.text)} (new).")
        case ast.Team() | ast.Chart() | ast.Kind() | ast.Board() | ast.Grid():
            yield Point(prose, f"{spoken(node.name.text)} (new).")
        case ast.Zone() | ast.Variable() | ast.Clock():
            yield Point(prose, f"{spoken(node.name.text)} (new, on the table).")
