"""The log: events as sentences, and votes as tallies."""

from __future__ import annotations

from collections.abc import Sequence

from rich.text import Text

from ..syntax.text import printable
from .connection import Json
from .look import ACCENT, FAINT, Look, joined, spoken

_BAR = 10  # cells


def unread(read: Sequence[Json], entries: Sequence[Json]) -> list[Json]:
    """The new entries. When a secret block closes, a seat's own events settle among the others."""
    same = 0
    for old, new in zip(read, entries, strict=False):
        if old != new:
            break
        same += 1
    known, fresh = list(read[same:]), []
    for entry in entries[same:]:
        if entry in known:
            known.remove(entry)
        else:
            fresh.append(entry)
    return fresh


def lines(look: Look, events: Sequence[Json]) -> list[Text]:
    found = []
    for event in events:
        if event["quiet"]:
            continue
        if event["kind"] == "vote":
            found += _tally(look, event)
            continue
        sentence = look.sentence(event["parts"], you=event["kind"] != "say")
        if event["kind"] in ("say", "end"):
            sentence.stylize("bold")
        elif event["kind"] != "choice":
            sentence = Text.assemble("  ", sentence, style="" if event["kind"] == "show" else FAINT)
        found.append(sentence)
    return found


def _tally(look: Look, event: Json) -> list[Text]:
    opening = "With extra votes, the vote on" if event["added"] else "The vote on"
    found = [Text(f"{opening} {spoken(event['name'])}:", "bold")]
    rows = event["tally"]
    rows = [row for row in rows if row["votes"] or len(rows) <= 4]
    most = max((row["votes"] for row in rows), default=0)
    labels = [look.one(event["of"], row["option"]) for row in rows]
    width = max((label.cell_len for label in labels), default=0)
    for label, row in zip(labels, rows, strict=True):
        label.pad_right(width - label.cell_len)
        size = -(-row["votes"] * min(most, _BAR) // most) if row["votes"] > 0 else 0
        backers = joined(
            look.sentence([seat, f" {cast:,}" if cast != 1 else ""])
            for seat, cast in row["backers"]
        )
        colour = look.style(event["of"], row["option"]) or ACCENT
        line = Text.assemble("  ", label, " ", ("█" * size, colour), f" {row['votes']:,}")
        found.append(line + " (" + backers + ")" if backers else line)
    return found if rows else [*found, Text("  Nobody voted.")]


def chat_line(look: Look, entry: Json) -> Text:
    said = Text(printable(entry["text"]))
    if entry["seat"] is None:
        return Text.assemble(said, style=f"italic {ACCENT}")
    return Text.assemble(look.one("Player", entry["seat"]), ": ", said)
