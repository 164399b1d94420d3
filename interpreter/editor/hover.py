"""Says what a name stands for: its type, who can see it, its prose, and a member's row."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from ..base.source import Span
from ..base.text import capitalised, counted
from ..check.context import Board, Chart, Definition, Place, Value
from ..loading.header import Option
from ..machine.values import tell, words
from ..model.expr import Local, Store
from ..model.tree import Vote
from ..model.types import Kind, Member, Type
from ..syntax import nodes as ast
from .index import Index
from .symbols import Symbol

_MARKUP = re.compile(r"[\\`*_\[\]<>|#!&~$]")
_MEMBERS_SHOWN = 12
_LONGEST_QUOTE = 300


def _plain(text: str) -> str:
    """The author's words, which stay words in Markdown."""
    return _MARKUP.sub(r"\\\g<0>", text)


def _code(text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}rulewright\n{text[:_LONGEST_QUOTE]}\n{fence}"


def _written(holds: Type) -> str:
    """A type as a rulebook writes it."""
    return "list of " * holds.many + holds.kind.name + " or none" * holds.optional


def parameters(definition: Definition) -> list[str]:
    """Its parameters, as they are declared."""
    return [
        part.span.text if part.span != part.name.span else f"{part.name.text}: Player"
        for part in definition.parameters
    ]


def summary(symbol: Symbol) -> str:
    """One line, in the words of the language where it has some."""
    thing, name = symbol.thing, symbol.name
    thing = thing.store if isinstance(thing, Place) else thing
    if isinstance(thing, Definition):
        given = f"({', '.join(parameters(thing))})" if thing.parameters else ""
        gives = f" gives {_written(symbol.type)}" if symbol.type else ""
        return f"{'rule' if thing.is_rule else 'phase'} {name}{given}{gives}"
    if isinstance(thing, Store):
        kinds = ", ".join(kind.name for kind in thing.indexes[thing.is_field :])
        name += f"[{kinds}]" if kinds else ""
        if thing.is_zone:
            return f"{thing.shape} {name} of {thing.type.kind.name}"
        holds = "{}..{}".format(*thing.bounds) if thing.bounds else _written(thing.type)
        return f"{name}: {holds}"
    if isinstance(thing, Kind):
        fields = ", ".join(f"{word}: {_written(holds)}" for word, holds in thing.attributes.items())
        return f"kind {name}({fields})" if fields else f"kind {name}"
    if isinstance(thing, Board):
        return f"board {name} of {thing.kind.name}"
    if isinstance(thing, Chart):
        return f"table {thing.usage} of {_written(thing.entries.type)}"
    if isinstance(thing, Vote):
        return f"vote {name} on {thing.kind.name}, {thing.mode}"
    if isinstance(thing, Option):
        default = (
            {True: "yes", False: "no"}[thing.default]
            if type(thing.default) is bool
            else thing.default
        )
        return f"option {name}: {default}"
    if symbol.type:
        return f"{name}: {_written(symbol.type)}"
    return " or ".join(symbol.forms) or (
        name if symbol.role == "local" else f"{symbol.role} {name}"
    )


def prose(symbol: Symbol) -> str:
    """What its author wrote about it."""
    thing = symbol.thing
    if isinstance(thing, Option):
        return thing.help
    if isinstance(thing, Member) and "text" in thing.display:
        return thing.display["text"]
    if symbol.role in ("local", "attribute", "module") or not symbol.home:
        return ""
    if symbol.owner and symbol.owner.span and symbol.owner.span.line == symbol.home.line:
        return ""  # that prose is the kind's
    return symbol.home.prose if symbol.home.source.name.endswith(".rules") else ""


def hover(symbol: Symbol, index: Index) -> str:
    """In Markdown."""
    parts = [_code(summary(symbol)), _plain(prose(symbol)), *_facts(symbol, index)]
    return "\n\n".join(filter(None, parts))


def _facts(symbol: Symbol, index: Index) -> Iterator[str]:
    thing = symbol.thing.store if isinstance(symbol.thing, Place) else symbol.thing
    if isinstance(thing, Store):
        holder = f"Each {_plain(thing.indexes[0].name)} has one. " if thing.is_field else ""
        yield holder + _who_sees(thing, index)
    elif isinstance(thing, Member) and symbol.owner:
        rows = "".join(
            f"\n| {_plain(column)} | {_plain(' '.join(text.split()))} |"
            for column, text in _row(thing, symbol.owner, index).items()
            if text != thing.display.get("text")
        )
        title = _plain(thing.title)
        yield f"| {_plain(symbol.owner.name)} | {title} |\n|---|---|{rows}" if rows else ""
        yield "A variant has removed it." if thing.removed else ""
    elif isinstance(thing, Kind) and thing.span:
        names = [thing.members[value].name for value in thing.values]
        shown = ", ".join(names[:_MEMBERS_SHOWN]) + ", ..." * (len(names) > _MEMBERS_SHOWN)
        yield f"{counted(len(names), 'member')}: {_plain(shown)}"
    elif isinstance(thing, Definition) and (changes := thing.changes + thing.piece_changes):
        places = [_place(change.node.span) for change in changes[:_MEMBERS_SHOWN]]
        yield f"Changed at {', '.join(places)}{', ...' * (len(changes) > len(places))}."
    elif isinstance(thing, Option):
        ends = [
            f"from {thing.low}" * (thing.low is not None),
            f"up to {thing.high}" * (thing.high is not None),
        ]
        allowed = ", ".join(thing.choices) or " ".join(filter(None, ends))
        yield f"It can be set: {_plain(allowed)}." if allowed else ""
    elif isinstance(thing, Value) and isinstance(thing.expr, Local) and thing.expr.secret:
        yield "It holds a secret, which not every player can see."
    elif symbol.role == "attribute" and symbol.owner:
        yield f"An attribute of each {_plain(symbol.owner.name)}."


def _place(span: Span) -> str:
    return _plain(f"{Path(span.source.name).name} line {span.line}")


def _who_sees(store: Store, index: Index) -> str:
    seen = {"public": "everyone", "private": "only its owner", "hidden": "nobody"}
    who = seen.get(store.visibility, "")
    for node in index.symbols.nodes:
        if isinstance(node, ast.SeenBy) and index.symbols.parents[node].span == store.span:
            who = f"only {_plain(node.seats.span.text)}"
    said = f"{capitalised(who)} can see it."
    if store.is_zone and store.visibility != "public":
        said += " Its size is secret too." if store.screened else " Everyone knows its size."
    elif store.shape == "deck" and not store.open_order:
        said = "Everyone can see what it holds, but not the order."
    return said + " It is closed, so players must remember what it holds." * store.closed


def _row(member: Member, kind: Kind, index: Index) -> dict[str, str]:
    """Its values as the rules see them, and then whatever else its tables say."""
    row = {
        name: tell(words(member.attributes[name], holds.kind))
        for name, holds in kind.attributes.items()
        if name in member.attributes
    }
    row |= {"copies": str(member.copies)} if member.copies != 1 else {}
    owners = index.checker.row_members
    written = {
        column: cell.text
        for file in index.symbols.documents
        for table in file.tables.values()
        for found in table.rows
        if "name" in found.cells
        and (owner := owners.get((kind, found.cells["name"])))
        and owner.name == member.name
        for column, cell in found.cells.items()
        if column not in (*row, "name") and not cell.is_blank
    }
    return {name: text for name, text in (row | written).items() if text}
