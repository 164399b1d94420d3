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

# A lead in reward of FLOOR + spread * (reserve + NOISE / rounds) makes an answer e times as likely.
FLOOR, NOISE = 0.015, 4.0
PREJUDICE = 2.5  # the most such steps that the policy can put an answer behind, however sure it is


class Temper(NamedTuple):
    """How hard the expert is to read. A best reply to its own policy would be easy to exploit."""

    mixing: float  # how much of the policy's randomness it keeps
    reserve: float  # the lead, as a share of the spread, below which answers stay mixed


FRANK = Temper(0.0, 0.0)  # for a hint
OPEN = Temper(0.25, 0.0)  # nobody has anything to guess
GUARDED = Temper(0.4, 0.03)  # a long game with secrets
SEALED = Temper(0.5, 0.05)  # its secret blocks
BLUFFING = Temper(1.0, 0.5)  # a short one, whose positions a rival will meet again and again
SHORT = 13  # decisions for each seat

# Worlds
MOST_WORLDS = 512  # as in playouts.c
LEAST_INPUTS, INPUTS_PER_ITERATION = 60, 5  # that may be played to imagine them
WEIGHED_CHOICES = 32  # the others' latest choices, by which a world is weighed
EFFECTIVE_SHARE = 0.3  # weights are flattened until they are worth this share of the worlds

# Playouts, in decisions
HORIZON, TREE_HORIZON, LONGEST = 64, 32, 600


class Playouts(NamedTuple):
    """`Tuning` in playouts.c."""

    trace: float = 0.96  # lambda, from one decision of a seat to its next
    sharpness: float = 0.7  # of the simulated seats' policy; 0 is as `learned` plays
    exploration: float = 2.0  # PUCT's constant
    caution: float = 0.1  # an untried pick is taken to be this much worse than the tried ones
    doubt: float = 0.25  # as DOUBT, in the tree


# With no tree to correct the network, playouts are longer and looser, and trust its values less.
PLAYOUTS, TREE_PLAYOUTS = Playouts(), Playouts(trace=0.85, sharpness=0)
