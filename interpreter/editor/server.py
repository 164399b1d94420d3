"""Answers an editor's requests, by the Language Server Protocol."""

from __future__ import annotations

import asyncio
import os
from collections.abc import Mapping, Sequence
from functools import cached_property
from importlib.metadata import version
from pathlib import Path

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from ..base.diagnostics import RulebookError
from ..loading.bundle import WORKBOOKS
from ..loading.tables.reading import SUFFIXES
from ..machine.examples import run_examples
from ..publish.formatter import formatted
from ..syntax import nodes as ast
from . import references
from .analysis import Analysis
from .completion import completions
from .files import is_rules
from .fixes import quick_fixes
from .hover import hover
from .index import Mention
from .outline import outline
from .positions import Edit
from .publisher import BREATH, Publisher
from .signatures import signature_help
from .workspace import Workspace

RUN_EXAMPLE = "rulewright.runExample"
_MOST_MENDED = 3  # messages for which cures are tried at once


class Server(LanguageServer):
    """The editor sends a file's whole text at each edit, since rulebooks are short."""

    def __init__(self) -> None:
        super().__init__("rulewright", version("rulewright"), lsp.TextDocumentSyncKind.Full)

    @cached_property
    def games(self) -> Workspace:
        """Made once the editor has said how it counts columns."""
        return Workspace(self.workspace.position_codec)

    @cached_property
    def publisher(self) -> Publisher:
        """Sends the diagnostics."""
        return Publisher(self, self.games)

    def cursor(self, document: lsp.TextDocumentIdentifier, at: lsp.Position) -> tuple[Path, int]:
        """A file, and an offset in it."""
        path = self.games.path(document.uri)
        return path, self.games.files[path].offset_at(at)

    def edit(self, edits: Mapping[Path, Sequence[Edit]]) -> lsp.WorkspaceEdit:
        """Edits to several files, for the editor to make."""
        games = self.games
        return lsp.WorkspaceEdit(
            {games.uri(p): list(map(games.files[p].text_edit, edits[p])) for p in edits}
        )

    def sharing(self, analysis: Analysis, mention: Mention) -> list[Analysis]:
        """This game, and the others nearby that can name the same thing."""
        home = mention.symbol.home
        path = analysis.path_of(home.source) if home else None
        is_near = path and any(map(path.is_relative_to, analysis.game.parents[:2]))
        others = self.games.readers(path) if path and is_near else []
        return list(dict.fromkeys([analysis, *others]))


server = Server()


