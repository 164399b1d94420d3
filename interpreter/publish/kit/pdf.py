"""A kit as a PDF."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from ...base.text import quoted
from ..document.parts import Aside, Gallery, Part, Section
from ..pictures.shapes import Label, Picture
from .changes import ATTACHMENT, Inventory
from .contents import Kit
from .sheets import imposed
from .typesetting import is_of_cards, missing_letters, plain, typesetter

Paper = Literal["a4", "letter"]
_LEGIBLE = 1.5  # millimetres, the size of the smallest letters on a token or tile


@dataclass(frozen=True)
class Printed:
    """A finished PDF, and what its designer should know of it."""

    pdf: bytes
    pages: int
    warnings: list[str]


def as_pdf(kit: Kit, inventory: Inventory, paper: Paper, backs: bool) -> Printed:
    """`inventory` is of the whole kit, and is attached so that a later one can be compared."""
    sheets, manual = imposed(kit.pieces), kit.manual
    pages = [
        (sheet, {kit.pieces[n].group: 0 for b in sheet.blocks for n in b.pieces})
        for sheet in sheets
    ]
    in_order = [group for _, groups in pages for group in groups]
    data = plain(
        {
            "kit": replace(kit, pictures={}, manual=None),
            "manual": manual and replace(manual, sections=_compact(manual.sections)),
            "groups": sorted(kit.groups.items(), key=lambda group: in_order.index(group[0])),
            "sheets": [
                {"blocks": sheet.blocks, "used": sheet.used, "groups": list(groups)}
                for sheet, groups in pages
            ],
            "paper": "us-letter" if paper == "letter" else paper,
            "backs": backs,
        }
    )
    files = {**kit.pictures, ATTACHMENT: inventory.encode()}
    with typesetter("kit.typ", data, files) as compiler:
        pdf = compiler.compile(format="pdf", pdf_tags=False)
        found = json.loads(compiler.query("metadata", field="value"))
    assert isinstance(pdf, bytes)
    count = next(each["pages"] for each in found if "pages" in each)
    return Printed(pdf, count, warnings_of(kit, data, found))


def warnings_of(kit: Kit, data: object, found: Sequence[dict[str, str]]) -> list[str]:
    """`found` is what the templates noted while they set `data`."""
    warnings = [
        f"The words on {quoted(title)} do not fit, and are cut short. Shorten them."
        for title in dict.fromkeys(each["overfull"] for each in found if "overfull" in each)
    ]
    warnings += [
        f"The words on {quoted(piece.title)} are too small to read. Shorten them."
        for piece in kit.pieces
        if isinstance(piece.front, Picture)
        if any(isinstance(s, Label) and s.size < _LEGIBLE for s in piece.front.shapes)
    ]
    if letters := missing_letters(data):
        shown = " ".join(letters[:20]) + f" and {len(letters) - 20} more" * (len(letters) > 20)
        cure = "Install a font that has them, such as one of the Noto family."
        warnings.append(f"No font on this computer has {shown}, so they print as boxes. {cure}")
    return warnings


def _compact(parts: Sequence[Part]) -> list[Section]:
    return [replace(each, parts=_listed(each.parts)) for each in parts if isinstance(each, Section)]


def _listed(parts: Sequence[Part]) -> list[Part]:
    """With the cards in tables, which take far less paper than their pictures."""
    found: list[Part] = []
    for part in parts:
        if isinstance(part, Section | Aside):
            found.append(replace(part, parts=_listed(part.parts)))
        elif isinstance(part, Gallery):
            found += part.in_words if is_of_cards(part) else [replace(part, in_words=[])]
        else:
            found.append(part)
    return found
