"""How much of the host's attention one seat may have."""

from __future__ import annotations

import time
from collections.abc import Callable

from .protocol import REQUESTS_PER_SECOND


class RateLimit:
    """Grows by `rate` a second, up to `most`."""

    def __init__(
        self, rate: float, most: float, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._rate, self._most, self._clock = rate, most, clock
        self._left, self._counted = most, clock()

    def _top_up(self) -> None:
        now = self._clock()
        self._left = min(self._left + (now - self._counted) * self._rate, self._most)
        self._counted = now

    def take(self) -> bool:
        """Takes one, if there is one."""
        self._top_up()
        if self._left < 1:
            return False
        self._left -= 1
        return True

    def borrow(self, amount: float) -> float:
        """Takes that much in any case, and gives the seconds until the debt is paid off."""
        self._top_up()
        self._left -= amount
        return max(-self._left / self._rate, 0)


class RateLimits:
    """A seat's, so that connecting again does not renew them."""

    def __init__(self) -> None:
        self.joins = RateLimit(0.5, 10)
        self.requests = RateLimit(REQUESTS_PER_SECOND, 2 * REQUESTS_PER_SECOND)
        self.chat = RateLimit(1, 8)
        self.hints = RateLimit(0.1, 3)
        self.work = RateLimit(0.2, 2)  # seconds of the host's processor
