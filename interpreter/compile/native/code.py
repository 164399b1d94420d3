"""Writes instructions as C: one function for each region, and one for each of the program's own."""

from __future__ import annotations

from ...model.expr import EMPTY, ZERO, Call, Const, Expr, Get, Local, Op, Store, descend, is_list
from .. import ir
from .checkpoints import checkpoint
from .filter_cache import CachedFilter
from .shapes import Packing, gives_list, played
from .unit import Array, Unit
from .value_index import indexable
from .writer import Writer

DECISION_FUEL = 16


def site_label(program: ir.Program, site: int) -> ir.Label:
    """A label that goes on from a halt."""
    return max(program.regions) + 1 + site


def _target(step: ir.Instruction) -> Local | Get | None:
    if isinstance(step, ir.Add | ir.Remove):
        return step.pile
    return step.target if isinstance(step, ir.Assign) else None


def _written_by(code: ir.Code) -> tuple[set[Local | Store], bool]:
    """What the code sets, and whether it calls something that may set any store."""
    written: set[Local | Store] = set()
    calls = False
    for step in played(code):
        if target := _target(step):
            written.add(target.store if isinstance(target, Get) else target)
        parts = (part for expr in ir.expressions_of(step) for part in descend(expr))
        calls |= any(isinstance(part, Call) and not part.routine.is_rule for part in parts)
    return written, calls


def _reads(expr: Expr, target: Local | Get) -> bool:
    store = target.store if isinstance(target, Get) else None
    return any(
        part is target or isinstance(part, Call) or (isinstance(part, Get) and part.store is store)
        for part in descend(expr)
    )


