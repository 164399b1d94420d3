"""The sections on what is in the box, and on how it is laid out."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ...check.context import Board
from ...check.rulebook import Rules
from ...model.expr import Store
from ...model.types import NUMBER, Kind, Type
from ...present.scene import Scene
from ...present.theme import Theme
from ...syntax import nodes as ast
from ..components import Component, Face
from ..document.parts import Figure, Gallery, Paragraph, Part, Point, Points, Table
from ..english import types, values
from ..english.context import Local, Noun, is_left_out
from ..english.words import amount, listed, lower, noun_of, one, plural, sentence, spoken, value
from ..pictures.boards import BoardPicture, bare_boards, board_pictures
from ..pictures.pieces import piece_picture, wording_of
from ..props import RESULTS, counted, own_lines, props_of, written_down
from .opening import Opening, before_setup
from .topics import Teller

_MOST_SHOWN = 30  # sorts of piece that are pictured among the components
MOST_NAMED = 130  # letters in a list of a kind's members
_SEEN = {"public": "everyone", "private": "its owner", "hidden": "nobody"}


def is_pictured_first(component: Component) -> bool:
    """The others are too many or have too much to say, and are pictured at the end."""
    return len(component.faces) <= _MOST_SHOWN and not any(map(wording_of, component.faces))


def is_own(kind: Kind, rules: Rules) -> bool:
    """Whether the designer listed its members for players, and they are more than board steps."""
    is_made = any(b.kind is kind and (b.lattice or b.whole) for b in rules.checker.boards)
    steps = [m.attributes.get(name) for m in kind.members for name in kind.attributes]
    is_way = len(kind.attributes) == 2 and -1 in steps and all(s in range(-2, 3) for s in steps)
    is_told = kind.span is not None and not is_left_out(kind.span)
    return is_told and not is_made and not is_way and not kind.board


def sorts_of(kind: Kind) -> str:
    """`wood ^ or mere ~`: its members, with any symbols that pictures use for them."""
    members = (kind.members[number] for number in kind.values)
    return listed((f"{m.title} {m.display.get('symbol', '')}".strip() for m in members), "or")


def _copies(face: Face, component: Component) -> str:
    if component.form == "die":
        return f"on {face.copies} sides" if face.copies != 1 else ""
    return f"\xd7 {face.copies:,}" if face.copies and face.copies > 1 else ""


def gallery(component: Component, faces: Sequence[Face], in_words: Sequence[Part] = ()) -> Gallery:
    """These sorts of piece, with how many there are."""
    figures = []
    for face in faces:
        has_name = not face.symbol if component.form == "token" else not face.sides
        is_named = has_name or wording_of(face)
        caption = f"{'' if is_named else face.title} {_copies(face, component)}".strip()
        figures.append(Figure(piece_picture(component, face), caption))
    return Gallery(figures, list(in_words))


def is_full_set(component: Component, kind: Kind) -> bool:
    """Whether it is every combination alike, as a pack of cards is, and so needs no list."""
    copies = {face.copies for face in component.faces}
    return bool(kind.combined) and len(component.faces) == len(kind.values) and len(copies) == 1


def _pieces(component: Component, kind: Kind) -> Iterator[Part]:
    total, noun, faces = component.total, component.noun, component.faces
    lead = f"{plural(noun)}, as many as are needed" if total is None else amount(total, noun)
    copies, names = {face.copies for face in faces}, listed(face.title for face in faces)
    if component.form == "die":
        sides = listed(face.title for face in faces for _ in range(face.copies or 1))
        lead, sorts = "Dice", f"Their sides show {sides}."
    elif is_full_set(component, kind) and (len(faces) > 6 or "owner" in kind.combined):
        each = f"{faces[0].copies} for each" if faces[0].copies else "There is a sort for each"
        by = ("player" if kind.attributes[n].kind.is_player else lower(n) for n in kind.combined)
        sorts = f"{each} {listed(by)}."
        if total and total > len(faces) and any(t == NUMBER for t in kind.attributes.values()):
            sorts = f"{faces[0].copies} of each sort."
    elif not is_pictured_first(component):
        lead, sorts = f"{lead} (see “Reference”)", ""
    elif len(copies) > 1:
        sorts = sentence(listed(f"{face.copies} \xd7 {face.title}" for face in faces))
    elif len(faces) > 1:
        sorts = f"{faces[0].copies} each of {names}." if total else f"The sorts are {names}."
    else:
        sorts = ""
    yield Paragraph(f"{sorts} {component.prose}".strip(), sentence(lead))
    if is_pictured_first(component):
        yield gallery(component, faces)


def dice(teller: Teller) -> list[int]:
    """The number of sides, for each `roll(6)` of the game's own."""
    nodes = own_lines(teller.rules)
    calls = (
        n for n in nodes if isinstance(n, ast.Call) and values.is_function(n, "roll", teller.cx)
    )
    sizes = {values.say(call.arguments[0], teller.cx.aside()) for call in calls}
    return sorted(map(int, filter(str.isdigit, sizes)))


