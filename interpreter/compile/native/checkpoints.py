"""Saves the stores that a supposition changes, and puts them back."""

from __future__ import annotations

from ...model.expr import Store
from .writer import Writer

_ON_STACK = 512  # numbers; a larger copy goes in the machine's scratch space


def checkpoint(stores: tuple[Store, ...], c: Writer) -> list[str]:
    """Writes the lines that save these stores, and gives those that restore them."""
    undo: list[str] = []
    for store in stores:
        field, shape = f"m->s.{c.unit.field(store)}", c.shapes.holder(store)
        if store.type.many and not shape.packing:
            width = 1 + max(shape.room, 1)
            saved, each = (
                c.unit.buffer(store.cells * width),
                f"for (int i = 0; i < {store.cells}; i++)",
            )
            own, kept = f"{field}[i]", f"{saved}[i * {width}]"
            c.line(f"{each} {kept} = list_copy(&{kept} + 1, {own}.items, {own}.n);")
            undo.append(f"{each} {own}.n = list_copy({own}.items, &{kept} + 1, {kept});")
            continue
        # No bag takes more than a number for each member, and one for its size.
        numbers = store.cells * (1 + len(shape.packing.copies) if shape.packing else 1)
        if numbers > _ON_STACK:
            saved = c.unit.buffer(numbers)
        else:
            c.line(f"char {(saved := c.fresh())}[sizeof {field}];")
        c.line(f"__builtin_memcpy({saved}, {field}, sizeof {field});")
        undo.append(f"__builtin_memcpy({field}, {saved}, sizeof {field});")
    # The results of cached filters go back too, so that they need not be worked out again.
    size, saved = "offsetof(State, long_lists) - offsetof(State, known)", c.fresh()
    cache = "(char *)&m->s + offsetof(State, known)"
    c.line(f"char {saved}[{size}]; __builtin_memcpy({saved}, {cache}, sizeof {saved});")
    return [*undo, f"__builtin_memcpy({cache}, {saved}, sizeof {saved});"]
