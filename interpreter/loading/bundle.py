"""A rulebook with everything that it draws on: its bases, modules and tables."""

from __future__ import annotations

import contextlib
import os
import posixpath
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from ..base import limits
from ..base.diagnostics import Diagnostic, RulebookError, did_you_mean, mistake
from ..base.source import Source, Span
from ..base.text import nowhere, printable, quoted
from ..syntax import nodes as ast
from ..syntax.lexer import TokenBudget
from ..syntax.parser import SyntaxMistakes
from .cells import Cell
from .file_loader import FileLoader, key_beside, loader_for
from .header import FrontMatter, Header, header_allowance, header_lines, read_front_matter
from .shadowing import shadow
from .tables.headings import Reading
from .tables.reading import SUFFIXES, YAML_SUFFIXES, Table, read_table

if TYPE_CHECKING:
    from ..syntax.gaps import Gap

_MAIN = "main"  # the entry of `Bundle.files` that holds the rulebook's own key
# An entry of `Bundle.files`. Files stored without it have literal tables: see `Reading.literal`.
_TABLE_FORMAT = {"tables": "2"}
WORKBOOKS = (".xlsx", ".xlsm", ".ods")
_WHOLE_BUNDLE_LIMITS = ("too-many-files", "files-too-large", "too-many-words")
_NOT_WORTH_CHECKING = ("too-many-mistakes", "block-too-deep", "expression-too-deep", "use-cycle")


@dataclass(eq=False)
class Document:
    """One parsed `.rules` file."""

    source: Source
    header: Header | None  # modules and example files have none
    declarations: list[ast.Node]
    uses: list[Document]
    tables: dict[ast.Table, Table]  # by what is written after `from`
    strategies: Document | None = None  # the file that its header names so


@dataclass(eq=False)
class Bundle:
    """A game as it is written: parsed, with its tables read, but not yet checked."""

    name: str  # the file's name without `.rules`
    header: Header  # the variants' headers merged over their base's
    layers: list[Document]  # the base game first, then each variant of it
    examples: Document | None  # the last layer's `examples:` file
    files: dict[str, str]  # plain data from which `bundle_from_files` rebuilds all this
    paths: list[Path] = field(default_factory=list)  # the files read from disk
    warnings: list[Diagnostic] = field(default_factory=list)  # about how the files were read
    gaps: list[Gap] = field(default_factory=list)  # only in `BundleError.draft`


class BundleError(RulebookError):
    """Also says which files were looked for, so that a broken rulebook can be watched."""

    paths: tuple[Path, ...] = ()
    draft: Bundle | None = None  # what could be read, if that is fit to be checked


def load_bundle(game: str | os.PathLike[str]) -> Bundle:
    """Loads a bundled game by name, a `.rules` file, or a game's folder."""
    return bundle_from_loader(*loader_for(game))


def bundle_from_loader(loader: FileLoader, main: str) -> Bundle:
    """Loads the rulebook that has the key `main`."""
    return _Loader(loader, main).load()


def bundle_from_text(text: str, name: str = "game", files: dict[str, str] | None = None) -> Bundle:
    """Loads a rulebook that is not on disk. `files` are its neighbours, by path."""
    texts = {f"game/{path}": content for path, content in (files or {}).items()}
    main = f"game/{name}.rules"
    return _Loader(FileLoader.installed({**texts, main: text}), main).load()


def bundle_from_files(files: dict[str, str]) -> Bundle:
    """Rebuilds a bundle from its `files` alone, which may have been tampered with."""
    plain = isinstance(files, dict) and all(
        isinstance(key, str) and isinstance(text, str) for key, text in files.items()
    )
    main = files.get(_MAIN, "") if plain else ""
    if not main.lower().endswith(".rules") or main not in files or len(files) > limits.FILES + 2:
        message = "The copy of the rulebook in here is damaged."
        raise mistake("damaged-files", nowhere("rulebook"), message, "Use another copy.")
    return _Loader(FileLoader(files, {}), main, _TABLE_FORMAT.keys().isdisjoint(files)).load()


