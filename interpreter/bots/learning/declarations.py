"""Writes what a rulebook declares as the C tables of c/table.h, from which the inputs follow."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate

from ...base import limits
from ...base.source import Span
from ...compile import ir
from ...compile.native.unit import literal, rows_of
from ...machine.engine import Engine
from ...model.expr import YES, Local, Store
from ...model.tree import Sentence
from ...model.types import FLAG, NUMBER, Datum, Kind, Type

MOST_HEARD = 4  # values of one event that are remembered, as in c/table.h
_MOST_TRAITS, _MOST_NEIGHBOURS = 8, 8
_LARGEST_MEMORY = 100_000  # numbers for each seat; zones that would need more are not remembered
_SIGHTS = {"public": "ALL", "private": "OWNER", "hidden": "NOBODY", "seen by": "RULE"}


@dataclass(frozen=True)
class Declarations:
    """C to go before and after c/table.h, and the notices that it wants to hear."""

    sizes: str
    tables: str
    heard: dict[int, int]  # how many values of each
    remembered: dict[int, int]  # how many of those a Memory keeps, after the seat or the cell


def _braced(values: Iterable[object]) -> str:
    """A C initialiser."""
    cells = [str(int(value) if isinstance(value, bool) else value) for value in values]
    return "{" + ",".join(cells or ["0"]) + "}"


def _traits(kind: Kind) -> list[tuple[Kind, list[Datum]]]:
    """The attributes that tell members apart, then the numbers of those that are members."""
    found: list[tuple[Kind, list[Datum]]] = []
    nested: list[tuple[Kind, list[Datum]]] = []
    for name, holds in kind.attributes.items():
        values = [member.attributes.get(name) for member in kind.members]
        if holds.many:
            found.append((NUMBER.kind, [len(v) if isinstance(v, tuple) else 0 for v in values]))
        elif holds.kind in (NUMBER.kind, FLAG.kind):
            found.append((NUMBER.kind, values))
        elif holds.kind.is_finite:
            found += [(holds.kind, values)] if len(set(values)) < len(values) else []
            members = [holds.kind.members[v] if isinstance(v, int) else None for v in values]
            nested += [
                (NUMBER.kind, [each.attributes.get(inner) if each else None for each in members])
                for inner, its in holds.kind.attributes.items()
                if its == NUMBER
            ]
    return [trait for trait in (*found, *nested) if len(set(trait[1])) > 1][:_MOST_TRAITS]


class _Writer:
    def __init__(self, engine: Engine) -> None:
        self.program, self.checker = engine.program, engine.checker
        self.kinds = {NUMBER.kind: 0, self.checker.player: 1}
        self.stores = {store: number for number, store in enumerate(self.checker.stores)}
        self.names: dict[Hashable, int] = {}
        self.arrays: list[str] = []
        self.memory = 0
        self.heard: dict[int, int] = {}
        self.remembered: dict[int, int] = {}
        owned = [s for s in self.stores if s.is_zone and s.owner_position is not None]
        zones = Counter(store.type.kind for store in owned)
        unseen = (store.type.kind for store in owned if store.visibility == "hidden")
        self.collected = {kind for kind in unseen if zones[kind] > 1 and kind.is_finite}
        forks = (site for site in self.program.sites if isinstance(site, ir.Fork))
        self.pending = {fork.head: fork.pending for fork in forks}

    def kind(self, holds: Type | Kind) -> int:
        return self.kinds.setdefault(
            holds.kind if isinstance(holds, Type) else holds, len(self.kinds)
        )

    def name(self, *thing: Hashable) -> int:
        """A number from 1, shared by all the copies of something that is written once."""
        key = tuple((x.source.name, x.line, x.column) if isinstance(x, Span) else x for x in thing)
        return self.names.setdefault(key, len(self.names) + 1)

    def array(self, kind: str, values: Iterable[object], name: str = "") -> str:
        name = name or f"declared{len(self.arrays)}"
        self.arrays.append(f"static const {kind} {name}[] = {_braced(values)};")
        return name

    def store(self, store: Store) -> str:
        program, checker, kind = self.program, self.checker, store.type.kind
        shape: str = "list" if store.shape == "variable" and store.type.many else store.shape
        shape = "dice" if store.is_dice else "bank" if store.unlimited else shape
        unread = (checker.playing, checker.ending, checker.real_clock)
        is_unread = store.unlimited or store in unread or (store.internal and store.is_veiled)
        is_unread |= any(store is zone.arrivals for zone in self.stores)
        first = program.decks[store].top if store in program.decks else store
        size = store.cells * (2 if shape == "variable" else 1 + len(kind.members))
        is_kept = store.visibility != "public" and not is_unread and shape != "list"
        is_kept &= kind.is_finite or not store.is_zone
        memory = self.memory if is_kept and self.memory + size <= _LARGEST_MEMORY else -1
        self.memory += size if memory >= 0 else 0
        stride = 0 if store.owner_position is None else store.cells
        for index in store.indexes[: (store.owner_position or 0) + 1]:
            stride //= max(len(index.members), 1)
        is_plain = isinstance(store.initial, int) and not kind.is_player and not store.by_holder
        return _braced(
            [
                f"SHAPE_{shape.upper()}",
                self.kind(kind),
                store.cells,
                -1 if is_unread else program.base[first],
                f"SEEN_BY_{_SIGHTS[store.visibility]}",
                store.screened,
                store.open_order,
                memory,
                stride,
                len(store.indexes),
                self.array("int", [self.kind(index) for index in store.indexes]),
                literal(store.initial if is_plain else None),
            ]
        )

    def frame(self, site: ir.Site) -> str:
        timer = site.timer if isinstance(site, ir.Question) else None
        unread = {*self.pending.values(), timer and timer.left}
        unread.add(site.seat if isinstance(site, ir.Question) else None)

        def describe(local: Local) -> str:
            name = self.name("local", local.name, local.type.kind, local.type.many)
            name = -1 if local in self.program.returns else name
            slot = self.program.slots[local]
            return _braced([slot, name, self.kind(local.type), local.type.many])

        live = [describe(local) for local in site.live if local not in unread]
        name = self.name("site", site.span, *site.phases)
        return _braced([len(live), self.array("LocalInfo", live), name])

    def mentions(self, sentence: Sentence, functions: list[ir.Function], any_kind: bool) -> str:
        """The numbers in a prompt or label, and with `any_kind` the members too."""
        types = (piece for piece in sentence.pieces if isinstance(piece, Type))
        rows = [
            _braced([self.name("mention", value.span, at), self.kind(holds), value.number])
            for at, (holds, value) in enumerate(zip(types, functions, strict=False))
            if not holds.many and (holds.kind is NUMBER.kind or (any_kind and holds.kind.is_finite))
        ]
        return self.array("Mention", [*rows, "{0}"]) if rows else "no_mentions"

    def site(self, site: ir.Site) -> str:
        if isinstance(site, ir.Fork | ir.Join) and site.head in self.pending:
            return _braced(["{0}", 0, self.program.slots[self.pending[site.head]]])
        if not isinstance(site, ir.Question):
            return "{0}"
        kinds = {pick.local.type.kind for action in site.actions for pick in action.picks}
        ordered = sorted(kinds, key=lambda kind: (kind.name, kind.board))
        ordered += [trait for kind in ordered for trait, _ in _traits(kind)]
        wanted = sum({1 << self.kind(kind) % 64 for kind in ordered if kind.is_finite})
        prompt = self.mentions(site.written.prompt, site.prompt, any_kind=True)
        return _braced([self.frame(site), f"{wanted}u", 0, prompt])

    def pick(self, pick: ir.Pick, is_last: bool) -> str:
        first = pick.test.code[0]
        is_free = is_last and isinstance(first, ir.Return) and first.value == YES
        name = self.name("pick", pick.written.span, pick.local.type.kind)
        shown = pick.label if pick.written.form == "one" else []
        label = self.mentions(pick.written.label, shown, any_kind=False)
        return _braced([name, self.kind(pick.local.type), is_free, label])

    def actions(self, site: ir.Question) -> Iterator[str]:
        """With the pass. A label may name the parameters, which are picked after the action."""
        for action in site.actions:
            shown = [] if action.picks else action.label
            label = self.mentions(action.written.label, shown, any_kind=False)
            yield _braced([self.name("action", action.written.span), label])
        yield _braced([self.name("action", site.span.text), "no_mentions"])

    def notice(self, notice: ir.Notice) -> str:
        stores = [*(self.stores[store] for store in notice.stores), -1, -1][:2]
        flags, values = [False] * 4, list[tuple[Type, bool]]()
        if notice.kind == "move":
            is_open = all(store.visibility == "public" for store in notice.stores)
            if is_open and notice.stores[0].type.kind not in self.collected:
                return "{0}"
            how, arrival = notice.ends
            flags[:3] = how == "named", how == "all", arrival == "instead"
            self.heard[notice.number] = 5
        elif notice.kind == "show" and notice.type:
            label = [piece for piece in notice.sentence.pieces if isinstance(piece, Type)]
            values = [(holds, False) for holds in (notice.type, *label)][:MOST_HEARD]
            self.heard[notice.number] = 2 + len(values)
        elif notice.kind == "choice":
            picks = notice.action.picks[:MOST_HEARD] if notice.action else []
            values = [(pick.local.type, pick.written.secret) for pick in picks]
            flags[3] = notice.action is None
            self.heard[notice.number] = 1 + len(values)
        else:
            return "{0}"
        self.remembered[notice.number] = len(values)
        name = self.name("notice", notice.action.written.span if notice.action else notice.span)
        kinds = _braced(self.kind(holds) for holds, _ in values)
        lists, secrets = _braced(h.many for h, _ in values), _braced(s for _, s in values)
        form = f"NOTICE_{notice.kind.upper()}"
        return _braced([form, name, *stores, *flags, len(values), kinds, lists, secrets])

    def kind_rows(self) -> tuple[list[str], int, int]:
        """Their rows, and how many members there are: in all, and up to the last collected."""
        rows: list[str] = []
        first = collected = 0
        while len(rows) < len(self.kinds):  # a trait may bring in another kind
            kind = list(self.kinds)[len(rows)]
            members = len(kind.members) if kind.is_finite else 0
            form = "MEMBERS" if kind.is_finite else "NUMBER" if kind is NUMBER.kind else "WORD"
            traits = _traits(kind) if members else []
            cells = (literal(values[at]) for at in range(members) for _, values in traits)
            row: list[object] = [f"KIND_{'PLAYER' if kind.is_player else form}", members, first]
            row += [len(traits), _braced(self.kind(of) for of, _ in traits)]
            row += [self.array("num", cells), kind in self.collected]
            for board in [board for board in self.checker.boards if board.kind is kind][:1]:
                near = [links[:_MOST_NEIGHBOURS] for links in rows_of(board.links)]
                near += [()] * (members - len(near))
                row.append(self.array("int", accumulate(map(len, near), initial=0)))
                row.append(self.array("int", (place for links in near for place in links)))
            rows.append(_braced(row))
            first += members
            collected = first if kind in self.collected else collected
        return rows, first, collected

    def write(self) -> Declarations:
        program = self.program
        self.array("Mention", ["{0}"], "no_mentions")
        questions = [site for site in program.sites if isinstance(site, ir.Question)]
        actions = [action for site in questions for action in site.actions]
        picks = [self.pick(p, p is action.picks[-1]) for action in actions for p in action.picks]
        self.array(
            "ActionInfo", [row for q in questions for row in self.actions(q)], "action_infos"
        )
        self.array("PickInfo", picks, "pick_infos")
        self.array("StoreInfo", [self.store(store) for store in self.stores], "stores")
        self.array("SiteInfo", [self.site(site) for site in program.sites], "site_infos")
        self.array("NoticeInfo", [self.notice(notice) for notice in program.notices], "notices")
        self.array("Frame", [self.frame(site) for site in program.callers.values()], "callers")
        kinds, members, collected = self.kind_rows()
        self.array("KindInfo", kinds, "kinds")
        cases = (
            f"case {label}: return callers + {at};" for at, label in enumerate(program.callers)
        )
        caller_at = ["static const Frame *caller_at(num label) { switch (label) {", *cases]
        steps = f"rw_number(&(m)->s, {program.base[program.steps]})"
        sizes = {
            "NUMBER": 0,
            "PLAYER": 1,
            "KINDS": len(kinds),
            "STORES": len(self.stores),
            "MEMBERS": members + 1,
            "COLLECTED": collected + 1,
            "MEMORY": self.memory + 1,
            "INDEXES": 1 + max((len(store.indexes) for store in self.stores), default=0),
            "IS_ENDLESS(m)": f"({steps} >= {limits.STEPS})",
        }
        return Declarations(
            "\n".join(f"#define LEARN_{name} {value}" for name, value in sizes.items()),
            "\n".join([*self.arrays, *caller_at, "} return NULL; }"]),
            self.heard,
            self.remembered,
        )


def declarations_of(engine: Engine) -> Declarations:
    """The tables for one game. They hold only numbers, and no text of the rulebook's."""
    return _Writer(engine).write()
