"""A game's fixed facts as plain data, from which a table can draw it without the rulebook."""

from __future__ import annotations

from typing import cast

from ..base.text import capitalised
from ..check.context import Board
from ..compile import ir
from ..model.expr import Call, Const, Store
from ..model.geometry import Lattice
from ..model.tree import EndGame, expressions_in, statements_in
from ..model.types import Kind
from .data import BoardData, Description, KindData, MemberData, Outline, StoreData
from .engine import Engine
from .values import encode, spoken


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
    for data, value in zip(members, kind.pieces, strict=True):
        if kind.plain(value) != value:
            data["copy_of"] = kind.members[kind.plain(value)].name
    attributes = {name: holds.kind.name for name, holds in kind.attributes.items()}
    prose = kind.span.prose if kind.span else ""
    return {
        "help": prose,
        "attributes": attributes,
        "combined": bool(kind.combined),
        "members": members,
    }


def _store(store: Store) -> StoreData:
    data: StoreData = {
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
    if store.display:
        data["display"] = store.display
    return data


def _board(board: Board) -> BoardData:
    data: BoardData = {
        "name": board.name,
        "kind": board.kind.name,
        "size": board.size,
        "links": {
            board.kind.members[place].name: cast(
                "list[str]", encode(board.links.rows[place], board.kind)
            )
            for place in (() if board.lattice else board.kind.values)
        },
    }
    if (lattice := board.lattice) and (board.parts or not board.size):
        parts = {str(name): part.kind.name for name, part in board.parts.items()}
        data["tiling"] = {"hexes": lattice.hexes, "growing": bool(lattice.growth), "parts": parts}
    return data


def _place(members: list[MemberData], board: Board, lattice: Lattice) -> None:
    """Gives each cell an `x` and a `y`, and all its parts. Players' boards lie side by side."""
    cells, width = list(lattice.cells), 2 * len(lattice.columns) + len(lattice.rows)
    for member, value in zip(members, board.kind.values, strict=True):
        seat, column, row = cells[value]
        x = seat * width + 2 * column + row * lattice.hexes
        member["display"] = {**member["display"], "x": str(x), "y": str(-row)}
    for part, parts in board.parts.items():  # removed ones too, so that the rest keep their places
        numbers, names = lattice.parts(part), [member.name for member in parts.kind.members]
        for member, value in zip(members, board.kind.values, strict=True):
            member["attributes"][part] = [names[number] for number in numbers[value]]


def _ending_prose(engine: Engine) -> dict[str, str]:
    found = [(ending.text, ending.span) for ending in engine.rules.endings]
    routines = (r for d in engine.checker.definitions for r in d.instances.values() if r)
    for routine in (engine.rules.routines["play"], *routines):
        for step in statements_in(routine.body):
            if isinstance(step, EndGame) and isinstance(step.reason, Const):
                reason = engine.checker.text.members[cast(int, step.reason.value)]
                found.append((reason.title, step.span))
    return {reason: span.prose for reason, span in found if span.prose}


def _outline(engine: Engine) -> Outline:
    rules = engine.rules
    inside = [
        part for part in expressions_in(rules.routines["play"].body) if isinstance(part, Call)
    ]
    phases = [c.routine.name for c in inside if not (c.routine.is_rule or c.routine.from_module)]
    menu = max((q.written.actions for q in engine.questions.values()), key=len, default=[])
    labels = [
        "".join(map(str, a.label.pieces))
        if a.label.pieces and not a.label.values
        else capitalised(spoken(a.name or ""))
        for a in menu
    ]
    return {
        "phases": list(dict.fromkeys(phases)),
        "actions": labels if len(labels) > 2 else [],
        "endings": [e.text for e in rules.endings if e.text not in e.span.text.split('"')[0]],
        "ending_prose": _ending_prose(engine),
        "by_score": rules.routines["winners"].from_module,
    }


def describe(engine: Engine) -> Description:
    """What `Game.description` gives."""
    checker, header = engine.checker, engine.rules.bundle.header
    boards = [_board(board) for board in checker.boards if not board.whole]
    kinds = {kind.name: _kind(kind) for kind in checker.kinds}
    for board in checker.boards:
        if board.whole:
            kinds[board.kind.name]["combined"] = True  # its attributes are not a card's text
        elif board.lattice and (board.parts or not board.size):
            _place(kinds[board.kind.name]["members"], board, board.lattice)
    for die in {store.type.kind.name for store in engine.stores if store.is_dice} & kinds.keys():
        kinds[die]["is_die"] = True
    score = engine.rules.effects.of_routine(engine.rules.routines["score"])
    scored = {store for store, _ in score.reads}
    races = any(isinstance(site, ir.Fork) and site.answered for site in engine.sites)
    deadlines = any(site.timer for site in engine.questions.values())
    return {
        "name": engine.rules.bundle.name,
        "title": header.title,
        "summary": header.summary,
        "players": engine.rules.players,
        "options": engine.rules.options,
        "timed": races or deadlines or any(store.is_clock for store in engine.stores),
        "kinds": kinds,
        "stores": [_store(store) for store in engine.stores],
        "boards": boards,
        "answering": [d.name for d in checker.definitions if d.gives and not d.is_rule],
        "scored": [store.name for store in engine.stores if store in scored],
        "outline": _outline(engine),
        "has_headlines": any("headline" in notice.ends for notice in engine.program.notices),
        "help": {d.name: d.span.prose for d in checker.definitions if d.span.prose and not d.owner},
    }