def _shape(board: Board) -> str:
    lattice = board.lattice
    if board.whole:
        part = next(name for name, each in board.whole.parts.items() if each is board)
        return f"The {part} of the {lower(board.whole.name)}."
    if not lattice:
        return f"A map of {amount(len(board.kind.values), noun_of(board.kind))}."
    cells, each = "hexes" if lattice.hexes else "squares", " for each player" * bool(lattice.seats)
    if lattice.growth:
        return f"A map{each} that grows to as many as {lattice.growth} {cells}."
    if lattice.hexagon:
        return f"A hexagon{each}, with {len(lattice.columns) // 2 + 1} hexes along each side."
    return f"A board of {len(lattice.columns)} by {len(lattice.rows)} {cells}{each}."


def _figures(pictures: Sequence[BoardPicture], caption: str = "") -> list[Figure]:
    return [Figure(each.picture, f"{each.title}{caption}", each.key) for each in pictures]


def _links(board: Board) -> list[Part]:
    kind, places = board.kind, () if board.lattice else board.kind.values
    rows = [[kind.members[at].title, value(board.links.rows[at], kind)] for at in places]
    return [Table([spoken(kind.name), "Leads to"], rows)] if rows else []


def box(teller: Teller, theme: Theme, pieces: Sequence[Component], shown: set[str]) -> list[Part]:
    """The boards, pieces and other things. Boards named in `shown` are pictured under set-up."""
    rules, parts, bare = teller.rules, list[Part](), bare_boards(theme)
    kinds = {kind.name: kind for kind in rules.checker.kinds}
    named = {component.kind for component in pieces}
    for board in rules.checker.boards:
        is_plain = board.kind.name not in named and board.kind.span and not board.lattice
        about = board.kind.span.prose if is_plain and not board.whole and board.kind.span else ""
        later = "See the picture under “Set-up”." * (board.name in shown)
        text = " ".join(filter(None, [_shape(board), board.span.prose, about, later]))
        parts.append(Paragraph(text, f"{spoken(board.name)}."))
        named.add(board.kind.name)
        if pictures := [p for p in bare if p.name == board.name and not p.grows][:1]:
            parts += [] if board.name in shown else [Gallery(_figures(pictures), _links(board))]
    for component in pieces:
        parts += _pieces(component, kinds[component.kind])
    parts += [Paragraph("", f"A die with {size} sides.") for size in dice(teller)]
    if props := props_of(rules, pieces):
        parts += [Paragraph("", "Also on the table:"), Points([Point(counted(p)) for p in props])]
    if tallies := written_down(rules, pieces, props):
        names = listed(dict.fromkeys(lower(store.label) for store in tallies))
        parts.append(Paragraph(f"To keep track of these: {names}.", "Paper or spare counters."))
    terms = []
    for kind in (k for k in kinds.values() if k.name not in named and is_own(k, rules)):
        sorts = sorts_of(kind)
        sorts = f"({sorts})" if len(sorts) <= MOST_NAMED else "(see “Reference”)"
        if kind.combined and "Reference" in sorts:
            sorts = f"({listed(one(lower(name)) for name in kind.combined)})"
        prose = kind.span.prose if kind.span else ""
        terms += [Point(f"{sorts}. {prose}".strip(), spoken(kind.name))]
    return [*parts, *[Paragraph("The rules also speak of these:")] * bool(terms), Points(terms)]


def stores(teller: Teller) -> list[Store]:
    """The zones and variables that players need to know of."""
    return [
        store
        for store in teller.rules.checker.stores
        if not store.internal and not store.is_dice and store.span
        if not store.quiet or store in teller.mentioned or store.span.prose or store.stock
    ]


def _noun(store: Store, pieces: Sequence[Component]) -> str:
    nouns = (each.noun for each in pieces if each.kind == store.type.kind.name)
    return next(nouns, noun_of(store.type.kind))


def _name(store: Store) -> str:
    if len(store.indexes) == 1 and (kind := store.indexes[0]).span and 1 < len(kind.values) < 4:
        return f"{spoken(store.label)} ({listed(kind.members[n].title for n in kind.values)})"
    each = " and ".join(noun_of(index) for index in store.indexes)
    each = each.replace("player and player", "pair of players")
    return spoken(store.label) + (f" (for each {each})" if each else "")


