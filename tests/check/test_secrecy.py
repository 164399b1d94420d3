"""The rules of secrecy. A line marked `# code` must get that mistake, and no other line any."""

import re

import pytest
from rulewright import GameFault, RulebookError
from rulewright.check.analysis.warnings import find_warnings
from rulewright.check.rulebook import check
from rulewright.loading.bundle import bundle_from_text
from support.games import game_from, rulebook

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
    pile brow of Card, seen by players - this
rule alive = players where it.points > 0
rule rivals(p: Player) = (players starting at p) - p
rule strongest(some: list of Player) = some with most best(it)
rule wears_ace(p: Player) = ace in p.brow
phase reveal(some: list of Player):
    for r in some: show r.hand to players
phase revive(r: Player): r.points += 1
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
    "a showdown among some": """
for r in alive: show r.hand to players
total = sum(best(r) for r in alive starting at p) + count(strongest(alive))
total = count(players where it.points > 0 and ace in it.hand)
if p in alive: total = best(p)
for r in alive:
    if ace in r.hand: r.points -= 1""",
    "one who was not in it": """
for r in alive: show r.hand to players
total = sum(best(r) for r in players)  # secret-leak
total = count(strongest(players))  # secret-leak
if p not in alive: total = best(p)  # secret-leak
if p in alive: total = best(q)  # secret-leak
if p in alive or total > 0: total = best(p)  # secret-leak
if p in alive: nothing
else: total = best(p)  # secret-leak""",
    "one who joined after it": """
for r in alive: show r.hand to players
revive(p)
total = sum(best(r) for r in alive)  # secret-leak""",
    "one who joined during it": """
for r in alive:
    show r.hand to players
    revive(p)
total = sum(best(r) for r in alive)  # secret-leak""",
    "a hand that changed after it": """
for r in alive: show r.hand to players
for r in alive:
    total = best(r)  # secret-leak
    draw 1 from stock to q.hand""",
    "a showdown that stops early": """
for r in alive:
    show r.hand to players
    if r == p: stop
total = sum(best(r) for r in alive)  # secret-leak""",
    "a showdown among a named list": """
let some = alive
reveal(some)
revive(p)
total = count(strongest(some))
total = count(strongest(alive))  # secret-leak""",
    "a showdown in a phase": """
reveal(alive)
let some = alive
total = count(strongest(alive)) + count(strongest(some))
total = count(strongest(crew))  # secret-leak""",
    "a showdown with an if in it": """
for r in players:
    if r.points > 0: show r.hand to players
total = sum(best(r) for r in alive)""",
    "a showdown under an if": """
if p.points > 2:
    for r in players: show r.hand to players
if p.points > 2: total = best(p) + best(q)
if q.points > 2: total = best(p)  # secret-leak
total = best(p)  # secret-leak""",
    "an if whose test has changed": """
if total > 2: show p.hand to players
else: total = 3
if total > 2: p.points = best(p)  # secret-leak""",
    "a showdown to one player": """
for r in alive: show r.hand to p
total = sum(best(r) for r in alive)  # secret-leak""",
    "seen by all but its owner": """
p chooses card from q.brow
p may point(r from rivals(p), one from r.brow)
p may shout if any(wears_ace(r) for r in players where it != p)
for r in players:
    if r != p:
        p chooses other from r.brow
secretly p:
    if ace in q.brow: total += 1""",
    "not seen by its owner": """
p chooses card from p.brow  # secret-leak
if ace in q.brow: total += 1  # secret-leak""",
    "an open bid from a private purse": """
p may raise(n from 1..p.bid):
    total += n
    if n > 2: captain = p
q chooses m from 0..q.bid
say "{q} bids {m}."
p chooses reply from m..9""",
    "a bid that was never named": """
p chooses n from 0..p.bid
total = n * 0  # secret-leak""",
    "a bid is not the purse": """
p chooses n from 0..p.bid
total = n
total = p.bid - n  # secret-leak""",
    "seen by": "captain chooses card from orders",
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


# Each names the seat `p` for which its last line would leak. The first captain is seat 0.
LEFT_TO_PLAY = {
    "the captain's own brow": ({0}, "p chooses one from captain.brow"),
    "anyone's brow": ({0, 1}, "p may point(r from players, other from r.brow)"),
    "a rival's rivals": ({0, 1}, "p may shout if any(wears_ace(r) for r in rivals(q))"),
    "another player who has since changed": (
        {1},
        "if captain != p:|    captain = q|    captain = after(captain)"
        "|    p chooses card from captain.brow",
    ),
    "someone who is replaced": ({0}, "let old = captain|captain = q|old chooses card from orders"),
}


@pytest.mark.parametrize("seat", [0, 1])
@pytest.mark.parametrize("case", LEFT_TO_PLAY)
def test_a_leak_that_only_play_can_decide_stops_the_game_before_anyone_is_asked(case, seat):
    leaks_for, lines = LEFT_TO_PLAY[case]
    deal = "shuffle stock|draw 2 from stock to orders|for r in players: draw 2 from stock to r.brow"
    body = COMPONENTS.replace("random(players)", f"players[{seat + 1}]")
    body += "".join(f"    {line}\n" for line in f"{deal}|{lines}".split("|"))
    game = game_from(body)
    if seat not in leaks_for:
        (state := game.start(seed=1)).playout(seed=1)
        assert state.over
        return
    with pytest.raises(GameFault, match="is not among those of its `seen by`") as stopped:
        game.start(seed=1)
    assert stopped.value.line == rulebook(body).count("\n")


def test_a_phase_that_is_safe_in_secret_leaks_in_the_open():
    with pytest.raises(RulebookError, match="if ace in who.hand"):
        game_from(COMPONENTS + "    secretly p: boast(p)\n    boast(p)\n")


CALLS = """
kind Card: ace, king
pile box of Card, hidden: each
captain: Player
turn: Number
rule leader = captain
rule boss = leader
phase promote: captain = after(captain)
phase volunteer gives Player:
    captain chooses p from players
    return p
score p: turn
play:
"""


@pytest.mark.parametrize(
    ("lines", "leaks"),
    [
        ("let a = boss|show box to a|captain = after(a)|boss chooses c from box", True),
        ("show box to boss|promote|boss chooses c from box", True),
        ("let a = boss|promote|show box to boss|a chooses c from box", True),
        ("let a = volunteer|let b = volunteer|show box to a|b chooses c from box", True),
        ("show box to volunteer|secretly volunteer: turn = count(box, ace)", True),
        ("let a = boss|show box to a|turn += 1|boss chooses c from box", False),
        ("promote|show box to boss|boss chooses c from box", False),
        ("let a = volunteer|show box to a|let b = volunteer|a chooses c from box", False),
    ],
)
def test_a_call_may_name_another_player_the_next_time(lines, leaks):
    text = rulebook(CALLS + "".join(f"    {line}\n" for line in lines.split("|")))
    found = [w for w in find_warnings(check(bundle_from_text(text))) if w.code == "secret-leak"]
    expected = [("warning", lines.split("|")[-1])] if leaks else []
    assert [(w.severity, w.span.source_line.strip()) for w in found] == expected
