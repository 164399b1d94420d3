"""Reads a rulebook's files, within the size limits and never from outside its folder.

A file is known by a key: `game/PATH` for the user's own, `rulebooks/PATH` and `stdlib/PATH` for
the installed ones. Keys are the same on every machine, so a save can carry its files.
"""

from __future__ import annotations

import contextlib
import os
import posixpath
import stat
from dataclasses import dataclass, field
from pathlib import Path

from ..base import limits
from ..base.diagnostics import Diagnostic, RulebookError, did_you_mean, mistake
from ..base.resources import data_folder
from ..base.source import Source, Span
from ..base.text import clean_source, code_page_warning, decode, nowhere, quoted
from ..syntax.lexer import TokenBudget
from ..syntax.nodes import Node
from ..syntax.parser import parse_declarations
from .catalogue import bundled_paths, is_game_path
from .header import header_lines
from .tables.headings import Reading


def key_beside(key: str, written: str, span: Span) -> str:
    """The key of a path that is written in the file `key`."""
    parts = [part for part in written.replace("\\", "/").split("/") if part not in ("", ".")]
    if written.startswith(("/", "\\", "~")) or ":" in written or ".." in parts:
        raise _outside(written, span)
    if not parts or any(part.startswith(".") for part in parts):
        message = f"{quoted(written)} is hidden or has no name, so a rulebook may not read it."
        raise mistake("outside-folder", span, message, "Use a name that starts with a letter.")
    return posixpath.join(posixpath.dirname(key), *parts)


def _outside(written: str, span: Span) -> RulebookError:
    message = f"{quoted(written)} leads outside the rulebook's own folder."
    hint = "Copy the file into that folder, and write just its name."
    return mistake("outside-folder", span, message, hint)


@dataclass
class FileLoader:
    """The files of one rulebook, by key. Each is read once."""

    texts: dict[str, str]  # by key; these are used in place of files on disk
    roots: dict[str, Path]  # by the first part of a key; without any, the disk is never touched
    sources: dict[str, Source] = field(default_factory=dict)  # what has been read
    paths: list[Path] = field(default_factory=list)  # what has been looked for on disk
    warnings: list[Diagnostic] = field(default_factory=list)
    size: int = 0
    count: int = 0

    @classmethod
    def installed(cls, texts: dict[str, str], game_folder: Path | None = None) -> FileLoader:
        """A loader that also finds the bundled games and the standard library."""
        roots = {name: data_folder(name) for name in ("rulebooks", "stdlib")}
        return cls(texts, roots | ({"game": game_folder} if game_folder else {}))

    def path(self, key: str) -> Path | None:
        """Where the file would be on disk, or None if this loader does not look there."""
        root, _, rest = key.partition("/")
        return self.roots[root] / rest if root in self.roots else None

    def name(self, key: str) -> str:
        """How messages refer to a file."""
        path = self.path(key)
        return str(path) if path and key.startswith("game/") else key.removeprefix("game/")

    def has(self, key: str) -> bool:
        """Whether there is such a file."""
        path = self.path(key)
        return key in self.texts or (path is not None and os.path.lexists(path))

    def neighbours(self, folder: str) -> list[str]:
        """The names of the files in a folder."""
        names = [posixpath.basename(key) for key in self.texts if posixpath.dirname(key) == folder]
        path = self.path(folder)
        try:
            return names + (os.listdir(path) if path else [])
        except (OSError, ValueError):
            return names

    def bundled_games(self) -> dict[str, str]:
        """The key of each bundled game, by name."""
        if root := self.roots.get("rulebooks"):
            paths = bundled_paths().items()
            return {name: f"rulebooks/{path.relative_to(root).as_posix()}" for name, path in paths}
        return {
            posixpath.basename(key).removesuffix(".rules"): key
            for key in self.texts
            if key.startswith("rulebooks/") and is_game_path(tuple(key.split("/")[1:]))
        }

    def read(self, key: str, span: Span, within: str) -> Source:
        """A text file that is asked for at `span`. No link may lead out of folder `within`."""
        if key in self.sources:
            return self.sources[key]
        self.count_file(span)
        name, encoding = self.name(key), None
        if key in self.texts:
            text = self.texts[key]
            self.count_bytes(name, len(text), span)
        else:
            data = self.read_disk(key, span, within)
            self.count_bytes(name, len(data), span)
            text, encoding = decode(name, data)
        self.sources[key] = clean_source(name, text)
        if encoding == "cp1252":
            self.warnings += code_page_warning(self.sources[key])
        return self.sources[key]

    def parse(self, source: Source, first_line: int, budget: TokenBudget) -> list[Node]:
        """The declarations of a file that was read. An editor's loader remembers them."""
        return parse_declarations(source, first_line, budget)

    def read_sheet(self, key: str, reading: Reading, span: Span, within: str) -> Source:
        """One sheet of a workbook, as CSV. A save keeps that text, and not the workbook."""
        sheet = reading.sheet
        own_key = f"{key}:{sheet.text}" if sheet else f"{key}::{reading.kind}"
        if own_key in self.sources:
            return self.sources[own_key]
        self.count_file(span)
        name = self.name(key)
        if own_key in self.texts:
            text = self.texts[own_key]
        else:
            from .readers.workbook import sheet_text

            data = self.read_disk(key, span, within)
            self.check_size(name, len(data), span)
            text = sheet_text(data, posixpath.basename(key), reading, span)
        self.count_bytes(name, len(text), span)
        self.sources[own_key] = clean_source(f"{name}[{sheet.text}]" if sheet else name, text)
        return self.sources[own_key]

    def count_file(self, span: Span) -> None:
        """Counts one more file against the limit."""
        self.count += 1
        if self.count > limits.FILES:
            message = f"The rulebook draws on more than {limits.FILES} files."
            raise mistake("too-many-files", span, message, "Merge some of them.")

    def check_size(self, name: str, size: int, span: Span) -> None:
        """Refuses a file that is too large."""
        if size > limits.FILE_BYTES:
            message = f"{quoted(name)} is larger than {limits.FILE_BYTES:,} bytes."
            raise mistake("file-too-large", span, message, "Check that it is the right file.")

    def count_bytes(self, name: str, size: int, span: Span) -> None:
        """Counts a file against the limits on its own size and on the total."""
        self.check_size(name, size, span)
        self.size += size
        if self.size > limits.TOTAL_BYTES:
            message = f"The rulebook's files come to more than {limits.TOTAL_BYTES:,} bytes."
            raise mistake("files-too-large", span, message, "Remove what the game does not use.")

    def check_links(self, key: str, within: str, span: Span) -> None:
        """Refuses a symbolic link that leads out of folder `within`, or to a hidden file."""
        path, folder = self.path(key), self.path(within)
        if path and folder and key.startswith("game/"):  # bundled files may be installed as links
            real, fence = Path(os.path.realpath(path)), Path(os.path.realpath(folder))
            if not real.is_relative_to(fence) or any(
                part.startswith(".") for part in real.relative_to(fence).parts
            ):
                raise _outside(path.name, span)

    def read_disk(self, key: str, span: Span, within: str) -> bytes:
        """The bytes of an ordinary file, up to one more than the limit."""
        path = self.path(key)
        if path is None or not os.path.lexists(path):
            self.paths += filter(None, [path])  # so that `--watch` notices when it is created
            folder, name = posixpath.split(key)
            hint = "Put it in the rulebook's folder."
            hint = did_you_mean(name[:80], self.neighbours(folder), hint)
            raise mistake("missing-file", span, f"There is no file {quoted(name)}.", hint)
        self.check_links(key, within, span)
        self.paths.append(path)
        try:
            if not stat.S_ISREG(path.stat().st_mode):
                message = f"{quoted(path.name)} is not an ordinary file."
                raise mistake("unreadable-file", span, message, "Name a file of text.")
            with path.open("rb") as file:
                return file.read(limits.FILE_BYTES + 1)
        except OSError as error:
            message = f"{quoted(path.name)} cannot be read: {error.strerror}."
            hint = "Check that you may open it, and that no other program has locked it."
            raise mistake("unreadable-file", span, message, hint) from None


