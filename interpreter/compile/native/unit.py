"""What the functions of one game's C code share: constants, bags, faults and scratch space.

The code holds only numbers and names made here. Rulebook text stays behind, in `faults`.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib import resources
from itertools import accumulate

from ...model.expr import ConstantTable, Fault, Local, Store
from ...model.types import Datum
from .. import ir
from .filter_cache import MOST_CACHED, FilterCache
from .shapes import Packing, Shapes
from .value_index import ValueIndex, indexable


@dataclass(frozen=True)
class Array:
    """A list in C: expressions for its items and for its length."""

    items: str
    length: str
    owners: frozenset[Local | Store] = frozenset()  # it changes if one of these is set


Held = str | Array  # a number or a bag is one C expression


@cache
def header(name: str) -> str:
    """The text of a file in native/runtime/."""
    return (resources.files(__package__) / "runtime" / f"{name}.h").read_text(encoding="utf-8")


def literal(value: Datum) -> str:
    """A number or none, in C."""
    if value is None:
        return "RW_NONE"
    assert isinstance(value, int), value
    return str(int(value)) if 0 <= value < 2**15 else f"((num){value:d})"


def _words(packing: Packing, items: Iterable[int]) -> list[int]:
    places = packing.places
    held = (((1 << n) - 1) << places[item] for item, n in Counter(items).items())
    bits = sum(held)
    return [bits >> 64 * word & 2**64 - 1 for word in range(packing.words)]


def _packed(packing: Packing, items: Sequence[int]) -> str:
    if packing.form == "counts":
        counts = Counter(items)
        return (
            f"{{{len(items)},{{{','.join(str(counts[x]) for x in range(len(packing.copies)))}}}}}"
        )
    return "{{" + ",".join(f"{word:#x}u" for word in _words(packing, items)) + "}}"


def rows_of(table: ConstantTable) -> list[tuple[int, ...]]:
    """The rows of a table of lists."""
    return [row if isinstance(row, tuple) else () for row in table.rows]


class Unit:
    """One translation unit. It names each shared thing the first time that it is asked for."""

    def __init__(self, program: ir.Program, shapes: Shapes, guarded: bool, hooks: bool) -> None:
        self.program, self.shapes = program, shapes
        self.guarded = guarded  # each array stands alone, so that a sanitizer sees its ends
        self.hooks = hooks  # the code calls `before_chance`, if that is set, ahead of each roll
        self.heard: Mapping[int, int] | None = None  # see `source.write`
        self.traced = False  # likewise
        self.marked: set[int] = set()  # the blocks that this code can mark as visited
        self.filter_cache = FilterCache(shapes)
        self.indexes: dict[tuple[Store, Packing], ValueIndex] = {}
        self.types: list[str] = []
        self.constants: list[str] = []
        self.scratch: list[int] = []
        self.faults: list[Fault] = []
        self.wanted: list[ir.Function] = []
        self.tables: dict[object, str] = {}
        self._fault_numbers: dict[int, int] = {}
        self._functions: dict[ir.Function, str] = {}
        self._bags: dict[Packing, str] = {}
        self._arrays: dict[tuple[str, str], str] = {}

    def field(self, holder: Store | Local) -> str:
        """The name of its member in the State struct."""
        program = self.program
        return f"s{program.base[holder] if isinstance(holder, Store) else program.slots[holder]}"

    @property
    def work(self) -> str:
        """The cell that counts the work since the last decision."""
        return f"m->s.{self.field(self.program.work)}[0]"

    def fault(self, fault: Fault | None) -> str:
        """The number by which C reports a fault."""
        if fault is None:
            return "RW_UNFIT"
        if id(fault) not in self._fault_numbers:
            self._fault_numbers[id(fault)] = len(self.faults)
            self.faults.append(fault)
        return str(self._fault_numbers[id(fault)])

    def function(self, function: ir.Function) -> str:
        """A function's name in C. Only functions that are named get written."""
        if function not in self._functions:
            self._functions[function] = f"f{len(self._functions)}"
            self.wanted.append(function)
        return self._functions[function]

    def value_index(self, store: Store, packing: Packing) -> ValueIndex | None:
        """The index of a variable's values, unless it cannot have one."""
        bit = MOST_CACHED + len(self.indexes)
        if (store, packing) not in self.indexes and bit < 64 and (values := indexable(store)):
            made = ValueIndex(bit, store, self.field(store), self.bag(packing), values)
            self.indexes[store, packing] = made
        return self.indexes.get((store, packing))

    def indexes_of(self, store: Store) -> list[ValueIndex]:
        """The indexes that a change to this store affects."""
        return [index for index in self.indexes.values() if index.store is store]

    def buffer(self, room: int) -> str:
        """No function calls itself, so each array has one fixed place, and none is on the stack."""
        self.scratch.append(max(room, 1))
        return f"{'' if self.guarded else 'm->'}t{len(self.scratch) - 1}"

    def array(self, kind: str, values: Iterable[object]) -> str:
        """The name of a constant array of this C type."""
        key = (kind, ",".join(map(str, values)) or "0")
        if key not in self._arrays:
            self._arrays[key] = name = f"k{len(self._arrays)}"
            self.constants.append(f"static const {kind} {name}[] = {{{key[1]}}};")
        return self._arrays[key]

    def numbers(self, table: ConstantTable) -> str:
        """A template that reads a table of numbers, held as narrowly as they allow."""
        if table not in self.tables:
            rows = [row if isinstance(row, int) else None for row in table.rows]
            largest = max((abs(row) for row in rows if row), default=0)
            bits = next(bits for bits in (8, 16, 32, 64) if largest < 2 ** (bits - 1))
            none = f"INT{bits}_MIN"
            name = self.array(f"int{bits}_t", (none if row is None else int(row) for row in rows))
            read = f"(num){name}[{{}}]"
            self.tables[table] = f"rw_widen({read}, {none})" if None in rows else f"({read})"
        return self.tables[table]

    def lists(self, table: ConstantTable) -> tuple[str, str]:
        """All the rows end to end, and where each one starts."""
        if (table, "items") not in self.tables:
            rows = rows_of(table)
            self.tables[table, "items"] = self.array("num", (int(x) for row in rows for x in row))
            starts = accumulate(map(len, rows), initial=0)
            self.tables[table, "starts"] = self.array("int32_t", starts)
        return self.tables[table, "items"], self.tables[table, "starts"]

    def bags(self, packing: Packing, rows: Iterable[Sequence[int]]) -> str:
        """The name of a constant array of bags."""
        return self.array(self.bag(packing), (_packed(packing, row) for row in rows))

    def constant_bag(self, packing: Packing, items: Sequence[int]) -> str:
        """A bag, as a C literal."""
        return f"(({self.bag(packing)}){_packed(packing, items)})"

    def bag(self, packing: Packing) -> str:
        """The name of its type, which also starts the names of its functions."""
        if packing not in self._bags:
            self._bags[packing] = name = f"Bag{len(self._bags)}"
            parts = [f"#define BAG_MEMBERS {len(packing.copies)}"]
            if packing.form == "counts":
                parts.append(header("counts"))
            else:
                parts += [*_where_bits_lie(packing), header("bits")]
            self.types.append("\n".join([*parts, header("bags")]).replace("BAG", name))
        return self._bags[packing]


