"""Texas Hold'em's ranking of cards, against the known counts of five-card hands."""

from collections import Counter
from itertools import combinations_with_replacement
from math import comb, prod

import rulewright

RANKS = ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
RANKS += ["jack", "queen", "king", "ace"]
SUITS = ["clubs", "diamonds", "hearts", "spades"]
JUDGE = """\
---
language: 1
title: Judge
extends: texas-holdem
---
verdict: list of Number
change play:
    first(players) chooses 5 five from Card
    verdict = strength(five)
"""
# From high card to straight flush: the hands, and how many different strengths they have.
HANDS = [1_302_540, 1_098_240, 123_552, 54_912, 10_200, 5_108, 3_744, 624, 40]
STRENGTHS = [1_277, 2_860, 858, 858, 10, 1_277, 156, 156, 10]


def hands():
    """One hand for each set of ranks, suited or not, with the number that differ only in suits."""
    for ranks in combinations_with_replacement(RANKS, 5):
        copies = Counter(ranks).values()
        flushes = 4 * (len(copies) == 5)
        if ways := prod(comb(4, n) for n in copies):
            yield [f"{rank}_of_{SUITS[i % 4]}" for i, rank in enumerate(ranks)], ways - flushes
        if flushes:
            yield [f"{rank}_of_{SUITS[RANKS.index(ranks[2]) % 4]}" for rank in ranks], flushes


def test_the_counts_of_five_card_hands(tmp_path):
    (tmp_path / "judge.rules").write_text(JUDGE)
    start = rulewright.load(tmp_path / "judge.rules", 2, backend="python").start(0)
    counts, strengths = Counter(), set()
    for cards, ways in hands():
        state = start.copy()
        state.apply(0, cards)
        (verdict,) = (v.value for v in state.open_view().variables if v.name == "verdict")
        counts[verdict[0]] += ways
        strengths.add(tuple(verdict))
    assert counts == dict(enumerate(HANDS, 1))
    assert Counter(level for level, *_ in strengths) == dict(enumerate(STRENGTHS, 1))
