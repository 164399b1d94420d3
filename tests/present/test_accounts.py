"""A seat can keep its own accounts from the words of its story, in every bundled game."""

import random
import re
from collections import Counter

import pytest
from rulewright.present.story.entry import LEVELS
from support.games import NAMES, loaded
from support.story import entries_of, events_of, lines_of, theme_of
from support.terminal import command

NINE = [
    "all-about-trust",
    "captains-bounty",
    "commutiny-on-the-bounty",
    "island-influence",
    "kingmaker",
    "pistols-and-planks",
    "rubber-duck-invasion",
    "south-pacific-adventures",
    "trade-commission",
]
TOTALS = {"points": "points?", "money": "dollars?", "goodwill": "goodwill", "chips": "chips?"}
SIGNS = {"gain": 1, "+": 1, "lose": -1, "pay": -1, "-": -1}


def after_play(name, seed, moves):
    state, rng = loaded(name).start(seed=seed), random.Random(seed)
    while not state.over and (moves := moves - 1):
        seat = state.waiting[0]
        state.apply(seat, state.decision(seat).sample(rng))
    return state


def change_told(sentence, total):
    """What a sentence about "you" says that you gain and lose. A verb may serve several sums."""
    if not re.match(r"(Player \d+(, | and ))*(You|you|Everyone)\b|.* you: [+-]", sentence):
        return 0
    sign, change = 0, 0
    for verb, size in re.findall(rf"\b(gain|lose|pay)s? |(?<=[ +-])([\d,]+) {total}\b", sentence):
        if verb:
            sign = SIGNS[verb]
        elif found := re.search(rf"[:,] ([+-]){size} {total}", sentence):
            change += SIGNS[found[1]] * int(size.replace(",", ""))
        else:
            change += sign * int(size.replace(",", ""))
    return change


def check_totals(state, seat, entries):
    sentences = [s.plain for entry in entries for s in (entry.words, *entry.sequel)]
    starts = {s["name"]: s["initial"] for s in state.game.description["stores"]}
    for variable in state.view(seat).variables:
        if variable.name in TOTALS and variable.index == (seat,):
            told = sum(change_told(sentence, TOTALS[variable.name]) for sentence in sentences)
            assert starts[variable.name] + told == variable.value, variable.name


def check_holdings(state, seat, entries):
    """Each piece that joins or leaves the seat's piles is named in the entry for that event."""
    theme = theme_of(state, seat)
    piles = {
        s["name"]: s["kind"]
        for s in theme.description["stores"]
        if s["indexes"][:1] == ["Player"] and s["shape"] != "slot"
    }

    def net(events):
        held = Counter()
        for event in (e for e in events if e["kind"] == "move" and not e["quiet"]):
            for place, sign in ((event["from"], -1), (event["to"], 1)):
                if place["name"] in piles and place["index"][:1] == [seat]:
                    for piece in event["pieces"] or ():
                        held[piles[place["name"]], piece] += sign
        return {piece: count for piece, count in held.items() if count}

    for entry in entries:
        for (kind, piece), count in net(entry.events).items():
            title = theme.title(kind, piece).removeprefix(f"Player {seat + 1}'s ")
            assert title.lower().removesuffix("s") in entry.plain.lower(), (entry.plain, count)
    told = [event for entry in entries for event in entry.events]
    assert net(told) == net(events_of(state, seat))


def check(name, seed, moves, seats):
    state = after_play(name, seed, moves)
    for seat in range(state.game.description["players"])[:seats]:
        entries = entries_of(state, seat)
        check_totals(state, seat, entries)
        check_holdings(state, seat, entries)
    for level in LEVELS[:2]:
        assert not re.search(r"[a-z]_[a-z]|\bNone\b", "\n".join(lines_of(state, 0, level)))


@pytest.mark.parametrize("name", NINE)
def test_every_change_to_a_score_money_or_hand_is_in_the_story(name):
    check(name, 1, 80, 1)


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("seed", [2])
def test_so_it_is_for_every_seat_of_a_whole_game(name, seed):
    check(name, seed, 1500, None)


@pytest.mark.slow
def test_the_log_is_at_most_half_as_long_as_in_release_1():
    """Release 1 printed 8,167 lines for these games."""
    bots = ("--seats", "random,random,random,random", "--seed", 1)
    lines = [line for name in NINE for line in command("play", name, *bots)[1].splitlines()]
    assert sum(not line.startswith(("│", "╭", "╰")) for line in lines) <= 8167 // 2
