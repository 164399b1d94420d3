"""How a game ends, how it is scored, and who wins."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ...check.context import Definition
from ...model.expr import Store
from ...model.tree import Assign, statements_in
from ...syntax import nodes as ast
from ..document.parts import Paragraph, Part, Point, Points
from ..english import types, values
from ..english.conditions import clause
from ..english.context import ending_prose, is_library, prose_of
from ..english.words import amount, listed, lower, sentence, sentences
from .topics import SETTING, Teller, Topic, bodies_of, in_order, layers_of

_LAST_STEP = "The game ends after the last step of “How to play”"
_REFERS_BACK = re.compile(r"(It|Its|They|Their|This|That|These|Those|Both|Otherwise|If not)\b")


def _rounds(teller: Teller) -> str:
    """How play comes to its own end, if that is after so many rounds."""
    for line in bodies_of(teller.special("play"))[-1].children:
        if isinstance(line, ast.RepeatTimes) and "round" in line.times.span.text:
            count = values.say(line.times, teller.cx.aside())
            if count.isdigit():
                return f"The game ends after {amount(int(count), 'round')}"
    return ""


def _runs_out(body: ast.Node) -> bool:
    """Whether play can come to its last line and stop there, with nothing said."""
    last = body.children[-1]
    is_endless = isinstance(last, ast.Repeat) or (
        isinstance(last, ast.Turns) and not last.until and not isinstance(last.items, ast.Where)
    )
    leaves = any(isinstance(node, ast.Stop | ast.Return) for node in ast.every_node(body))
    return leaves if is_endless else not isinstance(last, ast.EndGame)


def _when(teller: Teller, topic: Topic, node: ast.EndGame) -> str:
    """For an ending with no prose of its own. Under the prose of `play`, its reason is enough."""
    play = teller.special("play")
    if topic.definition is not play:
        return f"See “{topic.title}”."
    is_last, is_told = bodies_of(play)[-1].children[-1] is node, prose_of(play) and node.reason
    if is_last:
        return sentence(_rounds(teller) or ("" if is_told else _LAST_STEP))
    return "" if is_told else f"See “{topic.title}”."


def endings(teller: Teller, phases: Sequence[Topic]) -> Topic:
    """Every way for the game to end."""
    play, points, used, tests = teller.special("play"), [], [], []
    for node in (n for layer in teller.rules.bundle.layers for n in layer.declarations):
        if isinstance(node, ast.EndWhen):
            reason = sentence(values.filled_in(node.reason, teller.cx))
            text = node.span.prose
            if not text:
                teller.unwritten[node.span] = "This ending"
                text = f"The game ends as soon as {clause(node.test, teller.cx)}."
            points.append(Point(text, reason))
            used += teller.used_in(node, teller.cx)
            tests.append(node.test)
    for topic in phases:
        for node in in_order(*bodies_of(topic.definition)):
            if isinstance(node, ast.EndGame):
                reason = sentence(values.filled_in(node.reason, teller.cx) or "Play is stopped")
                if all(point.lead != reason for point in points):
                    points.append(Point(ending_prose(node) or _when(teller, topic, node), reason))
    parts: list[Part] = [Points(points)]
    if _runs_out(bodies_of(play)[-1]):
        sooner = ", or sooner in one of these ways:" if points else "."
        parts.insert(0, Paragraph((_rounds(teller) or _LAST_STEP) + sooner))
    elif len(points) > 1:
        parts.insert(0, Paragraph("The game ends in one of these ways:"))
    elif points:
        text, reason = points[0].text, points[0].lead
        parts = [Paragraph(text, reason) if text else Paragraph(reason)]
    topic = Topic(play, parts)
    teller.follow(topic, used, tests)
    return topic


def _is_written(definition: Definition) -> bool:
    return not is_library(definition) or bool(definition.changes)


def scoring(teller: Teller) -> Topic:
    """The score, and who wins."""
    score, winners = teller.special("score"), teller.special("winners")
    whole = Topic(score, [])
    for definition, lead in ((score, "Your score:"), (winners, "Who wins:")):
        if _is_written(definition):
            topic = teller.topic(definition)
            if is_library(definition) and layers_of(definition)[0]:
                topic.parts[0] = Paragraph(_USUAL[definition.name])
            if isinstance(first := topic.parts[0] if topic.parts else None, Paragraph):
                is_prose = prose_of(definition) or any(
                    c.node.span.prose for c in definition.changes
                )
                first.lead = "" if is_prose else lead
            whole.parts += topic.parts
            whole.terms += topic.terms
            whole.inner += topic.inner
    if not _is_written(winners) and "win" not in prose_of(score).lower():
        whole.parts.append(Paragraph(_USUAL["winners"]))
    return whole


_USUAL = {"score": "A winner scores 1.", "winners": "The highest score wins, and a tie is shared."}


def sources(teller: Teller, phases: Sequence[Topic]) -> list[Part]:
    """If the score counts a player's own number: what the phases that change it say of it."""
    score, parts = teller.special("score"), list[Part]()
    cx = values.opened(score, score.parameter_names, teller.cx)
    fields = (node for body in bodies_of(score) for node in _added_up(body))
    for store in dict.fromkeys(types.store_of(node, cx) for node in fields):
        if not store or store.is_zone or store.type.kind.name != "Number":
            continue
        name, points, others = lower(store.label), [], []
        stems = "|".join(re.escape(each.removesuffix("s")) for each in (name, lower(store.name)))
        telling = re.compile(rf"\b(scor|{stems})", re.IGNORECASE)
        for topic in (t for t in phases if t.parts and _changes(t.definition, store)):
            told = [*topic.parts, *topic.terms] if prose_of(topic.definition) else []
            text = " ".join(said for part in told for said in _quoted(part, telling))
            points += [Point(text, f"{topic.title}.")] if text else []
            others += [] if text else [f"“{topic.title}”"]
        if points:
            parts += [Paragraph(f"What changes your {name} during play:"), Points(points)]
        if others:
            see = "See also" if points else f"For what changes your {name} during play, see"
            parts.append(Paragraph(f"{see} {listed(others)}."))
    return parts


