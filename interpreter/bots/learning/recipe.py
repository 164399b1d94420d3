"""The settings with which every game is learned."""

from __future__ import annotations

from typing import NamedTuple

MILLION = 1_000_000
# With no effort given, learning ends at whichever of these comes first. Work counts inputs, options
# and questions put to the rules, so a slow game gets fewer decisions and about the same time.
USUAL_DECISIONS, USUAL_WORK = 8 * MILLION, 1_050 * MILLION
SHARDS, PARTS = 8, 4  # the jobs that play a batch, and that learn from it, as in c/training.c
SHARD_PICKS = 512
SHARPNESS = 0.0  # for `picks_judge`, which then uses what `keenness` gave for the game

# Constants of c/network.c
SHAPE = {
    "WIDTH": "64",  # units in each layer
    "NOISE": "0.1f",  # the size of a new row's weights
    "GAIN": "0.5f",  # scales the second layer, and so how fast the outputs move
    "REACH": "3.0f",  # rows whose input may be larger than this take smaller steps
}


class Recipe(NamedTuple):
    """The constants of c/training.c, in the order of its struct."""

    rate: float = 0.0012  # Adam's, at first
    step_size: float = 512  # picks for each step
    epochs: float = 2  # passes over each batch
    clip: float = 0.2
    value_weight: float = 0.5
    trace: float = 0.85  # lambda, from one decision of a seat to its next
    inner_trace: float = 0.95  # and between the picks of one decision
    entropy: float = 0.6  # the first bonus, which is less in a long game and without rivals
    last_entropy: float = 0.16  # the last, likewise
    win_weight: float = 1.0  # beside a margin of one standard deviation
    stall_cost: float = 0.5  # of a game that has to be cut off
    haste: float = 0.1  # the discount at each pick, if every game has to be cut off
    pick_cost: float = 0.3  # of a game's picks, so that it does not dither or make idle offers
    epsilon: float = 1e-3
    sightings: float = 4  # of a feature, before it gets a row
    keenness: float = 2.0  # in a long game, the finished bot raises its odds to this power
    last_rate: float = 0.2  # as a share of the first, and likewise for the barrier
    averaged: float = 0.4  # the last share of learning, over which the weights are averaged
    barrier: float = 0.02  # in a long game, the pull towards even odds that keeps rare picks tried
    long_value_weight: float = 1.5  # there, a pick is judged mostly by the value that follows it
    opening: float = 0.5  # and up to this share of half the games is random, to meet odd positions


RECIPE = Recipe()
# What the cache must be told of, since it is not in the C.
SETTINGS = ("RECIPE", "SHARD_PICKS", "USUAL_DECISIONS", "USUAL_WORK")
