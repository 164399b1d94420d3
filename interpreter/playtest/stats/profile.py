"""The figures and the finding of `--profile`."""

from __future__ import annotations

from ..run.profile import Cost
from .schema import Finding, Profile, RuleCost
from .wording import listing, percent

_LEAST_SHARE, _NAMED = 0.001, 3


def figures(games: int, costs: list[Cost]) -> Profile:
    """Each rule's share of the time, the costliest first."""
    total = sum(cost.timing.own for cost in costs) or 1
    rules: list[RuleCost] = [
        {
            "name": cost.name,
            "file": cost.span.source.name,
            "line": cost.span.line,
            "share": cost.timing.own / total,
            "with_calls": min(max(cost.timing.whole, cost.timing.own) / total, 1),
            "runs": cost.timing.runs / games,
        }
        for cost in sorted(costs, key=lambda cost: -cost.timing.own)
        if cost.timing.own >= _LEAST_SHARE * total
    ]
    return {"games": games, "rules": rules}


def finding(profile: Profile) -> Finding:
    """Names the few costliest."""
    rules = profile["rules"][:_NAMED]
    named = [f"`{row['name']}` at line {row['line']} ({percent(row['share'])})" for row in rules]
    return {"level": "note", "text": f"Most time goes to {listing(named)}."}
