"""What cards and other members do, where their own `text` does not say it."""

from __future__ import annotations

from collections import defaultdict

from ...check.context import Change, Definition
from ...model.types import Member, Type
from ...syntax import nodes as ast
from ..english import values
from ..english.context import Local, Noun, is_left_out, own_prose
from ..english.words import noun_of
from .topics import Teller, flattened


def member_texts(teller: Teller) -> dict[Member, str]:
    """Each member's prose. One with neither prose nor text has its own rules put into words."""
    checker, texts = teller.rules.checker, defaultdict[Member, list[str]](list)
    for member in (member for kind in checker.kinds for member in kind.members):
        span = member.span
        is_listed = span and span.source.name.endswith(".rules") and span.source_line[:1].isspace()
        if span and is_listed and span.prose:
            texts[member].append(span.prose)
    described = set(texts)
    nodes = ast.every_node(*(n for layer in teller.rules.bundle.layers for n in layer.declarations))
    above = {  # the prose of the line of members, or of the variant's block, over each change
        inner: own_prose(node)
        for node in nodes
        if isinstance(node, ast.Listing | ast.KindChange) and own_prose(node)
        for inner in ast.every_node(node)
    }
    for definition in checker.definitions:
        for change in (*definition.changes, *definition.piece_changes):
            for member in (change.kind.members[n] for n in change.members if change.kind):
                span, outer = change.node.span, change.while_in
                prose = (
                    span.prose or (outer.span.prose if outer else "") or above.get(change.node, "")
                )
                is_own = not span.source.name.endswith(_variants(teller))
                is_told = member in described or bool(member.display.get("text"))
                if not prose and not (is_told and is_own) and not is_left_out(span):
                    prose = in_words(teller, definition, change, member.title)
                texts[member] += [prose] * (prose not in texts[member])
    return {member: " ".join(filter(None, said)) for member, said in texts.items()}


def _variants(teller: Teller) -> tuple[str, ...]:
    """A card's text cannot know what a variant has changed."""
    return tuple(layer.source.name for layer in teller.rules.bundle.layers[1:])


def in_words(teller: Teller, definition: Definition, change: Change, title: str) -> str:
    """One member's own version of a rule or phase."""
    cx, outer = teller.changing(definition, change), change.while_in
    assert change.kind
    cx = cx.naming("this", Local(Noun(f"this {noun_of(change.kind)}"), Type(change.kind)))
    opening = f"{values.title_of(definition)}:"
    if outer:
        if (
            outer.name
            and outer.kind
            and (holder := cx.kind(outer.kind.text) or teller.rules.checker.player)
        ):
            _, cx = cx.binding(outer.name.text, Type(holder))
        opening = f"While this is in {values.say(outer.zone, cx)}, “{opening[:-1]}” changes."
        teller.mentioned[definition] = None
    told = teller.body(change.node.body, "", cx, f"What {title} does", change.node.span)
    return f"{opening} {flattened(told)}"
