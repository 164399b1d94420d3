"""The settings with which the expert plays every game. Rewards are in the network's units, in which
a game's margins have a standard deviation of about 1."""

from __future__ import annotations

from typing import NamedTuple

USUAL_ITERATIONS = 400

# Candidates
LISTED = 64  # a decision with no more answers is listed whole
DRAWS, LOOSE_DRAWS = 40, 12  # from the policy otherwise, and from a flatter one
LOOSE_SHARPNESS = 0.4
DOUBT = 0.03  # the share of the odds that is spread evenly, in case the policy overlooks something
# How much of the policy's randomness is kept: where rivals have something to guess, and elsewhere.
MIXING, OPEN_MIXING = 0.7, 0.25

# A lead in reward of FLOOR + spread * (RESERVE + NOISE / rounds) makes an answer e times as likely.
FLOOR, NOISE = 0.015, 4.0
RESERVE = 0.05  # only where rivals have something to guess, so that close answers stay mixed

# Worlds
MOST_WORLDS = 512  # as in playouts.c
LEAST_INPUTS, INPUTS_PER_ITERATION = 60, 5  # that may be played to imagine them
WEIGHED_CHOICES = 32  # the others' latest choices, by which a world is weighed
EFFECTIVE_SHARE = 0.3  # weights are flattened until they are worth this share of the worlds

# Playouts, in decisions
HORIZON, LONGEST = 32, 600


class Playouts(NamedTuple):
    """`Tuning` in playouts.c."""

    trace: float = 0.85  # lambda, from one decision of a seat to its next
    sharpness: float = 1.3  # of the simulated seats' policy
    exploration: float = 2.0  # PUCT's constant
    caution: float = 0.1  # an untried pick is taken to be this much worse than the tried ones
    doubt: float = 0.15  # as DOUBT, in the tree


PLAYOUTS = Playouts()
