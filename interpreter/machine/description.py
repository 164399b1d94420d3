"""A game's fixed facts as plain data, from which a table can draw it without the rulebook."""

from __future__ import annotations

from typing import cast

from ..compile import ir
from ..model.expr import Store
from ..model.types import Kind
from .data import BoardData, Description, KindData, MemberData, StoreData
from .engine import Engine
from .values import encode


def _kind(kind: Kind) -> KindData:
    members: list[MemberData] = [
        {
            "name": member.name,
            "title": member.title,
            "copies": member.copies,
            "display": member.display,
            "attributes": {
                k: encode(member.attributes.get(k), t) for k, t in kind.attributes.items()
            },
        }
        for member in kind.members
        if not member.removed
    ]
    attributes = {name: holds.kind.name for name, holds in kind.attributes.items()}
    prose = kind.span.prose if kind.span else ""
    return {
        "help": prose,
        "attributes": attributes,
        "combined": bool(kind.combined),
        "members": members,
    }


def _store(store: Store) -> StoreData:
    return {
        "name": store.name,
        "shape": "clock" if store.is_clock else store.shape,
        "kind": store.type.kind.name,
        "list": store.type.many,
        "indexes": [kind.name for kind in store.indexes],
        "is_field": store.is_field,
        "visibility": store.visibility,
        "screened": store.screened,
        "unlimited": store.unlimited,
        "quiet": store.quiet,
        "range": store.bounds,
        "initial": encode(store.initial, store.type),
        "help": store.span.prose if store.span else "",
    }


def describe(engine: Engine) -> Description:
    """What `Game.description` gives."""
    checker, header = engine.checker, engine.rules.bundle.header
    boards: list[BoardData] = [
        {
            "name": board.name,
            "kind": board.kind.name,
            "size": board.size,
            "links": {
                board.kind.members[place].name: cast(
                    "list[str]", encode(board.links.rows[place], board.kind)
                )
                for place in (() if board.size else board.kind.values)
            },
        }
        for board in checker.boards
    ]
    races = any(isinstance(site, ir.Fork) and site.answered for site in engine.sites)
    deadlines = any(site.timer for site in engine.questions.values())
    return {
        "name": engine.rules.bundle.name,
        "title": header.title,
        "summary": header.summary,
        "players": engine.rules.players,
        "options": engine.rules.options,
        "timed": races or deadlines or any(store.is_clock for store in engine.stores),
        "kinds": {kind.name: _kind(kind) for kind in checker.kinds},
        "stores": [_store(store) for store in engine.stores],
        "boards": boards,
        "help": {d.name: d.span.prose for d in checker.definitions if d.span.prose and not d.owner},
    }
