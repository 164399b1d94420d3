"""Checks the open files after each edit, and tells the editor what has changed."""

from __future__ import annotations

import asyncio
import logging
from pathlib import Path

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer

from .analysis import Analysis
from .workspace import Workspace

_PAUSE = 0.03  # seconds in which the next key may come, before checking starts
BREATH = 0.001  # between passes, so that waiting requests are read and answered
_FAULT = "Rulewright could not check this. That is a fault in Rulewright, not in your game."


class Publisher:
    """Only the newest edit is followed up."""

    def __init__(self, server: LanguageServer, workspace: Workspace) -> None:
        self.server, self.workspace = server, workspace
        self._found: dict[Path, dict[str, list[lsp.Diagnostic]]] = {}  # by game, then by URI
        self._shown: dict[str, list[lsp.Diagnostic]] = {}
        self._task: asyncio.Task[None] | None = None

    def refresh(self, edited: Path | None = None, line: int = 0) -> None:
        """Starts checking afresh, from the line that was edited."""
        if self._task:
            self._task.cancel()
        self._task = asyncio.create_task(self._check(edited, line))

    async def _check(self, edited: Path | None, line: int) -> None:
        await asyncio.sleep(_PAUSE)
        workspace, games = self.workspace, set[Path]()
        for path in sorted(workspace.files.unsaved, key=lambda path: path != edited):
            try:
                if (analysis := workspace.game_of(path)) and analysis.game not in games:
                    games.add(analysis.game)
                    await self._follow(analysis, path, line if path == edited else 0)
            except Exception:
                logging.getLogger(__name__).exception("Checking %s failed.", path)
                start = lsp.Range(lsp.Position(0, 0), lsp.Position(0, 0))
                self._found[path] = {workspace.uri(path): [lsp.Diagnostic(start, _FAULT)]}
                games.add(path)
        self._found = {game: found for game, found in self._found.items() if game in games}
        self._publish()

    async def _follow(self, analysis: Analysis, path: Path, line: int) -> None:
        """Until the last pass, other files keep their old messages, which spares them a flicker."""
        uri = self.workspace.uri(path)
        analysis.prefer(path, line)
        while not analysis.is_finished:
            analysis.step()
            so_far = self.workspace.messages(analysis).get(uri, [])
            self._found.setdefault(analysis.game, {})[uri] = so_far
            self._publish()
            await asyncio.sleep(BREATH)
        self._found[analysis.game] = {uri: []} | self.workspace.messages(analysis)
        self._publish()

    def _publish(self) -> None:
        merged: dict[str, list[lsp.Diagnostic]] = {uri: [] for uri in self._shown}
        for by_uri in self._found.values():
            for uri, messages in by_uri.items():
                kept = merged.setdefault(uri, [])
                kept += [message for message in messages if message not in kept]
        for uri, messages in merged.items():
            if messages != self._shown.get(uri):
                self.server.text_document_publish_diagnostics(
                    lsp.PublishDiagnosticsParams(uri, messages)
                )
        self._shown = merged
