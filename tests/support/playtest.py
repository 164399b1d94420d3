"""Toy games with known answers, and ways to run the commands on them."""

import contextlib
import io
import json
import sys

from rulewright.commands.main import main

from support.games import rulebook

COMMAND = [sys.executable, "-m", "rulewright"]

# Seat 1 wins on `need` or more, and seat 2 otherwise.
DIE = """\
---
language: 1
title: Die
players: 2
options:
  need: {default: 3, min: 1, max: 7}
---
thrown: Number
play:
    thrown = roll(6)
winners: if thrown >= need then [players[1]] else [players[2]]
"""

# Cards, a role, a secret block, a race, a rare fault and a rare line.
BUSY = """
kind Card(worth: Number): ace(3), king(2), jack(1)
deck stock of Card, hidden: 4 of each
pile played of Card
boss: Player
each player has:
    pile hand of Card, private
    bid: 0..3, private
    points: Number
setup:
    shuffle stock
    boss = random(players)
    for p in players: draw 2 from stock to p.hand
play:
    repeat 2 times:
        together p in players:
            p chooses n from 0..3
            p may raise if n < 3:
                p.bid = n + 1
        first p of players may grab:
            p.points += 1
        for p in players starting at boss:
            p may lay(card from p.hand):
                move card from p.hand to played
                p.points += card.worth
            if p.points == 7: fail "Seven is unlucky"
score p: p.points
"""


def write(folder, body, players=2, name="toy"):
    path = folder / f"{name}.rules"
    path.write_text(body if body.startswith("---") else rulebook(body, players), encoding="utf-8")
    return str(path)


def run(*words):
    """The exit status, the output and the errors."""
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        status = main([*map(str, words), "--debug"])
    return status, out.getvalue(), err.getvalue()


def report(command, *words, games=200, bots="random"):
    _, out, err = run(command, *words, "--games", games, "--bots", bots, "--jobs", 1, "--json")
    assert out, err
    return json.loads(out)


def told(found):
    return "\n".join(entry["text"] for entry in found["findings"])
