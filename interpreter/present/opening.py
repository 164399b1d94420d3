"""What a player is told before the first move: how to win, and how a turn goes."""

from __future__ import annotations

import re
from typing import NamedTuple

from ..machine.data import ViewData
from .phrase import Phrase
from .story.english import first_sentence
from .theme import Theme, heading, label_of, spoken

_MOST_STEPS = 7


class Topic(NamedTuple):
    """A heading and its paragraphs. The first topic has no heading."""

    title: str
    paragraphs: list[Phrase]


def is_newcomer(view: ViewData) -> bool:
    """Whether the seat has yet to make a choice in a game that is still going."""
    moved = (e["kind"] == "choice" and e["seat"] == view["seat"] for e in reversed(view["events"]))
    return not view["over"] and not any(moved)


def opening(theme: Theme) -> list[Topic]:
    """The rulebook's own prose, or else what can be said from its outline."""
    about = theme.description
    topics = [
        Topic("", [theme.words(about["summary"])] if about["summary"] else []),
        Topic("How to win", _goal(theme)),
        Topic("How it goes", _course(theme)),
    ]
    return [topic for topic in topics if topic.paragraphs]


def _lowered(words: str) -> str:
    return words[:1].lower() + words[1:]


def _goal(theme: Theme) -> list[Phrase]:
    prose, outline = theme.description["help"], theme.description.get("outline")
    said = [prose[name] for name in ("score", "winners") if name in prose]
    if outline and outline["by_score"] and not any(" win" in words for words in said):
        labels = {s["name"]: label_of(s) for s in theme.description["stores"] if not s["quiet"]}
        counted = [labels[name] for name in theme.description.get("scored", ()) if name in labels]
        source = f" It comes from {', '.join(counted)}." * bool(counted and not said)
        said.append(f"The highest score wins.{source}")
    told = outline.get("ending_prose", {}) if outline else {}
    said += dict.fromkeys(map(first_sentence, told.values()))
    if outline and (endings := [ending for ending in outline["endings"] if ending not in told]):
        reasons = "; or ".join(_lowered(ending.rstrip(".")) for ending in endings)
        said.append(f"The game {'also ' * bool(told)}ends: {reasons}.")
    return [theme.words(" ".join(said).replace("\n\n", " "))] if said else []


def _step_title(phase: str) -> str:
    """`take_turn` is no English, and becomes `Each turn`."""
    found = re.fullmatch(r"(?:do|play|run|take)_(?:a_)?(hand|round|trick|turn)", phase)
    return f"Each {found[1]}" if found else heading(phase)


def _course(theme: Theme) -> list[Phrase]:
    prose, outline = theme.description["help"], theme.description.get("outline")
    paragraphs = [theme.words(part) for part in prose.get("play", "").split("\n\n") if part]
    if outline is None:
        return paragraphs
    steps = [(_step_title(name), prose[name]) for name in outline["phases"] if name in prose]
    for title, words in steps[:_MOST_STEPS]:
        paragraphs.append(Phrase((f"{title}. ", "bold"), theme.words(words.split("\n\n")[0])))
    if not paragraphs and outline["phases"]:
        paragraphs.append(Phrase(f"In order: {', '.join(map(spoken, outline['phases']))}."))
    if outline["actions"]:
        paragraphs.append(theme.words(f"Your main choices: {'; '.join(outline['actions'])}."))
    return paragraphs
