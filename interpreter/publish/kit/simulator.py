"""A kit as a saved object for Tabletop Simulator.

The format is at https://kb.tabletopsimulator.com/custom-content/save-file-format/.
"""

from __future__ import annotations

import io
import json
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from ...base.folders import digest
from ...base.text import printable
from ..pictures.shapes import Picture
from .contents import Kit
from .pdf import warnings_of
from .pieces import POKER, Card, Piece
from .typesetting import images, plain, typesetter

Json = dict[str, object]
_COLUMNS, _ROWS = 10, 7  # the largest sheet, whose last place is kept for the hidden card
_PIXELS = 4096  # the most that it advises for either side of an image
_PER_MM = 6  # pixels, which keeps seven rows of cards within that
_UNIT = 28.0  # millimetres in one of its units, going by the size of its cards
_TABLE = 40  # units across which things are laid out
_DICE = (4, 6, 8, 10, 12, 20)


@dataclass(frozen=True)
class _Sheet:
    faces: tuple[Card | Picture, ...]
    width: float
    height: float
    columns: int = 1
    rows: int = 1
    scale: float = 1
    are_backs: bool = False


@dataclass(frozen=True)
class SavedObject:
    """The images are named by their content, since the game never reloads one that it has seen."""

    text: str
    images: dict[str, bytes]
    warnings: list[str]


def saved_object(kit: Kit, folder: Path) -> SavedObject:
    """Decks, boards, tokens and dice, side by side. It refers to its images in `folder`."""
    sheets: dict[_Sheet, None] = {}
    things = list(_Things(sheets).of(kit))
    data = plain(list(sheets))
    with typesetter("simulator.typ", data, kit.pictures) as compiler:
        drawn = [_opaque(png) for png in images(compiler, _PER_MM * 25.4)] if sheets else []
        found = json.loads(compiler.query("metadata", field="value"))
    names = [f"{digest(image)[:16]}.jpg" for image in drawn]
    urls = {s: f"file:///{folder.resolve() / n}" for s, n in zip(sheets, names, strict=True)}
    save = {"SaveName": printable(kit.title), "ObjectStates": list(_laid_out(things))}
    text = json.dumps(save, indent=1, default=urls.__getitem__)
    return SavedObject(text, dict(zip(names, drawn, strict=True)), warnings_of(kit, data, found))


def _opaque(png: bytes) -> bytes:
    """It asks for RGB, and Typst writes RGBA."""
    output = io.BytesIO()
    Image.open(io.BytesIO(png)).convert("RGB").save(output, "JPEG", quality=92)
    return output.getvalue()


def _inert(text: str) -> str:
    """Names are read for tags such as `[b]`."""
    return text.replace("[", "(").replace("]", ")")


def _thing(name: str, title: str, scale: float = 1, is_face_down: bool = False) -> Json:
    place = {"posX": 0, "posY": 1, "posZ": 0, "rotX": 0, "rotY": 180, "rotZ": 180 * is_face_down}
    transform = {**place, "scaleX": scale, "scaleY": 1, "scaleZ": scale}
    white = {"r": 1, "g": 1, "b": 1}
    nickname = _inert(printable(title))
    return {"Name": name, "Transform": transform, "Nickname": nickname, "ColorDiffuse": white}


def _laid_out(things: Sequence[tuple[Json, float]]) -> Iterator[Json]:
    """In rows, so that nothing lands on anything else."""
    x, z, depth = 0.0, 0.0, 0.0
    for thing, size in things:
        if x and x + size > _TABLE:
            x, z, depth = 0, z + depth, 0
        transform = thing["Transform"]
        assert isinstance(transform, dict)
        transform |= {"posX": round(x + size / 2, 2), "posZ": round(-z - size / 2, 2)}
        x, depth = x + size + 0.5, max(depth, size + 0.5)
        yield thing


class _Things:
    """Makes each object, with the room that it takes. A `_Sheet` stands for its image's URL."""

    def __init__(self, sheets: dict[_Sheet, None]) -> None:
        self._sheets, self._decks = sheets, 0

    def of(self, kit: Kit) -> Iterator[tuple[Json, float]]:
        for board in kit.boards:
            size = max(board.picture.width, board.picture.height) / _UNIT
            yield self._tile(board.title, board.picture), size
        piles = defaultdict[str, list[Piece]](list)
        for piece in kit.pieces:
            piles[piece.group].append(piece)
        for name, pieces in piles.items():
            if isinstance(pieces[0].front, Card):
                yield self._deck(name, pieces), POKER[1] / _UNIT
            else:
                yield from ((bag, 3) for bag in self._bags(name, pieces))
        yield from ((_thing(f"Die_{sides}", ""), 1.5) for sides in kit.dice if sides in _DICE)

    def _image(self, sheet: _Sheet) -> _Sheet:
        self._sheets[sheet] = None
        return sheet

    def _tile(self, title: str, picture: Picture) -> Json:
        longest = max(picture.width, picture.height)
        zoom = min(2, (_PIXELS - 1) / (longest * _PER_MM))
        image = self._image(_Sheet((picture,), picture.width, picture.height, scale=zoom))
        tile = {"Type": 0, "Thickness": 0.1, "Stackable": False, "Stretch": True}
        custom = {"ImageURL": image, "ImageSecondaryURL": "", "CustomTile": tile}
        scale = round(picture.height / _UNIT / 2, 3)
        return {**_thing("Custom_Tile", title, scale), "CustomImage": custom}

    def _bags(self, name: str, pieces: Sequence[Piece]) -> Iterator[Json]:
        """A sort with many copies has its own bag, and the rest share one."""
        bags = defaultdict[str, list[Json]](list)
        for piece in pieces:
            assert isinstance(piece.front, Picture)
            label = f"{name}: {piece.title}" if piece.copies > 5 else name
            bags[label] += [self._tile(piece.title, piece.front)] * piece.copies
        return ({**_thing("Bag", label), "ContainedObjects": held} for label, held in bags.items())

    def _deck(self, name: str, pieces: Sequence[Piece]) -> Json:
        """A card's id is its sheet's number times 100, plus its place on the sheet."""
        by_back = defaultdict[Card | Picture, list[Piece]](list)
        for piece in pieces:
            by_back[piece.back or Card(name)].append(piece)
        cards, decks, room = list[Json](), dict[int, Json](), _COLUMNS * _ROWS - 1
        for back, alike in by_back.items():
            for some in (alike[start : start + room] for start in range(0, len(alike), room)):
                self._decks += 1
                own = {self._decks: self._sheet(some, back)}
                decks |= own
                for place, piece in enumerate(some):
                    card = _thing("Card", piece.title, is_face_down=True)
                    card |= {"CardID": 100 * self._decks + place, "CustomDeck": own}
                    cards += [card] * piece.copies
        if len(cards) == 1:  # a deck must have two
            return cards[0]
        deck, ids = _thing("DeckCustom", name, is_face_down=True), [c["CardID"] for c in cards]
        return {**deck, "DeckIDs": ids, "CustomDeck": decks, "ContainedObjects": cards}

    def _sheet(self, pieces: Sequence[Piece], back: Card | Picture) -> Json:
        columns = max(2, min(_COLUMNS, len(pieces) + 1))
        rows = max(2, math.ceil((len(pieces) + 1) / columns))
        faces = tuple(piece.front for piece in pieces)
        return {
            "FaceURL": self._image(_Sheet(faces, *POKER, columns, rows)),
            "BackURL": self._image(_Sheet((back,), *POKER, are_backs=True)),
            "NumWidth": columns,
            "NumHeight": rows,
            "BackIsHidden": True,
            "UniqueBack": False,
        }
