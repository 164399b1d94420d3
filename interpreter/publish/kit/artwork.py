"""Reads the files that a table's `picture` column names. Nothing else ever opens them."""

from __future__ import annotations

import io
import posixpath
import re
import warnings
from collections.abc import Iterator

from PIL import Image, ImageOps

from ...base import limits
from ...base.diagnostics import Diagnostic, RulebookError, did_you_mean, mistake
from ...base.folders import digest
from ...base.text import quoted
from ...check.declarations.kinds import member_named
from ...check.declarations.scopes import documents
from ...check.rulebook import Rules
from ...loading.cells import Cell
from ...loading.file_loader import FileLoader, key_beside
from ...syntax import nodes as ast

_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF")
_FILE = re.compile(r"\.(png|jpe?g|webp|gif|bmp|tiff?|svg|pdf|psd|heic|avif)$", re.IGNORECASE)
_LONGEST_SIDE = 600  # pixels; about 280 to the inch on a card


def read_pictures(
    rules: Rules, loader: FileLoader
) -> tuple[dict[tuple[str, str], str], dict[str, bytes]]:
    """A made-up file name by kind and member, and each such file. Raises RulebookError."""
    names, files, by_key, mistakes = {}, {}, dict[str, str](), list[Diagnostic]()
    for member, (owner, cell) in dict(_cells(rules, loader)).items():
        try:
            key = key_beside(owner, cell.text, cell.span)
            if key not in by_key:
                loader.check_links(key, posixpath.dirname(owner), cell.span)
                data = _reduced(loader, key, cell)
                by_key[key] = f"{digest(data)[:16]}.jpg"
                files[by_key[key]] = data
            names[member] = by_key[key]
        except RulebookError as error:
            mistakes += error.diagnostics
    if mistakes:
        raise RulebookError(mistakes[: limits.MISTAKES])
    return names, files


def _cells(rules: Rules, loader: FileLoader) -> Iterator[tuple[tuple[str, str], tuple[str, Cell]]]:
    """The column may instead be an attribute of the game's own, or notes that name no file."""
    keys = {loader.name(key): key for key in rules.bundle.files}
    kinds = {kind.name: kind for kind in rules.checker.kinds}
    for document in documents(rules.bundle.layers):
        for node in document.declarations:
            if not isinstance(node, ast.Kind | ast.KindChange) or not node.table:
                continue
            kind, table = kinds.get(node.name.text), document.tables[node.table]
            if not kind or "picture" in kind.attributes or "picture" not in table.columns:
                continue
            rows = [row.cells for row in table.rows if not row.cells["picture"].is_blank]
            for row in rows if any(_FILE.search(row["picture"].text) for row in rows) else ():
                member = kind.members[member_named(kind, row["name"].text, row["name"].span)]
                if not member.removed:
                    yield (kind.name, member.name), (keys[document.source.name], row["picture"])


def _reduced(loader: FileLoader, key: str, cell: Cell) -> bytes:
    """As a JPEG that is upright, on white, and no larger than a card needs."""
    path, name = loader.path(key), quoted(cell.text)
    if path is None or not loader.has(key):
        folder, file = posixpath.split(key)
        hint = "Put it in the rulebook's folder, or empty this cell."
        hint = did_you_mean(file[:80], loader.neighbours(folder), hint)
        raise mistake("missing-file", cell.span, f"There is no picture {name}.", hint)
    loader.paths.append(path)
    smaller = f"Save a smaller copy: {_LONGEST_SIDE} pixels across is enough for a card."
    too_many = f"{name} has more than {limits.PICTURE_PIXELS:,} pixels."
    try:
        if not path.is_file():
            raise OSError
        if path.stat().st_size > limits.PICTURE_BYTES:
            message = f"{name} is larger than {limits.PICTURE_BYTES:,} bytes."
            raise mistake("file-too-large", cell.span, message, smaller)
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=_FORMATS) as image:
            if image.width * image.height > limits.PICTURE_PIXELS:
                raise mistake("file-too-large", cell.span, too_many, smaller)
            image.draft("RGB", (_LONGEST_SIDE, _LONGEST_SIDE))
            mode = "RGBA" if image.has_transparency_data else "RGB"
            upright = ImageOps.exif_transpose(image).convert(mode)
    except Image.DecompressionBombError:
        raise mistake("file-too-large", cell.span, too_many, smaller) from None
    except (OSError, SyntaxError, ValueError):
        message = f"{name} cannot be read as a picture."
        raise mistake("unreadable-file", cell.span, message, "Save it as a PNG or JPEG.") from None
    upright.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    flat, output = upright, io.BytesIO()
    if mode == "RGBA":
        flat = Image.new("RGB", upright.size, "white")
        flat.paste(upright, mask=upright)
    flat.save(output, "JPEG", quality=90)
    return output.getvalue()