def laid_out(teller: Teller, pieces: Sequence[Component]) -> list[Part]:
    """Where the pieces are before anything is dealt."""
    points = [
        Point(f"{_in_each(holds)}.{_facing(store)}", f"{_name(store)}:")
        for store in stores(teller)
        if store.is_zone and (holds := before_setup(store, _noun(store, pieces)))
    ]
    return [Paragraph("First sort the pieces:"), Points(points)] if points else []


def _in_each(holds: str) -> str:
    """`each: 3 cards` reads badly after a colon."""
    return holds.replace("each: ", "each has ", 1) if holds.startswith("each: ") else holds


def _facing(store: Store) -> str:
    is_drawn = store.shape == "deck" or store.visibility == "hidden"
    if is_drawn and store.visibility != "public" and len(store.stock) > 1:
        return " Shuffle them, and keep them out of sight."
    return "" if store.visibility == "public" or store.unlimited else " Keep this out of sight."


def _seen(store: Store, teller: Teller) -> str:
    seen = _SEEN.get(store.visibility, "")
    if store.seen_by:
        cx = teller.cx
        if store.is_field:
            cx = cx.naming("this", Local(Noun("its owner"), Type(store.indexes[0])))
        declared = (
            node for document in teller.rules.checker.scopes for node in document.declarations
        )
        marks = (node for node in ast.every_node(*declared) if isinstance(node, ast.SeenBy))
        at = store.seen_by.span
        seen = next(
            values.say(mark.seats, cx)
            for mark in marks
            if mark.span.source is at.source and mark.span.line <= at.line <= mark.span.end_line
        )
    if store.closed and store.visibility == "public":
        return "everyone as it changes, and then it is put out of sight"
    return seen + " (its size too is secret)" * store.screened


def _notes(store: Store, drawn: set[Store | None]) -> str:
    notes = [store.span.prose if store.span else ""]
    if store.refills:
        source = lower(store.refills.span.text.removeprefix("refills from ").rpartition(".")[2])
        notes.append(f"When a draw finds it empty, shuffle the {source.partition('[')[0]} into it.")
    if store.unlimited and len(store.type.kind.values) > 1 and store in drawn:
        notes.append("To draw at random, pick blind from one of each sort, and then put that back.")
    state = store.indexes[0].copy_state if store.is_field else None
    notes += ["Each face-up copy has its own."] if state and store in state.variables else []
    return " ".join(filter(None, notes))


def seen_by(teller: Teller) -> dict[Store, str]:
    """Who sees each zone and variable."""
    return {store: _seen(store, teller) for store in teller.rules.checker.stores if store.span}


def starting_table(
    teller: Teller, pieces: Sequence[Component], opening: Opening | None, seen: dict[Store, str]
) -> list[Part]:
    """Every zone and variable. Without an `opening`, it has what they hold before set-up."""
    rows, blank, zeros = [], list[str](), list[str]()
    draws = (node for node in own_lines(teller.rules) if isinstance(node, ast.Draw))
    drawn = {types.store_of(node.source, teller.cx) for node in draws}
    for store in stores(teller):
        noun, notes = _noun(store, pieces), _notes(store, drawn)
        holds = opening.holds(store, noun) if opening else before_setup(store, noun)
        if holds not in ("", "0") or notes or seen[store] != "everyone":
            holds = holds or ("empty" if store.is_zone else "none")
            rows.append([_name(store), holds, seen[store], notes])
        elif store.name not in (*RESULTS, "round") or store in teller.mentioned:
            (zeros if holds else blank).append(_name(store)[0].lower() + _name(store)[1:])
    headings = ["What", "At the start" if opening else "Before set-up", "Seen by", "Notes"]
    rest = f"These start empty, and everyone sees them: {listed(blank)}." * bool(blank)
    rest += f" These start at 0: {listed(zeros)}." * bool(zeros)
    return [Table(headings, rows), Paragraph(rest.strip())]


def starting_boards(rules: Rules, theme: Theme, opening: Opening) -> dict[str, Gallery]:
    """The boards on which something stands when play begins, by their names."""
    pictures, found = board_pictures(Scene(theme, opening.view)), {}
    for board in rules.checker.boards:
        if own := [each for each in pictures if each.name == board.name and not each.is_bare]:
            varies = opening.varies_on({board.kind, *(part.kind for part in board.parts.values())})
            caption = ": one way that it may look after set-up." if varies else ", after set-up."
            found[board.name] = Gallery(_figures(own, caption), _links(board))
    return found
