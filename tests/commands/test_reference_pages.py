import re
from pathlib import Path
from typing import get_args

from rulewright.base.codes import Code
from support import stdlib_page

ROOT = Path(__file__).parents[2]


def test_the_page_of_errors_lists_exactly_the_registered_codes():
    page = (ROOT / "docs" / "errors.md").read_text(encoding="utf-8")
    cells = " ".join(re.findall(r"(?m)^\| (`.*?) \|", page))
    assert sorted(re.findall(r"`(.*?)`", cells)) == sorted(get_args(Code))


def test_the_page_of_modules_is_in_step():
    assert stdlib_page.PAGE.read_text("utf-8") == stdlib_page.page(), (
        "run tests/support/stdlib_page.py"
    )
    assert all(node.span.prose for _, nodes in stdlib_page.routines() for node in nodes)