class _Loader:
    def __init__(self, loader: FileLoader, main: str, literal_tables: bool = False) -> None:
        self.loader, self.main, self.literal_tables = loader, main, literal_tables
        self.mistakes: list[Diagnostic] = []
        self.gaps: list[Gap] = []
        self.words = TokenBudget()
        self.header_values = header_allowance()
        self.module_keys: dict[tuple[str, str], str] = {}  # by name and rulebook
        self.cells = TokenBudget(of="cells in its tables")
        self.modules: dict[str, Document] = {}
        self.cells_again = TokenBudget(5 * limits.WORDS, "cells in tables that it reads again")
        self.tables: dict[Source, dict[Reading, Table]] = {}
        self.broken_tables: set[object] = set()  # each is reported once
        self.attributes: dict[str, tuple[ast.Attribute, ...]] = {}  # by the name of the kind
        self.using: list[str] = []  # the modules whose `use` lines are being followed
        self.layer_keys: list[str] = []

    @contextlib.contextmanager
    def going_on(self, without: ast.Node | None = None) -> Iterator[None]:
        """Notes a mistake and goes on, unless the bundle as a whole is beyond a limit."""
        try:
            yield
        except RulebookError as error:
            too_many = len(self.mistakes) > 3 * limits.MISTAKES
            if too_many or error.diagnostics[0].code in _WHOLE_BUNDLE_LIMITS:
                raise
            self.mistakes += error.diagnostics
            if without:
                self.leave_gap(without)

    def leave_gap(self, node: ast.Node) -> None:
        """Notes that a file which this declaration needs cannot be read."""
        from ..syntax.gaps import Gap

        self.gaps.append(Gap(node.span))

    def load(self) -> Bundle:
        bundle = None
        try:
            layers = self.layers()
            for layer, key in zip(layers, reversed(self.layer_keys), strict=False):
                if layer.header and (path := layer.header.strategies):
                    layer.strategies = self.companion(layer, key, "strategies", path)
            examples = None
            if layers and layers[-1].header and (path := layers[-1].header.examples):
                examples = self.companion(layers[-1], self.main, "examples", path)
            if layers and layers[-1].header:
                bundle = self.bundle(layers, examples)
        except RulebookError as error:
            self.mistakes += error.diagnostics
        if bundle and not self.mistakes:
            return bundle
        failure = BundleError(dict.fromkeys(self.mistakes))
        failure.paths = tuple(self.loader.paths)
        is_hopeless = any(found.code in _NOT_WORTH_CHECKING for found in self.mistakes)
        if not is_hopeless and len(self.gaps) <= limits.MISTAKES:
            failure.draft = bundle
        raise failure

    def bundle(self, layers: list[Document], examples: Document | None) -> Bundle:
        header = layers[-1].header
        assert header
        bundled = sum(key.startswith("rulebooks/") for key in self.layer_keys)
        own = [*layers[bundled:], *filter(None, [examples])] if bundled < len(layers) else []
        shadowed = shadow(layers[:bundled], own)
        files = {_MAIN: self.main} | {key: s.text for key, s in self.loader.sources.items()}
        name = printable(posixpath.basename(self.main)[: -len(".rules")])
        if self.tables and not self.literal_tables:
            files |= _TABLE_FORMAT
        tables = [table for readings in self.tables.values() for table in readings.values()]
        warnings = [
            *shadowed,
            *self.loader.warnings,
            *(found for t in tables for found in t.warnings),
        ]
        warnings = list(dict.fromkeys(warnings))
        return Bundle(name, header, layers, examples, files, self.loader.paths, warnings, self.gaps)

    def layers(self) -> list[Document]:
        """Follows `extends` to the base game, then loads each file from the base on."""
        chain: list[tuple[str, Source, FrontMatter | None]] = []
        key, span = self.main, nowhere(self.loader.name(self.main))
        complete = False
        with self.going_on():
            while not complete:
                source = self.loader.read(key, span, posixpath.dirname(key))
                self.layer_keys.append(key)
                chain.append((key, source, None))
                front = read_front_matter(source, self.header_values)
                chain[-1] = (key, source, front)
                if extends := front.cell("extends"):
                    key, span = self.base_key(key, extends), extends.span
                complete = extends is None
        layers: list[Document] = []
        header = None
        for key, source, matter in reversed(chain):
            layer = Document(source, None, [], [], {})
            layers.append(layer)
            with self.going_on():
                if complete and matter:
                    complete = False  # a variant cannot be judged against a broken base
                    header = layer.header = matter.over(header)
                    complete = True
            with self.going_on():
                if lines := header_lines(source):
                    self.fill(layer, key, lines[1] + 1, home=key)
        return layers

    def base_key(self, key: str, extends: Cell) -> str:
        """The key of the file that `extends` names in the file `key`."""
        written, folder = extends.text, posixpath.dirname(key)
        in_variants = posixpath.basename(folder) == "variants"
        if written.endswith(".rules"):
            upward = in_variants and written.startswith("../") and written.count("/") == 1
            base = key_beside(folder if upward else key, written[3 * upward :], extends.span)
            if not upward:
                self.loader.check_links(base, folder, extends.span)
            return self.unless_circular(base, extends)
        beside = key_beside(key, f"{written}.rules", extends.span)
        if in_variants and "/" not in written:
            for near in (key_beside(folder, f"{written}.rules", extends.span), beside):
                if near != key and self.loader.has(near):
                    return self.unless_circular(near, extends)
        games = self.loader.bundled_games()
        if written in games:
            return self.unless_circular(games[written], extends)
        hint = "Name a game from `rulewright list`, or a `.rules` file in this folder."
        hint = did_you_mean(written[:80], games, hint)
        if self.loader.has(beside):
            hint = f"For your own file, write {quoted(f'extends: {written}.rules')}."
        raise mistake("no-such-game", extends.span, f"There is no game {quoted(written)}.", hint)

    def unless_circular(self, base: str, extends: Cell) -> str:
        if base in self.layer_keys:
            message = f"Following {quoted(extends.text)} leads back to this rulebook."
            raise mistake("extends-cycle", extends.span, message, "Extend the base game instead.")
        return base

    def companion(self, layer: Document, home: str, setting: str, path: str) -> Document:
        """The file of examples or of strategies that the header of the file `home` names."""
        span = read_front_matter(layer.source, validate=False).fields[setting].span
        key = key_beside(home, path, span)
        source = self.loader.read(key, span, posixpath.dirname(home))
        if header_lines(source):
            message = f"{quoted(path)} has a header, like a game."
            raise mistake("stray-header", span, message, f"A file of {setting} has no header.")
        document = Document(source, None, [], [], {})
        self.fill(document, key, 1, home)
        return document

    def fill(self, document: Document, key: str, first_line: int, home: str) -> None:
        """Parses a file and loads what it names. `home` is the rulebook that led to it."""
        try:
            document.declarations = self.loader.parse(document.source, first_line, self.words)
        except SyntaxMistakes as error:
            if len(self.mistakes) > 3 * limits.MISTAKES:
                raise
            document.declarations = list(error.declarations)
            self.mistakes += error.diagnostics
            self.gaps += error.gaps
        for node in document.declarations:
            for name in node.modules if isinstance(node, ast.Use) else ():
                with self.going_on(without=node):
                    module = self.module(name, home)
                    if module not in document.uses:
                        document.uses.append(module)
            if isinstance(node, ast.Kind):
                self.attributes[node.name.text] = node.attributes
        for node in document.declarations:
            if isinstance(node, ast.Kind | ast.KindChange | ast.Board) and (clause := node.table):
                kind = (node.kind if isinstance(node, ast.Board) else node.name).text
                attributes = self.attributes.get(kind, ())
                with self.going_on():
                    reading = Reading.of(node, clause, kind, attributes, self.literal_tables)
                    if table := self.table(key, clause.path.text, clause.path.span, reading):
                        document.tables[clause] = table
            elif isinstance(node, ast.Chart) and (clause := node.table):
                with self.going_on():
                    reading = Reading.of_chart(node, clause)
                    if table := self.table(key, clause.path.text, clause.path.span, reading):
                        document.tables[clause] = table
        written, document.declarations = document.declarations, []
        for node in written:
            if any(isinstance(p, ast.Table) and p not in document.tables for p in node.children):
                self.leave_gap(node)
            else:
                document.declarations.append(node)

    def module(self, name: ast.Name, home: str) -> Document:
        if (name.text, home) not in self.module_keys:
            self.module_keys[name.text, home] = self.module_key(name, home)
        key = self.module_keys[name.text, home]
        if key in self.using:
            message = f"The module `{name.text}` ends up using itself."
            hint = "Move what the modules share into a third one."
            raise mistake("use-cycle", name.span, message, hint)
        if key not in self.modules:
            if len(self.using) >= limits.CALL_DEPTH:
                message = f"Modules use one another more than {limits.CALL_DEPTH} deep."
                raise mistake("too-many-files", name.span, message, "Merge some of them.")
            source = self.loader.read(key, name.span, posixpath.dirname(key))
            self.modules[key] = Document(source, None, [], [], {})
            self.using.append(key)
            self.fill(self.modules[key], key, 1, home)
            self.using.pop()
        return self.modules[key]

    def module_key(self, name: ast.Name, home: str) -> str:
        """Looks beside the rulebook `home`, then beside its base, then in the standard library."""
        folders = [posixpath.dirname(home), "stdlib"]
        if posixpath.basename(folders[0]) == "variants":
            folders.insert(1, posixpath.dirname(folders[0]))
        message = f"There is no module {quoted(name.text)}."
        for folder in folders:
            key = f"{folder}/{name.text}.rules"
            if self.loader.has(key):
                if not header_lines(self.loader.read(key, name.span, folder)):
                    return key
                if key not in self.layer_keys:
                    del self.loader.sources[key]  # or that other game would be copied into saves
                message = f"`{name.text}.rules` has a header, so it is a game and not a module."
        files = [file for folder in folders for file in self.loader.neighbours(folder)]
        known = {file.removesuffix(".rules") for file in files if file.endswith(".rules")}
        hint = f"Put {quoted(f'{name.text}.rules')}, without a header, beside the rulebook."
        hint = did_you_mean(name.text[:80], known - {name.text}, hint)
        raise mistake("no-such-module", name.span, message, hint)

    def table(self, owner: str, written: str, span: Span, reading: Reading) -> Table | None:
        """The table that the file `owner` names. None if it was reported as broken already."""
        key, within = key_beside(owner, written, span), posixpath.dirname(owner)
        if not key.lower().endswith(SUFFIXES + WORKBOOKS):
            message = f"{quoted(written)} is not a kind of table that can be read."
            hint = "Save it as `.xlsx`, `.ods`, `.csv` or `.yaml`."
            raise mistake("not-a-table", span, message, hint)
        if reading.sheet and not key.lower().endswith(YAML_SUFFIXES + WORKBOOKS):
            message = f"{quoted(written)} has no sheets."
            raise mistake("no-such-sheet", reading.sheet.span, message, "Remove `sheet`.")
        place = (key, reading.sheet and reading.sheet.text)
        if place in self.broken_tables:
            return None
        self.broken_tables.add(place)
        if key.lower().endswith(WORKBOOKS):
            reading = replace(reading, is_sheet=True)
            source = self.loader.read_sheet(key, reading, span, within)
        else:
            source = self.loader.read(key, span, within)
        readings = self.tables.setdefault(source, {})
        if reading not in readings:
            budget = self.cells_again if readings else self.cells
            readings[reading] = read_table(source, budget, reading)
        self.broken_tables.remove(place)
        return readings[reading]
