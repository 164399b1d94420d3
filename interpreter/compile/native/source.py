"""The native back end: puts one game's C source together."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ...base import limits
from ...base.stack import deep_stack
from ...model.expr import Fault, Local, Store
from .. import ir
from .code import DECISION_FUEL, CodeWriter, site_label
from .shapes import Shapes
from .unit import Unit, header
from .value_index import indexable, setter

_SHORT_LIST = 8  # copied whole, with the rest of the state

_ON_MACHINES = """
#define rw_forget(m, memories) if (memories) (m)->s.known &= ~(uint64_t)(memories)

static inline int rw_must_pause(Machine *m) {
    if (m->decisions <= 0 || m->fuel < 0) return 1;
    m->decisions--;
    return 0;
}"""


@dataclass(frozen=True)
class NativeSource:
    """A game's C code, and the faults that it reports by number."""

    text: str
    faults: list[Fault]
    numbers: int  # about how many 64-bit numbers a Machine struct holds
    marked: set[int]  # the blocks that it can mark as visited


@deep_stack()
def write(
    program: ir.Program,
    extra: str = "",
    guarded: bool = False,
    heard: Mapping[int, int] | None = None,
    traced: bool = False,
) -> NativeSource:
    """A game's C code, followed by `extra`, which may use native/runtime/questions.h.

    `guarded` is for tests with sanitizers. `heard` is for code that follows events and builds
    answers pick by pick: it names the notices that go to the machine's `listener`, each with how
    many of its values. The listener is also given the complement of each Fork's and Join's number,
    and `after_chance` is given each chance's site and outcome, and gives the outcome to play.
    With `traced`, a machine that has a listener also tests invariants and marks blocks `visited`.
    """
    assembly = _Assembly(program, guarded, bool(extra), heard)
    assembly.unit.traced = traced
    return assembly.source(extra)


def _switch(heading: str, on: str, cases: dict[int, str]) -> str:
    lines = (f"case {case}: return {value};" for case, value in cases.items())
    return "\n".join(
        [f"static inline {heading} {{", f"switch ({on}) {{", *lines, "}", "return 0;", "}"]
    )


def _table(kind: str, name: str, rows: Sequence[tuple[object, ...]]) -> str:
    cells = ",\n".join("{" + ", ".join(map(str, row)) + "}" for row in rows or [(0,)])
    return f"static const {kind} {name}[] = {{\n{cells}\n}};"


