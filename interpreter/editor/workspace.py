"""The open files, the games that they are part of, and what to say of each."""

from __future__ import annotations

import os
from pathlib import Path
from urllib.parse import quote

from lsprotocol import types as lsp
from pygls import uris
from pygls.workspace import PositionCodec

from ..base.diagnostics import Diagnostic
from ..base.source import Span
from ..loading.bundle import WORKBOOKS
from .analysis import Analysis
from .files import Files, is_rules
from .index import Mention

_NO_FOLDER = Path(os.path.abspath(os.devnull))  # nothing can lie beside a file in here


class Workspace:
    """Keeps each game's analysis until one of its files changes."""

    def __init__(self, codec: PositionCodec) -> None:
        self.files = Files({}, codec)
        self._uris: dict[Path, str] = {}  # of the open files, as the editor spells them
        self._analyses: dict[Path, Analysis] = {}

    def path(self, uri: str) -> Path:
        """The file of a URI. Text that has never been saved gets a folder to itself."""
        name = uris.to_fs_path(uri)
        return Path(name) if name else _NO_FOLDER / quote(uri, safe="") / "untitled.rules"

    def uri(self, path: Path) -> str:
        """The URI of a file."""
        return self._uris.get(path) or uris.from_fs_path(os.path.abspath(path)) or path.as_uri()

    def update(self, uri: str, text: str | None) -> None:
        """Takes a file's new text, or None once it is closed."""
        path, unsaved = self.path(uri), dict(self.files.unsaved)
        if text is None:
            unsaved.pop(path, None)
            self._uris.pop(path, None)
        else:
            unsaved[path], self._uris[path] = text, uri
        self.files = Files(unsaved, self.files.codec)
        self._analyses = {game: a for game, a in self._analyses.items() if path not in a.paths}

    def reread(self) -> None:
        """Forgets all that was read from disk."""
        self.files, self._analyses = self.files.changed({}), {}

    def analysis(self, game: Path) -> Analysis:
        """That of a game, as far as it has got."""
        if game not in self._analyses:
            self._analyses[game] = Analysis(game, self.files)
        return self._analyses[game]

    def readers(self, path: Path) -> list[Analysis]:
        """The games nearby that read a file, variants too."""
        likely = map(self.analysis, self.files.likely_readers(path))
        return [analysis for analysis in likely if path in analysis.paths]

    def game_of(self, path: Path) -> Analysis | None:
        """The game by which a file is judged. A file of rules that none reads stands alone."""
        if self.files.is_game(path):
            return self.analysis(path)
        likely = map(self.analysis, self.files.likely_readers(path))
        broken = None  # a game whose mistake may be all that keeps it from reading the file
        for analysis in likely:
            if path in analysis.paths:
                return analysis
            broken = broken or (analysis if analysis.unread else None)
        return (broken or self.analysis(path)) if is_rules(path) else None

    def mention(self, uri: str, position: lsp.Position) -> tuple[Analysis, Mention] | None:
        """The name at a position, with its game."""
        path = self.path(uri)
        analysis, text = self.game_of(path), self.files[path]
        if not analysis or not analysis.index:
            return None
        found = analysis.index.at(analysis.source_at(path), *text.place(text.offset_at(position)))
        return (analysis, found) if found else None

    def location(self, span: Span, analysis: Analysis) -> lsp.Location:
        """Where a span is. A workbook is not text, so the line that names it stands in."""
        path = analysis.path_of(span.source)
        if path.name.lower().endswith(WORKBOOKS):
            return self._naming(path, analysis)
        return lsp.Location(self.uri(path), analysis.files[path].range(span))

    def _naming(self, path: Path, analysis: Analysis) -> lsp.Location:
        """Where a game's own file names another, or else its start."""
        text = analysis.files[analysis.game]
        start = text.text.find(path.name)
        ends = (start, start + len(path.name)) if start >= 0 else (0, 0)
        return lsp.Location(self.uri(analysis.game), lsp.Range(*map(text.position, ends)))

    def message(self, found: Diagnostic, analysis: Analysis) -> tuple[str, lsp.Diagnostic]:
        """A diagnostic as the editor shows it, and the URI of the file that it stands in."""
        path, where = analysis.path_of(found.span.source), self.location(found.span, analysis)
        row = f"{Path(found.span.source.name).name} row {found.span.line}: "
        is_error = found.severity == "error"
        return where.uri, lsp.Diagnostic(
            where.range,
            f"{row * (where.uri != self.uri(path))}{found.message}\n{found.hint}",
            lsp.DiagnosticSeverity.Error if is_error else lsp.DiagnosticSeverity.Warning,
            found.code,
            source="rulewright",
        )

    def behind(self, shown: lsp.Diagnostic, path: Path, analysis: Analysis) -> Diagnostic | None:
        """The mistake that the editor shows in a file, if it is still there."""
        while True:
            for found in analysis.diagnostics():
                if found.code == shown.code and analysis.path_of(found.span.source) == path:
                    where = self.location(found.span, analysis).range
                    if where.start.line == shown.range.start.line and found.hint in shown.message:
                        return found
            if analysis.is_finished:
                return None
            analysis.step()

    def messages(self, analysis: Analysis) -> dict[str, list[lsp.Diagnostic]]:
        """By URI. The game's own file also points to each other file that has a mistake."""
        own = self.uri(analysis.game)
        by_uri: dict[str, list[lsp.Diagnostic]] = {own: []}
        pointed = {own}
        for found in analysis.diagnostics():
            uri, message = self.message(found, analysis)
            by_uri.setdefault(uri, []).append(message)
            if found.severity == "error" and uri not in pointed:
                pointed.add(uri)
                path, there = self.path(uri), lsp.Location(uri, message.range)
                pointer = lsp.Diagnostic(
                    self._naming(path, analysis).range,
                    f"{path.name} line {found.span.line}: {found.message}",
                    message.severity,
                    found.code,
                    source=message.source,
                    related_information=[lsp.DiagnosticRelatedInformation(there, found.hint)],
                )
                by_uri[own].append(pointer)
        return by_uri
