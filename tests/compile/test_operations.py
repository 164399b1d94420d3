"""Each operation's record is true to its meaning."""

import itertools
from types import SimpleNamespace

import pytest
from rulewright.model.operations import OPERATIONS, Failed, numbers
from rulewright.model.operations.record import Range, Scalar, Sublist
from support import reference

NUMBERS = (-7, -1, 0, 1, 2, 3, 2**62)
LISTS = ((), (2,), (3, -1, 3), (0, 1, 2, 2, 5))
LINKS = ((1,), (0, 2, 3), (1, 3), (1, 2))
ONWARD = ((1, -1), (2, 0), (3, 1), (-1, 2))
ROADS = ((0, 1, 1), (1, 2, 5), (2, 0, 0), (2, 3, 2))
PLACES = [*(x for n in range(5) for x in itertools.combinations(range(4), n)), (3, 0, 3)]
REGIONS = {
    "around": ([LINKS], PLACES),
    "group": ([LINKS], PLACES, PLACES),
    "groups": ([LINKS], PLACES),
    "ray": ([ONWARD], range(4), [(), (0,), (1, 0, 1)], PLACES),
    "longest_path": ([LINKS], PLACES),
    "longest_trail": ([ROADS], PLACES, PLACES),
}
# Only the compiler calls `next_selection`, and its arguments depend on one another.
TRIED = [name for name, each in OPERATIONS.items() if each.meaning and name != "next_selection"]


def known(value):
    """The tightest bounds on a value."""
    items = value if isinstance(value, tuple) else (value,)
    values = Range(min(items, default=1), max(items, default=0))
    return SimpleNamespace(values=values, length=len(items))


def calls(name):
    """Arguments that the reference accepts, each with its result, or Failed."""
    if name in ("walk", "reach"):
        tries = itertools.product([LINKS], range(4), range(-1, 4), LISTS)
    elif name in REGIONS:
        tries = itertools.product(*REGIONS[name])
    else:
        on_numbers = OPERATIONS[name] in numbers.ALL or name in ("make", "span")
        first = NUMBERS if on_numbers else LISTS
        rest = LISTS if name in ("same", "precedes", "join", "without", "common") else NUMBERS
        tries = (args for n in range(3) for args in itertools.product(first, *[rest] * n))
    for args in tries:
        if (
            name in ("least", "greatest")
            and len(args) != 2
            or name == "drop"
            and args[-1] not in (1, 2)
        ):
            continue
        try:
            yield args, reference.OPERATIONS[name](*map(reference.thawed, args))
        except reference._Refused:
            yield args, Failed
        except TypeError:  # the wrong number of arguments
            continue


@pytest.mark.parametrize("name", sorted(set(TRIED) - {"and", "or"}))
def test_results_match_the_reference_and_keep_within_the_bounds(name):
    operation, gives, tried = OPERATIONS[name], OPERATIONS[name].gives, list(calls(name))
    assert tried
    for args, expected in tried:
        if expected is Failed:
            assert operation.can_fail
            with pytest.raises(Failed):
                operation.meaning(*args)
            continue
        result = operation.meaning(*args)
        assert reference.thawed(result) == expected
        operands = [
            tuple(range(len(LINKS))) if arg in (LINKS, ONWARD, ROADS) else arg for arg in args
        ]
        low, high = gives.values(*map(known, operands))
        items = [result] if isinstance(gives, Scalar) else list(result)
        assert all(item is None or low <= item <= high for item in items), args
        if not isinstance(gives, Scalar):
            assert len(items) <= max(0, gives.length(*map(known, operands))), args
        if isinstance(gives, Sublist):
            assert not reference.minus(items, operands[0])
            assert not gives.whole or len(items) == len(operands[0])
            assert not gives.distinct or len(items) == len(set(items))
            assert gives.order != "sorted" or items == sorted(items)
            remaining = iter(operands[0])
            assert gives.order != "kept" or all(item in remaining for item in items)


def test_a_c_template_says_how_it_fails():
    for each in OPERATIONS.values():
        if each.c and each.name not in ("add", "subtract", "multiply"):  # these have special cases
            assert each.can_fail == bool(each.c_fails_if or "{fault}" in each.c), each.name
