"""Runs Typst on the templates in this folder. A game's words reach it only as JSON."""

from __future__ import annotations

import dataclasses
import json
import shutil
import tempfile
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import typst

from ...base.text import printable
from ..document.parts import Gallery, Point, Table
from ..pictures.shapes import Picture
from ..pictures.svg import as_svg

_NO_LETTER = "\u0378"  # unassigned, so every font lacks it
_UNSEEN = ("Cf", "Mc", "Me", "Mn", "Zs")  # sorts of character that have no shape when alone
_SMALL = 32  # millimetres; no board is as narrow as this, and no picture of a card is wider


def plain(thing: object) -> object:
    """As JSON data, in which each record says what it `is`."""
    if isinstance(thing, str):
        return printable(thing)
    if isinstance(thing, list | tuple):
        return [plain(each) for each in thing]
    if isinstance(thing, dict):
        return {key: plain(each) for key, each in thing.items()}
    if isinstance(thing, Picture):
        return {"is": "Picture", "width": thing.width, "height": thing.height, "svg": as_svg(thing)}
    if dataclasses.is_dataclass(thing):
        found = {f.name: plain(getattr(thing, f.name)) for f in dataclasses.fields(thing)}
        if isinstance(thing, Point):
            found["numbered"] = thing.numbered
        elif isinstance(thing, Table):
            found["filled"] = plain(thing.filled())
        return {"is": type(thing).__name__, **found}
    return thing


def is_of_cards(gallery: Gallery) -> bool:
    """Whether it pictures cards that it can also list. A kit has the cards themselves."""
    return bool(gallery.in_words) and all(f.picture.width <= _SMALL for f in gallery.figures)


@contextmanager
def typesetter(template: str, data: object, files: Mapping[str, bytes]) -> Iterator[typst.Compiler]:
    """It sees only a folder with the templates, `data.json` and these files."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for source in Path(__file__).parent.glob("*.typ"):
            shutil.copyfile(source, folder / source.name)
        for file, content in {**files, "data.json": json.dumps(data).encode()}.items():
            (folder / file).write_bytes(content)
        yield typst.Compiler(folder / template, root=folder)


def images(compiler: typst.Compiler, pixels_per_inch: float) -> list[bytes]:
    """Each page as a PNG."""
    pages = compiler.compile(format="png", ppi=pixels_per_inch) or []
    return pages if isinstance(pages, list) else [pages]


def missing_letters(data: object) -> list[str]:
    """Those that no font has: each is drawn just as a letter that does not exist is."""
    used = set(json.dumps(data, ensure_ascii=False))
    letters = sorted(c for c in used if ord(c) > 255 and unicodedata.category(c) not in _UNSEEN)
    if not letters:
        return []
    with typesetter("letters.typ", [_NO_LETTER, *letters], {}) as compiler:
        blank, *drawn = images(compiler, 72)
    return [letter for letter, image in zip(letters, drawn, strict=True) if image == blank]
