"""Inverted indexes: for a variable that each member of a kind has, the members with each value.

An index is built when first read, and each assignment then keeps it true. So a filter such as
`Square where it.owner == p` reads one bag, however large the board.
"""

from __future__ import annotations

from dataclasses import dataclass

from ...model.expr import Store
from ...model.operations.record import Range

_FEWEST_CELLS, _MOST_VALUES = 16, 32


def indexable(store: Store) -> Range | None:
    """The values of a variable, if it has few enough of them for an index to pay."""
    if store.is_zone or store.type.many or len(store.indexes) != 1 or store.cells < _FEWEST_CELLS:
        return None
    values = Range(*(store.bounds or (0, len(store.type.kind.members) - 1)))
    if not (store.bounds or store.type.kind.is_finite):
        return None
    count = values.high - values.low + 1
    return values if 0 < count <= min(_MOST_VALUES, store.cells // 2) else None


@dataclass(frozen=True)
class ValueIndex:
    """One index. Its first bag is for none, the next ones for the values, and the last is empty."""

    bit: int  # of the state's `known`, set while the index is true
    store: Store
    field: str
    bag: str  # the C type
    values: Range

    @property
    def size(self) -> int:
        """How many of its bags can hold anything."""
        return self.values.high - self.values.low + 2

    def value(self, row: str) -> str:
        """The value that a bag stands for."""
        return f"({row} ? {row} - 1 + {self.values.low} : RW_NONE)"

    def member(self) -> str:
        """Its declaration in the State struct."""
        return f"{self.bag} index{self.bit}[{self.size + 1}];"

    def functions(self) -> str:
        """The C that finds a value's bag, and that gives all the bags."""
        n, bag, size = self.bit, self.bag, self.size
        return f"""\
static inline num row{n}(num value) {{
    uint64_t above = (uint64_t)value - (uint64_t){self.values.low};
    return value == RW_NONE ? 0 : above < {size - 1} ? (num)above + 1 : {size};
}}
static __attribute__((noinline)) void build{n}(Machine *m) {{
    __builtin_memset(m->s.index{n}, 0, sizeof m->s.index{n});
    for (num at = 0; at < {self.store.cells}; at++)
        {bag}_put(&m->s.index{n}[rw_index(m, row{n}(m->s.{self.field}[at]), {size})], at);
    m->s.known |= RW_BIT({n});
}}
static inline const {bag} *index{n}(Machine *m) {{
    if (RW_RARE(!(m->s.known & RW_BIT({n})))) build{n}(m);
    return m->s.index{n};
}}"""

    def update(self) -> str:
        """The C that keeps it true as `*cell` becomes `value`."""
        n, bag, at = self.bit, self.bag, f"cell - m->s.{self.field}"
        return f"""\
if (m->s.known & RW_BIT({n})) {{
    {bag}_take(&m->s.index{n}[row{n}(*cell)], {at});
    {bag}_put(&m->s.index{n}[rw_index(m, row{n}(value), {self.size})], {at});
}}"""


def setter(field: str, indexes: list[ValueIndex]) -> str:
    """The C function through which play assigns to an indexable variable."""
    heading = f"static inline void set_{field}(Machine *m, num *cell, num value) {{"
    return "\n".join([heading, *(index.update() for index in indexes), "*cell = value; }"])
