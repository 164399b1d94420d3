"""Changes who gave a piece to a common pot, which leaves all that was seen of the pot as it was."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from ...model.operations import without
from ..decisions.answers import Chosen
from .layout import Items, Layout
from .replay import Guess, Step

_REACH = 1024  # steps back, at most


class Gift(NamedTuple):
    """A selection that was guessed for a secret branch."""

    step: int
    seat: int | None
    guess: int
    pieces: Items


def pots(layout: Layout, steps: Sequence[Step], zones: Collection[int]) -> list[list[Gift]]:
    """Branches that answered one question in a row and used any of these zones, latest first."""
    found, spell = dict[tuple[int, int], list[Gift]](), 0
    for number in range(len(steps) - 1, max(len(steps) - _REACH, 0), -1):
        step = steps[number]
        if not step.start.queue:
            spell += any(
                at in layout.zones and step.writes[at] != x for at, x in step.reads.items()
            )
            continue
        for at, guess in enumerate(step.guesses if step.chooses else ()):
            picks: Chosen = guess.value[1] if guess.options is None else ()
            if len(picks) == 1 and isinstance(picks[0], tuple):
                gift = Gift(number, step.actor, at, picks[0])
                found.setdefault((spell, guess.site), []).append(gift)
    return [
        gifts
        for gifts in found.values()
        if len({gift.step for gift in gifts}) == len(gifts) > 1
        and any(zone in steps[gift.step].reads for gift in gifts for zone in zones)
    ]


def shifted(
    steps: Sequence[Step], less: Gift, more: Gift, piece: int, below: Callable[[int], int]
) -> dict[int, list[Guess]]:
    """Guesses in which one branch gives a piece in another's stead, and may keep one in return."""
    others = [x for x in more.pieces if x != piece]
    back = (others[below(len(others))],) if others and not below(4) else ()
    guides = {}
    for gift, lost, gained in ((less, (piece,), back), (more, back, (piece,))):
        guesses = guides[gift.step] = steps[gift.step].guesses[:]
        old, pieces = guesses[gift.guess], tuple(sorted(without(gift.pieces, lost) + gained))
        guesses[gift.guess] = old._replace(value=(old.value[0], (pieces,)))
    return guides