def loader_for(game: str | os.PathLike[str]) -> tuple[FileLoader, str]:
    """The file loader and key of the game that a user means."""
    written = os.fspath(game)
    loader = FileLoader.installed({})
    games = loader.bundled_games()
    path: Path | None = Path(os.path.expanduser(written)) if written.isprintable() else None
    if path and written and os.path.isdir(path):
        path = _rulebook_in(path, alone=written not in games)
    elif path and not written.lower().endswith(".rules"):
        path = None if written in games else Path(f"{path}.rules")
    elif path and os.path.islink(path) and os.path.realpath(path).endswith(".rules"):
        path = Path(os.path.realpath(path))  # the user's own shortcut to a game
    if path and os.path.lexists(path):
        return loader_at(path)
    if written in games:
        return loader, games[written]
    folder_name, name = os.path.split(written)
    beside = FileLoader({}, {"game": Path(folder_name)}).neighbours("game")
    known = [*games, *(file for file in beside if file.endswith(".rules"))]
    hint = "Give the path of a `.rules` file or its folder, or a name from `rulewright list`."
    message = f"There is no game {quoted(written)}."
    raise mistake("no-such-game", nowhere(written), message, did_you_mean(name[:80], known, hint))


def loader_at(path: Path) -> tuple[FileLoader, str]:
    """The file loader and key of the rulebook with this path."""
    folder, key = path.parent, f"game/{path.name}"
    if os.path.basename(os.path.realpath(folder)) == "variants":
        direct = folder.name == "variants" and not folder.is_symlink()
        folder, key = folder.parent if direct else folder / "..", f"game/variants/{path.name}"
    return FileLoader.installed({}, folder), key


def _rulebook_in(folder: Path, alone: bool) -> Path | None:
    """NAME/NAME.rules or, if `alone` allows, the one game in a folder that has been renamed."""
    named = folder / f"{os.path.basename(os.path.abspath(folder))}.rules"
    if os.path.lexists(named):
        return named
    loader = FileLoader({}, {"game": folder})
    found = []
    for name in loader.neighbours("game") if alone else ():
        with contextlib.suppress(RulebookError):
            if name.endswith(".rules"):
                source = loader.read(f"game/{name}", nowhere(name), "game")
                found += [folder / name] if header_lines(source) else []
    return found[0] if len(found) == 1 else None
