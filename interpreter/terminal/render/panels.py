"""The parts of the table as rich renderables, which both the plain and the full screen show."""

from __future__ import annotations

from enum import Enum, auto

from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.table import Table
from rich.text import Text

from ...machine.data import Item
from ...present.data import Snapshot
from ...present.phrase import ACCENT, FAINT, GOOD, WARNING, Phrase, joined
from ...present.scene import Scene, SceneCell
from ...present.teams import is_ally, teams_of
from ...present.theme import Theme, clock_face, heading, reason, spoken
from ...present.tilings import drawn_kinds
from .styles import spaced, text_of

_CARDS_EXPLAINED = 12


class Detail(Enum):
    """How much room a panel may take."""

    FULL = auto()  # a line for each thing, and the cards' text
    LISTED = auto()  # a line for each thing
    EXPLAINED = auto()  # several things to a line, and the cards' text
    FLOWING = auto()  # several things to a line
    BRIEF = auto()  # signs and counts


def labelled(rows: list[tuple[str, Phrase]]) -> Table:
    """Two columns: faint labels, and their contents."""
    grid = Table.grid(padding=(0, 1))
    grid.add_column(overflow="fold", max_width=20)
    grid.add_column(overflow="fold")
    for label, contents in rows:
        grid.add_row(Text(label, FAINT), text_of(contents))
    return grid


def hung(console: Console, text: Text, indent: int, width: int) -> list[Text]:
    """Wraps all but the first `indent` characters, which stand out to the left."""
    if text.cell_len <= width:
        return [text]
    first, *rest = text[indent:].wrap(console, max(width - indent, 1))
    return [text[:indent] + first, *(Text(" " * indent) + line for line in rest)]


def phase_line(scene: Scene) -> Text:
    """The innermost phases in progress."""
    phases = [name for name in scene.view["phases"] if name != "play"][-3:]
    return Text("Game over" if scene.view["over"] else " › ".join(map(heading, phases)))


def clock_line(scene: Scene) -> Text:
    """The time left in a race, and on each clock."""
    faces = [
        Text(f"{heading(c.name)} {clock_face(c.total)}", WARNING if c.total <= 30 else "")
        for c in scene.cells
        if c.store["shape"] == "clock"
    ]
    if scene.view["race_seconds"] is not None:
        faces.insert(0, Text(f"Quick! {scene.view['race_seconds']}s", f"bold {WARNING}"))
    return spaced(faces, "  ")


class Flow:
    """Short facts, several to a line, each kept whole if it can be."""

    def __init__(self, facts: list[Text], indent: int = 0) -> None:
        self.facts, self.indent = facts, indent

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        lines = [Text()]
        for fact in self.facts:
            if lines[-1] and lines[-1].cell_len + 2 + fact.cell_len > options.max_width:
                lines.append(Text.assemble(" " * self.indent, fact))
            else:
                lines[-1] = Text.assemble(lines[-1], "  " if lines[-1] else "", fact)
        for line in lines:
            yield from hung(console, line, self.indent or 1, options.max_width)


def _fact(label: str, contents: Phrase) -> Text:
    return text_of((f"{spoken(label)} ", FAINT), contents)


def _worth_showing(cells: list[SceneCell], skip: int) -> list[SceneCell]:
    """Leaves out empty and wholly unknown cells, but keeps a plain number that is 0."""
    cells = [cell for cell in cells if cell.values or cell.unseen is not None]
    return [c for c in cells if not c.is_blank or (c.kind == "Number" and len(c.index) == skip)]


def _facts(scene: Scene, cells: list[SceneCell], skip: int, detail: Detail) -> list[Text]:
    cells = [cell for cell in _worth_showing(cells, skip) if not cell.store["unlimited"]]
    if detail != Detail.BRIEF:
        return [_fact(*row) for row in scene.rows(cells, skip)]
    decks = [c for c in cells if c.store["shape"] == "deck" and c.store["visibility"] != "public"]
    cells = [c for c in cells if skip or not (c.is_spent or (c in decks and len(decks) > 1))]
    groups = [
        (g, 0 if g[0].is_spent else 4 if g[0].owner is None else 20) for g in scene.by_store(cells)
    ]
    return [_fact(g[0].name, scene.in_brief(g, skip, named)) for g, named in groups]


def _listing(
    scene: Scene, cells: list[SceneCell], skip: int, detail: Detail
) -> list[RenderableType]:
    if detail in (Detail.FULL, Detail.LISTED):
        return [labelled(scene.rows(cells, skip))] if cells else []
    facts = _facts(scene, cells, skip, detail)
    return [Flow(facts)] if facts else []


def _card_texts(scene: Scene, cells: list[SceneCell], detail: Detail) -> list[Text]:
    if detail not in (Detail.FULL, Detail.EXPLAINED):
        return []
    theme, boards = scene.theme, drawn_kinds(scene.theme.description)
    cards = dict.fromkeys(
        (cell.kind, theme.plain(cell.kind, value))
        for cell in cells
        if len(set(cell.values)) <= _CARDS_EXPLAINED and not cell.is_spent
        if cell.kind not in boards and not theme.is_token(cell.kind) and not cell.store["unlimited"]
        if not scene.is_heap(cell)
        for value in cell.values
        if cell.zone or theme.hint(cell.kind, value, "text")
    )
    return [
        text_of("▪ ", theme.one(*card), " ", (about, f"italic {FAINT}"))
        for card in cards
        if (about := theme.about(*card))
    ]


