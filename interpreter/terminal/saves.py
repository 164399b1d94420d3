"""Save files on disk: written whole after every input, and read back as far as they can be."""

from __future__ import annotations

import json
import os
import re
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

from ..machine import records
from ..machine.errors import GameFault, SaveError
from ..machine.position import unchain
from ..machine.state import State

_INPUTS = '"inputs": [\n'
_LARGEST = 64 * 2**20  # bytes


def saves_folder() -> Path:
    if chosen := os.environ.get("RULEWRIGHT_SAVES"):
        return Path(chosen)
    if base := os.environ.get("XDG_DATA_HOME") or os.environ.get("LOCALAPPDATA"):
        return Path(base, "rulewright", "saves")
    data = "Library/Application Support" if sys.platform == "darwin" else ".local/share"
    return Path.home() / data / "rulewright" / "saves"


def saved_games() -> list[Path]:
    """The files in the saves folder, newest first."""
    files = (path for path in saves_folder().glob("*.json") if path.is_file())
    return sorted(files, key=lambda path: path.stat().st_mtime, reverse=True)


@dataclass(frozen=True)
class Unfinished:
    path: Path
    title: str
    names: list[str]
    saved_at: float


def unfinished_games(most: int) -> list[Unfinished]:
    """The latest in the saves folder. Only a file's first line is read."""
    found: list[Unfinished] = []
    for path in saved_games()[:200]:
        with suppress(OSError, ValueError, LookupError, TypeError, RecursionError):
            with path.open(encoding="utf-8") as file:
                head = json.loads(file.readline(_LARGEST) + "]}")
            if not head["table"]["over"] and "human" in head["table"]["seats"]:
                names = [str(name) for name in head["table"]["names"]]
                found.append(Unfinished(path, str(head["title"]), names, path.stat().st_mtime))
        if len(found) == most:
            break
    return found


class SaveFile:
    """A file that this table may replace. `durable` also waits for the disk each time."""

    def __init__(self, path: Path, durable: bool = True) -> None:
        self.path, self.durable = path, durable
        self._entries: list[Any] = []  # the inputs last written, and a line for each
        self._lines: list[str] = []

    @classmethod
    def named(cls, path: Path) -> SaveFile:
        """For a new game, at a path that the user chose."""
        if path.exists() and not (path.is_file() and path.stat().st_size == 0):
            raise SaveError(
                f"{path} is already there, and a new game would replace it. Choose another name, "
                f"or if it is a saved game, go on with `rulewright resume {path}`."
            )
        if not path.parent.is_dir():
            raise SaveError(f"There is no folder {path.parent} to save in. Make it first.")
        return cls(path)

    @classmethod
    def fresh(cls, stem: str, folder: Path | None = None) -> SaveFile:
        """Claims an unused name. If it cannot, the first write says why."""
        if folder is None:
            folder = saves_folder()
            stem = re.sub(r"[^\w-]+", "-", stem)[:60] + time.strftime("-%Y%m%d-%H%M")
        numbers = count(1)
        while True:
            number = next(numbers)
            path = folder / f"{stem}{f'-{number}' if number > 1 else ''}.json"
            try:
                folder.mkdir(parents=True, exist_ok=True)
                path.touch(0o600, exist_ok=False)
            except OSError:
                if os.path.lexists(path):
                    continue
            return cls(path)

    def release(self) -> None:
        """Lets another table open the file."""

    def _text(self, state: State) -> str:
        """`state.save()`, but spelling out only the new inputs, so that a long game stays quick."""
        entries = unchain(state._position.inputs)
        if ("simulate",) in entries:
            return state.save()
        if entries[: len(self._entries)] != self._entries:
            self._lines = []
        fresh = entries[len(self._lines) :]
        self._lines += [json.dumps(records.input_data(state.game, entry)) for entry in fresh]
        self._entries, bare = entries, state.copy()
        bare._position = state._position._replace(inputs=None)
        head = bare.save().partition(_INPUTS)[0]
        return "".join((head, _INPUTS, ",\n".join(self._lines), "\n]}\n"))

    def write(self, state: State, table: dict[str, Any]) -> None:
        """`table` goes first, as a key that `rulewright.restore` passes over."""
        text, target = (
            f'{{"table": {json.dumps(table)}, {self._text(state)[1:]}',
            self.path.resolve(),
        )
        handle, draft = tempfile.mkstemp(prefix=f".{target.name}.", dir=target.parent)
        try:
            with open(handle, "w", encoding="utf-8", newline="\n") as file:
                file.write(text)
                if self.durable:
                    file.flush()
                    os.fsync(handle)
            os.replace(draft, target)
        except BaseException:
            Path(draft).unlink(missing_ok=True)
            raise


@dataclass
class Saved:
    """`states[n]` is the game after `n` of `inputs`. `damage` says why any more were lost."""

    states: list[State]
    inputs: list[Any]
    table: dict[str, Any]
    damage: str | None
    state: State  # ready to play on


def read_save(path: Path) -> Saved:
    try:
        if not path.is_file():
            raise SaveError("There is no such saved game.")
        if path.stat().st_size > _LARGEST:
            raise SaveError("This is too large to be a save file.")
        return _replayed(path.read_text(encoding="utf-8-sig", errors="replace"))
    except SaveError as error:
        raise SaveError(f"{path}: {error}") from None


def _replayed(text: str) -> Saved:
    record, damage = _record(text)
    record["chance"] = "auto"
    states: list[State] = []
    try:
        for state in records.steps(record):
            states.append(state)
    except (SaveError, GameFault) as error:
        if not states:
            raise
        damage = str(error)
    table = record.get("table")
    return Saved(
        states,
        record["inputs"][: len(states) - 1],
        table if isinstance(table, dict) else {},
        damage,
        records.resumed(states[-1].copy(), record),
    )


def _record(text: str) -> tuple[dict[str, Any], str | None]:
    """Inputs are one to a line, so all that come before a cut or a smudge can be kept."""
    try:
        return records.read_record(text), None
    except SaveError as error:
        head, found, rest = text.partition(_INPUTS)
        if not found:
            if '"format": "rulewright save"' in head and "not a whole" in str(error):
                raise SaveError(
                    "This save is damaged in the part that holds its rules, "
                    "so nothing can be recovered. The file has been left as it is."
                ) from None
            raise
    record = records.read_record(f"{head}{_INPUTS}]}}")
    for line in rest.split("\n"):
        try:
            record["inputs"].append(json.loads(line.removesuffix(",")))
        except (ValueError, RecursionError):
            break
    line_number = head.count("\n") + len(record["inputs"]) + 2
    return record, f"This save is damaged: it is cut short or unreadable at line {line_number}."
