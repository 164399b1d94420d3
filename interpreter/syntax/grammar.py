"""The text of grammar/rules.lark, and the words and signs that it uses."""

from __future__ import annotations

import re

from ..base.resources import data_folder

GRAMMAR = (data_folder("grammar") / "rules.lark").read_text(encoding="utf-8")
_RULES = re.sub(r"//.*", "", GRAMMAR)

SIGNS = frozenset(re.findall(r'"([^"\w\s]+)"', _RULES))
KEYWORDS = frozenset(re.findall(r'"([a-z_]+)"', _RULES))
RESERVED = frozenset({"and", "else", "for", "if", "in", "not", "or", "return"})  # never names

_RELEASE_1 = """
    all always among and as at board by cannot cast change choose chooses clock deck draw each
    else end estimate example expect fail first for from game give given gives has have if in is
    kind least let list may mod most move nests not of on or orders otherwise pass phase pile play
    refills remove repeat return rounded rule say score seconds secretly seen setup show shuffle
    slot sorted spend splits starting stop then times to together turns until up use vote when
    where while will winners with within
"""

# The keywords of each release, oldest first. A line is read with the first set that makes it
# parse, so a word added to the grammar cannot change the meaning of a line that parsed without it.
VOCABULARIES = (frozenset(_RELEASE_1.split()), KEYWORDS)
