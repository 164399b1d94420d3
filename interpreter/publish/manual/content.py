"""What a game's manual says, in the order in which players need it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import islice, product

from ...base.text import counted
from ...check.context import Board, Chart, ChartIndex, Definition
from ...check.rulebook import Rules
from ...loading.tables.rows import DISPLAY_COLUMNS
from ...model.types import Kind, Type
from ...syntax import nodes as ast
from ..diagram.graph import phase_graph
from .differences import differences
from .pages import ManualTable, Part, Points, Prose, section
from .words import (
    allowed_values,
    player_range,
    sentence,
    setting,
    spoken,
    store_row,
    value,
    wording,
)

_SCORING = ("score", "winners")


def manual(rules: Rules) -> list[Part]:
    """The parts of a game's manual."""
    header, checker = rules.bundle.header, rules.checker
    counts = f"For {player_range(header)}."
    if header.min_players < header.max_players:
        counts += f" Numbers of pieces are given for {rules.players}."
    stores = [store_row(s) for s in checker.stores if not (s.internal or s.quiet)]
    terms = [
        (f"{spoken(d.name)}.", prose)
        for d in checker.definitions
        if d.is_rule and d.instances and d.name not in (*_SCORING, "estimate")
        if (prose := _prose(d)) and not d.scope.is_module and d not in checker.teams
    ]
    teams = [(f"{spoken(d.name)}.", _prose(d) or d.body.span.text) for d in checker.teams]
    options = [
        [name, setting(rules.options[name]), allowed_values(option), option.help]
        for name, option in header.options.items()
    ]
    return [
        *section(1, header.title, Prose(header.summary), Prose(counts), Prose(header.credit)),
        *differences(rules),
        *section(2, "Components", Points(list(_components(rules)))),
        *section(
            2, "On the table", ManualTable(["What", "Seen by", "Before setup", "Notes"], stores)
        ),
        *section(2, "Teams", Points(teams)),
        *_course_of_play(rules),
        *section(2, "Terms", Points(terms)),
        *section(2, "End and scoring", *_end(rules)),
        *section(2, "Reference", *_tables(rules)),
        *section(2, "Options", ManualTable(["Option", "Set to", "May be", "Meaning"], options)),
    ]


def _prose(definition: Definition) -> str:
    changes = [c.node.span.prose for c in definition.changes if not c.members]
    notes = [f"Changed: {prose or 'see what differs, above.'}" for prose in changes]
    return "\n\n".join(filter(None, [definition.span.prose, *notes]))


def _columns(kind: Kind) -> dict[str, Type]:
    """Hints for drawing are left out, unless they are a kind of the game's own."""
    return {
        name: holds
        for name, holds in kind.attributes.items()
        if name not in DISPLAY_COLUMNS or holds.kind.is_finite
    }


def _is_listed_in_table(kind: Kind) -> bool:
    has_more = any(m.display.get("text") or m.copies != 1 for m in kind.members)
    return not kind.combined and (bool(_columns(kind)) or has_more or bool(_member_prose(kind)))


def _member_prose(kind: Kind) -> dict[int, str]:
    """A member on the kind's own line, or in a table, has no prose of its own."""
    return {
        number: member.span.prose
        for number, member in enumerate(kind.members)
        if member.span and member.span.source.name.endswith(".rules") and member.span.prose
        if not member.span.source_line.startswith(("kind", "change", "board"))
    }


def _is_drawn(kind: Kind, rules: Rules) -> bool:
    """Whether a board's shape made the kind, so that its members need no listing."""
    return any(b.kind is kind and (b.lattice or b.whole) for b in rules.checker.boards)


def _board_in_words(board: Board) -> str:
    lattice = board.lattice
    if board.whole:
        part = next(name for name, each in board.whole.parts.items() if each is board)
        return f"The {part} of the {spoken(board.whole.name).lower()}."
    if not lattice:
        return f"A board of {len(board.kind.values)} places."
    cells, each = "hexes" if lattice.hexes else "squares", " for each player" * bool(lattice.seats)
    if lattice.growth:
        return f"A map{each} that grows to as many as {lattice.growth} {cells}."
    if lattice.hexagon:
        return f"A hexagon{each}, with {len(lattice.columns) // 2 + 1} hexes along each side."
    return f"A board of {len(lattice.columns)} by {len(lattice.rows)} {cells}{each}."


def _components(rules: Rules) -> Iterator[tuple[str, str]]:
    checker = rules.checker
    pieces = Counter[Kind]()
    for store in checker.stores:
        if store.is_zone:
            kind = store.type.kind
            pieces[kind] += sum(n for piece, n in store.stock.items() if kind.plain(piece) == piece)
    banked = {store.type.kind for store in checker.stores if store.unlimited}
    for board in checker.boards:
        yield f"{spoken(board.name)}.", f"{_board_in_words(board)} {board.span.prose}"
    for kind in checker.kinds:
        if _is_drawn(kind, rules):
            continue
        amount = counted(pieces[kind], "piece") if pieces[kind] else ""
        amount = "As many pieces as are needed" if kind in banked else amount
        if dice := [s for s in checker.stores if s.is_dice and s.type.kind is kind]:
            amount, sorts = "", f"Dice with these sides: {value(dice[0].initial, kind)}."
        elif kind.combined:
            sorts = f"For each {' and '.join(spoken(field).lower() for field in kind.combined)}."
        elif _is_listed_in_table(kind):
            sorts = f"{counted(len(kind.values), 'sort')}, listed under Reference."
        else:
            sorts = f"Sorts: {value(kind.values, kind)}."
        prose = kind.span.prose if kind.span else ""
        yield f"{spoken(kind.name)}.", " ".join(filter(None, [prose, sentence(amount), sorts]))


