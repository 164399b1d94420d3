"""Writes the files that hold a report."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from .arguments import Refusal


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turns a failure to write into a Refusal that names the file, as a full disk's does not."""
    try:
        yield
    except OSError as error:
        cure = "Choose another file"
        if isinstance(error, PermissionError):  # Excel locks what it shows
            cure += ", or close the program that has this one open"
        raise Refusal(f"Cannot write {path}: {error.strerror or error}. {cure}.") from None


class CsvFile:
    """A CSV file that gains a byte-order mark once it holds more than ASCII.

    Excel needs the mark to read UTF-8, but many other programs take it for part of a heading.
    """

    def __init__(self, path: Path) -> None:
        self._path, self._is_ascii = path, True
        with writing(path):
            self._file = path.open("w", encoding="utf-8", newline="")

    def writerows(self, rows: Iterable[Iterable[object]]) -> None:
        """Each call reaches the disk, so that a failure stops the run early."""
        lines = io.StringIO()
        csv.writer(lines).writerows(rows)
        text = lines.getvalue()
        with writing(self._path):
            if self._is_ascii and not text.isascii() and self._path.is_file():
                text, self._is_ascii = f"\ufeff{self._path.read_bytes().decode()}{text}", False
                self._file.seek(0)
            self._file.write(text)
            self._file.flush()

    def close(self) -> None:
        """Closes the file. Raises Refusal."""
        with writing(self._path):
            self._file.close()
