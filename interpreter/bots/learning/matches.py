"""Whole games in C, between networks and random play."""

from __future__ import annotations

import ctypes
from collections.abc import Sequence
from typing import NamedTuple

from ...base import rng
from ...machine.game import Game
from . import recipe
from .native import tables_of
from .network import Network

_LONGEST = 20_000  # decisions
_OVER = 0  # GAME_OVER in c/network.h


class Outcome(NamedTuple):
    """How a game ended for one seat."""

    score: int
    win: float  # its share
    is_winner: bool


def play_game(game: Game, seats: Sequence[Network | None], key: int) -> list[Outcome] | None:
    """A seat with no network plays at random. None if the game does not end, or a rule fails."""
    tables, results = tables_of(game), (ctypes.c_int64 * (game.players + 1))()
    networks = (ctypes.c_void_p * game.players)()
    networks[:] = [ctypes.c_void_p(seat.address if seat else None) for seat in seats]
    with tables.table() as table:
        outcome = tables.dll.table_match(table, key, networks, recipe.SHARPNESS, _LONGEST, results)
    *scores, winners = results
    won = [bool(winners >> seat & 1) for seat in range(game.players)]
    shares = (is_winner / max(sum(won), 1) for is_winner in won)
    return list(map(Outcome, scores, shares, won)) if outcome == _OVER else None


def one_among(
    game: Game, own: Network | None, rivals: Network | None, games: int
) -> list[list[Outcome] | None]:
    """Games with `own` in each seat in turn. Each game's outcomes start with that seat's."""
    found, key = [], rng.stream_key(0, "matches")
    for number in range(games):
        seat = number % game.players
        seats = [own if at == seat else rivals for at in range(game.players)]
        outcomes = play_game(game, seats, rng.word(key, number))
        found.append(outcomes and outcomes[seat:] + outcomes[:seat])
    return found