def _course_of_play(rules: Rules) -> list[Part]:
    setup: list[Part] = []
    play: list[Part] = []
    for definition in phase_graph(rules):
        bodies = [definition.body, *(c.node.body for c in definition.changes if not c.members)]
        choices = (_choices(body, not definition.span.prose) for body in bodies)
        parts = [Prose(_prose(definition)), *(part for found in choices for part in found)]
        is_main = definition is rules.checker.builtins.get(definition.name)
        if is_main and definition.name == "play":
            play = section(2, "Play", *parts) or section(2, "Play", Prose("Play goes as follows."))
        elif is_main:
            setup = section(2, "Setup", *parts)
        else:
            under = play or setup
            under += section(3, spoken(definition.name), *parts)
    return [*setup, *play]


def _choices(body: ast.Node, lacks_prose: bool) -> Iterator[Part]:
    """Each menu with its actions. Other decisions show their prompts where no prose covers them."""
    decisions = [node for node in ast.every_node(body) if isinstance(node, ast.Decision | ast.Vote)]
    asked = []
    for node in sorted(decisions, key=lambda node: node.span.line):
        question = node if isinstance(node, ast.Vote) else node.question
        if isinstance(question, ast.Menu | ast.OptionalAction):
            actions = question.actions
            yield Prose("Choose one:" if type(question) is ast.Menu else "You may:")
            labels = [wording(action.label) or spoken(action.name.text) for action in actions]
            proses = [action.span.prose for action in actions]
            yield Points(list(zip(map(sentence, labels), proses, strict=True)))
        elif (prompt := wording(question.prompt)) and (lacks_prose or node.span.prose):
            term = "Vote:" if isinstance(node, ast.Vote) else "Decide:"
            asked.append((term, f"{sentence(prompt)} {node.span.prose}"))
    yield Points(list(dict.fromkeys(asked)))


def _end(rules: Rules) -> Iterator[Part]:
    endings = {ending.text: ending.span.prose for ending in rules.endings}
    for steps in phase_graph(rules).values():
        endings |= {s.target: s.span.prose for s in steps if isinstance(s.target, str)}
    if endings:
        yield Prose("The game ends when play is complete, or at once on any of these:")
        yield Points([(sentence(text), prose) for text, prose in endings.items()])
    found = {name: rules.checker.builtins.get(name) for name in _SCORING}
    for name, definition in found.items():
        if not isinstance(definition, Definition):
            continue
        if definition.span.prose or definition.scope.is_module:
            yield Prose(_prose(definition))
        else:
            opening = "A player's score is" if name == "score" else "The winners are"
            yield Prose(f"{opening}: {definition.body.span.text}\n\n{_prose(definition)}".strip())
    winners = found["winners"]
    if isinstance(winners, Definition) and winners.scope.is_module and not winners.changes:
        score = found["score"]
        if not (isinstance(score, Definition) and score.span.prose):
            yield Prose("The top score wins, and a tie is shared.")


def _chart(chart: Chart) -> ManualTable:
    """The last index goes across, unless it is the only one."""
    down, across = chart.indexes[:-1] or chart.indexes, chart.indexes[1:][-1:]
    columns = [f"{spoken(index.name)} {index.title(v)}" for index in across for v in index.values]
    columns = columns or [spoken(chart.name)]
    entries = (value(entry, chart.entries.type.kind) for entry in chart.entries.rows)
    rows = [
        [*map(ChartIndex.title, down, key), *islice(entries, len(columns))]
        for key in product(*(index.values for index in down))
    ]
    return ManualTable([*(spoken(index.name) for index in down), *columns], rows)


def _tables(rules: Rules) -> Iterator[Part]:
    checker = rules.checker
    for kind in (k for k in checker.kinds if _is_listed_in_table(k) and not _is_drawn(k, rules)):
        prose = _member_prose(kind)
        for change in (c for d in checker.definitions for c in (*d.changes, *d.piece_changes)):
            for number in change.members if change.kind is kind else ():
                prose[number] = f"{prose.get(number, '')} {change.node.span.prose}".strip()
        columns = _columns(kind)
        has_copies = any(member.copies != 1 for member in kind.members)
        rows = []
        for number in kind.values:
            member = kind.members[number]
            cells = [value(member.attributes.get(name), t.kind) for name, t in columns.items()]
            text = f"{member.display.get('text', '')} {prose.get(number, '')}".strip()
            rows.append([member.title, str(member.copies) * has_copies, *cells, text])
        headings = ["Name", "Copies", *map(spoken, columns), "Text"]
        yield from section(3, spoken(kind.name), ManualTable(headings, rows))
    for chart in checker.charts:
        yield from section(3, spoken(chart.name), Prose(chart.span.prose), _chart(chart))
    for board in checker.boards:
        kind = board.kind
        places = () if _is_drawn(kind, rules) else kind.values
        rows = [[kind.members[at].title, value(board.links.rows[at], kind)] for at in places]
        yield from section(3, spoken(board.name), ManualTable(["Place", "Leads to"], rows))
