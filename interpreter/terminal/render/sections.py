"""Paints a panel of exhibits, in as much detail as is asked for."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from enum import IntEnum
from itertools import groupby
from os.path import commonprefix

from rich.console import Console, ConsoleOptions, RenderResult
from rich.segment import SegmentLines

from ...present.exhibits import CHANGED, IDLE, Exhibit, Holder, Panel
from ...present.phrase import ACCENT, FAINT, Phrase, joined
from . import cards
from .lines import Block, clipped, flowed, padded, part, segments, shelved, size, widest

_NARROW = 34  # a wider entry gets a line of its own below a roster's row


class Detail(IntEnum):
    """How much room a panel may take. Each has what the one before has."""

    SIGNS = -1  # as brief, with even the viewer's own tokens as signs
    BRIEF = 0  # signs and counts
    FLOWING = 1  # words
    FRAMED = 2  # playing cards and dice are drawn
    EXPLAINED = 3  # each card's text
    DRAWN = 4  # every card is drawn, and large


def _marked(words: Phrase, change: Phrase) -> Phrase:
    return Phrase(words, " " * (size(change) > 1), change)


def fact(exhibit: Exhibit, detail: Detail = Detail.FLOWING) -> Phrase:
    """An exhibit in words, after its label."""
    is_brief = detail <= Detail.BRIEF
    change = CHANGED if is_brief and size(exhibit.change) > 6 else exhibit.change
    if exhibit.is_flag:
        return _marked(Phrase(exhibit.label), change)
    words = exhibit.words[2 if detail == Detail.SIGNS and exhibit.is_tokens else is_brief]
    return Phrase((f"{exhibit.label} ", FAINT), _marked(words, change))


def _is_drawn(exhibit: Exhibit, detail: Detail) -> bool:
    if exhibit.look == "cards":
        is_read = any(card.text or card.facts or card.price for card in exhibit.cards)
        return bool(exhibit.cards) and detail >= (Detail.EXPLAINED if is_read else Detail.DRAWN)
    least = Detail.FLOWING if exhibit.look == "market" else Detail.FRAMED
    return exhibit.look != "words" and detail >= least


def _is_one_card(exhibit: Exhibit) -> bool:
    is_alone = len(exhibit.cards) == len(exhibit.bunches) == 1 and not exhibit.bunches[0].unseen
    return is_alone and exhibit.look == "cards" and not exhibit.bunches[0].title


def _drawn(exhibit: Exhibit, width: int, detail: Detail, across: int) -> Block:
    """Its label, if it has one, and its cards. `across` is how many cards should fit on a row."""
    label = Phrase(exhibit.label, style=FAINT)
    if label and detail == Detail.EXPLAINED and _is_one_card(exhibit):
        return cards.told(exhibit.cards[0], exhibit.price_label, width, label)
    if exhibit.look == "market":
        return (cards.market if detail >= Detail.EXPLAINED else cards.price_list)(exhibit, width)
    if exhibit.look != "cards":
        blocks = [
            [bunch.title] * bool(bunch.title)
            + cards.faces(bunch, width, exhibit.look == "dice", detail == Detail.DRAWN)
            for bunch in exhibit.bunches
        ]
        return [label] * bool(label) + shelved(blocks, width, 1)
    blocks = []
    for bunch in exhibit.bunches:
        unseen = Phrase(f" and {bunch.unseen} unseen" * bool(bunch.unseen), style=FAINT)
        title = Phrase(joined(filter(None, (label, bunch.title)), " "), unseen)
        lines = [clipped(title, width)] * bool(title)
        if detail == Detail.DRAWN and bunch.cards:
            lines += shelved(cards.boxed(bunch.cards, exhibit.price_label, width, across), width)
        else:
            for card in bunch.cards:
                lines += cards.told(card, exhibit.price_label, width)
        blocks.append(lines)
    if detail == Detail.DRAWN:
        return shelved(blocks, width, 1)
    return [line for block in blocks for line in block]


def _holder(holder: Holder, width: int, detail: Detail) -> Block:
    shown = [exhibit for exhibit in holder.exhibits if not exhibit.is_blank]
    if detail <= Detail.BRIEF:  # what is least needed is the first to be cut
        shown.sort(key=lambda exhibit: exhibit.claim)
    drawn = [exhibit for exhibit in shown if _is_drawn(exhibit, detail)]
    facts = [fact(exhibit, detail) for exhibit in shown if not _is_drawn(exhibit, detail)]
    title = [Phrase(holder.title, ":", style="bold")] * bool(holder.title)
    lines = flowed([*title, *facts], width, 2 * bool(title), 2 + (width > 45))
    if (
        detail <= Detail.BRIEF
        and (idle := sum(e.claim >= IDLE - 1 for e in shown))
        and len(lines) > 1
    ):
        needed = flowed([*title, *facts[:-idle], Phrase(("… Tab", ACCENT))], width, 2 * bool(title))
        lines = min(lines, needed, key=len)
    if title and (all(map(_is_one_card, drawn)) or (len(drawn) == 1 and not facts)):
        drawn = [replace(exhibit, label="") for exhibit in drawn]  # the title says whose they are
    blocks = [_drawn(exhibit, width, detail, sum(len(e.cards) for e in drawn)) for exhibit in drawn]
    if detail == Detail.EXPLAINED and any(e.look == "cards" for e in drawn):
        return [*lines, *(line for block in blocks for line in block)]
    return lines + shelved(blocks, width, 1)


def _cascades(roster: Sequence[Holder], width: int) -> Block:
    """A column of playing cards for each holder, under the part of its name that differs."""
    common = commonprefix([holder.title.plain for holder in roster]).rfind(" ") + 1
    columns = []
    for holder in roster:
        column = cards.cascade([bunch for exhibit in holder.exhibits for bunch in exhibit.bunches])
        title = part(holder.title, common)
        columns.append([Phrase(" " * ((widest(column) - size(title)) // 2), title), *column])
    return shelved(columns, width, int(sum(widest(column) + 1 for column in columns) <= width))


def _cell(exhibit: Exhibit, brevity: int) -> Phrase:
    """A roster's entry, from 0 for the fullest."""
    is_counted = exhibit.is_blank or (
        exhibit.is_unseen and brevity > 0
    )  # "7 unseen" says no more than "7"
    words = exhibit.words[max(brevity - 1, is_counted)]
    return _marked(words, CHANGED if brevity and exhibit.change else exhibit.change)


