"""Python code for playouts that keeps the time spent in each function and region."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from time import perf_counter_ns

from ...base.source import Span
from ...model.expr import Local, Store
from .. import ir
from .code import PythonCode

_CALIBRATING_CALLS = 2_000


class OutOfTime(Exception):
    """The deadline passed in mid-game."""


@dataclass
class Timing:
    """Nanoseconds in a piece of code: without what it calls, and with."""

    runs: int = 0
    own: int = 0
    whole: int = 0


class TimedCode(PythonCode):
    """`timings` is by the `id` of a function's or a region's code."""

    def __init__(self, program: ir.Program, nanoseconds: int) -> None:
        super().__init__(program, "random")
        self.timings: dict[int, Timing] = {}
        self.deadline = perf_counter_ns() + nanoseconds
        self._inner = [0, 0]  # in calls from the code now running: all time, and the rules' own
        self._outside = self._inside = 0  # what timing a call costs, around the clock and within
        idle, costs = self._timed(lambda: 0, Timing()), []
        for _ in range(5):  # the least, as another process may interrupt any one
            self._inner[0], start = 0, perf_counter_ns()
            for _ in range(_CALIBRATING_CALLS):
                idle()
            costs.append((perf_counter_ns() - start - self._inner[0], self._inner[0]))
        self._outside, self._inside = (cost // _CALIBRATING_CALLS for cost in min(costs, key=sum))

    def _timed(self, run: Callable[..., int], timing: Timing) -> Callable[..., int]:
        def timed(*args: object) -> int:
            outer, self._inner = self._inner, [0, 0]
            if (start := perf_counter_ns()) > self.deadline:
                raise OutOfTime
            try:
                return run(*args)
            finally:
                spent, (called, in_rules) = perf_counter_ns() - start, self._inner
                own = max(spent - called - self._inside, 0)
                timing.runs += 1
                timing.own += own
                timing.whole += own + in_rules
                outer[0] += spent + self._outside
                outer[1] += own + in_rules
                self._inner = outer

        return timed

    def _define(
        self,
        name: str,
        parameters: list[Local],
        code: ir.Code,
        span: Span,
        undoes: tuple[Store, ...] = (),
    ) -> Callable[..., int]:
        start = perf_counter_ns()
        made = super()._define(name, parameters, code, span, undoes)
        self._inner[0] += perf_counter_ns() - start  # writing code is no cost of the rule's
        return self._timed(made, self.timings.setdefault(id(code), Timing()))