@server.feature(lsp.INITIALIZED)
def _watch_files(ls: Server, _: lsp.InitializedParams) -> None:
    """Asks to be told when another program, such as a spreadsheet, saves a file."""
    offered = ls.client_capabilities.workspace
    watching = offered.did_change_watched_files if offered else None
    if watching and watching.dynamic_registration:
        endings = ",".join(suffix[1:] for suffix in (".rules", *SUFFIXES, *WORKBOOKS))
        options = lsp.DidChangeWatchedFilesRegistrationOptions(
            [lsp.FileSystemWatcher(f"**/*.{{{endings}}}")]
        )
        wish = lsp.Registration("files", lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
        ls.client_register_capability(lsp.RegistrationParams([wish]))


@server.feature(lsp.TEXT_DOCUMENT_DID_OPEN)
def _opened(ls: Server, params: lsp.DidOpenTextDocumentParams) -> None:
    ls.games.update(params.text_document.uri, params.text_document.text)
    ls.publisher.refresh(ls.games.path(params.text_document.uri))


@server.feature(lsp.TEXT_DOCUMENT_DID_CHANGE)
def _changed(ls: Server, params: lsp.DidChangeTextDocumentParams) -> None:
    uri = params.text_document.uri
    path, text = ls.games.path(uri), ls.workspace.get_text_document(uri).source
    same = os.path.commonprefix([ls.games.files[path].text, text])
    ls.games.update(uri, text)
    ls.publisher.refresh(path, same.count("\n") + 1)


@server.feature(lsp.TEXT_DOCUMENT_DID_CLOSE)
def _closed(ls: Server, params: lsp.DidCloseTextDocumentParams) -> None:
    ls.games.update(params.text_document.uri, None)
    ls.publisher.refresh()


@server.feature(lsp.TEXT_DOCUMENT_DID_SAVE)
@server.feature(lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES)
def _saved(ls: Server, _: object) -> None:
    ls.games.reread()
    ls.publisher.refresh()


@server.feature(lsp.TEXT_DOCUMENT_COMPLETION, lsp.CompletionOptions(trigger_characters=["."]))
def _complete(ls: Server, params: lsp.CompletionParams) -> list[lsp.CompletionItem]:
    path, offset = ls.cursor(params.text_document, params.position)
    files = ls.games.files
    if not is_rules(path):
        return []
    reader = None if files.is_game(path) else ls.games.game_of(path)
    return completions(files, reader.game if reader else path, path, offset)


@server.feature(lsp.TEXT_DOCUMENT_SIGNATURE_HELP, lsp.SignatureHelpOptions(["(", "[", ","]))
def _sign(ls: Server, params: lsp.SignatureHelpParams) -> lsp.SignatureHelp | None:
    path, offset = ls.cursor(params.text_document, params.position)
    analysis = ls.games.game_of(path) if is_rules(path) else None
    return signature_help(analysis, path, offset) if analysis else None


@server.feature(lsp.TEXT_DOCUMENT_HOVER)
def _hover(ls: Server, params: lsp.HoverParams) -> lsp.Hover | None:
    if not (found := ls.games.mention(params.text_document.uri, params.position)):
        return None
    analysis, mention = found
    assert analysis.index
    words = lsp.MarkupContent(lsp.MarkupKind.Markdown, hover(mention.symbol, analysis.index))
    return lsp.Hover(words, ls.games.location(mention.span, analysis).range)


@server.feature(lsp.TEXT_DOCUMENT_DEFINITION)
def _definition(ls: Server, params: lsp.DefinitionParams) -> lsp.Location | None:
    found = ls.games.mention(params.text_document.uri, params.position)
    home = found[1].symbol.home if found else None
    return ls.games.location(home, found[0]) if found and home else None


@server.feature(lsp.TEXT_DOCUMENT_REFERENCES)
def _references(ls: Server, params: lsp.ReferenceParams) -> list[lsp.Location] | None:
    if not (found := ls.games.mention(params.text_document.uri, params.position)):
        return None
    analysis, mention = found
    home = mention.symbol.home
    places = references.references(mention.symbol, analysis, ls.sharing(analysis, mention))
    return [
        ls.games.location(span, game)
        for game, span in places
        if params.context.include_declaration or str(span) != str(home)
    ]


def _refusal(error: Exception) -> JsonRpcException:
    return JsonRpcException(str(error), lsp.LSPErrorCodes.RequestFailed.value)


@server.feature(lsp.TEXT_DOCUMENT_PREPARE_RENAME)
def _prepare_rename(ls: Server, params: lsp.PrepareRenameParams) -> lsp.Range | None:
    if not (found := ls.games.mention(params.text_document.uri, params.position)):
        return None
    try:
        references.check_renamable(found[1].symbol, found[0])
    except references.CannotRename as error:
        raise _refusal(error) from None
    return ls.games.location(found[1].span, found[0]).range


@server.feature(lsp.TEXT_DOCUMENT_RENAME)
def _rename(ls: Server, params: lsp.RenameParams) -> lsp.WorkspaceEdit | None:
    ls.games.reread()  # an edit to a file that has changed on disk would land in the wrong place
    if not (found := ls.games.mention(params.text_document.uri, params.position)):
        return None
    analysis, mention = found
    try:
        games = ls.sharing(analysis, mention)
        return ls.edit(references.rename(mention.symbol, params.new_name, analysis, games))
    except references.CannotRename as error:
        raise _refusal(error) from None


@server.feature(lsp.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
def _outline(ls: Server, params: lsp.DocumentSymbolParams) -> list[lsp.DocumentSymbol]:
    path = ls.games.path(params.text_document.uri)
    return outline(ls.games.files, path) if is_rules(path) else []


@server.feature(lsp.TEXT_DOCUMENT_FORMATTING)
def _format(ls: Server, params: lsp.DocumentFormattingParams) -> list[lsp.TextEdit] | None:
    """A file that cannot be parsed is left quietly, since editors format at every save."""
    path = ls.games.path(params.text_document.uri)
    file = ls.games.files[path]
    try:
        text = formatted(path.name, file.text) if is_rules(path) else file.text
    except RulebookError:
        return None
    return [file.text_edit(edit) for edit in file.edits_to(text)]


def _runners(ls: Server, uri: str) -> list[lsp.CodeLens]:
    """For each example of a file, the command that runs it."""
    path, lenses = ls.games.path(uri), []
    for node in ls.games.files.declarations(path) if is_rules(path) else ():
        if isinstance(node, ast.Example):
            start = ls.games.files[path].range(node.span).start
            run = lsp.Command("Run example", RUN_EXAMPLE, arguments=[uri, node.span.line])
            lenses.append(lsp.CodeLens(lsp.Range(start, start), run))
    return lenses


@server.feature(lsp.TEXT_DOCUMENT_CODE_LENS)
def _lenses(ls: Server, params: lsp.CodeLensParams) -> list[lsp.CodeLens]:
    return _runners(ls, params.text_document.uri)


@server.feature(lsp.TEXT_DOCUMENT_CODE_ACTION)
async def _actions(ls: Server, params: lsp.CodeActionParams) -> list[lsp.CodeAction | lsp.Command]:
    uri, path = params.text_document.uri, ls.games.path(params.text_document.uri)
    actions: list[lsp.CodeAction | lsp.Command] = []
    for lens in [] if params.context.only else _runners(ls, uri):
        if lens.command and lens.range.start.line == params.range.start.line:
            actions.append(lens.command)
    text = ls.games.files[path].text
    for shown in params.context.diagnostics[:_MOST_MENDED]:
        await asyncio.sleep(BREATH)  # trying cures takes time, and typing comes first
        if ls.games.files[path].text != text:
            return []
        analysis = ls.games.game_of(path) if shown.source == "rulewright" else None
        if analysis and (found := ls.games.behind(shown, path, analysis)):
            for title, edit in quick_fixes(analysis, found):
                made = ls.edit({path: [edit]})
                actions.append(
                    lsp.CodeAction(title, lsp.CodeActionKind.QuickFix, [shown], edit=made)
                )
    return actions


@server.command(RUN_EXAMPLE)
async def _run_example(ls: Server, uri: str, line: int) -> bool:
    """Says how it went, and marks the line that failed until the next edit."""
    path = ls.games.path(uri)
    analysis = ls.games.game_of(path)
    passed, said = False, "There is no example here that can be run. Mend the mistakes first."
    if analysis and analysis.bundle and (node := analysis.example_at(path, line)):
        try:
            (outcome,) = await asyncio.to_thread(run_examples, analysis.bundle, node)
        except RulebookError as error:
            said = f"The example was not run. {error.diagnostics[0].message}"
        else:
            passed, said = not outcome.failure, f'"{outcome.title}" passed.'
            if failure := outcome.failure:
                said = f'"{outcome.title}" failed at line {failure.span.line}. {failure.message}'
                analysis.failed_examples[node.span] = failure
                ls.publisher.refresh()
    level = lsp.MessageType.Info if passed else lsp.MessageType.Error
    # VS Code would make a link of `[words](command:...)`.
    ls.window_show_message(lsp.ShowMessageParams(level, said.replace("](", "] (")))
    return passed
