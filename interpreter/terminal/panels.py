"""The parts of the table as rich renderables, which both the plain and the full screen show."""

from __future__ import annotations

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from .connection import Snapshot
from .look import ACCENT, FAINT, GOOD, WARNING, Look, clock_face, heading, joined, spoken
from .scene import Cell, Scene

_CARDS_EXPLAINED = 12


def labelled(rows: list[tuple[str, Text]] | list[tuple[Text, Text]]) -> Table:
    grid = Table.grid(padding=(0, 1))
    grid.add_column(overflow="fold", max_width=20)
    grid.add_column(overflow="fold")
    for label, contents in rows:
        grid.add_row(Text(label, FAINT) if isinstance(label, str) else label, contents)
    return grid


def phase_line(scene: Scene) -> Text:
    phases = [name for name in scene.view["phases"] if name != "play"][-3:]
    return Text("Game over" if scene.view["over"] else " › ".join(map(heading, phases)))


def clock_line(scene: Scene) -> Text:
    faces = [
        Text(f"{heading(c.name)} {clock_face(c.values[0])}", WARNING if c.values[0] <= 30 else "")
        for c in scene.clocks
    ]
    if scene.view["race_seconds"] is not None:
        faces.insert(0, Text(f"Quick! {scene.view['race_seconds']}s", f"bold {WARNING}"))
    return joined(faces, "  ")


def _with_card_text(scene: Scene, cells: list[Cell], skip: int) -> RenderableType:
    look, boards = scene.look, {board["kind"] for board in scene.look.description["boards"]}
    cards = dict.fromkeys(
        (cell.kind, value)
        for cell in cells
        if len(set(cell.values)) <= _CARDS_EXPLAINED and "discard" not in cell.name
        if cell.kind not in boards and not look.is_token(cell.kind) and not cell.store["unlimited"]
        if cell.store["shape"] != "deck" or len(cell.values) <= 8
        for value in cell.values
    )
    texts = [
        Text.assemble("▪ ", look.one(*card), " ", (about, f"italic {FAINT}"))
        for card in cards
        if (about := look.about(*card))
    ]
    return Group(labelled(scene.rows(cells, skip)), *texts[:_CARDS_EXPLAINED])


def holdings(scene: Scene, seat: int) -> RenderableType | None:
    cells = scene.held_by(seat)
    return _with_card_text(scene, cells, 1) if cells else None


def commons(scene: Scene) -> RenderableType | None:
    """What belongs to no player, less what the boards show."""
    boards = {board["kind"] for board in scene.look.description["boards"]}
    cells = [
        cell
        for cell in scene.cells
        if cell.owner is None and cell.store["shape"] != "clock"
        if not (boards & set(cell.store["indexes"][:1]))
    ]
    return _with_card_text(scene, cells, 0) if cells else None


def seat_name(scene: Scene, snapshot: Snapshot, seat: int) -> Text:
    look, kind = scene.look, snapshot["seats"][seat]
    sign = "▸ " if seat in scene.view["waiting"] else "  "
    name = Text.assemble((sign, ACCENT), look.one("Player", seat))
    return name if kind == "human" else name.append(" bot", FAINT)


def seats(scene: Scene, snapshot: Snapshot) -> RenderableType:
    """Every seat but the viewer's, each with what it holds."""
    lines = []
    for seat in range(len(snapshot["names"])):
        if seat != scene.look.me:
            cells = [c for c in scene.held_by(seat) if not c.is_blank or _is_tally(c)]
            facts = [Text.assemble((f"{k} ", FAINT), v) for k, v in scene.rows(cells, 1)]
            lines.append((seat_name(scene, snapshot, seat), joined(facts, " · ")))
    return labelled(lines)


def _is_tally(cell: Cell) -> bool:
    return cell.kind == "Number" and len(cell.index) == 1


def verdict(scene: Scene) -> Text:
    look, winners = scene.look, scene.view["winners"]
    names = [look.one("Player", seat) for seat in winners]
    if not winners:
        return Text("Nobody wins.", "bold")
    if list(winners) == [look.me]:
        return Text("You win!", f"bold {GOOD}")
    if len(names) == 1:
        return Text.assemble(names[0], " wins.", style="bold")
    return Text.assemble(joined(names[:-1]), " and ", names[-1], " share the win.", style="bold")


def result(scene: Scene) -> RenderableType:
    """Who won, why the game ended, and where the points came from."""
    look, view = scene.look, scene.view
    labels = [*dict.fromkeys(label for parts in view["score_parts"] for label, _ in parts)]
    labels = labels if len(labels) > 1 else []
    table = Table(box=None, padding=(0, 1), header_style=FAINT)
    table.add_column()
    table.add_column(Text("score"), justify="right", style="bold")
    for label in labels:
        table.add_column(Text(spoken(label)), justify="right", overflow="fold")
    table.add_column()
    for seat in sorted(range(len(view["scores"])), key=lambda seat: -view["scores"][seat]):
        parts = view["score_parts"][seat] if labels else ()
        points = [sum(n for name, n in parts if name == label) for label in labels]
        table.add_row(
            look.one("Player", seat),
            *(Text(f"{n:,}") for n in (view["scores"][seat], *points)),
            Text("★ winner" if seat in view["winners"] else "", ACCENT),
        )
    why = look.words(f" {view['ending'].rstrip('.')}." if view["ending"] else "")
    return Group(Text.assemble(verdict(scene), why), table)


def rules(look: Look, scene: Scene) -> RenderableType:
    """The rules of the phases in progress, innermost first, and of each action on offer."""
    prose, view = look.description["help"], scene.view
    sections: list[RenderableType] = []

    def section(title: str, text: str) -> None:
        paragraphs = [look.words(paragraph) for paragraph in text.split("\n\n")]
        sections.extend([Text(heading(title), f"bold {ACCENT}"), *paragraphs, Text()])

    shown = [name for name in dict.fromkeys(reversed(view["phases"])) if prose.get(name)]
    for name in shown:
        section(name, prose[name])
    for action in view["decision"]["actions"] if view["decision"] else ():
        if action["help"] or action["blocked_by"]:
            blocked = f"\n\nNot now; {spoken(action['blocked_by'] or '')}" * bool(
                action["blocked_by"]
            )
            section(action["label"], (action["help"] + blocked).strip())
    section(look.description["title"], look.description["summary"] or "")
    for name in ("play", "score", "winners"):
        if prose.get(name) and name not in shown:
            section(name, prose[name])
    stores = [s for s in look.description["stores"] if s["help"] and not s["quiet"]]
    if stores:
        sections.append(Text("On the table", f"bold {ACCENT}"))
        sections.append(labelled([(spoken(s["name"]), look.words(s["help"])) for s in stores]))
    return Group(*sections)