class CodeWriter:
    """Writes one C function: a region, a way on from a halt, or a function of the program."""

    def __init__(self, unit: Unit) -> None:
        self.c, self.unit, self.shapes = Writer(unit), unit, unit.shapes
        self.jumps: dict[ir.Label, None] = {}
        self._function: ir.Function | None = None
        self._loop_ends: list[str] = []
        self._undo: list[str] = []  # the lines that come before a return

    def region(self, label: ir.Label, code: ir.Code) -> str:
        """It gives the next label, or the complement of the site where it halts."""
        self.code(code)
        self.c.fail(None)
        return self._finished(f"static int r{label}(Machine *m)")

    def entry(self, label: ir.Label, site: ir.Site) -> str:
        """The function that answers a halt at random, and gives the next label."""
        self._answer(site)
        return self._finished(f"static int r{label}(Machine *m)")

    def function(self, function: ir.Function) -> tuple[str, str]:
        """Its heading and its text. A list that is not a bag is written to `out`."""
        self._function, packing = function, self.shapes.holder(function).packing
        given = ["Machine *m", *(["num *out"] if gives_list(function) and not packing else [])]
        written = _written_by(function.code)[0]
        for parameter in function.parameters:
            given.append(self._parameter(parameter, parameter in written))
        if function.undoes:
            self._undo = checkpoint(function.undoes, self.c)
        if cached := self.unit.filter_cache.of.get(function):
            self._recall(cached)
        else:
            self.code(function.code if ir.leaves(function.code) else [*function.code, ir.Return()])
        kind = self.unit.bag(packing) if packing else "num"
        heading = f"static {kind} {self.unit.function(function)}({', '.join(given)})"
        return heading, self._finished(heading)

    def _recall(self, cached: CachedFilter) -> None:
        packing, bit = self.shapes.holder(cached.function).packing, f"RW_BIT({cached.number})"
        assert packing
        with self.c.under(f"if (!(m->s.known & {bit}))"):
            self.c.line(f"m->s.memory{cached.number} = {self.c.lists.bag(cached.items, packing)};")
            self.c.line(f"m->s.known |= {bit};")
        self.c.line(f"return m->s.memory{cached.number};")

    def _parameter(self, parameter: Local, is_set: bool) -> str:
        name, packing = self.c.fresh(), self.shapes.holder(parameter).packing
        if packing or not parameter.type.many:
            self.c.names[parameter] = name
            return f"{self.unit.bag(packing) if packing else 'num'} {name}"
        given = Array(name, f"{name}n")
        if is_set:
            self._store(self.c.place(parameter), given)
        else:
            self.c.names[parameter] = given
        return f"const num *{name}, num {name}n"

    def _finished(self, heading: str) -> str:
        return "\n".join([f"{heading} {{", *self.c.declarations, *self.c.lines, "}"])

    def code(self, code: ir.Code) -> None:
        """Writes instructions."""
        for step in code:
            self._instruction(step)

    def _instruction(self, step: ir.Instruction) -> None:
        match step:
            case ir.Assign():
                self._assign(step.target, step.value)
            case ir.Add():
                self._add(step)
            case ir.Remove():
                self._remove(step)
            case ir.Do():
                (self.c.numbers.length if is_list(step.value) else self.c.numbers.number)(
                    step.value
                )
            case ir.If():
                self._if(step)
            case ir.For() | ir.Forever():
                self._repeat(step)
            case ir.Break():
                self.c.line(f"goto {self._loop_ends[-1]};")
            case ir.Return():
                self._return(step.value)
            case ir.Goto():
                self._jump(step.label)
            case ir.Resume():
                self.c.line(f"return (int){self.c.numbers.number(step.label)};")
            case ir.Halt(site=ir.Question() as site):
                self._jump(site_label(self.c.program, site.number))
            case ir.Halt():
                self._answer(step.site)
            case ir.Traced() if any(map(self._is_heard, ir.instructions_in(step.body))):
                with self.c.under("if (m->listener)"):
                    self.code(step.body)
            case ir.Visit() if self.unit.traced:
                self.unit.marked.add(step.block)
                self.c.line(f"m->visited[{step.block}] = 1;")
            case ir.Emit() if self.unit.heard and self._is_heard(step):
                self._tell(step.notice.number, step.values[: self.unit.heard[step.notice.number]])
        if isinstance(cell := _target(step), Get):
            self.c.line(f"rw_forget(m, spoilt_by_{self.unit.field(cell.store)});")

    def _is_heard(self, step: ir.Instruction) -> bool:
        if isinstance(step, ir.Do) and isinstance(step.value, Call):
            return self.unit.traced and step.value.routine is self.c.program.named.get("invariants")
        if isinstance(step, ir.Visit):
            return self.unit.traced
        return isinstance(step, ir.Emit) and step.notice.number in (self.unit.heard or ())

    def _tell(self, notice: int, values: tuple[Expr, ...]) -> None:
        told = []
        for value in values:
            if is_list(value):
                array = self.c.lists.array(value)
                told.append(f"{{{array.items}, {array.length}}}")
            else:
                told.append(f"{{&{self.c.variable(self.c.numbers.number(value))}, 1}}")
        self.c.line(f"m->listener(m, {notice}, (RwValue[]){{{', '.join(told)}}});")

    def _jump(self, label: ir.Label) -> None:
        self.jumps[label] = None
        self.c.line(f"return {label};")

    def _store(self, place: str | Array, value: Array) -> None:
        assert isinstance(place, Array)
        self.c.line(f"{place.length} = list_copy({place.items}, {value.items}, {value.length});")

    def _assign(self, target: Local | Get, value: Expr) -> None:
        holder = target.store if isinstance(target, Get) else target
        shape = self.shapes.holder(holder)
        if holder is self.c.program.work:
            self.c.line(f"m->fuel -= {DECISION_FUEL} + {self.unit.work};")
        if shape.packing or not holder.type.many:
            text = (
                self.c.lists.bag(value, shape.packing)
                if shape.packing
                else self.c.numbers.number(value)
            )
            place = self.c.text_at(target)
            if isinstance(holder, Store) and indexable(holder):
                self.c.line(f"set_{self.unit.field(holder)}(m, &{place}, {text});")
            else:
                self.c.line(f"{place} = {text};")
            return
        fits = self.shapes.of(value).room <= shape.room
        if isinstance(value, Op) and value.name == "join" and value.args[0] == target:
            self._append(target, value, shape.room)
        elif isinstance(value, Op) and value.name == "drop" and value.args[0] == target:
            own, place = self.c.lists.array(target), self.c.numbers.number(value.args[1])
            self.c.line(
                f"{own.length} = list_drop({own.items}, {own.items}, {own.length}, {place});"
            )
        elif fits and isinstance(target, Local) and not _reads(value, target):
            own = self.c.lists.array(target)
            filling = Array(own.items, self.c.variable("0"))
            self.c.lists.fill(filling, value)
            self.c.line(f"{own.length} = {filling.length};")
        else:
            array = self.c.lists.array(value)
            if not fits:
                self.c.fail(None, f"{array.length} > {shape.room}")
            self._store(self.c.place(target), array)

    def _append(self, target: Local | Get, joined: Op, room: int) -> None:
        own, parts = (
            self.c.lists.array(target),
            [self.c.lists.array(part) for part in joined.args[1:]],
        )
        total = self.c.variable(" + ".join(array.length for array in (own, *parts)))
        if self.shapes.may_overflow(joined):
            self.c.fail(joined.fault, f"{total} > RW_LIST")
        self.c.fail(None, f"{total} > {room}")
        filling = Array(own.items, self.c.variable(own.length))
        for part in parts:
            self.c.lists.add_array(filling, part)
        self.c.line(f"{own.length} = {total};")

    def _loose(self, pieces: Expr, pile: Get) -> Array:
        """The pieces, safe from changes to the pile."""
        array = self.c.lists.array(pieces)
        shared = pile.store in array.owners
        return self.c.numbers.frozen(array, self.shapes.of(pieces).room) if shared else array

    def _add(self, step: ir.Add) -> None:
        shape = self.shapes.holder(step.pile.store)
        if packing := shape.packing:
            self._add_to_bag(step, packing)
            return
        pieces, pile = self._loose(step.pieces, step.pile), self.c.lists.array(step.pile)
        if step.fault:
            self.c.fail(step.fault, f"{pile.length} + {pieces.length} > {step.room}")
        self.c.fail(None, f"{pile.length} + {pieces.length} > {shape.room}")
        insert = f"list_insert({pile.items}, {pile.length}++, {{}});"
        self.c.lists.each_in_array(pieces, lambda piece: self.c.line(insert.format(piece)))

    def _add_to_bag(self, step: ir.Add, packing: Packing) -> None:
        kind, cell = self.unit.bag(packing), self.c.text_at(step.pile)
        if self.c.lists.fits(step.pieces, packing):
            pile = self.c.variable(
                f"{kind}_join({cell}, {self.c.lists.bag(step.pieces, packing)})", kind
            )
        else:
            pile = self.c.variable(cell, kind)
            self.c.lists.each_line(step.pieces, lambda x: self.c.line(f"{kind}_put(&{pile}, {x});"))
        if step.fault:
            self.c.fail(step.fault, f"{kind}_length({pile}) > {step.room}")
        if packing.form == "counts":
            self.c.fail(None, f"{kind}_length({pile}) > {packing.room}")
        self.c.line(f"{cell} = {pile};")

    def _remove(self, step: ir.Remove) -> None:
        packing = self.shapes.holder(step.pile.store).packing
        if not packing:
            pile, pieces = self.c.lists.array(step.pile), self._loose(step.pieces, step.pile)

            def drop(piece: str) -> None:
                place = self.c.variable(f"list_find({pile.items}, {pile.length}, {piece})")
                self.c.fail(step.fault, f"{place} < 0")
                own = f"{pile.items}, {pile.items}, {pile.length}"
                self.c.line(f"{pile.length} = list_drop({own}, {place} + 1);")

            self.c.lists.each_in_array(pieces, drop)
            return
        kind, cell = self.unit.bag(packing), self.c.text_at(step.pile)
        bag = self.c.variable(cell, kind)
        if self.c.lists.fits(step.pieces, packing):
            taken = self.c.named(self.c.lists.bag(step.pieces, packing), kind)
            self.c.fail(step.fault, f"!{kind}_covers({bag}, {taken})")
            self.c.line(f"{cell} = {kind}_without({bag}, {taken});")
            return
        take = f"!{kind}_take(&{bag}, {{}})"
        self.c.lists.each(
            step.pieces, lambda x: self.c.fail(step.fault, take.format(x)), short=True
        )
        self.c.line(f"{cell} = {bag};")

    def _if(self, step: ir.If) -> None:
        end = self.c.fresh()  # a label keeps a long chain from nesting
        for test, body in step.arms:
            with self.c.under(""), self.c.under(f"if ({self.c.numbers.number(test)})"):
                self.code(body)
                self.c.line(f"goto {end};")
        self.code(step.otherwise)
        self.c.line(f"{end}:;")

    def _repeat(self, step: ir.For | ir.Forever) -> None:
        self._loop_ends.append(end := self.c.fresh())
        if isinstance(step, ir.For):
            self._for(step)
        else:
            with self.c.under("for (;;)"):
                self.code(step.body)
        self._loop_ends.pop()
        self.c.line(f"{end}:;")

    def _for(self, step: ir.For) -> None:
        def body(item: str) -> None:
            self.c.line(f"{self.c.text_at(step.item)} = {item};")
            self.code(step.body)

        source = step.source
        if isinstance(source, Const) or (isinstance(source, Op) and source.name == "span"):
            self.c.lists.each(source, body)
        elif packing := self.c.lists.packing(source):
            self.c.lists.each_in_bag(self.c.lists.bag(source, packing), packing, body)
        else:
            array, (written, calls) = self.c.lists.array(source), _written_by(step.body)
            if any(owner in written or calls for owner in array.owners):
                array = self.c.numbers.frozen(array, self.shapes.of(source).room)
            self.c.lists.each_in_array(array, body)

    def _return(self, value: Expr | None) -> None:
        function = self._function
        assert function
        if not gives_list(function):
            result, kind = self.c.numbers.number(value or ZERO), "num"
        elif packing := self.shapes.holder(function).packing:
            result, kind = self.c.lists.bag(value or EMPTY, packing), self.unit.bag(packing)
        else:
            out = Array("out", self.c.variable("0"))
            self.c.lists.fill(out, value or EMPTY)
            result, kind = out.length, "num"
        if self._undo:
            result = self.c.variable(result, kind)
            self.c.lines += self._undo
        self.c.line(f"return {result};")

    def _answer(self, site: ir.Site) -> None:
        match site:
            case ir.Question():
                self.c.line(f"if (rw_must_pause(m)) return {~site.number};")
                picked = self.c.variable(f"{self.unit.function(site.sample)}(m)")
                for place, action in enumerate(site.actions):
                    with self.c.under(f"if ({picked} == {place})"):
                        self._jump(action.target)
                if site.otherwise is None:
                    self.c.fail(site.fault)
                else:
                    self._jump(site.otherwise)
            case ir.Chance():
                if self.unit.hooks:
                    self.c.line(f"if (m->before_chance) m->before_chance(m, {site.stream});")
                length, read = self.c.numbers.indexed(site.options)
                drawn = self.c.variable(f"rw_index(m, rw_draw(&m->random, {length}), {length})")
                into = self.c.text_at(site.into)
                self.c.line(f"{into} = {read.replace('@', drawn)};")
                if self.unit.heard is not None:
                    told = f"m->after_chance(m, {site.number}, {into})"
                    self.c.line(f"if (m->after_chance) {into} = {told};")
                self._jump(site.next)
            case ir.Fork(head=head) | ir.Join(head=head):
                if self.unit.heard is not None:
                    self.c.line(f"if (m->listener) m->listener(m, {~site.number}, NULL);")
                self._jump(head)
            case _:
                self.c.line(f"return {~site.number};")
