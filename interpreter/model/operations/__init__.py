"""Every operation that an `Op` can name, each as one `Operation` record."""

from . import boards, digests, lists, numbers, regions, selections
from .lists import common, without
from .record import Failed
from .selections import extensions

__all__ = ["BUILTINS", "OPERATIONS", "Failed", "common", "extensions", "without"]

OPERATIONS = {
    operation.name: operation
    for family in (numbers.ALL, lists.ALL, digests.ALL, selections.ALL, boards.ALL, regions.ALL)
    for operation in family
}
# The operations that a rulebook calls as functions, by the name that it uses.
BUILTINS = {each.builtin.name: (each, each.builtin) for each in OPERATIONS.values() if each.builtin}
