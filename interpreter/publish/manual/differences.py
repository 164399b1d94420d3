"""The part of a variant's manual that says how it differs from its base."""

from __future__ import annotations

from collections.abc import Iterator

from ...check.analysis.blame import base_of
from ...check.rulebook import Rules, check
from ...model.types import Kind, Member
from ...syntax import nodes as ast
from .pages import Excerpt, Part, Points, Prose, section
from .words import player_range, sentence, setting, spoken, value, wording

_MEMBER_TEXT = ast.Override | ast.WhileIn | ast.Change
_NEW = {ast.Rule: "rule", ast.Phase: "phase", ast.Kind: "component", ast.Clock: "clock"}
_NEW |= {ast.Team: "team", ast.Chart: "table"}
_NEW |= {ast.Board: "board", ast.Grid: "board", ast.Zone: "place for pieces", ast.Variable: "tally"}


def differences(rules: Rules) -> list[Part]:
    """The section that opens a variant's manual. Any other game has none."""
    bundle = rules.bundle
    original = base_of(bundle)
    if original is None:
        return []
    header = original.header
    players = min(max(rules.players, header.min_players), header.max_players)
    base = check(original, players)
    parts: list[Part] = [Points([*_settings(base, rules), *_members(base, rules)])]
    for node in bundle.layers[-1].declarations:
        for part in _declared(node):
            if isinstance(part, Points) and isinstance(parts[-1], Points):
                parts[-1].items += part.items
            else:
                parts.append(part)
    opening = "Where these differ from the rules further down, these hold."
    if len(parts) == 1 and parts[0] == Points([]):
        opening = "Nothing yet."
    return section(2, f"What differs from {header.title}", Prose(opening), *parts)


def _settings(base: Rules, rules: Rules) -> Iterator[tuple[str, str]]:
    before, now = base.bundle.header, rules.bundle.header
    if player_range(before) != player_range(now):
        yield "Players.", f"For {player_range(now)}, instead of {player_range(before)}."
    for name, chosen in rules.options.items():
        term = sentence(now.options[name].help or spoken(name))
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


def _member_text(listing: ast.Listing) -> Iterator[Part]:
    if listing.body:  # otherwise it is only members and numbers, listed already
        names = ", ".join(spoken(member.name.text) for member in listing.members)
        inner = (node for node in ast.every_node(*listing.body) if isinstance(node, _MEMBER_TEXT))
        prose = " ".join(filter(None, (node.span.prose for node in (listing, *inner))))
        yield from _told(f"{names}.", prose, listing)


def _told(term: str, prose: str, node: ast.Node) -> Iterator[Part]:
    """A change without prose is shown as it is written, so that no difference goes unsaid."""
    yield Points([(term, prose)])
    if not prose:
        yield Excerpt(node.span.source.lines[node.span.line - 1 : node.span.end_line])


def _declared(node: ast.Node) -> Iterator[Part]:
    prose = node.span.prose
    if isinstance(node, ast.Change):
        term = f"{spoken((node.field or node.name).text)} (changed)."
    elif isinstance(node, ast.KindChange):
        term = f"{spoken(node.name.text)} (changed)."
        if not prose:
            for part in node.body:
                yield from _member_text(part) if isinstance(part, ast.Listing) else _declared(part)
            return
    elif isinstance(node, ast.EndWhen):
        term, prose = "A new ending.", prose or sentence(wording(node.reason))
    elif isinstance(node, ast.Each):
        names = (spoken(part.name.text).lower() for part in node.stores)
        term, prose = f"Each {node.kind.text.lower()} also has:", f"{', '.join(names)}. {prose}"
    elif isinstance(node, ast.Setup | ast.Score | ast.Winners):
        term = f"{spoken(node.rule)} (changed)."
    elif isinstance(
        node, ast.Routine | ast.Team | ast.Chart | ast.Kind | ast.Board | ast.Grid | ast.Store
    ):
        yield Points([(f"{spoken(node.name.text)} (new {_NEW[type(node)]}).", prose)])
        return
    elif isinstance(node, ast.Removal) and prose:
        term = f"{spoken(node.kind.text)}."
    else:
        return
    yield from _told(term, prose, node)
