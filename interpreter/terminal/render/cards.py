"""Draws cards, dice and markets."""

from __future__ import annotations

from collections.abc import Sequence

from rich.cells import cell_len

from ...present.exhibits import CHANGED, Bunch, Card, Exhibit
from ...present.phrase import ACCENT, FAINT, WARNING, Phrase, joined
from .lines import Block, beside, clipped, padded, prose, shelved, size, widest, wrapped
from .styles import LINE

_PIPS = {
    "1": ("     ", "  ●  ", "     "),
    "2": ("●    ", "     ", "    ●"),
    "3": ("●    ", "  ●  ", "    ●"),
    "4": ("●   ●", "     ", "●   ●"),
    "5": ("●   ●", "  ●  ", "●   ●"),
    "6": ("●   ●", "●   ●", "●   ●"),
}
_NARROWEST, _WIDEST = 18, 32  # of a card with text
_FEW_BACKS = 3  # more are drawn as one pile
_TEXT = f"italic {FAINT}"


def _edge(card: Card) -> str:
    return ACCENT if card.gained > 0 else FAINT


def _frame(lines: Block, width: int, edge: str, is_new: bool = False) -> Block:
    top = Phrase("╭", "─" * (width - 1), "•" if is_new else "─", "╮", style=edge)
    sides = (Phrase(("│", edge), padded(line, width), ("│", edge)) for line in lines)
    return [top, *sides, Phrase(f"╰{'─' * width}╯", style=edge)]


