"""When two States are equal."""

import rulewright
from support.playtest import DIE, write


def test_states_with_different_options_are_not_equal(tmp_path):
    path = write(tmp_path, DIE)
    usual, same, harder = (
        rulewright.load(path, options=options).start(1, chance="manual")
        for options in ({}, {"need": 3}, {"need": 5})
    )
    assert usual == same and usual != harder
