import json
import subprocess
import sys
from pathlib import Path

import pytest
from rulewright.base import limits
from support import safety
from support.safety import EXACT, ROUGH, codes

REFUSALS = {name: code for name, (_, code) in (EXACT | ROUGH).items()}
LIMITS = {name: value for name, value in vars(limits).items() if name.isupper()}
LARGE = ["WORDS", "WORDS in tables", "CONSTANTS", "PROGRAM_SIZE", "ODDS_POSITIONS", "SELECTIONS"]
LARGE += ["MEMBERS in a table"]
CAPPED = [*LARGE, "TOTAL_BYTES", "STATE_SIZE", "STATE_PIECES"]


def test_every_limit_is_tried_and_documented():
    # These refuse no rulebook. They are tried in tests/terminal and test_possible_pasts.py.
    elsewhere = {"TYPED_WORD", "PAST_WORK"}
    printed = {"KIT_PIECES", "PICTURE_BYTES", "PICTURE_PIXELS"}  # tried in tests/publish
    assert {name.split()[0] for name in REFUSALS} | elsewhere | printed == set(LIMITS)
    page = (Path(__file__).parents[2] / "docs" / "limits.md").read_text(encoding="utf-8")
    for name, value in LIMITS.items():
        assert f"| {value:,} | `{name}` |" in page


@pytest.mark.parametrize("name", [name for name in REFUSALS if name not in LARGE])
def test_both_sides(name):
    own_mistakes = ["unfinished-line"] if name == "MISTAKES" else []
    assert codes(name, over=0) == own_mistakes
    assert codes(name, over=1) == [REFUSALS[name], *own_mistakes]


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
@pytest.mark.parametrize("name", CAPPED)
def test_both_sides_in_one_gigabyte(name):
    for over, expected in (("0", []), ("1", [REFUSALS[name]])):
        command = [sys.executable, "-m", "support.safety", name, over]
        assert (
            json.loads(subprocess.check_output(command, cwd=Path(__file__).parents[1])) == expected
        )


def test_a_flood_of_typos_is_cut_short():
    text, _ = safety.game("score p: 0\nplay:\n" + safety.lines("    oops{n}", 900))
    found = [mistake.code for mistake in safety.review(text).errors]
    assert found == ["unknown-name"] * limits.MISTAKES + ["too-many-mistakes"]
