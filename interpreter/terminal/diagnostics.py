"""Shows diagnostics to a person."""

from __future__ import annotations

import sys
from collections.abc import Iterable

from ..syntax.diagnostics import Diagnostic


def print_diagnostics(diagnostics: Iterable[Diagnostic]) -> None:
    for diagnostic in diagnostics:
        print(diagnostic, file=sys.stderr)
