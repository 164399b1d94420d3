import pickle

from hypothesis import given, settings
from hypothesis import strategies as st
from rulewright.machine.log import Log

ENTRIES = st.lists(st.integers(0, 2), max_size=8)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(ENTRIES, st.integers(0, 9), ENTRIES, st.slices(9))
def test_a_log_and_its_branch_behave_as_two_lists(trunk, kept, added, where):
    log, expected = Log(trunk), trunk[:kept] + added
    branch = log.first(kept)
    branch.extend(added)
    assert list(log) == trunk and list(branch) == expected and branch[where] == expected[where]
    assert [branch[n] for n in range(-len(expected), len(expected))] == expected * 2
    assert list(reversed(branch)) == expected[::-1] and (log == branch) == (trunk == expected)
    alike = max(n for n in range(min(len(trunk), len(expected)) + 1) if trunk[:n] == expected[:n])
    assert log.in_common(branch) == branch.in_common(log) == alike


def test_a_long_log_can_be_pickled():
    assert list(pickle.loads(pickle.dumps(Log(range(50_000))))) == list(range(50_000))
