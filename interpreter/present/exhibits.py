"""What lies beside the board, as plain data: cards, dice, markets and facts, by who holds them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Literal, NamedTuple

from ..base.plurals import agreeing
from ..machine.data import Item, items_of
from .boards.tilings import drawn_kinds
from .grouping import arranged
from .phrase import ACCENT, FAINT, Phrase, joined
from .scene import Scene, SceneCell
from .teams import is_ally, teams_of
from .theme import LOCATIONS, label_of

Look = Literal["words", "cards", "faces", "dice", "market"]
CHANGED = Phrase(("•", ACCENT))
IDLE = 5  # the claim of stocks and discards
_FEW_HOLDERS = 10  # so few keep their places while they hold nothing
_FEW_CELLS = 4  # of one store, each of which can have a column


@dataclass(frozen=True)
class Card:
    """A card or die, or a pile of them that are alike."""

    title: str
    colour: str = ""
    face: str = ""  # the few signs of a playing card or a die
    price: str = ""
    text: str = ""
    facts: tuple[str, ...] = ()  # the attributes that the text does not tell
    state: Phrase = field(default_factory=Phrase)  # its own, such as damage
    is_in_play: bool = False  # it is a numbered copy, which can have a state
    copies: int = 1
    gained: int = field(default=0, repr=False)  # since the viewer's last move


class Bunch(NamedTuple):
    """Cards that lie together, and how many more lie with them face down."""

    title: Phrase
    cards: tuple[Card, ...]
    unseen: int = 0


@dataclass(frozen=True)
class Exhibit:
    """One zone or variable, with its contents in ever fewer `words`."""

    label: str
    words: tuple[Phrase, Phrase, Phrase]
    look: Look = "words"
    bunches: tuple[Bunch, ...] = ()
    price_label: str = ""
    is_blank: bool = False  # it holds nothing that the viewer knows of
    is_unseen: bool = False  # the viewer knows only how many pieces it holds
    is_flag: bool = False
    is_pieces: bool = False  # a zone, and not a variable
    is_tokens: bool = False  # pieces that can be told by signs, as `2w`
    claim: int = field(default=0, repr=False)  # to room; the least comes first
    change: Phrase = field(default_factory=Phrase, repr=False)  # "+3", or a dot
    parts: tuple[Exhibit, ...] = ()  # the same cell by cell, if those are few

    @property
    def cards(self) -> list[Card]:
        """Those of every bunch."""
        return [card for bunch in self.bunches for card in bunch.cards]


class Holder(NamedTuple):
    """Things that belong together: a seat's, a district's, or those under one heading."""

    title: Phrase
    exhibits: tuple[Exhibit, ...]
    note: Phrase = Phrase()  # of a seat: its team, and whether it is a bot
    brief_note: Phrase = Phrase()


class Panel(NamedTuple):
    """A part of the table. The holders of one of its `rosters` have the same exhibits."""

    title: str
    holders: tuple[Holder, ...] = ()
    rosters: tuple[tuple[Holder, ...], ...] = ()
    is_of_seats: bool = False


def card_of(scene: Scene, kind: str, value: Item, copies: int = 1, gained: int = 0) -> Card:
    """One piece, with all that is printed on it."""
    theme, plain = scene.theme, scene.theme.plain(kind, value)
    if theme.is_die(kind):
        face = theme.one(kind, value).plain[1:-1] if not theme.hint(kind, value, "symbol") else ""
        face = face or theme.mark(kind, value)
    else:
        face = theme.face(kind, value)
    if kind in drawn_kinds(theme.description):  # its text is about the place, not the card
        return Card(
            theme.title(kind, value), theme.style(kind, value), copies=copies, gained=gained
        )
    price = theme.price_name(kind)
    is_for_sale = price and plain == value  # a numbered copy is in play
    return Card(
        title=theme.title(kind, value),
        colour=theme.style(kind, value),
        face=face,
        price=theme.title("Number", theme.attribute(kind, value, price)) if is_for_sale else "",
        text=theme.hint(kind, plain, "text"),
        facts=() if face else theme.facts(kind, plain, but=(price, "sides")),
        state=scene.state_of(kind, value),
        is_in_play=plain != value,
        copies=copies,
        gained=gained,
    )


def _look(scene: Scene, cell: SceneCell) -> Look:
    theme, kind = scene.theme, cell.kind
    if cell.store["unlimited"] or kind not in theme.members:
        return "words"
    if scene.is_deduced(cell):
        is_laid_out = cell.store["is_field"] and cell.owner is None and not cell.values
        return "faces" if is_laid_out and theme.has_faces(kind) else "words"
    if not cell.zone and cell.display.get("counted", True):
        is_read = cell.owner is not None and cell.values and not cell.store["list"]
        has_text = is_read and theme.hint(kind, cell.values[0], "text")
        return "cards" if has_text and kind not in drawn_kinds(theme.description) else "words"
    if scene.is_market(cell):
        return "market"
    if scene.is_heap(cell):
        return "faces" if cell.face_up and theme.face(kind, cell.face_up) else "words"
    if theme.is_die(kind):
        return "dice"
    if theme.has_faces(kind):
        return "faces"
    is_marker = any(theme.owner(kind, value) is not None for value in cell.values[:1])
    is_idle = cell.is_spent and not scene.exhaustive
    is_tile = "sides" in theme.kinds[kind]["attributes"]  # it is drawn beside the board
    return "words" if theme.is_token(kind) or is_marker or is_idle or is_tile else "cards"


def _bunches(scene: Scene, cell: SceneCell, look: Look, title: Phrase) -> list[Bunch]:
    theme, kind = scene.theme, cell.kind
    gained = Counter(scene.change_of(cell).gained)
    if look == "faces" and scene.is_heap(cell):
        top = card_of(scene, kind, cell.face_up, gained=max(gained[cell.face_up], 0))
        return [Bunch(title, (top,), len(cell.values) - 1)]
    values = cell.values
    if look == "market":
        values = list(dict.fromkeys([*items_of(cell.store["initial"]), *values]))
    elif look == "faces" and cell.store["shape"] == "deck":
        values = values[::-1]  # fanned, with the top card last
    if not scene.has_state(cell):
        values = [theme.plain(kind, value) for value in values]
    left, found = Counter(theme.plain(kind, value) for value in cell.values), []
    for group in arranged(theme, cell.store, values):
        cards = []
        if look == "market":
            cards = [card_of(scene, kind, v, left[v], gained[v]) for v in group.items]
        elif look == "cards":
            for value, copies in Counter(group.items).items():
                is_new = scene.is_piece_changed(kind, value)
                cards.append(card_of(scene, kind, value, copies, max(gained[value], is_new)))
        for value in group.items if look in ("faces", "dice") else ():
            cards.append(card_of(scene, kind, value, gained=int(gained[value] > 0)))
            gained[value] -= 1
        if group.title and look == "cards":  # the group's title tells that attribute
            cards = [
                replace(c, facts=tuple(f for f in c.facts if f != group.title.plain)) for c in cards
            ]
        found.append(Bunch(joined(filter(None, (title, group.title)), " "), tuple(cards)))
    found = found or [Bunch(title, ())]
    return [*found[:-1], found[-1]._replace(unseen=cell.unseen or 0)]


def _change(scene: Scene, cells: Sequence[SceneCell]) -> Phrase:
    changed = [cell for cell in cells if _claim(scene, cell) < IDLE and scene.is_changed(cell)]
    if not changed:
        return Phrase()
    cell, change = changed[0], scene.change_of(changed[0])
    more = 0
    if len(cells) == 1 and cell.kind == "Number" and isinstance(change.old, int) and cell.values:
        more = cell.total - change.old
    elif len(cells) == 1 and cell.zone and scene.theme.is_token(cell.kind):
        net = [(value, n) for value, n in change.gained.items() if n and cell.unseen == 0]
        if 0 < len(net) <= 2 and not scene.is_heap(cell) and not scene.theme.has_faces(cell.kind):
            titles = ((n, scene.theme.title(cell.kind, value)) for value, n in net)
            told = ", ".join(f"{n:+,} {agreeing(abs(n), title)}" for n, title in titles)
            return Phrase((f"({told})", ACCENT))
    return Phrase((f"({more:+,})", ACCENT)) if more else CHANGED


def _claim(scene: Scene, cell: SceneCell) -> int:
    if cell.is_spent or cell.store["visibility"] == "hidden":
        return IDLE
    if cell.kind == "Number" and cell.values:
        is_scored = cell.name in scene.theme.description.get("scored", ())
        return 0 if is_scored else 1 if cell.total or scene.is_changed(cell) else IDLE - 1
    return 1 if scene.theme.is_token(cell.kind) and cell.values else 2 if cell.values else 3


def _is_blank(cell: SceneCell, skip: int) -> bool:
    """A plain number is worth showing even when it is 0."""
    if cell.store["unlimited"] or (cell.unseen is None and not cell.values):
        return True
    return cell.is_blank and not (cell.kind == "Number" and cell.values and len(cell.index) == skip)


def _most_named(scene: Scene, cell: SceneCell) -> int:
    """How many cards are named where room is short. Those that bind everyone come before most."""
    if cell.owner == scene.theme.me is not None:
        return 20
    is_read = cell.values and scene.theme.hint(cell.kind, cell.values[0], "text")
    return 10 if is_read and not cell.index and not scene.is_market(cell) else 4


def _at(scene: Scene, cell: SceneCell) -> str:
    """What joins a common marker to where it is, as in `crew at the cutlass`."""
    is_marker = not (cell.zone or cell.index or cell.store["list"] or "label" in cell.display)
    if not (is_marker and cell.values and cell.kind in LOCATIONS) or cell.name == cell.kind.lower():
        return ""
    return " at the" if scene.theme.title(cell.kind, cell.values[0]).islower() else " at"


def exhibit_of(scene: Scene, cells: list[SceneCell], skip: int) -> Exhibit:
    """The cells of one store. `skip` leaves out that many leading indexes."""
    theme, first = scene.theme, cells[0]
    filled = [cell for cell in cells if cell.is_in_the_middle or not _is_blank(cell, skip)]
    looks = {_look(scene, cell) for cell in filled}
    look = looks.pop() if len(looks) == 1 else "words"
    is_indexed, bunches, parts = len(first.index) > skip, [], []
    is_few = is_indexed and len(cells) <= _FEW_CELLS
    for cell in cells if is_few else filled:
        title = joined((scene.named(*pair) for pair in cell.index[skip:]), " ")
        if look != "words" and (cell in filled or look == "faces"):
            bunches += _bunches(scene, cell, look, title)
        if is_few and look in ("faces", "dice") and skip and cell.index[skip][0] != "Player":
            parts.append(replace(exhibit_of(scene, [cell], len(cell.index)), label=title.plain))
    price = theme.price_name(first.kind)
    return Exhibit(
        label=label_of(first.store) + _at(scene, first),
        words=(
            scene.in_full(cells, skip),
            scene.in_brief(cells, skip, _most_named(scene, first)),
            scene.in_brief(cells, skip, 0),
        ),
        look=look,
        bunches=tuple(bunches),
        price_label=price and theme.label(price),
        is_blank=not filled,
        is_unseen=not any(cell.values for cell in cells),
        is_pieces=bool(first.zone),
        is_tokens=bool(first.zone) and theme.is_token(first.kind),
        is_flag=first.kind == "Flag" and not is_indexed and not first.store["list"],
        claim=_claim(scene, (filled or cells)[0]),
        change=_change(scene, cells),
        parts=tuple(parts),
    )


def _under_headings(scene: Scene, cells: Iterable[SceneCell], skip: int) -> tuple[Holder, ...]:
    groups: dict[str, list[Exhibit]] = {"": []}
    for store in scene.by_store(list(cells)):
        if not (exhibit := exhibit_of(scene, store, skip)).is_blank:
            groups.setdefault(store[0].display.get("under", ""), []).append(exhibit)
    return tuple(
        Holder(scene.theme.words(title), tuple(found)) for title, found in groups.items() if found
    )


def _roster(scene: Scene, holders: dict[tuple[str, Item], list[SceneCell]]) -> tuple[Holder, ...]:
    if all(cell.is_blank for cells in holders.values() for cell in cells):
        holders = {h: c for h, c in holders.items() if all(cell.zone for cell in c)}
    return tuple(
        Holder(
            Phrase(scene.theme.one(*holder), style="bold"),
            tuple(exhibit_of(scene, store, 1) for store in scene.by_store(cells)),
        )
        for holder, cells in holders.items()
        if len(holders) <= _FEW_HOLDERS or not all(cell.is_blank for cell in cells)
    )


def table_panel(scene: Scene) -> Panel:
    """What belongs to no player, less what the boards show."""
    boards, loose = drawn_kinds(scene.theme.description), []
    kinds: dict[str, dict[tuple[str, Item], list[SceneCell]]] = {}
    for cell in scene.cells:
        if cell.is_in_the_middle:
            loose.append(cell)
        elif cell.owner is None and cell.store["shape"] != "clock":
            if boards & set(cell.store["indexes"][:1]):
                continue
            if cell.store["is_field"]:
                kinds.setdefault(cell.index[0][0], {}).setdefault(cell.index[0], []).append(cell)
            else:
                loose.append(cell)
    rosters = tuple(filter(None, (_roster(scene, holders) for holders in kinds.values())))
    return Panel("Table", _under_headings(scene, loose, 0), rosters)


def _own(scene: Scene, seat: int) -> list[SceneCell]:
    return [cell for cell in scene.held_by(seat) if not cell.is_in_the_middle]


def _has_own_panel(scene: Scene) -> bool:
    return scene.theme.me is not None and bool(_own(scene, scene.theme.me))


def _badge(scene: Scene, seat: int) -> Phrase:
    """The sign that stands for a seat on the board."""
    theme = scene.theme
    return Phrase(theme.sign("Player", seat), " ") if theme.seats_are_on_board else Phrase()


def own_panel(scene: Scene) -> Panel:
    """What the viewer holds."""
    if (me := scene.theme.me) is None:
        return Panel("")
    title = f"You: {_badge(scene, me).plain}{scene.theme.title('Player', me)}"
    title += f" ({teams})" if (teams := teams_of(scene, me)) else ""
    return Panel(title, _under_headings(scene, _own(scene, me), 1))


def seat_of(scene: Scene, seat: int, is_bot: bool = False) -> Holder:
    """One seat, with what it holds."""
    sign, teams = "▸" if seat in scene.view["waiting"] else " ", teams_of(scene, seat)
    return Holder(
        Phrase((sign, ACCENT), _badge(scene, seat), scene.theme.one("Player", seat)),
        tuple(exhibit_of(scene, store, 1) for store in scene.by_store(_own(scene, seat))),
        Phrase(f" ({teams})" * bool(teams), " bot" * is_bot, style=FAINT),
        Phrase(" ally" * is_ally(scene, seat), style=FAINT),
    )


def seats_panel(scene: Scene, seats: Sequence[str]) -> Panel:
    """Each seat, less the viewer's if that has a panel of its own."""
    me = scene.theme.me if _has_own_panel(scene) or len(seats) == 1 else None
    roster = tuple(seat_of(scene, n, seat != "human") for n, seat in enumerate(seats) if n != me)
    return Panel("Players" if me is None else "Others", (), (roster,) * bool(roster), True)


def cards_to_read(panels: Iterable[Panel]) -> list[tuple[Card, str]]:
    """The cards that have more on them than a name, each with its word for a price."""
    holders = (holder for panel in panels for holder in chain(panel.holders, *panel.rosters))
    return [
        (replace(card, copies=1, gained=0, state=Phrase()), exhibit.price_label)
        for holder in holders
        for exhibit in holder.exhibits
        for card in exhibit.cards
        if card.text or card.facts or card.price
    ]
