"""The grammar as a table of plain data. lark builds it once; later starts read the cache."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from functools import cache
from typing import Any

from ..base.folders import digest, read_cached, write_cached
from ..base.resources import data_folder

GRAMMAR = (data_folder("grammar") / "rules.lark").read_text(encoding="utf-8")
KEYWORDS = frozenset(re.findall(r'"([a-z_]+)"', re.sub(r"//.*", "", GRAMMAR)))
RESERVED = KEYWORDS & {"and", "else", "for", "if", "in", "not", "or", "return"}

_FORMAT = 1  # of the cached data


@dataclass(frozen=True)
class ParseTable:
    """A keyword or sign is known by its text, and a grammar rule by `<` and its name."""

    # By state and symbol: the next state, or ~n to finish production n.
    actions: list[dict[str, int]]
    # Symbol, length, node kind ("" to inline), whether one part stands for the whole, and the
    # positions that become parts (-1 for an absent one).
    productions: list[tuple[str, int, str, bool, list[int]]]
    starts: dict[str, int]
    ends: dict[str, int]
    expression_kinds: list[str]


@cache
def parse_table() -> ParseTable:
    name = f"grammar-{_FORMAT}-{digest(GRAMMAR.encode())[:24]}"
    data = read_cached(name)
    if data is None:
        data = json.dumps(_build(), separators=(",", ":")).encode()
        write_cached(name, data)
    return ParseTable(**json.loads(data))


def _build() -> dict[str, Any]:
    from lark import Lark
    from lark.parsers.lalr_analysis import Shift

    lark = Lark(GRAMMAR, parser="lalr", lexer="basic", start=["start", "expr"])
    table = lark.parser.parser._parse_table
    symbols = {t.name: t.pattern.value for t in lark.terminals if t.pattern.type == "str"}
    symbols |= {rule.origin.name: f"<{rule.origin.name}" for rule in lark.rules}
    numbers = {rule: number for number, rule in enumerate(lark.rules)}
    actions = [
        {
            symbols.get(symbol, symbol): target if action is Shift else ~numbers[target]
            for symbol, (action, target) in table.states[state].items()
        }
        for state in range(len(table.states))
    ]
    return {
        "actions": actions,
        "productions": [_production(rule) for rule in lark.rules],
        "starts": table.start_states,
        "ends": table.end_states,
        "expression_kinds": _kinds_within("expr", lark.rules),
    }


def _production(rule: Any) -> tuple[str, int, str, bool, list[int]]:
    name = rule.origin.name
    symbols = enumerate(rule.expansion)
    positions = []
    for absent in rule.options.empty_indices or [False] * len(rule.expansion):
        if absent:
            positions.append(-1)
            continue
        position, symbol = next(symbols)
        if not (symbol.is_term and symbol.filter_out):
            positions.append(position)
    kind = "" if name.startswith("_") else rule.alias or name
    collapses = rule.options.expand1 and not rule.alias
    return f"<{name}", len(rule.expansion), kind, collapses, positions


def _kinds_within(root: str, rules: list[Any]) -> list[str]:
    reached, size = {root}, 0
    while size < len(reached):
        size = len(reached)
        reached |= {s.name for r in rules if r.origin.name in reached for s in r.expansion}
    return sorted({r.alias or r.origin.name for r in rules if r.origin.name in reached})
