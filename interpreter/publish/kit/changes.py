"""What must be printed to turn one kit into another."""

from __future__ import annotations

import json
import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pypdf import PdfReader
from pypdf.errors import PyPdfError

from ...base.folders import digest
from ..document.parts import Aside, Gallery, Paragraph, Part, Point, Points, Section, section
from ..english.words import listed
from .contents import Kit
from .pieces import Piece
from .typesetting import is_of_cards, plain

ATTACHMENT = "rulewright-kit.json"


@dataclass(frozen=True)
class Inventory:
    """What a kit holds, by fingerprint. Every PDF carries its own, so this format must last."""

    pieces: dict[str, tuple[str, int]]  # a title, and how many copies
    pages: dict[str, str]  # boards, and passages of the manual: the heading of each

    def encode(self) -> bytes:
        """As it is attached to a PDF."""
        return json.dumps({"format": 1, "pieces": self.pieces, "pages": self.pages}).encode()


def read_inventory(path: Path) -> Inventory | None:
    """None unless the file is a kit's PDF."""
    logging.getLogger("pypdf").setLevel(logging.ERROR)
    try:
        data = json.loads(PdfReader(path).attachments[ATTACHMENT][0])
        pieces = {key: (str(title), int(n)) for key, (title, n) in data["pieces"].items()}
        return Inventory(pieces, {key: str(title) for key, title in data["pages"].items()})
    except (PyPdfError, AttributeError, LookupError, TypeError, ValueError):
        return None


def inventory_of(kit: Kit) -> Inventory:
    """Of a whole kit."""
    pieces: dict[str, tuple[str, int]] = {}
    for piece in kit.pieces:
        _, copies = pieces.get(key := _fingerprint(piece.front), ("", 0))
        pieces[key] = (piece.title, copies + piece.copies)
    pages = {_fingerprint(board.picture): board.title for board in kit.boards}
    pages |= {_fingerprint(part): heading for heading, part in _rules(kit)}
    return Inventory(pieces, pages | {_fingerprint(kit.score_sheet): "Score sheet"})


def changes(kit: Kit, old: Inventory) -> Kit:
    """The new pieces and boards, with notes on what to take out and on the rules that differ."""
    owned = Counter({key: copies for key, (_, copies) in old.pieces.items()})
    pieces: list[Piece] = []
    for piece in kit.pieces:
        kept = min(owned[key := _fingerprint(piece.front)], piece.copies)
        owned[key] -= kept
        pieces += [replace(piece, copies=piece.copies - kept)] * (kept < piece.copies)
    spare = [f"{copies} \xd7 {old.pieces[key][0]}" for key, copies in owned.items() if copies]
    notes: list[Part] = [Paragraph(f"{listed(spare)}.", "Take out of the old kit:")] * bool(spare)
    by_heading: dict[str, list[Part]] = {}
    for heading, part in _rules(kit):
        by_heading.setdefault(heading, []).append(part)
    before = Counter(old.pages.values())
    for heading, parts in by_heading.items():
        new = [part for part in parts if _fingerprint(part) not in old.pages]
        if len(set(map(_fingerprint, parts))) < before[heading]:
            notes.append(section(f"{heading}: the whole of it is now this", *parts))
        elif new:
            notes.append(section(f"{heading}: new or changed", *new))
    gone = set(before) - {*by_heading, *(board.title for board in kit.boards), "Score sheet"}
    notes += [Paragraph(f"{listed(sorted(gone))}.", "No longer in the game:")] * bool(gone)
    boards = [board for board in kit.boards if _fingerprint(board.picture) not in old.pages]
    sheet = [] if _fingerprint(kit.score_sheet) in old.pages else kit.score_sheet
    return replace(kit, pieces=pieces, boards=boards, manual=None, score_sheet=sheet, notes=notes)


def _fingerprint(thing: object) -> str:
    return digest(json.dumps(plain(thing)).encode())[:16]


def _rules(kit: Kit) -> Iterator[tuple[str, Part]]:
    return _passages(kit.manual.sections if kit.manual else [], "")


def _passages(parts: Sequence[Part], heading: str) -> Iterator[tuple[str, Part]]:
    """Each with the heading above it. Cards speak for themselves, and examples change no rule."""
    for part in parts:
        if isinstance(part, Section):
            yield from _passages(part.parts, part.title)
        elif isinstance(part, Points) and not part.numbered and all(p.lead for p in part.items):
            yield from ((heading, _alone(point)) for point in part.items)
        elif not isinstance(part, Aside) and not (isinstance(part, Gallery) and is_of_cards(part)):
            yield heading, part


def _alone(point: Point) -> Part:
    return Points([point])
