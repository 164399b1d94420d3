"""The answers that a bot weighs: all of them if they are few, and otherwise a sample."""

from __future__ import annotations

import time
from collections.abc import Iterator
from itertools import islice

from ..compile import streams
from ..machine.answers import Answer
from ..machine.decision import Decision

_PATIENCE = 3  # samples in a row that find nothing new, for each answer found


def candidates(decision: Decision, most: int, key: int, deadline: float | None) -> list[Answer]:
    """At most `most` answers, in random order, so that the first few are a fair sample too."""
    bits, site = streams.source(key), decision._site
    listed = list(islice(_plain_answers(decision), most + 1))
    listed = [listed[at] for at in streams.pick_some(tuple(range(len(listed))), len(listed), bits)]
    is_plain = all(p.written.form == "one" for action in site.actions for p in action.picks)
    is_whole = is_plain and len(listed) <= most
    if is_whole and len(listed) <= 2:
        return listed
    found: dict[Answer, None] = {}
    misses = 0
    # Sampling is even among a menu's actions, so one with many answers does not crowd out the rest.
    while len(found) < most and misses < (2 if is_whole else 12 + _PATIENCE * len(found)):
        answer = decision._sample(bits)
        misses = misses + 1 if answer in found else 0
        found[answer] = None
        if deadline is not None and time.monotonic() > deadline:
            break
    return list(dict.fromkeys([*found, *listed]))[:most]


def _plain_answers(decision: Decision) -> Iterator[Answer]:
    """Those with no selection in them, which can be listed without a search."""
    if decision.may_pass:
        yield None, ()
    for place, action in enumerate(decision._site.actions):
        if action in decision._legal and all(pick.written.form == "one" for pick in action.picks):
            for chosen in decision._completions(action.picks):
                yield place, chosen
