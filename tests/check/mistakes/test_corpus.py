import re

import pytest
from support.mistakes import cases, said

CASES = list(cases())
JARGON = r"\b(_NL|_INDENT|_DEDENT|LPAR|RPAR|token|tuple|None|NoneType|Traceback|identifier|parse)\b"


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.title)
def test_check_says_exactly_this(case):
    assert case.messages
    assert said(case) == case.messages


def test_the_corpus_is_large_and_in_plain_words():
    assert len({case.messages for case in CASES}) == len(CASES) >= 60
    assert [case.title for case in CASES if re.search(JARGON, case.messages)] == []
