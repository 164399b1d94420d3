"""Save files on disk: added to after every input, and read back as far as they can be."""

from __future__ import annotations

import json
import os
import re
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from itertools import count, takewhile
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from filelock import BaseFileLock, FileLock, Timeout

from ..base import shell
from ..base.folders import user_data_folder
from ..machine import saves
from ..machine.errors import GameFault, SaveError
from ..machine.internal import engine_of, position_of, without_inputs
from ..machine.position import Chain, Input, unchain
from ..machine.state import State

_INPUTS = '"inputs": [\n'
_LARGEST = 64 * 2**20  # bytes


def saves_folder() -> Path:
    """Where games are saved unless the user names a file."""
    return Path(os.environ.get("RULEWRIGHT_SAVES") or user_data_folder() / "saves")


def saved_games() -> list[Path]:
    """The files in the saves folder, newest first."""
    files = (path for path in saves_folder().glob("*.json") if path.is_file())
    return sorted(files, key=lambda path: path.stat().st_mtime, reverse=True)


@dataclass(frozen=True)
class Unfinished:
    """A saved game that someone can go on with."""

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
        self._lock: BaseFileLock | None = None
        self._inputs: Chain[Input] = None  # those last seen, and a line for each
        self._lines: list[str] = []
        self._written: _Written | None = None

    def claim(self) -> SaveFile:
        """Keeps other tables out until `release`, or until this process ends in any way."""
        target = self.path.resolve()
        lock = FileLock(target.with_name(f".{target.name}.lock"), timeout=0, thread_local=False)
        try:
            if target.parent.is_dir():
                lock.acquire()
                self._lock = lock
        except Timeout:
            raise SaveError(
                f"{self.path} is open at another table, and the two would overwrite each other's "
                "moves. Close that table first, or add `--save NEW.json` to play in another file."
            ) from None
        except (OSError, NotImplementedError):
            pass  # if nothing can be written there, the first write says why
        return self

    def release(self) -> None:
        """Lets another table open the file."""
        lock, self._lock = self._lock, None
        if lock:
            with suppress(OSError):
                os.unlink(lock.lock_file)
            lock.release()

    @classmethod
    def named(cls, path: Path) -> SaveFile:
        """For a new game, at a path that the user chose."""
        if path.exists() and not (path.is_file() and path.stat().st_size == 0):
            raise SaveError(
                f"{path} is already there, and a new game would replace it. Choose another name, "
                f"or if it is a saved game, go on with `{shell.command('resume', str(path))}`."
            )
        if not path.parent.is_dir():
            raise SaveError(f"There is no folder {path.parent} to save in. Make it first.")
        return cls(path).claim()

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
            return cls(path).claim()

    def follow(self, state: State) -> int:
        """Spells out the inputs that are new, and says how many of the lines before still stand."""
        chain, fresh = position_of(state).inputs, []
        while chain is not self._inputs and chain is not None:
            chain, entry = chain
            fresh.append(entry)
        fresh.reverse()
        if chain is not self._inputs:  # a move was taken back
            pairs = zip(unchain(self._inputs), fresh, strict=False)
            kept = sum(1 for _ in takewhile(lambda pair: pair[0] is pair[1], pairs))
            del self._lines[kept:], fresh[:kept]
        standing, self._inputs = len(self._lines), position_of(state).inputs
        self._lines += [json.dumps(saves.input_data(state.game, entry)) for entry in fresh]
        return standing

    def write(self, state: State, table: dict[str, Any]) -> None:
        """`table` goes first, as a key that `rulewright.restore` passes over.

        What changes with every move goes last, so that a move rewrites only the end of the file.
        """
        before, self._written = self._written, None
        standing, about = self.follow(state), json.dumps(table)
        streams = zip(
            engine_of(state.game).program.streams, position_of(state).counters, strict=True
        )
        ending = f'\n], "streams": {json.dumps(dict(streams))}}}\n'.encode()
        if before and (about, standing, _stamp(self.path)) == before[:3]:
            lines = [""] * bool(standing) + self._lines[standing:]
            self._append(",\n".join(lines).encode() + ending, before.ending)
        else:
            text = _head(state, table) + ",\n".join(self._lines)
            self._replace(text.encode() + ending)
        self._written = _Written(about, len(self._lines), _stamp(self.path), ending)

    def _append(self, data: bytes, old_ending: bytes) -> None:
        """If this is cut short, the file still holds every earlier input for `read_save`."""
        with self.path.open("r+b") as file:
            file.seek(-len(old_ending), os.SEEK_END)
            self._put(file, data)

    def _replace(self, data: bytes) -> None:
        target = self.path.resolve()
        handle, draft = tempfile.mkstemp(prefix=f".{target.name}.", dir=target.parent)
        try:
            with open(handle, "wb") as file:
                self._put(file, data)
            os.replace(draft, target)
        except BaseException:
            Path(draft).unlink(missing_ok=True)
            raise

    def _put(self, file: BinaryIO, data: bytes) -> None:
        file.write(data)
        file.flush()
        if self.durable:
            os.fsync(file.fileno())


class _Written(NamedTuple):
    """How this table left its file."""

    table: str
    inputs: int
    stamp: tuple[int, ...] | None
    ending: bytes


def _stamp(path: Path) -> tuple[int, ...] | None:
    with suppress(FileNotFoundError):
        status = path.stat()
        return status.st_ino, status.st_size, status.st_mtime_ns
    return None


def _head(state: State, table: dict[str, Any]) -> str:
    """The first line of the file."""
    head = {"table": table, **json.loads(without_inputs(state).save())}
    del head["streams"], head["inputs"]
    return f"{json.dumps(head)[:-1]}, {_INPUTS}"


@dataclass
class Saved:
    """`states[n]` is the game after `n` of `inputs`. `damage` says why any more were lost."""

    states: list[State]
    inputs: list[Any]
    table: dict[str, Any]
    damage: str | None
    state: State  # ready to play on


def read_save(path: Path) -> Saved:
    """Replays a save as far as it can be read. Raises SaveError if that is nowhere."""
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
        for state in saves.steps(record):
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
        saves.resumed(states[-1].copy(), record),
    )


def _record(text: str) -> tuple[saves.SaveRecord, str | None]:
    """Inputs are one to a line, so all that come before a cut or a smudge can be kept."""
    try:
        return saves.read_record(text), None
    except SaveError as error:
        head, found, rest = text.partition(_INPUTS)
        if not found:
            if '"format": "rulewright save"' in head and "not a whole" in str(error):
                raise SaveError(
                    "This save is damaged in the part that holds its rules, "
                    "so nothing can be recovered. The file has been left as it is."
                ) from None
            raise
    record = saves.read_record(f"{head}{_INPUTS}]}}")
    for line in rest.split("\n"):
        try:
            record["inputs"].append(json.loads(line.removesuffix(",")))
        except (ValueError, RecursionError):
            break
    line_number = head.count("\n") + len(record["inputs"]) + 2
    return record, f"This save is damaged: it is cut short or unreadable at line {line_number}."