def _face(card: Card, width: int, is_die: bool, large: bool) -> Block:
    ink, gap = f"bold {card.colour}", width - cell_len(card.face)
    if large and is_die and card.face in _PIPS:
        lines, width = [Phrase(f" {row} ", style=ink) for row in _PIPS[card.face]], 7
    elif large and not is_die:
        middle = "" if card.face[-1].isalnum() else card.face[-1]
        rows = card.face, " " * (width // 2 + 1) + middle, " " * (gap + 2) + card.face
        lines, width = [Phrase(row, style=ink) for row in rows], width + 2
    else:
        lines = [Phrase(" " * (gap // 2), card.face, style=ink)]
    return _frame(lines, width, _edge(card), card.gained > 0)


def _backs(count: int, width: int, height: int, is_die: bool) -> list[Block]:
    if count > _FEW_BACKS:
        width = max(width, len(str(count)))
        rows = [
            str(count).center(width, "▒") if y == height // 2 else "▒" * width
            for y in range(height)
        ]
    else:
        rows = ["?".center(width) if is_die else "▒" * width] * height
    back = _frame([Phrase(row, style=FAINT) for row in rows], width, LINE)
    return [back] * (1 if count > _FEW_BACKS else count)


def _face_width(cards: Sequence[Card]) -> int:
    return max([3, *(cell_len(card.face) for card in cards)])


def _fanned(cards: Sequence[Card], blocks: list[Block], inside: int) -> Block:
    """Each card but the last shows only its left edge and its face."""
    covered = []
    for card, block in zip(cards[:-1], blocks, strict=False):
        shown, edge = cell_len(card.face), _edge(card)
        top = Phrase("╭", "•" * (card.gained > 0), "─" * (shown - (card.gained > 0)), style=edge)
        rest = [Phrase("│", style=edge)] * (len(block) - 3)
        face = Phrase(("│", edge), (card.face, f"bold {card.colour}"))
        covered.append([top, face, *rest, Phrase("╰" + "─" * shown, style=edge)])
    return beside([*covered, *blocks[len(covered) :]])


def faces(bunch: Bunch, width: int, is_die: bool, large: bool) -> Block:
    """Playing cards or dice in a row. Cards overlap if they must."""
    inside = _face_width(bunch.cards)
    large = large and not (is_die and 9 * len(bunch.cards) > width)  # a roll stays on one row
    blocks = [_face(card, inside, is_die, large) for card in bunch.cards]
    tall = large and not is_die
    shape = inside + 2 * tall, 3 if tall else 1
    backs = _backs(bunch.unseen, *shape, is_die)
    if not blocks and not backs:
        return [Phrase(row, style=LINE) for row in _gap(*shape)]
    if not is_die and sum(map(widest, [*backs, *blocks])) > width:
        fan = _fanned(bunch.cards, blocks, inside)
        if widest(fan) <= width:
            blocks = [fan]
    return shelved([*backs, *blocks], width)


def _gap(width: int, height: int) -> list[str]:
    """Where a card would lie."""
    return [f"╭{' ' * width}╮", *[" " * (width + 2)] * height, f"╰{' ' * width}╯"]


def cascade(bunches: Sequence[Bunch]) -> Block:
    """Cards laid down a column, each covering all but the top of the one before."""
    cards = [card for bunch in bunches for card in bunch.cards]
    inside, unseen = _face_width(cards), sum(bunch.unseen for bunch in bunches)
    if not cards:
        return faces(Bunch(Phrase(), (), unseen), 99, is_die=False, large=False)
    lines = [Phrase(f"╭{str(unseen).center(inside, '▒')}╮", style=FAINT)] * bool(unseen)
    for card in cards[:-1]:
        rule = "─" * (inside - cell_len(card.face))
        face = (card.face, f"bold {card.colour}")
        lines.append(Phrase(("╭", _edge(card)), face, (f"{rule}╮", _edge(card))))
    return lines + _face(cards[-1], inside, is_die=False, large=False)


def name_of(card: Card) -> Phrase:
    """A card's title, with how many there are."""
    return Phrase(f"{card.copies} × " * (card.copies > 1), card.title, style=card.colour)


def _facts(card: Card, price_label: str) -> str:
    return ", ".join([f"{price_label} {card.price}"] * bool(card.price) + list(card.facts))


def told(card: Card, price_label: str, width: int, label: Phrase | None = None) -> Block:
    """A card as a line of text, or several, after a bullet or else the label of where it is."""
    state, facts = Phrase(card.state, style=WARNING), _facts(card, price_label)
    aside = joined(filter(None, (state, Phrase(facts, style=ACCENT))), "; ")
    mark = CHANGED if card.gained > 0 else Phrase(("▪" * (not label), LINE))
    mark = Phrase(label or "", mark)
    name = joined(filter(None, (mark, name_of(card), aside and Phrase("(", aside, ")"))), " ")
    return prose(Phrase(name, ": " * bool(card.text), (card.text, _TEXT)), width, 2)


def boxed(cards: Sequence[Card], price_label: str, width: int, across: int = 0) -> list[Block]:
    """Cards with all that is printed on them, sized so that whole rows of them fill the width."""
    names = [Phrase(name_of(card), style="bold") for card in cards]
    has_text = any(card.text for card in cards)
    facts = [_facts(card, price_label) for card in cards]
    least = max(
        min(widest(names) + 2, _WIDEST, max(width // 2, _NARROWEST)),
        _NARROWEST * (has_text or any(facts)),
    )
    across = max(min(width // least, across or len(cards)), 1)
    inside = (min(width // across, _WIDEST) if has_text or any(facts) else min(least, width)) - 2
    bodies = [
        [
            *wrapped(name, inside),
            *(wrapped(Phrase(told, style=ACCENT), inside, is_list=True) if told else ()),
            *(wrapped(Phrase(card.text), inside) if card.text else ()),
            *(wrapped(Phrase(card.state, style=WARNING), inside, 0, True) if card.state else ()),
        ]
        for card, name, told in zip(cards, names, facts, strict=True)
    ]
    blocks = []
    for n, (card, body) in enumerate(zip(cards, bodies, strict=True)):
        tall = max(map(len, bodies[n - n % across :][:across]))
        lines = body + [Phrase()] * (tall - len(body))
        blocks.append(_frame(lines, inside, _edge(card), card.gained > 0))
    return blocks


def _left(card: Card, width: int) -> Phrase:
    count = Phrase(f"{card.copies:>{width},}", style="" if card.copies else FAINT)
    return Phrase(count, CHANGED if card.gained else " ")


def _pile(card: Card, width: int) -> Phrase:
    name = Phrase(card.title, style=card.colour if card.copies else FAINT)
    return padded(clipped(name, width), width)


def market(exhibit: Exhibit, width: int) -> Block:
    """A line for each pile: its price, how many are left, and its text."""
    longest = max(cell_len(name) for name in (exhibit.label, *(c.title for c in exhibit.cards)))
    longest, price = min(longest, width // 2), len(exhibit.price_label)
    label = padded(clipped(Phrase(exhibit.label), longest), longest)
    lines = [Phrase(label, f" {exhibit.price_label} left", style=FAINT)]
    for card in exhibit.cards:
        row = Phrase(_pile(card, longest), " ", (card.price.rjust(price), ACCENT), _left(card, 5))
        text = Phrase(card.text or ", ".join(card.facts), style=_TEXT)
        lines += prose(Phrase(row, " ", text), width, min(size(row) + 1, width // 2))
    return lines


def price_list(exhibit: Exhibit, width: int) -> Block:
    """A market in columns, without its texts."""
    cards = exhibit.cards
    price = max(cell_len(card.price) + bool(card.price) for card in cards)
    longest = max(cell_len(card.title) for card in cards) + 1
    counts = [Phrase(f"×{card.copies:,}", style=ACCENT if card.gained else FAINT) for card in cards]
    longest = min(longest, max((width - 1) // 2 - price - widest(counts), 10))
    rows = [
        Phrase((card.price.ljust(price), ACCENT), _pile(card, longest), count)
        for card, count in zip(cards, counts, strict=True)
    ]
    across = max((width + 1) // (widest(rows) + 1), 1)
    tall, gap = (
        -(-len(rows) // across),
        min((width - across * widest(rows)) // max(across - 1, 1), 4),
    )
    key = ", ".join(filter(None, (exhibit.price_label, "name", "× left")))
    title = clipped(Phrase(f"{exhibit.label} ({key})", style=FAINT), width)
    return [title, *beside([rows[at : at + tall] for at in range(0, len(rows), tall)], gap)]
