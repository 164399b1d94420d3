"""The status line, the result and the rules, which both the plain and the full screen show."""

from __future__ import annotations

from rich.console import Console, Group, RenderableType
from rich.table import Table
from rich.text import Text

from ...present.phrase import ACCENT, FAINT, WARNING, Phrase
from ...present.scene import Scene
from ...present.story.english import first_sentence
from ...present.theme import Theme, clock_face, heading, label_of, reason
from .styles import spaced, text_of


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


def phase_line(scene: Scene, width: int = 200) -> Text:
    """How the rulebook begins to explain the stage of play at which the seat is being asked."""
    about, view = scene.theme.description, scene.view
    if view["over"]:
        return Text("Game over")
    phases = [p for p in view["phases"] if about["help"].get(p) and p != "play"]
    if phases[-1:] == ["setup"]:  # its prose starts with the shuffling
        return Text("Setting up", FAINT)
    if not (phases and view["decision"]):
        return Text()
    words = scene.theme.words(first_sentence(about["help"][phases[-1]])).plain
    if len(words) > width:  # it ends with a whole clause if it can, or else a whole word
        end = max(words.rfind(mark, width // 2, width + 1) for mark in (", ", ": ", "; "))
        words = f"{words[: end if end > 0 else max(words.rfind(' ', 0, width), 0)]}…"
    return Text(words, FAINT)


def clock_line(scene: Scene) -> Text:
    """The time left in a race, and on each clock."""
    faces = [
        Text(f"{heading(c.label)} {clock_face(c.total)}", WARNING if c.total <= 30 else "")
        for c in scene.cells
        if c.store["shape"] == "clock"
    ]
    if scene.view["race_seconds"] is not None:
        faces.insert(0, Text(f"Quick! {scene.view['race_seconds']}s", f"bold {WARNING}"))
    return spaced(faces, "  ")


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
            blocked = f"\n\nNot now. {reason(why)}" if (why := action["blocked_by"]) else ""
            add(action["label"], (action["help"] + blocked).strip())
    add(theme.description["title"], theme.description["summary"] or "")
    for name in ("play", "score", "winners"):
        if prose.get(name) and name not in shown:
            add(name, prose[name])
    stores = [s for s in theme.description["stores"] if s["help"] and not s["quiet"]]
    if stores:
        sections.append(Text("On the table", f"bold {ACCENT}"))
        sections.append(labelled([(label_of(s), theme.words(s["help"])) for s in stores]))
    return Group(*sections)