class _Assembly:
    def __init__(
        self, program: ir.Program, guarded: bool, hooks: bool, heard: Mapping[int, int] | None
    ) -> None:
        self.program = program
        self.questions = [site for site in program.sites if isinstance(site, ir.Question)]
        self.shapes = Shapes(program, with_events=bool(heard))
        self.unit = Unit(program, self.shapes, guarded, hooks)
        self.unit.heard = heard
        self.holders: list[Store | Local] = [store for store in program.stores if store.cells]
        self.holders += sorted(program.slots, key=program.slots.__getitem__)
        self.actions: dict[ir.Action, int] = {}
        self.picks: list[ir.Pick] = []

    def source(self, extra: str) -> NativeSource:
        program, unit = self.program, self.unit
        tables = self._sites()
        code = [*self._regions(), *self._results()]
        asks = [*self._asks(), *self._finer_asks(), header("questions"), extra] if extra else []
        functions = [CodeWriter(unit).function(function) for function in unit.wanted]
        state = self._state()
        defines = {
            "PLAYERS": program.rules.players,
            "SLOTS": len(program.initial),
            "SITES": len(program.sites),
            "LIST": limits.LIST_LENGTH,
            "WORK": limits.WORK,
            "ROUTE_STEPS": limits.ROUTE_STEPS,
            "DECISION_FUEL": DECISION_FUEL,
            "START": program.start,
            "AT(site)": f"({site_label(program, 0)} + (site))",
            "WORK_DONE(m)": unit.work,
            "HAS_ESTIMATE": int("estimate" in program.named),
            "TEAMS": len(program.teams),
            "STRATEGIES": len(program.strategies),
            "MEASURES": len(program.measures),
            "HAS_INVARIANTS": int("invariants" in program.named),
        }
        parts = [
            *(f"#define RW_{name} {value}" for name, value in defines.items()),
            *map(header, ("prelude", "lists", "boards", "regions", "sites")),
            *unit.types,
            *unit.constants,
            *self._spoilers(),
            *state,
            *self._machine(),
            *self._indexes(),
            *tables,
            *(f"{heading};" for heading, _ in functions),
            *(text for _, text in functions),
            *code,
            header("machine"),
            *asks,
        ]
        held = sum(self._cells(each) * self._size(each) for each in self.holders)
        text = "\n".join([*parts, ""])
        return NativeSource(text, unit.faults, held + sum(unit.scratch), unit.marked)

    def _cells(self, holder: Store | Local) -> int:
        return holder.cells if isinstance(holder, Store) else 1

    def _size(self, holder: Store | Local) -> int:
        shape = self.shapes.holder(holder)
        return 1 if shape.packing else 1 + shape.room

    def _state(self) -> list[str]:
        """Long arrays come last, and only the items in use are copied."""
        fixed, long, copies, rows = [], [], [], []
        holder_of: list[int] = []
        for holder in self.holders:
            name, shape, cells = (
                self.unit.field(holder),
                self.shapes.holder(holder),
                self._cells(holder),
            )
            room, access = max(shape.room, 1) if holder.type.many else 0, ("0", "0")
            if shape.packing:
                kind = self.unit.bag(shape.packing)
                fixed.append(f"_Alignas(num) {kind} {name}[{cells}];")
                access = (f"{kind}_read", f"{kind}_write")
            elif room > _SHORT_LIST:
                long.append(f"struct {{ num n, items[{room}]; }} {name}[{cells}];")
                to, source = f"to->{name}[i]", f"from->{name}[i]"
                copy = f"{to}.n = list_copy({to}.items, {source}.items, {source}.n);"
                copies.append(f"for (int i = 0; i < {cells}; i++) {copy}")
            else:
                kind = f"struct {{ num n, items[{room}]; }}" if room else "num"
                fixed.append(f"{kind} {name}[{cells}];")
            is_pile = isinstance(holder, Store) and holder.is_zone
            spoils = self._spoilt_from_outside(holder) if isinstance(holder, Store) else 0
            where = (f"offsetof(State, {name})", f"sizeof(((State *)0)->{name}[0])")
            rows.append((*where, len(holder_of), room, int(is_pile), spoils, *access))
            holder_of += [len(rows) - 1] * cells
        return [
            "typedef struct {",
            *fixed,
            *self._cached_filters(),
            *(index.member() for index in self.unit.indexes.values()),
            "num long_lists;",
            *long,
            "} State;",
            "static inline void rw_copy(State *to, const State *from) {",
            "__builtin_memcpy(to, from, offsetof(State, long_lists));",
            *copies,
            "}",
            _table("RwHolder", "rw_holders", rows),
            f"static const int rw_holder_of[] = {{{','.join(map(str, holder_of))}}};",
        ]

    def _spoilers(self) -> list[str]:
        field, spoilt_by = self.unit.field, self.unit.filter_cache.spoilt_by
        stores = (holder for holder in self.holders if isinstance(holder, Store))
        return [f"#define spoilt_by_{field(store)} {spoilt_by(store)}u" for store in stores]

    def _spoilt_from_outside(self, store: Store) -> str:
        """A caller that sets a slot does not update its indexes, so they are built again."""
        indexes = sum(1 << index.bit for index in self.unit.indexes_of(store))
        return f"{self.unit.filter_cache.spoilt_by(store) | indexes}u"

    def _indexes(self) -> list[str]:
        unit = self.unit
        stores = (each for each in self.holders if isinstance(each, Store) and indexable(each))
        return [
            *(index.functions() for index in unit.indexes.values()),
            *(setter(unit.field(store), unit.indexes_of(store)) for store in stores),
        ]

    def _cached_filters(self) -> list[str]:
        packings = [self.shapes.holder(function).packing for function in self.unit.filter_cache.of]
        kinds = [self.unit.bag(packing) for packing in packings if packing]
        return ["uint64_t known;", *(f"{kind} memory{n};" for n, kind in enumerate(kinds))]

    def _machine(self) -> list[str]:
        rooms = sorted(enumerate(self.unit.scratch), key=lambda pair: pair[1])
        arrays = [f"num t{number}[{room}];" for number, room in rooms]
        own = "uint64_t random; num decisions, fuel; int fault; jmp_buf escape;"
        inside, outside = ([], arrays) if self.unit.guarded else (arrays, [])
        return [
            f"struct Machine {{ State s; {own}",
            "void (*before_chance)(Machine *, int stream); void *owner;",
            "void (*listener)(Machine *, int notice, const RwValue *); void *audience;",
            *([] if self.unit.heard is None else ["num (*after_chance)(Machine *, int, num);"]),
            *([f"char visited[{len(self.program.blocks) + 1}];"] if self.unit.traced else []),
            *inside,
            "num spare[RW_LIST]; };",
            *(f"static {array}" for array in outside),
            _ON_MACHINES,
        ]

    def _sites(self) -> list[str]:
        slots = self.program.slots
        sites: list[tuple[object, ...]] = []
        actions: list[tuple[object, ...]] = []
        for site in self.program.sites:
            if not isinstance(site, ir.Question):
                sites.append(("RW_FINISH" if isinstance(site, ir.Finish) else "RW_OTHER",))
                continue
            marks = (int(site.sealed), int(site.may_pass))
            sites.append(("RW_QUESTION", slots[site.seat], *marks, len(site.actions), len(actions)))
            for action in site.actions:
                self.actions[action] = len(actions)
                actions.append((action.target, len(action.picks), len(self.picks)))
                self.picks += action.picks
            otherwise = -1 if site.otherwise is None else site.otherwise
            actions.append((otherwise, 0, 0, self.unit.fault(site.fault)))
        forms = [
            (slots[pick.local], f"RW_{pick.written.form.upper()}", int(pick.written.secret))
            for pick in self.picks
        ]
        return [
            _table("RwSite", "rw_sites", sites),
            _table("RwAction", "rw_actions", actions),
            _table("RwPick", "rw_picks", forms),
        ]

    def _regions(self) -> list[str]:
        """The C compiler inlines as many regions as is wise, and jumps straight between them."""
        program, texts, jumps = self.program, [], {}
        for label, code in program.regions.items():
            texts.append((writer := CodeWriter(self.unit)).region(label, code))
            jumps[label] = writer.jumps
        for site in program.sites:
            label = site_label(program, site.number)
            texts.append((writer := CodeWriter(self.unit)).entry(label, site))
            jumps[label] = writer.jumps
        texts += ["static int rw_run(Machine *m, int label) {", "go: if (label < 0) return ~label;"]
        texts += ["switch (label) {", *(f"case {label}: goto at{label};" for label in jumps), "}"]
        texts.append("rw_fail(m, RW_UNFIT);")
        for label, onward in jumps.items():
            ways = "".join(f"if (label == {next_}) goto at{next_}; " for next_ in onward)
            texts.append(f"at{label}: label = r{label}(m); {ways}goto go;")
        return [*texts, "}"]

    def _asking(self, heading: str, function: ir.Function | None, *args: str) -> str:
        call = f"{self.unit.function(function)}({', '.join(['m', *args])})" if function else "0"
        return f"static inline num {heading} {{ {self.unit.work} = 0; return {call}; }}"

    def _results(self) -> list[str]:
        return [self._asking("rw_score(Machine *m, int seat)", self.program.named["score"], "seat")]

    def _listing(self, function: ir.Function, *args: str) -> str:
        name, packing = self.unit.function(function), self.shapes.holder(function).packing
        call = f"{name}({', '.join(['m', *([] if packing else ['out']), *args])})"
        return f"{self.unit.bag(packing)}_list(out, {call})" if packing else call

    def _mask(self, name: str, seats: ir.Function) -> list[str]:
        return [
            f"static inline uint32_t {name}(Machine *m) {{",
            f"num *out = {self.unit.buffer(self.shapes.holder(seats).room)};",
            f"uint32_t seats = 0; {self.unit.work} = 0;",
            f"for (num n = {self._listing(seats)}; n--;) seats |= 1u << (out[n] & 31);",
            "return seats; }",
        ]

    def _asks(self) -> list[str]:
        named, name = self.program.named, self.unit.function
        samples = {site.number: f"{name(site.sample)}(m)" for site in self.questions}
        opens = {
            number: " && ".join(["1", *(f"{name(test)}(m)" for _, test in action.conditions)])
            for action, number in self.actions.items()
        }
        legal = {number: f"{name(action.legal)}(m)" for action, number in self.actions.items()}
        options = {number: self._listing(pick.options) for number, pick in enumerate(self.picks)}
        accepts = {number: f"{name(pick.test)}(m)" for number, pick in enumerate(self.picks)}
        estimate, teams = named.get("estimate", named["score"]), self.program.teams.values()
        masks = {number: f"rw_team{number}(m)" for number in range(len(teams))}
        prefers = {
            number * len(self.program.sites) + site.number: f"{name(function)}(m) + 1"
            for number, functions in enumerate(self.program.strategies.values())
            for site, function in functions.items()
        }
        measures = {n: f"{name(f)}(m, seat)" for n, f in enumerate(self.program.measures.values())}
        return [
            _switch("num ask_prefers(Machine *m, int which)", "which", prefers),
            _switch("num ask_measure(Machine *m, int measure, int seat)", "measure", measures),
            self._asking("rw_estimate(Machine *m, int seat)", estimate, "seat"),
            self._asking("rw_invariants(Machine *m)", named.get("invariants")),
            *self._mask("rw_winners", named["winners"]),
            *(line for n, team in enumerate(teams) for line in self._mask(f"rw_team{n}", team)),
            _switch("uint32_t rw_team(Machine *m, int team)", "team", masks),
            _switch("int rw_sample(Machine *m, int site)", "site", samples),
            _switch("num ask_open(Machine *m, int action)", "action", opens),
            _switch("num ask_legal(Machine *m, int action)", "action", legal),
            _switch("num ask_options(Machine *m, int pick, num *out)", "pick", options),
            _switch("num ask_accepts(Machine *m, int pick)", "pick", accepts),
        ]

    def _finer_asks(self) -> list[str]:
        """For building an answer one pick at a time, with its labels, and for `seen by`."""
        if self.unit.heard is None:
            return []

        def asking(name: str, functions: Sequence[ir.Function]) -> str:
            calls = {at: f"{self.unit.function(each)}(m)" for at, each in enumerate(functions)}
            return _switch(f"num ask_{name}(Machine *m, int about)", "about", calls)

        tries = {at: f"{self.unit.function(each.attempt)}(m)" for each, at in self.actions.items()}
        viewers = {}
        for number, store in enumerate(self.program.rules.checker.stores):
            if rule := self.program.viewers.get(store):
                index = (f"index[{at}]" for at in range(len(store.indexes)))
                viewers[number] = self._listing(rule, *index)
        words = [value for site in self.questions for value in site.prompt]
        labelled: list[ir.Action | ir.Pick] = [*self.actions, *self.picks]
        words += [value for each in labelled for value in each.label]
        mentions = {
            value.number: f"{self.unit.function(value)}(m)"
            for value in words
            if value.result and not value.result.many
        }
        heading = "num ask_viewers(Machine *m, int store, const num *index, num *out)"
        return [
            _switch("num ask_possible(Machine *m, int action)", "action", tries),
            asking("finish", [pick.attempt for pick in self.picks]),
            asking("viable", [pick.viable for pick in self.picks]),
            asking("fewest", [pick.low for pick in self.picks]),
            asking("most", [pick.high for pick in self.picks]),
            _switch("num ask_mentioned(Machine *m, int function)", "function", mentions),
            _switch(heading, "store", viewers),
        ]
