"""The first screen: choose a game and its table, or a saved game to go on with."""

from __future__ import annotations

import time
from dataclasses import dataclass
from pathlib import Path

from rich.console import Group
from rich.style import Style
from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal

from ...base.text import counted, printable
from ...bots.registry import KINDS
from ...loading.catalogue import Entry, bundled, by_category
from ...present.phrase import ACCENT, FAINT, GOOD
from ...session.autosave import Unfinished, unfinished_games
from .widgets import BaseApp, Pane, rows_of, rule

_BOTS = [name for name in reversed(KINDS) if KINDS[name].strength]
_RECENT = 3
_SAVES = "Go on"


@dataclass(frozen=True)
class NewGame:
    """A bundled game, and who plays each seat."""

    name: str
    seats: list[str]


class Picker(BaseApp):
    """Gives a NewGame, the Path of a save, or None. A game's variants show while it is chosen.

    Where the whole list would not fit, only the chosen game's category is open.
    """

    def __init__(self, ascii_only: bool = False, players: int | None = None) -> None:
        super().__init__(ascii_only)
        self.games, self.saves = by_category(bundled()), unfinished_games(_RECENT)
        first = next(iter(self.games.values()))[0]
        self.chosen: Entry | Unfinished = self.saves[0] if self.saves else first
        self.players, self.humans, self.bot = players or 4, 1, 0
        self.panes = {name: Pane(name, self._clicked) for name in ("top", "left", "right", "keys")}

    def compose(self) -> ComposeResult:
        """The list on the left, and the details on the right."""
        yield self.panes["top"]
        yield Horizontal(self.panes["left"], self.panes["right"], id="body")
        yield self.panes["keys"]

    def on_resize(self) -> None:
        """Draws again, once the new size is known."""
        self.call_later(self._draw)

    def _groups(self) -> dict[str, list[Entry | Unfinished]]:
        family = self.chosen.base or self.chosen.name if isinstance(self.chosen, Entry) else None
        groups: dict[str, list[Entry | Unfinished]] = {_SAVES: [*self.saves]} if self.saves else {}
        for heading, games in self.games.items():
            groups[heading] = [game for game in games if game.base in (None, family)]
        return groups

    def _entries(self) -> list[Entry | Unfinished]:
        return [entry for group in self._groups().values() for entry in group]

    def _seats(self, game: Entry) -> list[str]:
        players = max(min(self.players, game.max_players), game.min_players)
        humans = min(self.humans, players)
        return ["human"] * humans + [_BOTS[self.bot]] * (players - humans)

    def on_key(self, event: events.Key) -> None:
        """Moves through the list, or changes the seats."""
        self._press(event.key)

    def _clicked(self, event: events.MouseEvent) -> None:
        meta = event.style.meta
        if "row" in meta and (entry := self._entries()[meta["row"]]) is not self.chosen:
            self.chosen = entry
            self._draw()
        elif meta.get("key") or "row" in meta:
            self._press(meta.get("key", "enter"))

    def _press(self, key: str) -> None:
        entries, chosen = self._entries(), self.chosen
        if key in ("q", "escape"):
            self.exit()
        elif key in ("up", "down"):
            self.chosen = entries[(entries.index(chosen) + (key == "down") * 2 - 1) % len(entries)]
        elif key in ("tab", "shift+tab", "pagedown", "pageup"):
            groups = list(self._groups().values())
            at = next(at for at, group in enumerate(groups) if chosen in group)
            self.chosen = groups[(at + (key in ("tab", "pagedown")) * 2 - 1) % len(groups)][0]
        elif isinstance(chosen, Unfinished):
            if key == "enter":
                self.exit(chosen.path)
        elif key == "enter":
            self.exit(NewGame(chosen.name, self._seats(chosen)))
        elif key in ("left", "right"):
            self.players = len(self._seats(chosen)) + (key == "right") * 2 - 1
        elif key == "h":
            self.humans = self._seats(chosen).count("human") % len(self._seats(chosen)) + 1
        elif key == "b":
            self.bot = (self.bot + 1) % len(_BOTS)
        self._draw()

    def _draw(self) -> None:
        width, height, panes = max(self.size.width - 2, 20), self.size.height - 2, self.panes
        left = min(width // 2, 48)
        panes["left"].styles.width, panes["left"].styles.margin = left, (0, 2, 0, 0)
        panes["left"].overflow = " ↓"
        title = Text.assemble(("Rulewright", f"bold {ACCENT}"), "  Choose a game")
        panes["top"].put(rows_of(self.console, title, width)[:1])
        keys = Text("↑↓ choose  Tab next category  Enter play  q quit", FAINT)
        panes["keys"].put(rows_of(self.console, keys, width)[:1])
        lines, at = self._list(left, height)
        panes["left"].put(rows_of(self.console, Group(*lines), left), height)
        panes["left"].reveal(at)
        right = width - left - 2
        about = Group(rule(printable(self.chosen.title), right), Text(), *self._details())
        panes["right"].put(rows_of(self.console, about, right), height)

    def _list(self, width: int, height: int) -> tuple[list[Text], int]:
        """The lines of the list, and which of them is chosen."""
        lines, entries, at = list[Text](), self._entries(), 0
        families = [game.base or game.name for games in self.games.values() for game in games]
        # Judged with the most variants showing, so that the list does not fold as one moves.
        longest = len(self.saves) + len(set(families)) + max(map(families.count, families)) - 1
        fits = longest + len(self._groups()) <= height
        for heading, group in self._groups().items():
            if not (fits or self.chosen in group or heading == _SAVES):
                lines.append(rule(heading, width, str(len(group))))
                lines[-1].stylize(Style(meta={"row": entries.index(group[0])}))
                continue
            lines.append(rule(heading, width))
            for entry in group:
                variant, here = isinstance(entry, Entry) and entry.base, entry is self.chosen
                name = entry.title.partition(", ")[2] or entry.title if variant else entry.title
                line = Text.assemble(("▸ " if here else "  ", ACCENT), "  " if variant else "")
                line.append(printable(name), "bold reverse" if here else FAINT if variant else "")
                line.truncate(width, overflow="ellipsis", pad=True)
                line.stylize(Style(meta={"row": entries.index(entry)}))
                at = len(lines) if here else at
                lines.append(line)
        return lines, at

    def _details(self) -> list[Text]:
        def button(words: str, key: str, style: str = ACCENT) -> Text:
            return Text.assemble((words, Style.parse(f"bold {style}") + Style(meta={"key": key})))

        chosen = self.chosen
        if isinstance(chosen, Unfinished):
            when = time.strftime("%d %B, %H:%M", time.localtime(chosen.saved_at))
            about = Text(f"Last played on {when}.\n\n{printable(', '.join(chosen.names))}\n")
            return [about, button(" Enter: go on ", "enter", f"reverse {GOOD}")]
        seats, bot = self._seats(chosen), _BOTS[self.bot]
        span = f"  ({chosen.min_players} to {chosen.max_players})"
        return [
            Text(f"{printable(chosen.summary)}\n"),
            Text.assemble(
                button("←", "left"),
                " ",
                button("→", "right"),
                f"  {counted(len(seats), 'player')}",
                (span * (chosen.min_players < chosen.max_players), FAINT),
            ),
            button(" h ", "h") + f"  {seats.count('human')} at this keyboard",
            button(" b ", "b") + f"  {KINDS[bot].strength} bots" + Text(f"  ({bot})\n", FAINT),
            button(" Enter: play ", "enter", f"reverse {GOOD}"),
        ]


def pick(ascii_only: bool, players: int | None) -> NewGame | Path | None:
    """Shows the first screen, and gives what was chosen."""
    chosen: NewGame | Path | None = Picker(ascii_only, players).show()
    return chosen