def _where_bits_lie(packing: Packing) -> list[str]:
    is_set, places = packing.form == "set", packing.places
    lines = [f"#define BAG_WORDS {packing.words}", f"#define BAG_IS_SET {is_set:d}"]
    if is_set:
        return [
            *lines,
            "#define BAG_word(item) (BAG_WORDS > 1 ? (item) >> 6 : 0)",
            "#define BAG_field(item) RW_BIT(item)",
            "#define BAG_member(bit) ((num)(bit))",
            "#define BAG_firsts(word) UINT64_MAX",
        ]
    members = [0] * (64 * packing.words)
    for member, (place, copies) in enumerate(zip(places, packing.copies, strict=True)):
        members[place : place + copies] = [member] * copies
    fields = [(1 << n) - 1 << place % 64 for place, n in zip(places, packing.copies, strict=True)]
    present = [member for member, copies in enumerate(packing.copies) if copies]
    for kind, name, values in (
        ("uint8_t", "word", [min(place // 64, packing.words - 1) for place in places]),
        ("uint64_t", "field", fields),
        ("uint16_t", "member", members),
        ("uint64_t", "firsts", _words(packing, present)),
    ):
        lines.append(
            f"static const {kind} BAG_{name}_table[] = {{{'u,'.join(map(str, values))}u}};"
        )
        only = "BAG_WORDS == 1 ? 0 : " if name == "word" else ""
        lines.append(f"#define BAG_{name}(at) ({only}BAG_{name}_table[at])")
    return lines
