"""The Python back end: a function for each region, each written the first time it runs."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from operator import itemgetter
from typing import Any, Literal

from ...base import rng
from ...base.source import Span
from ...base.stack import deep_stack
from ...model.expr import YES, Fault, Get, Local, Op, Store
from ...model.operations import OPERATIONS, Failed
from ...model.types import Datum
from .. import ir
from .values import ValueWriter, is_flat

Slots = list[Any]  # only the generated code knows which type each slot holds
Mode = Literal["traced", "silent", "random"]
EVENTS, BITS = -2, -1  # after the slots come the list of events and the source of random bits


class Halted(Exception):
    """A rule failed in play."""

    def __init__(self, fault: Fault) -> None:
        super().__init__(fault)
        self.fault = fault


def _remove(pile: tuple[int, ...], pieces: tuple[int, ...]) -> tuple[int, ...]:
    left = list(pile)
    for piece in pieces:
        left.remove(piece)
    return tuple(left)


def _by_key(pairs: list[tuple[int, int]]) -> tuple[int, ...]:
    return tuple([item for _, item in sorted(pairs, key=itemgetter(0))])


# No generated function calls itself, so a chain of this many fits Python's usual recursion limit.
# Each further function that calls others raises the limit while it runs, which costs time.
_SHALLOW_CALLERS = 250


class PythonCode:
    """One way to run a program.

    `traced` halts at every site, emits events and tests invariants. `silent` only halts.
    `random` answers every decision and chance itself, and halts only at the end.
    """

    def __init__(self, program: ir.Program, mode: Mode) -> None:
        self.program, self.mode = program, mode
        self.visited = bytearray(len(program.blocks))
        self.work = [0]  # in `traced` code, the items charged for in every game so far
        self._globals: dict[str, object] = {
            f"op_{name}": op.meaning for name, op in OPERATIONS.items()
        }
        self._globals.update(
            __builtins__={"len": len, "tuple": tuple, "sorted": sorted, "ValueError": ValueError},
            Halted=Halted,
            Failed=Failed,
            fromkeys=dict.fromkeys,
            remove=_remove,
            by_key=_by_key,
            pick_some=rng.pick_some,
            pick_repeats=rng.pick_repeats,
            visited=self.visited,
            work=self.work,
        )
        self.regions: list[Callable[[Slots], int]] = [
            partial(self._first_run, label) for label in range(max(program.regions) + 1)
        ]
        self._functions: dict[ir.Function, Callable[..., Any]] = {}
        self._callers = 0
        self._answers: dict[ir.Site, Callable[[Slots], int]] = {}

    def run(self, slots: Slots, label: int) -> int:
        """Runs from a label to the next halt, and gives the number of its site."""
        regions = self.regions
        while label >= 0:
            label = regions[label](slots)
        return ~label

    def answer(self, slots: Slots, site: ir.Site) -> int:
        """What `random` code does on meeting this site: the label to run from."""
        if site not in self._answers:
            self._answers[site] = self._define("answer", [], [ir.Halt(site)], site.span)
        return self._answers[site](slots)

    def function(self, function: ir.Function) -> Callable[..., Any]:
        """The Python function, which takes the slots and then the arguments."""
        made = self._functions.get(function)
        if made is None:
            name = f"f{function.number}"
            made = self._define(
                name, function.parameters, function.code, function.span, function.undoes
            )
            self._functions[function] = self._globals[name] = made
        return made

    def writer(self) -> CodeWriter:
        """What writes the next function."""
        return CodeWriter(self.program, self._globals, self.mode)

    def _first_run(self, label: int, slots: Slots) -> int:
        span = self.program.rules.routines["play"].span
        self.regions[label] = self._define("region", [], self.program.regions[label], span)
        return self.regions[label](slots)

    def _first_call(self, function: ir.Function, *args: Datum) -> object:
        return self.function(function)(*args)

    @deep_stack()
    def _define(
        self,
        name: str,
        parameters: list[Local],
        code: ir.Code,
        span: Span,
        undoes: tuple[Store, ...] = (),
    ) -> Callable[..., int]:
        writer = self.writer()
        heading = f"def {name}({', '.join(['s', *map(writer.local, parameters)])}):"
        writer.undoing(undoes, code)
        writer.line("return 0")
        for callee in writer.called:
            self._globals.setdefault(f"f{callee.number}", partial(self._first_call, callee))
        defined: dict[str, Callable[..., int]] = {}
        try:
            exec(
                compile("\n".join([heading, *writer.lines]), "<rules>", "exec"),
                self._globals,
                defined,
            )
        except (SyntaxError, MemoryError, RecursionError) as error:
            if "too many" not in str(error) and isinstance(error, SyntaxError):
                raise
            raise Halted(Fault("This is nested too deeply to run. Split it up.", span)) from None
        if writer.called and name not in ("region", "answer"):
            self._callers += 1
            if self._callers > _SHALLOW_CALLERS:
                return deep_stack()(defined[name])
        return defined[name]


class CodeWriter(ValueWriter):
    """Writes the instructions of one function."""

    def __init__(self, program: ir.Program, constants: dict[str, object], mode: Mode) -> None:
        super().__init__(program, constants)
        self.mode = mode

    def code(self, code: ir.Code) -> None:
        """Writes instructions."""
        for step in code:
            self._instruction(step)

    def undoing(self, stores: tuple[Store, ...], code: ir.Code) -> None:
        """Writes code, and then puts these stores back as they were, even after a fault."""
        if not stores:
            self.code(code)
            return
        base = self.program.base
        cells = [f"s[{base[store]}:{base[store] + store.cells}]" for store in stores]
        before = [self.named(each) for each in cells]
        with self.under("try:"):
            self.code(code)
        with self.under("finally:"):
            for each, saved in zip(cells, before, strict=True):
                self.line(f"{each} = {saved}")

    def _instruction(self, step: ir.Instruction) -> None:
        match step:
            case ir.Assign(target=Get() as cell):
                if self.mode == "traced" and cell.store is self.program.work:
                    self.line(f"work[0] += s[{self.address(cell)}]")
                value = self.value(step.value)
                self.line(f"s[{self.address(cell)}] = {value}")
            case ir.Assign(target=Local() as local):
                self.line(f"{self.local(local)} = {self.value(step.value)}")
            case ir.Add():
                pieces, at = self.value(step.pieces), self.named(self.address(step.pile))
                self.line(f"s[{at}] = tuple(sorted(s[{at}] + {pieces}))")
                if step.fault:
                    self.line(f"if len(s[{at}]) > {step.room}: {self.fail(step.fault)}")
            case ir.Remove():
                self._remove(step)
            case ir.Do():
                self.value(step.value)
            case ir.If():
                self._if(step)
            case ir.For():
                with self.under(f"for {self.local(step.item)} in {self.value(step.source)}:"):
                    self.code(step.body)
            case ir.Forever():
                with self.under("while True:"):
                    self.code(step.body)
            case ir.Break():
                self.line("break")
            case ir.Return():
                self.line(f"return {self.value(step.value) if step.value else 0}")
            case ir.Traced() if self.mode == "traced":
                self.code(step.body)
            case ir.Emit():
                values = "".join(f"{self.value(value)}, " for value in step.values)
                self.line(f"s[{EVENTS}].append(({step.notice.number}, {values}))")
            case ir.Visit():
                self.line(f"visited[{step.block}] = 1")
            case ir.Goto():
                self.line(f"return {step.label}")
            case ir.Resume():
                self.line(f"return {self.local(step.label)}")
            case ir.Halt():
                self._halt(step.site)

    def _remove(self, step: ir.Remove) -> None:
        at = self.named(self.address(step.pile))
        if (
            isinstance(step.pieces, Op)
            and step.pieces.name == "make"
            and len(step.pieces.args) == 1
        ):
            piece, pile = self.value(step.pieces.args[0]), self.named(f"s[{at}]")
            place = self.named(self.guarded(f"{pile}.index({piece})", step.fault, "ValueError"))
            self.line(f"s[{at}] = {pile}[:{place}] + {pile}[{place} + 1:]")
        else:
            left = self.guarded(
                f"remove(s[{at}], {self.value(step.pieces)})", step.fault, "ValueError"
            )
            self.line(f"s[{at}] = {left}")

    def _if(self, step: ir.If) -> None:
        if all(is_flat(test) for test, _ in step.arms[1:]):
            for place, (test, body) in enumerate(step.arms):
                with self.under(f"{'elif' if place else 'if'} {self.value(test)}:"):
                    self.code(body)
            if step.otherwise:
                with self.under("else:"):
                    self.code(step.otherwise)
            return
        # Later tests need lines of their own. A flag keeps a long chain from nesting.
        self.line(f"{(undecided := self.temporary())} = 1")
        for test, body in [*step.arms, (YES, step.otherwise)]:
            with self.under(f"if {undecided}:"), self.under(f"if {self.value(test)}:"):
                self.line(f"{undecided} = 0")
                self.code(body)

    def _halt(self, site: ir.Site) -> None:
        match site if self.mode == "random" else None:
            case ir.Question() as question:
                self.called.add(question.sample)
                targets = tuple(action.target for action in question.actions)
                picked = self.named(f"f{question.sample.number}(s)")
                if question.otherwise is None:
                    self.line(f"if {picked} == {len(targets)}: {self.fail(question.fault)}")
                self.line(f"return {(*targets, question.otherwise)}[{picked}]")
            case ir.Chance() as chance:
                options = self.named(self.value(chance.options))
                self.line(
                    f"{self.local(chance.into)} = {options}[s[{BITS}]() * len({options}) >> 32]"
                )
                self.line(f"return {chance.next}")
            case ir.Fork(head=head) | ir.Join(head=head):
                self.line(f"return {head}")
            case _:
                self.line(f"return {~site.number}")