def cards_in_sight(scene: Scene) -> list[Text]:
    """The text of each card that the viewer holds, or that lies on the table."""
    cells = [cell for cell in scene.cells if cell.owner in (None, scene.theme.me)]
    return _card_texts(scene, cells, Detail.FULL)


def has_own_panel(scene: Scene) -> bool:
    """Whether the viewer holds anything, which is then shown apart from the other seats."""
    return scene.theme.me is not None and bool(scene.held_by(scene.theme.me))


def section(
    scene: Scene, snapshot: Snapshot, name: str, detail: Detail
) -> tuple[str, RenderableType | None]:
    """The title and contents of "table", "seats" or "you"."""
    if name == "table":
        return "Table", commons(scene, detail)
    if name == "seats":
        return "Others" if has_own_panel(scene) else "Players", seats(scene, snapshot, detail)
    if (me := scene.theme.me) is None:
        return "", None
    title = f"You: {_badge(scene, me).plain}{scene.theme.title('Player', me)}"
    title += f" ({teams})" if (teams := teams_of(scene, me)) else ""
    return title, holdings(scene, me, detail)


def _badge(scene: Scene, seat: int) -> Phrase:
    """The sign that stands for a seat on the board."""
    return (
        Phrase(scene.theme.sign("Player", seat), " ")
        if scene.theme.description["boards"]
        else Phrase()
    )


def holdings(scene: Scene, seat: int, detail: Detail = Detail.FULL) -> RenderableType | None:
    """What one seat holds, or None if the game gives seats nothing."""
    cells = scene.held_by(seat)
    parts = _listing(scene, cells, 1, detail)
    return Group(*parts, *_card_texts(scene, cells, detail)) if parts else None


def commons(scene: Scene, detail: Detail = Detail.FULL) -> RenderableType | None:
    """What belongs to no player, less what the boards show. A holder's things stay together."""
    boards = drawn_kinds(scene.theme.description)
    cells = [
        cell
        for cell in scene.cells
        if cell.owner is None and cell.store["shape"] != "clock"
        if not (boards & set(cell.store["indexes"][:1]))
    ]
    holders: dict[tuple[str, Item], list[SceneCell]] = {}
    for cell in cells:
        if cell.store["is_field"]:  # blank ones count for the order, so holders keep their places
            holders.setdefault(cell.index[0], []).extend([] if cell.is_blank else [cell])
    parts = _listing(scene, [cell for cell in cells if not cell.store["is_field"]], 0, detail)
    for holder, held in holders.items():
        if held:
            name = text_of(scene.theme.one(*holder), ":", style="bold")
            parts.append(Flow([name, *_facts(scene, held, 1, detail)], 2))
    if not _worth_showing(cells, 0) or not parts:
        return None
    return Group(*parts, *_card_texts(scene, cells, detail))


def _seat_name(scene: Scene, snapshot: Snapshot, seat: int, detail: Detail) -> Text:
    sign = "▸" if seat in scene.view["waiting"] else " "
    name = text_of((sign, ACCENT), _badge(scene, seat), scene.theme.one("Player", seat))
    is_bot = snapshot["seats"][seat] != "human" and detail != Detail.BRIEF
    if teams := teams_of(scene, seat):
        name.append(
            f" ({teams})" if detail != Detail.BRIEF else " ally" * is_ally(scene, seat), FAINT
        )
    return name.append(" bot" if is_bot else "", FAINT)


def seats(scene: Scene, snapshot: Snapshot, detail: Detail = Detail.FULL) -> RenderableType | None:
    """Each seat with what it holds, less the viewer's if that has a panel of its own."""
    me = scene.theme.me if has_own_panel(scene) else None
    others = [seat for seat in range(len(snapshot["names"])) if seat != me]
    names = {seat: _seat_name(scene, snapshot, seat, detail) for seat in others}
    if detail == Detail.BRIEF and others:
        return _Roster(scene, names)
    held = {seat: scene.rows(_worth_showing(scene.held_by(seat), 1), 1) for seat in others}
    flows = [Flow([names[seat], *(_fact(*row) for row in held[seat])], 3) for seat in others]
    return Group(*flows) if flows else None


