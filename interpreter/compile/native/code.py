"""Writes instructions as C: one function for each region, and one for each of the program's own."""

from __future__ import annotations

from ...model.expr import NO, Call, Const, Expr, Get, Local, Op, Store, descend
from .. import ir
from ..optimise.bounds import is_list
from .filter_cache import CachedFilter
from .shapes import Packing, gives_list, played
from .unit import Unit
from .values import ValueWriter
from .writer import Array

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


class CodeWriter(ValueWriter):
    def __init__(self, unit: Unit) -> None:
        super().__init__(unit)
        self.jumps: dict[ir.Label, None] = {}
        self._function: ir.Function | None = None
        self._loop_ends: list[str] = []

    def region(self, label: ir.Label, code: ir.Code) -> str:
        """It gives the next label, or the complement of the site where it halts."""
        self.code(code)
        self.fail(None)
        return self._finished(f"static int r{label}(Machine *m)")

    def entry(self, label: ir.Label, site: ir.Site) -> str:
        self._answer(site)
        return self._finished(f"static int r{label}(Machine *m)")

    def function(self, function: ir.Function) -> tuple[str, str]:
        """Its heading and its text. A list that is not a bag is written to `out`."""
        self._function, packing = function, self.shapes.holder(function).packing
        given = ["Machine *m", *(["num *out"] if gives_list(function) and not packing else [])]
        written = _written_by(function.code)[0]
        for parameter in function.parameters:
            given.append(self._parameter(parameter, parameter in written))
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
        with self.under(f"if (!(m->s.known & {bit}))"):
            self.line(f"m->s.memory{cached.number} = {self.bag(cached.items, packing)};")
            self.line(f"m->s.known |= {bit};")
        self.line(f"return m->s.memory{cached.number};")

    def _parameter(self, parameter: Local, is_set: bool) -> str:
        name, packing = self.fresh(), self.shapes.holder(parameter).packing
        if packing or not parameter.type.many:
            self.names[parameter] = name
            return f"{self.unit.bag(packing) if packing else 'num'} {name}"
        given = Array(name, f"{name}n")
        if is_set:
            self._store(self.place(parameter), given)
        else:
            self.names[parameter] = given
        return f"const num *{name}, num {name}n"

    def _finished(self, heading: str) -> str:
        return "\n".join([f"{heading} {{", *self.declarations, *self.lines, "}"])

    def code(self, code: ir.Code) -> None:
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
                (self.length if is_list(step.value) else self.number)(step.value)
            case ir.If():
                self._if(step)
            case ir.For() | ir.Forever():
                self._repeat(step)
            case ir.Break():
                self.line(f"goto {self._loop_ends[-1]};")
            case ir.Return():
                self._return(step.value)
            case ir.Goto():
                self._jump(step.label)
            case ir.Resume():
                self.line(f"return (int){self.number(step.label)};")
            case ir.Halt(site=ir.Question() as site):
                self._jump(site_label(self.program, site.number))
            case ir.Halt():
                self._answer(step.site)
        if isinstance(cell := _target(step), Get):
            self.line(f"rw_forget(m, spoilt_by_{self.unit.field(cell.store)});")

    def _jump(self, label: ir.Label) -> None:
        self.jumps[label] = None
        self.line(f"return {label};")

    def _store(self, place: str | Array, value: Array) -> None:
        assert isinstance(place, Array)
        self.line(f"{place.length} = list_copy({place.items}, {value.items}, {value.length});")

    def _assign(self, target: Local | Get, value: Expr) -> None:
        holder = target.store if isinstance(target, Get) else target
        shape = self.shapes.holder(holder)
        if holder is self.program.work:
            self.line(f"m->fuel -= {DECISION_FUEL} + {self.unit.work};")
        if shape.packing or not holder.type.many:
            text = self.bag(value, shape.packing) if shape.packing else self.number(value)
            self.line(f"{self.text_at(target)} = {text};")
            return
        fits = self.shapes.of(value).room <= shape.room
        if isinstance(value, Op) and value.name == "join" and value.args[0] == target:
            self._append(target, value, shape.room)
        elif isinstance(value, Op) and value.name == "drop" and value.args[0] == target:
            own, place = self.array(target), self.number(value.args[1])
            self.line(f"{own.length} = list_drop({own.items}, {own.items}, {own.length}, {place});")
        elif fits and isinstance(target, Local) and not _reads(value, target):
            own = self.array(target)
            filling = Array(own.items, self.variable("0"))
            self.fill(filling, value)
            self.line(f"{own.length} = {filling.length};")
        else:
            array = self.array(value)
            if not fits:
                self.fail(None, f"{array.length} > {shape.room}")
            self._store(self.place(target), array)

    def _append(self, target: Local | Get, joined: Op, room: int) -> None:
        own, parts = self.array(target), [self.array(part) for part in joined.args[1:]]
        total = self.variable(" + ".join(array.length for array in (own, *parts)))
        if self.shapes.may_overflow(joined):
            self.fail(joined.fault, f"{total} > RW_LIST")
        self.fail(None, f"{total} > {room}")
        filling = Array(own.items, self.variable(own.length))
        for part in parts:
            self.add_array(filling, part)
        self.line(f"{own.length} = {total};")

    def _loose(self, pieces: Expr, pile: Get) -> Array:
        """The pieces, safe from changes to the pile."""
        array = self.array(pieces)
        shared = pile.store in array.owners
        return self.frozen(array, self.shapes.of(pieces).room) if shared else array

    def _add(self, step: ir.Add) -> None:
        shape = self.shapes.holder(step.pile.store)
        if packing := shape.packing:
            self._add_to_bag(step, packing)
            return
        pieces, pile = self._loose(step.pieces, step.pile), self.array(step.pile)
        if step.fault:
            self.fail(step.fault, f"{pile.length} + {pieces.length} > {step.room}")
        self.fail(None, f"{pile.length} + {pieces.length} > {shape.room}")
        insert = f"list_insert({pile.items}, {pile.length}++, {{}});"
        self.each_in_array(pieces, lambda piece: self.line(insert.format(piece)))

    def _add_to_bag(self, step: ir.Add, packing: Packing) -> None:
        kind, cell = self.unit.bag(packing), self.text_at(step.pile)
        if self.fits(step.pieces, packing):
            pile = self.variable(f"{kind}_join({cell}, {self.bag(step.pieces, packing)})", kind)
        else:
            pile = self.variable(cell, kind)
            self.each(step.pieces, lambda x: self.line(f"{kind}_put(&{pile}, {x});"), True, True)
        if step.fault:
            self.fail(step.fault, f"{kind}_length({pile}) > {step.room}")
        if packing.form == "counts":
            self.fail(None, f"{kind}_length({pile}) > {packing.room}")
        self.line(f"{cell} = {pile};")

    def _remove(self, step: ir.Remove) -> None:
        packing = self.shapes.holder(step.pile.store).packing
        if not packing:
            pile, pieces = self.array(step.pile), self._loose(step.pieces, step.pile)

            def drop(piece: str) -> None:
                place = self.variable(f"list_find({pile.items}, {pile.length}, {piece})")
                self.fail(step.fault, f"{place} < 0")
                own = f"{pile.items}, {pile.items}, {pile.length}"
                self.line(f"{pile.length} = list_drop({own}, {place} + 1);")

            self.each_in_array(pieces, drop)
            return
        kind, cell = self.unit.bag(packing), self.text_at(step.pile)
        bag = self.variable(cell, kind)
        if self.fits(step.pieces, packing):
            taken = self.named(self.bag(step.pieces, packing), kind)
            self.fail(step.fault, f"!{kind}_covers({bag}, {taken})")
            self.line(f"{cell} = {kind}_without({bag}, {taken});")
            return
        take = f"!{kind}_take(&{bag}, {{}})"
        self.each(step.pieces, lambda x: self.fail(step.fault, take.format(x)), short=True)
        self.line(f"{cell} = {bag};")

    def _if(self, step: ir.If) -> None:
        end = self.fresh()  # a label keeps a long chain from nesting
        for test, body in step.arms:
            with self.under(""), self.under(f"if ({self.number(test)})"):
                self.code(body)
                self.line(f"goto {end};")
        self.code(step.otherwise)
        self.line(f"{end}:;")

    def _repeat(self, step: ir.For | ir.Forever) -> None:
        self._loop_ends.append(end := self.fresh())
        if isinstance(step, ir.For):
            self._for(step)
        else:
            with self.under("for (;;)"):
                self.code(step.body)
        self._loop_ends.pop()
        self.line(f"{end}:;")

    def _for(self, step: ir.For) -> None:
        def body(item: str) -> None:
            self.line(f"{self.text_at(step.item)} = {item};")
            self.code(step.body)

        source = step.source
        if isinstance(source, Const) or (isinstance(source, Op) and source.name == "span"):
            self.each(source, body)
        elif packing := self.packing(source):
            self.each_in_bag(self.bag(source, packing), packing, body)
        else:
            array, (written, calls) = self.array(source), _written_by(step.body)
            if any(owner in written or calls for owner in array.owners):
                array = self.frozen(array, self.shapes.of(source).room)
            self.each_in_array(array, body)

    def _return(self, value: Expr | None) -> None:
        function = self._function
        assert function
        if not gives_list(function):
            self.line(f"return {self.number(value or NO)};")
        elif packing := self.shapes.holder(function).packing:
            self.line(f"return {self.bag(value or Const(()), packing)};")
        else:
            out = Array("out", self.variable("0"))
            self.fill(out, value or Const(()))
            self.line(f"return {out.length};")

    def _answer(self, site: ir.Site) -> None:
        match site:
            case ir.Question():
                self.line(f"if (rw_must_pause(m)) return {~site.number};")
                picked = self.variable(f"{self.unit.function(site.sample)}(m)")
                for place, action in enumerate(site.actions):
                    with self.under(f"if ({picked} == {place})"):
                        self._jump(action.target)
                if site.otherwise is None:
                    self.fail(site.fault)
                else:
                    self._jump(site.otherwise)
            case ir.Chance():
                if self.unit.hooks:
                    self.line(f"if (m->before_chance) m->before_chance(m, {site.stream});")
                length, read = self.indexed(site.options)
                drawn = self.variable(f"rw_index(m, rw_draw(&m->random, {length}), {length})")
                self.line(f"{self.text_at(site.into)} = {read.replace('@', drawn)};")
                self._jump(site.next)
            case ir.Fork(head=head) | ir.Join(head=head):
                self._jump(head)
            case _:
                self.line(f"return {~site.number};")
