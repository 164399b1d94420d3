"""Notices that a saved game's rulebook has been edited since the game began."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ..base import limits
from ..base.resources import data_folder
from ..machine.game import Game
from ..machine.internal import bundle_of

SAVE_KEY = "origins"


def origins(game: Game) -> dict[str, str]:
    """A digest of each file that the game was read from, by its full path."""
    library = data_folder("stdlib")
    paths = (path.absolute() for path in bundle_of(game).paths if not path.is_relative_to(library))
    return {str(path): digest for path in paths if (digest := _digest(path))}


def edited(recorded: object, save: Path) -> Iterator[Path]:
    """Those files that are still there, and differ. `recorded` may be a stranger's."""
    entries = list(recorded.items()) if isinstance(recorded, dict) else []
    for name, digest in entries[: limits.FILES]:
        path = Path(name)
        # On Windows, even looking at \\server\share logs in to that server.
        is_afar = path.drive.startswith("\\\\") and path.drive != save.absolute().drive
        if not is_afar and _digest(path) not in (None, digest):
            yield path


def _digest(path: Path) -> str | None:
    with suppress(OSError, ValueError):
        if path.is_file():
            with path.open("rb") as file:
                return hashlib.sha256(file.read(limits.FILE_BYTES + 1)).hexdigest()
    return None