class _Roster:
    """A line for each seat, with as many columns as fit: numbers first, and the unseen last."""

    def __init__(self, scene: Scene, names: dict[int, Text]) -> None:
        self.scene, self.names = scene, names

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        scene, columns = self.scene, [[Text(), *self.names.values()]]
        stores = list(zip(*(scene.by_store(scene.held_by(s)) for s in self.names), strict=False))
        shown = [store for store in stores if any(_worth_showing(cells, -1) for cells in store)]
        shown.sort(
            key=lambda s: (s[0][0].kind != "Number", s[0][0].store["visibility"] != "public")
        )
        shown += [s for s in stores if s not in shown and _worth_showing(s[0], 1)]  # scores of 0
        room = options.max_width - max(name.cell_len for name in self.names.values())
        for store in shown:
            for named in (2, 0):
                column = [text_of(scene.in_brief(cells, 1, named)) for cells in store]
                label = spoken(store[0][0].name)
                width = max(min(len(label), 8), *(text.cell_len for text in column))
                if width < room:
                    columns.append([Text(label[:width], FAINT), *column])
                    room -= width + 1
                    break
        widths = [max(text.cell_len for text in column) for column in columns]
        for row in list(zip(*columns, strict=True))[len(columns) == 1 :]:
            padded = (text + " " * (w - text.cell_len) for text, w in zip(row, widths, strict=True))
            yield spaced(padded, " ")


def verdict(scene: Scene) -> Text:
    """Who won, in a sentence."""
    theme, winners = scene.theme, scene.view["winners"]
    names = [theme.one("Player", seat) for seat in winners]
    teams, players = scene.view.get("teams", {}), len(scene.view["scores"] or ())
    if players == 1 and not winners:
        return Text("You lose." if theme.me == 0 else "The game wins.", "bold")
    if any(len(seats) == players > 1 for seats in teams.values()) and len(winners) in (0, players):
        who = "Everyone" if theme.me is None else "You all"
        said = f"{who} {'win' if winners else 'lose'}{'s' * (theme.me is None)}"
        return Text.assemble((f"{said}!", f"bold {GOOD}") if winners else (f"{said}.", "bold"))
    if not winners:
        return Text("Nobody wins.", "bold")
    for name in (name for name, seats in teams.items() if list(seats) == list(winners)):
        if theme.me in winners:
            return Text.assemble((f"Your team, {spoken(name)}, wins!", f"bold {GOOD}"))
        return text_of(f"Team {spoken(name)} wins: ", joined(names), ".", style="bold")
    if list(winners) == [theme.me]:
        return Text.assemble(("You win!", f"bold {GOOD}"))
    if len(names) == 1:
        return text_of(names[0], " wins.", style="bold")
    return text_of(joined(names[:-1]), " and ", names[-1], " share the win.", style="bold")


def result(scene: Scene) -> RenderableType:
    """Who won, why the game ended, and where the points came from."""
    theme, view, scores = scene.theme, scene.view, scene.view["scores"] or ()
    labels = [*dict.fromkeys(label for parts in view["score_parts"] for label, _ in parts)]
    labels = labels if len(labels) > 1 else []
    table = Table(box=None, padding=(0, 1), header_style=FAINT)
    teams = [teams_of(scene, seat) for seat in range(len(scores))]
    table.add_column()
    if any(teams):
        table.add_column(Text("team"), overflow="fold")
    table.add_column(Text("score"), justify="right", style="bold")
    for label in labels:
        table.add_column(Text(spoken(label)), justify="right", overflow="fold")
    table.add_column()
    for seat in sorted(range(len(scores)), key=lambda seat: -scores[seat]):
        parts = view["score_parts"][seat] if labels else ()
        points = [sum(n for name, n in parts if name == label) for label in labels]
        table.add_row(
            text_of(theme.one("Player", seat)),
            *[Text(teams[seat])] * any(teams),
            *(Text(f"{n:,}") for n in (scores[seat], *points)),
            Text("★ winner" if seat in view["winners"] else "", ACCENT),
        )
    why = theme.words(f" {view['ending'].rstrip('.')}." if view["ending"] else "")
    prose = theme.description["help"]
    notes = [Text(theme.words(prose[n]).plain, FAINT) for n in ("score", "winners") if n in prose]
    return Group(Text.assemble(verdict(scene), text_of(why)), table, *notes)


def rules(theme: Theme, scene: Scene) -> RenderableType:
    """The rules of the phases in progress, innermost first, and of each action on offer."""
    prose, view = theme.description["help"], scene.view
    sections: list[RenderableType] = []

    def add(title: str, text: str) -> None:
        paragraphs = [text_of(theme.words(paragraph)) for paragraph in text.split("\n\n")]
        sections.extend([Text(heading(title), f"bold {ACCENT}"), *paragraphs, Text()])

    shown = [name for name in dict.fromkeys(reversed(view["phases"])) if prose.get(name)]
    for name in shown:
        add(name, prose[name])
    for action in view["decision"]["actions"] if view["decision"] else ():
        if action["help"] or action["blocked_by"]:
            blocked = f"\n\nNot now; {reason(why)}" if (why := action["blocked_by"]) else ""
            add(action["label"], (action["help"] + blocked).strip())
    add(theme.description["title"], theme.description["summary"] or "")
    for name in ("play", "score", "winners"):
        if prose.get(name) and name not in shown:
            add(name, prose[name])
    stores = [s for s in theme.description["stores"] if s["help"] and not s["quiet"]]
    if stores:
        sections.append(Text("On the table", f"bold {ACCENT}"))
        sections.append(labelled([(spoken(s["name"]), theme.words(s["help"])) for s in stores]))
    return Group(*sections)
