"""What a game's kit holds."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field

from ...base import limits
from ...base.diagnostics import mistake
from ...base.text import quoted, start_of
from ...check.rulebook import Rules
from ...loading.file_loader import FileLoader
from ...machine.game import Game
from ...machine.internal import engine_of
from ...model.expr import Store
from ...present.theme import Theme
from ..components import Component
from ..document.parts import Manual, Part
from ..english.words import noun_of, spoken
from ..manual.content import box_of, dice_of, manual
from ..pictures.boards import bare_boards
from ..pictures.shapes import PAPER, tint
from ..props import counted, is_coin, props_of, written_down
from .artwork import read_pictures
from .boards import Board, enlarged
from .chits import placard
from .pieces import Cutter, Piece, die_faces

_MOST_ROWS = 14  # of a score sheet, for one variable


@dataclass
class Kit:
    """A whole kit has a `manual`. One that only updates another has `notes` in its place."""

    title: str
    colours: list[str]  # of each player
    pieces: list[Piece]
    boards: list[Board]
    pictures: dict[str, bytes]
    manual: Manual | None
    score_sheet: list[tuple[str, bool]]  # each row's name, and whether each player has a blank
    to_find: list[str] = field(default_factory=list)  # what cannot be printed
    advice: list[str] = field(default_factory=list)  # on making and using the pieces
    dice: list[int] = field(default_factory=list)  # the sides of each ordinary die
    notes: list[Part] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)  # for the designer

    @property
    def groups(self) -> Counter[str]:
        """How many pieces there are in each pile."""
        found = Counter[str]()
        for piece in self.pieces:
            found[piece.group] += piece.copies
        return found


def kit_of(game: Game, loader: FileLoader) -> Kit:
    """`loader` finds the game's pictures, and notes their paths. Raises RulebookError."""
    rules, theme, box = engine_of(game).rules, Theme(game.description), box_of(game)
    names, pictures = read_pictures(rules, loader)
    boards = _boards(rules, theme, box)
    cutter = Cutter(rules, theme, {kind: board.cell for kind, board in boards}, names)
    props, dice = props_of(rules, box), dice_of(game)
    pieces = [piece for component in box for piece in cutter.pieces(component)]
    pieces += [piece for prop in props if prop.is_printed for piece in cutter.props(prop)]
    for size in (size for size in dice if size <= 100):
        pieces += die_faces(f"D{size} faces", [(str(n + 1), 1, PAPER) for n in range(size)])
    for title, key in {board.title: board.key for _, board in boards if board.key}.items():
        pieces.append(Piece(f"Key to the board: {title}", title, 1, placard(title, key)))
    if (total := sum(piece.copies for piece in pieces)) > limits.KIT_PIECES:
        message = f"The kit would have {total:,} pieces, and the most is {limits.KIT_PIECES:,}."
        span = start_of(rules.bundle.layers[-1].source)
        raise mistake("too-much-data", span, message, "Print a variant with fewer copies.")
    rows = _score_sheet(written_down(rules, box, props))
    sheet = rows if any(is_own for _, is_own in rows) else []
    to_find = [counted(prop) for prop in props if not prop.is_printed]
    to_find += [f"a die with {size} sides" for size in dice] + ["pencils and paper"] * bool(rows)
    colours = [tint(theme.style("Player", seat)) for seat in range(game.players)]
    kit = Kit(game.title, colours, pieces, [b for _, b in boards], pictures, manual(game), sheet)
    kit.to_find, kit.dice = to_find, dice
    cards = {each.kind for each in box if each.form == "card"}
    for kind in sorted({kind for kind, _ in names} - cards):
        kit.warnings.append(f"Only cards get pictures, and {quoted(kind)} is not a kind of card.")
    if dice or any(each.form == "die" for each in box):
        kit.advice.append("Without a die, draw one of its faces from a cup, and put it back.")
    if any(map(is_coin, props)):
        kit.advice.append("Fold each coin along its dotted line, and glue it shut.")
    if any(each.total is None for each in box):
        kit.advice.append("The bank has no limit. If a piece runs out, use anything in its place.")
    if any(prop.copies > 1 and not prop.span for prop in props):
        kit.advice.append("Markers have no limit. If they run out, use anything in their place.")
    if any(each.total is None and each.form == "token" for each in box):
        kit.advice.append("A token with a 5 and a thick rim stands for five.")
    if any(prop.per_player and prop.is_printed for prop in props):
        kit.advice.append("P1 marks what is Player 1's, and so on. Take seats in that order.")
    return kit


def _boards(rules: Rules, theme: Theme, box: list[Component]) -> list[tuple[str, Board]]:
    """Each with the kind of its places."""
    declared = {board.name: board for board in rules.checker.boards}
    tiles = {each.kind for each in box if each.form == "tile"}
    tiled = {i.name for s in rules.checker.stores if s.type.kind.name in tiles for i in s.indexes}
    kinds = (
        (declared[each.name], each)
        for each in bare_boards(theme, with_texts=True)
        if not each.grows
    )
    return [
        (board.kind.name, enlarged(each, bool(board.lattice), board.kind.name in tiled))
        for board, each in kinds
    ]


def _score_sheet(stores: list[Store]) -> list[tuple[str, bool]]:
    rows = []
    for store in stores:
        name = spoken(store.label) + " (secret: use a slip)" * (store.visibility != "public")
        others = [index for n, index in enumerate(store.indexes) if n != store.owner_position]
        is_own = store.owner_position is not None
        lists_few = store.type.many and store.type.kind.span and not others
        by = store.type.kind if lists_few else others[0] if len(others) == 1 else None
        if by and not by.is_player and len(by.values) <= _MOST_ROWS:
            rows += [(f"{name}: {by.members[n].title}", is_own) for n in by.values]
        else:
            each = "".join(f", by {noun_of(index)}" for index in others)
            rows.append((name + each, is_own))
    return sorted(rows, key=lambda row: not row[1])
