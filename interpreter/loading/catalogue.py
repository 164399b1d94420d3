"""The games and variants that come with Rulewright."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ..base.diagnostics import RulebookError
from ..base.resources import data_folder
from ..base.text import clean_source, decode
from .header import FrontMatter, read_front_matter

# The heading of each `category`, in the order in which they are listed.
_HEADINGS = {
    "strategy": "Strategy games",
    "board": "Board games",
    "card": "Card games",
    "dice": "Dice games",
    "party": "Party games",
    "cooperative": "Co-operative games",
    "solo": "Solo games",
    None: "Other games",
}


@dataclass(frozen=True)
class Entry:
    """What `rulewright list` says of a game. `base` is the game that a variant extends."""

    name: str
    title: str
    summary: str
    min_players: int
    max_players: int
    base: str | None
    path: Path
    category: str | None


def is_game_path(parts: tuple[str, ...]) -> bool:
    """Whether a path within rulebooks/ is a game or variant, not a module or examples."""
    if parts[0] == "classics":
        parts = parts[1:]
    if len(parts) == 3:
        return parts[1] == "variants" and parts[2].endswith(".rules")
    return len(parts) == 2 and parts[1] == f"{parts[0]}.rules"


def bundled_paths() -> dict[str, Path]:
    """Each game by name, with its variants after it and the classics last."""
    root = data_folder("rulebooks")
    places = [path.relative_to(root).parts for path in root.rglob("*.rules")]
    places.sort(key=lambda p: (p[0] == "classics", p[:-1], p[-1]))
    paths = [root.joinpath(*parts) for parts in places if is_game_path(parts)]
    return {path.stem: path for path in paths if _has_header(path)}


def _has_header(path: Path) -> bool:
    """Tells a variant from the examples and modules in the same folder, which have none."""
    return path.parent.name != "variants" or b"\n---" in b"\n" + path.read_bytes()


def bundled() -> list[Entry]:
    """Reads only the headers. A game whose header cannot be read is left out."""
    paths = bundled_paths()
    fronts: dict[str, FrontMatter] = {}
    for name, path in paths.items():
        with suppress(RulebookError, IndexError):
            source = clean_source(path.name, decode(path.name, path.read_bytes()).text)
            front = read_front_matter(source, validate=False)
            front.players()  # raises if they are malformed
            fronts[name] = front
    entries = []
    for name, front in fronts.items():
        chain = [front]
        while (base := fronts.get(_base(chain[-1]))) and base not in chain:
            chain.append(base)
        players = next(filter(None, (layer.players() for layer in chain)), None)
        summary = next(filter(None, (layer.text("summary") for layer in chain)), "")
        if players:
            category = next(filter(None, (layer.text("category") for layer in chain)), None)
            title, extends = front.text("title"), _base(front) or None
            entries.append(Entry(name, title, summary, *players, extends, paths[name], category))
    return entries


def by_category(entries: list[Entry]) -> dict[str, list[Entry]]:
    """The games under their headings. A variant stays with its game, whatever its own category."""
    groups: dict[str, list[Entry]] = {heading: [] for heading in _HEADINGS.values()}
    heading = _HEADINGS[None]
    for entry in entries:
        if not entry.base:
            heading = _HEADINGS.get(entry.category, _HEADINGS[None])
        groups[heading].append(entry)
    return {heading: games for heading, games in groups.items() if games}


def _base(front: FrontMatter) -> str:
    return front.text("extends").rpartition("/")[2].removesuffix(".rules")
