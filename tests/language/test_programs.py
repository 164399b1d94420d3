"""Runs the examples of the rulebooks here and in tests/stdlib. Adding one needs no Python."""

from pathlib import Path

import pytest
from rulewright.loading.bundle import load_bundle
from rulewright.machine.examples import run_examples

TESTS = Path(__file__).parent.parent
PROGRAMS = sorted([*TESTS.glob("language/*.rules"), *TESTS.glob("stdlib/*.rules")])


@pytest.mark.parametrize("path", PROGRAMS, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_every_example_passes(path):
    outcomes = run_examples(load_bundle(path))
    assert outcomes
    assert [str(outcome.failure) for outcome in outcomes if outcome.failure] == []
