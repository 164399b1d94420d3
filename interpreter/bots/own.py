"""Users' own bots: a class in a Python file, named as FILE.py:CLASS."""

from __future__ import annotations

import inspect
import linecache
import os
import re
import reprlib
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from importlib.machinery import SourceFileLoader
from types import ModuleType
from typing import Protocol

from ..base.folders import digest
from ..base.text import one_of
from ..machine.data import Move
from ..machine.decisions.decision import Decision
from ..machine.errors import BotError, GameFault, IllegalMove
from ..machine.views.view import View

OWN_BOT = re.compile(r"(.+\.py)(?::(.*))?", re.I | re.S)  # the file may have a drive's colon


class Chooser(Protocol):
    """What a user's class has to be."""

    def choose(self, view: View) -> Move:
        """A legal value for `view.decision`."""


class Plugin:
    """An instance of a user's class. Whatever it does wrong is raised as a BotError."""

    def __init__(self, file: str, name: str, offered: dict[str, float | None]) -> None:
        """Runs the file. The class gets those of `offered` that it has parameters for."""
        self.file, self.name = file, name
        self.path = os.path.abspath(os.path.expanduser(file))
        if not os.path.isfile(self.path):
            raise BotError(f"There is no file {self.path}. Check the bot's path.")
        with self._blamed("could not be loaded"):
            classes = _bot_classes(self.path)
            if name in classes:
                wanted = inspect.signature(classes[name]).parameters
                given = {key: offered[key] for key in wanted if offered.get(key) is not None}
                self.chooser = classes[name](**given)
                return
        if not classes:
            raise BotError(f"{file} has no class with a method `choose(self, view)`. Write one.")
        problem = f"has no class `{name}` with a method `choose`" if name else "needs a class"
        raise BotError(
            f"{file} {problem}. Write {file}:CLASS, where CLASS is {one_of(list(classes))}."
        )

    def choose(self, view: View, decision: Decision) -> Move:
        """Its answer, once `decision` has accepted it."""
        with self._blamed("failed"):
            value = self.chooser.choose(view)
        try:
            decision.check(value)
        except IllegalMove as error:
            what = f"answered {reprlib.repr(value)} to `{decision.prompt}`, which is not legal."
            cure = f"{error} Return one of `view.decision.values()`."
            raise self._error(self._line_of("def choose"), what, cure) from None
        return value

    @contextmanager
    def _blamed(self, what: str) -> Iterator[None]:
        """Reports an exception at the last line of the user's file that it passed through."""
        try:
            yield
        except GameFault:
            raise  # the rulebook's fault, met while the bot looked ahead
        except (Exception, SystemExit) as error:
            frames = traceback.extract_tb(error.__traceback__)
            lines = [frame.lineno for frame in frames if frame.filename == self.path]
            if isinstance(error, SyntaxError) and error.filename == self.path:
                lines.append(error.lineno)
            cause = f"{type(error).__name__}: {getattr(error, 'msg', error)}".removesuffix(": ")
            if lines:
                raise self._error(lines[-1], f"{what}: {cause}", "Mend that line.") from error
            cure = "`choose` takes the View, and `__init__` may take seed, iterations and seconds."
            raise self._error(self._line_of(""), f"{what}: {cause}", cure) from error

    def _line_of(self, start: str) -> int:
        """The line of the class, or of the first below it that has `start`; 1 if there is none."""
        found = re.search(
            rf"(?ms)^class {re.escape(self.name)}\b.*?{start}",
            "".join(linecache.getlines(self.path)),
        )
        return found.string.count("\n", 0, found.end()) + 1 if found else 1

    def _error(self, line: int | None, what: str, cure: str) -> BotError:
        source = linecache.getline(self.path, line or 1).strip()[:200]
        who = f"The bot {self.name}".strip()
        return BotError(f"{self.file}:{line or 1}: {who} {what}\n    {source}\n  {cure}")


@cache
def _bot_classes(path: str) -> dict[str, Callable[..., Chooser]]:
    """Runs a file once in each process. Like a script, it may import the files beside it."""
    loader = SourceFileLoader(f"bot_{digest(os.fsencode(path))[:16]}", path)
    module = sys.modules[loader.name] = ModuleType(loader.name)
    module.__file__ = path
    sys.path.append(os.path.dirname(path))
    loader.exec_module(module)
    classes = [name for name, _ in inspect.getmembers(module, inspect.isclass)]
    return {name: vars(module)[name] for name in classes if hasattr(vars(module)[name], "choose")}