def _added_up(node: ast.Node) -> list[ast.Field]:
    if isinstance(node, ast.Add | ast.Subtract | ast.Multiply | ast.Brackets):
        return [field for child in node.children for field in _added_up(child)]
    return [node] if isinstance(node, ast.Field) else []


def _quoted(part: Part | Point, telling: re.Pattern[str]) -> list[str]:
    """The sentences that match, each with any that it refers back to, and an action's name."""
    if isinstance(part, Points):
        return [said for item in part.items for said in _quoted(item, telling)]
    if not isinstance(part, Paragraph | Point) or part.lead == SETTING:
        return []
    kept, is_needed = list[str](), False
    for each in reversed(sentences(part.text)):
        if is_needed or telling.search(each):
            kept.insert(0, each)
            is_needed = bool(_REFERS_BACK.match(each))
    is_action = isinstance(part, Point) and part.lead and kept
    return [f"{part.lead.rstrip('.')}:", *kept] if is_action else kept


def _changes(definition: Definition, store: Store) -> bool:
    bodies = (routine.body for routine in definition.instances.values() if routine)
    lines = (line for body in bodies for line in statements_in(body))
    return any(isinstance(s, Assign) and getattr(s.target, "store", None) is store for s in lines)


def teams(teller: Teller) -> Topic:
    """Who is on which side."""
    topic = Topic(teller.special("winners"), [])
    points = []
    for team in teller.rules.checker.teams:
        told = teller.topic(team)
        text = " ".join(part.text for part in told.parts if isinstance(part, Paragraph))
        points.append(Point(text, f"{told.title}."))
        topic.terms += told.terms
    topic.parts += [Paragraph("The game is played in teams:"), Points(points)] if points else []
    return topic