def _columns(roster: Sequence[Holder]) -> list[tuple[Exhibit, ...]]:
    """The exhibits that any holder has, store by store."""
    found: list[tuple[Exhibit, ...]] = []
    for column in zip(*(holder.exhibits for holder in roster), strict=False):
        if all(exhibit.parts for exhibit in column):
            found += zip(*(exhibit.parts for exhibit in column), strict=False)
        elif not all(exhibit.is_blank for exhibit in column):
            found.append(column)
    return found


def _roster(roster: Sequence[Holder], width: int, detail: Detail, explains: bool) -> Block:
    """A row for each holder. What gets no column goes below its row, or if brief is marked."""
    is_brief, columns = detail <= Detail.BRIEF, _columns(roster)
    notes = [holder.note if width > 50 and not is_brief else holder.brief_note for holder in roster]
    names = [Phrase(h.title, note) for h, note in zip(roster, notes, strict=True)]
    names = [clipped(name, width // 2 if columns else width) for name in names]
    room, chosen = width - widest(names), dict[int, Block]()

    def choose(n: int, brevity: int, label_width: int) -> None:
        nonlocal room
        cells = [_cell(exhibit, brevity) for exhibit in columns[n]]
        label = clipped(Phrase(columns[n][0].label, style=FAINT), max(label_width, widest(cells)))
        more = widest([label, *cells]) + 1 - (widest(chosen[n]) + 1 if n in chosen else 0)
        if more <= room and (is_brief or widest(cells) <= _NARROW):
            chosen[n], room = [label, *cells], room - more

    order = sorted(range(len(columns)), key=lambda n: min(e.claim for e in columns[n]))
    apart = detail >= Detail.EXPLAINED
    for n in order:
        if not (apart and any(_is_apart(exhibit, explains) for exhibit in columns[n])):
            choose(n, *((3, 6) if is_brief else (1, width)))
    is_cut = is_brief and len(chosen) < len(columns)
    for brevity, label_width in ((3, width), (2, width), (1, width)) * is_brief + ((0, width),):
        for n in [n for n in order if n in chosen]:
            choose(n, brevity, label_width)
    gap = " " * (2 if room >= len(chosen) + is_cut else 1)
    table = [[Phrase(), *names], *(chosen[n] for n in sorted(chosen))]
    widths = list(map(widest, table))
    header, *rows = (joined(map(padded, row, widths), gap) for row in zip(*table, strict=True))
    if is_cut and not header.plain.rstrip().endswith("…"):
        header = Phrase(part(header, 0, min(len(header.plain.rstrip()), width - 1)), ("…", ACCENT))
    lines = [header] * bool(chosen)
    for at, row in enumerate(rows):
        lines.append(row)
        rest = [c[at] for n, c in enumerate(columns) if n not in chosen and not is_brief]
        rest = [exhibit for exhibit in rest if exhibit.claim != IDLE - 1]  # a 0 goes unsaid
        for is_drawn, run in groupby(rest, lambda e: apart and _is_apart(e, explains)):
            below = _holder(
                Holder(Phrase(), tuple(run)), width - 3, detail if is_drawn else Detail.FLOWING
            )
            lines += [type(line)("   ", line) for line in below]
    return lines


def _is_apart(exhibit: Exhibit, explains: bool) -> bool:
    """Whether another seat's cards are shown one by one: units in play, or all that have text."""
    return any(card.is_in_play or (explains and card.text) for card in exhibit.cards)


def lines_of(panel: Panel, width: int, detail: Detail, explains: bool = False) -> Block:
    """A panel's lines, without its title. If it `explains`, it tells other seats' cards too."""
    lines = [line for holder in panel.holders for line in _holder(holder, width, detail)]
    for roster in panel.rosters:
        shown = [e for holder in roster for e in holder.exhibits if not e.is_blank]
        is_laid_out = all(exhibit.look == "faces" or exhibit.is_unseen for exhibit in shown)
        if panel.is_of_seats:
            lines += _roster(roster, width, detail, explains)
        elif detail >= Detail.FRAMED and is_laid_out and any(e.look == "faces" for e in shown):
            lines += _cascades(roster, width)
        elif len(roster) > 2 and detail <= Detail.BRIEF or is_laid_out:
            lines += _roster(roster, width, detail, False)
        else:
            lines += [line for holder in roster for line in _holder(holder, width, detail)]
    return lines


class Painted:
    """A panel as a rich renderable."""

    def __init__(self, panel: Panel, detail: Detail, explains: bool = False) -> None:
        self.panel, self.detail, self.explains = panel, detail, explains

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        lines = lines_of(self.panel, options.max_width, self.detail, self.explains)
        yield SegmentLines(map(segments, lines), new_lines=True)
