"""The files that an editor works on: unsaved text where there is some, and otherwise the disk."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from pygls.workspace import PositionCodec

from ..base import limits
from ..base.diagnostics import RulebookError
from ..base.resources import data_folder
from ..base.source import Source
from ..base.text import decode, tidied
from ..loading.file_loader import FileLoader, loader_at
from ..loading.header import header_lines
from ..syntax import nodes as ast
from .cache import CachingLoader, parsed, shared_source
from .positions import FileText

_LIBRARY_USER = "---\nlanguage: 1\ntitle: Library\nplayers: 4\n---\nplay: nothing\nscore p: 0\nuse "


def is_inside(path: Path, data: str) -> bool:
    """Whether a file is in the installed folder `stdlib` or `rulebooks`."""
    return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(data_folder(data)))


def is_rules(path: Path) -> bool:
    """Whether a file is in the rules language, and not a table."""
    return path.suffix.lower() == ".rules"


@dataclass(frozen=True)
class Files:
    """The text of every file at one moment."""

    unsaved: Mapping[Path, str] = field(default_factory=dict)
    codec: PositionCodec = field(default_factory=PositionCodec)
    _read: dict[Path, FileText] = field(default_factory=dict, init=False)

    def changed(self, texts: Mapping[Path, str]) -> Files:
        """The files as they would be with these texts."""
        return replace(self, unsaved={**self.unsaved, **texts})

    def __getitem__(self, path: Path) -> FileText:
        """A file that cannot be read as text is empty."""
        if path not in self._read:
            text = self.unsaved.get(path, "")
            with suppress(OSError, ValueError, RulebookError):
                if path not in self.unsaved and path.is_file():
                    with path.open("rb") as file:
                        text = decode(path.name, file.read(limits.FILE_BYTES)).text
                    text = text.removeprefix("\ufeff")  # editors do not count it
            self._read[path] = FileText(text, self.codec)
        return self._read[path]

    def source(self, path: Path) -> Source:
        """One file by itself, as the checker would see it."""
        return shared_source(str(path), tidied(self[path].text))

    def declarations(self, path: Path) -> Sequence[ast.Node]:
        """Those of one file that can be read, whatever is wrong with the others."""
        source = self.source(path)
        try:
            _, closing = header_lines(source) or (0, 0)
            return parsed(source, closing + 1).declarations
        except RulebookError:
            return []

    def is_game(self, path: Path) -> bool:
        """Whether it is a game or variant, and not a module, examples or a table."""
        try:
            return is_rules(path) and header_lines(self.source(path)) is not None
        except RulebookError:
            return True

    def loader(self, game: Path) -> tuple[FileLoader, str]:
        """The loader and key of a game. A module of the library gets a game that just uses it."""
        if is_inside(game, "stdlib"):
            loader, key = FileLoader.installed({}), "game/library.rules"
            loader.roots["stdlib"], loader.texts[key] = game.parent, _LIBRARY_USER + game.stem
        else:
            loader, key = loader_at(game)
        for path, text in self.unsaved.items():
            for name, root in loader.roots.items():
                if path.is_relative_to(root):
                    loader.texts[f"{name}/{path.relative_to(root).as_posix()}"] = text
        return CachingLoader(loader.texts, loader.roots), key

    def likely_readers(self, path: Path) -> list[Path]:
        """The games nearby that mention this file, or mention one that does. Nearest first."""
        folders = [path.parent, path.parent / "variants", *path.parents[1:3]]
        nearby: list[Path] = []
        for folder in folders:
            with suppress(OSError, ValueError):
                nearby += sorted(folder.glob("*.rules"))[: limits.FILES]
            nearby += [other for other in self.unsaved if other.parent == folder]
        reached = [path]
        for named in reached:
            reached += [
                other
                for other in dict.fromkeys(nearby)
                if other not in reached and named.stem.casefold() in self[other].text.casefold()
            ]
        return [found for found in reached if self.is_game(found)]
