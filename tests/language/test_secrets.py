"""The rules of secrecy. A line marked `# code` must get that mistake, and no other line any."""

import re

import pytest
from games import game_from, rulebook
from rulewright import RulebookError

COMPONENTS = """
kind Card(rank: Number): ace(1), king(2), queen(3)
deck stock of Card, hidden: 4 of each
pile table of Card
captain: Player
crew: list of Player
pile orders of Card, seen by captain
pile plans of Card, seen by crew
total: Number
buried: 0..9, hidden
each player has:
    pile hand of Card, private
    pile chest of Card, private, screened
    bid: 0..9, private
    points: Number
rule best(p: Player) = max(card.rank for card in p.hand) otherwise 0
phase boast(who: Player):
    if ace in who.hand: who.points += 1
score p: sum(card.rank for card in p.hand)
play:
    let p = random(players)
    let q = after(p)
"""

CASES = {
    "a branch": "if ace in p.hand: total += 1  # secret-leak",
    "a branch through a rule": "if best(p) > 1: total += 1  # secret-leak",
    "a branch through a name": "let n = p.bid\nif n > 1: total += 1  # secret-leak",
    "a name that turns secret later in a loop": """
let n = 0
repeat 2 times:
    if n > 1: total += 1  # secret-leak
    n = p.bid""",
    "a size is public": "if count(p.hand) > 1 and stock is not empty: total += 1",
    "a filtered size is not": "total = count(p.hand where it == ace)  # secret-leak",
    "a screened size is not": "if p.chest is empty: total += 1  # secret-leak",
    "text": 'say "{p.bid}"  # secret-leak',
    "a public variable": "total = p.bid  # secret-leak",
    "another's private variable": "q.bid = p.bid  # secret-leak",
    "one's own, or a hidden one": "p.bid = best(p)\nburied = p.bid",
    "openly": "if openly(p.bid) > 1: total += 1",
    "a roll that depends on a secret": "total = roll(p.bid + 1)  # secret-leak",
    "chance behind a secret test": "buried = if p.bid > 1 then roll(6) else 0  # secret-leak",
    "a secret block": "secretly p:\n    if ace in p.hand: total += 1",
    "someone else's secret in it": "secretly p:\n    if ace in q.hand: total += 1  # secret-leak",
    "a phase knows whose block it is in": "secretly p: boast(p)",
    "a look": "show q.hand to p\np chooses card from q.hand\nmove card from q.hand to table",
    "no look": "p chooses card from q.hand  # secret-leak",
    "an old look": """
show q.hand to p
draw 1 from stock to q.hand
p chooses card from q.hand  # secret-leak""",
    "a look on one path only": """
if total > 0: show q.hand to p
p chooses card from q.hand  # secret-leak""",
    "a showdown": "for r in players: show r.hand to players\ntotal = best(p) + best(q)",
    "half a showdown": """
for r in players where it != p: show r.hand to players
total = best(p)  # secret-leak""",
    "seen by": "captain chooses card from orders",
    "seen by someone who is replaced": """
let old = captain
captain = q
old chooses card from orders  # secret-leak""",
    "seen by a list": "for r in crew:\n    r chooses card from plans",
    "a played card is public": """
p chooses card from p.hand
move card from p.hand to table
if card == ace: total += 1""",
    "a hidden card is not": """
p chooses card from p.hand
move card from p.hand to q.hand
if card == ace: total += 1  # secret-leak""",
    "a secret kept over a decision": """
p chooses card from p.hand
q chooses n from 1..2
move card from p.hand to table  # secret-outlives-decision""",
    "a loop over a secret with a decision in it": """
for card in p.hand:  # secret-outlives-decision
    q chooses n from 1..2""",
    "together": "together r in players:\n    r chooses n from 1..3\n    r.bid = n",
    "together, on a shared thing": "together r in players:\n    total += 1  # together",
    "together, on another's": "together r in players:\n    after(r).points += 1  # together",
    "together, reading another's": "together r in players:\n    r.points = p.points  # together",
    "together, with chance": "together r in players:\n    r.points = roll(6)  # together",
    "asking someone else": "secretly p:\n    q chooses n from 1..3  # leaves-secret-block",
    "ending in secret": "secretly p:\n    end game  # leaves-secret-block",
    "a name from outside": "let n = 0\nsecretly p:\n    n = p.bid  # leaves-secret-block",
    "an anonymous vote": "vote v on Flag, anonymous\ntotal = v.cast[p, yes]  # secret-cast",
}


@pytest.mark.parametrize("case", CASES)
def test_the_checker_finds_exactly_the_marked_lines(case):
    body = COMPONENTS + "".join(f"    {line}\n" for line in CASES[case].split("\n"))
    lines = enumerate(rulebook(body).split("\n"), 1)
    expected = {(n, mark[1]) for n, line in lines if (mark := re.search(r"# (\S+)$", line))}
    try:
        game_from(body)
        found = set()
    except RulebookError as error:
        found = {(mistake.span.line, mistake.code) for mistake in error.diagnostics}
    assert found == expected


def test_a_phase_that_is_safe_in_secret_leaks_in_the_open():
    with pytest.raises(RulebookError, match="if ace in who.hand"):
        game_from(COMPONENTS + "    secretly p: boast(p)\n    boast(p)\n")
