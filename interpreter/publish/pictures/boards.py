"""Each of a game's boards as a picture, bare or with what stands on it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import cast

from ...machine.data import BoardData, ViewData
from ...present.boards.occupants import Occupants
from ...present.boards.plans import plan_of
from ...present.boards.positions import points_of
from ...present.boards.tilings import TiledOccupants
from ...present.scene import Scene
from ...present.theme import Theme, heading
from .maps import map_picture
from .shapes import Label, Picture
from .tilings import sheet_picture


@dataclass(frozen=True)
class BoardPicture:
    """One board. A board for each player has a picture for each, with the owner in its title."""

    name: str
    title: str
    picture: Picture
    key: tuple[tuple[str, str], ...]  # each sign, and what it stands for
    is_bare: bool
    grows: bool  # it is made of the tiles that are laid, so there is nothing to print


def bare_boards(theme: Theme, with_texts: bool = False) -> list[BoardPicture]:
    """The boards as they come out of the box. A map `with_texts` must be enlarged to be read."""
    nothing = cast(ViewData, {"zones": [], "variables": [], "events": []})
    return board_pictures(Scene(theme, nothing), with_texts)


def board_pictures(scene: Scene, with_texts: bool = False) -> list[BoardPicture]:
    """The boards as they stand in a scene."""
    boards = scene.theme.description["boards"]
    return [each for board in boards for each in _drawn(scene, board, with_texts)]


def _drawn(scene: Scene, board: BoardData, with_texts: bool) -> Iterator[BoardPicture]:
    theme, name, title = scene.theme, board["name"], heading(board["name"])
    if not theme.members[board["kind"]]:
        return
    if board["size"] or "tiling" in board:
        tiled = TiledOccupants(scene, board)
        for sheet in plan_of(tiled).sheets:
            whose = f"{title} ({sheet.title.plain})" if sheet.title else title
            picture = sheet_picture(sheet, tiled, whose)
            key = _key(tiled, picture)
            yield BoardPicture(name, whose, picture, key, _is_bare(tiled), tiled.tiling.growing)
    else:
        occupants = Occupants(scene, [board["kind"]], points_of(theme, board))
        picture, names = map_picture(occupants, board, title, with_texts)
        key = (*names, *_key(occupants, picture))
        yield BoardPicture(name, title, picture, key, _is_bare(occupants), grows=False)


def _is_bare(occupants: Occupants) -> bool:
    tiles = occupants.tiling.tiles if isinstance(occupants, TiledOccupants) else {}
    return not tiles and not any(occupants.signs.values())


def _key(occupants: Occupants, picture: Picture) -> tuple[tuple[str, str], ...]:
    """The marks that are drawn. A piece that is written out in words needs none."""
    texts = [shape.text for shape in picture.shapes if isinstance(shape, Label)]
    words = {word for text in texts for word in text.split()}
    words |= {word.strip("0123456789\xd7←↑→↓↖↗↘↙") for word in words}
    meanings = sorted((list(each.names), mark) for mark, each in occupants.meanings.items())
    return tuple(
        (mark, ", ".join(names))
        for names, mark in meanings
        if mark in words and not set(names) <= set(texts)
    )
