"""What a game's manual says, in the order in which players need it."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress

from ...base.diagnostics import Diagnostic, RulebookError
from ...base.stack import deep_stack
from ...check.analysis.warnings import own_sources
from ...check.context import Definition
from ...check.rulebook import Rules
from ...machine.errors import GameFault
from ...machine.game import Game
from ...machine.internal import engine_of
from ...present.theme import Theme
from ...syntax import nodes as ast
from ..components import Component, components
from ..document.parts import Manual, Paragraph, Part, Section, filled, led, section
from ..english.context import is_library, prose_of
from ..english.words import first_sentences, option_title, player_range, sentence, setting
from ..props import own_lines
from . import outcome, table
from .differences import differences
from .members import member_texts
from .opening import Opening
from .reference import reference
from .summary import summary
from .topics import Teller, Topic
from .worked import worked_examples

_TOO_SLOW = (
    "A player whose time runs out passes if they may. Otherwise, unless the rules say what happens,"
    " they take the first thing on offer."
)


class _Course:
    """All that a game's rules say, from the teams to the scoring."""

    def __init__(self, rules: Rules) -> None:
        self.teller = teller = Teller(rules)
        self.teams = outcome.teams(teller)
        self.setup = teller.topic(teller.special("setup"))
        self.play = teller.topic(teller.special("play"))
        if any(isinstance(node, ast.Timed) for node in own_lines(rules)):
            self.play.terms.append(Paragraph(_TOO_SLOW, "Time limits."))
        phases = [*self.setup.walk(), *self.play.walk()]
        self.end = outcome.endings(teller, phases)
        self.scoring = outcome.scoring(teller)
        self.sources = outcome.sources(teller, phases)
        self.texts, self.seen = member_texts(teller), table.seen_by(teller)
        self.rest = Topic(self.play.definition, [])

    def finish(self) -> None:
        """Explains what only the cards and the examples mention, and settles the names."""
        self.teller.follow(self.rest, [], [])
        self.teller.tidy_leads()


@deep_stack()
def box_of(game: Game) -> list[Component]:
    """Every piece of the game, with all that the manual says on it."""
    rules = engine_of(game).rules
    return components(rules, Theme(game.description), member_texts(Teller(rules)))


@deep_stack()
def dice_of(game: Game) -> list[int]:
    """The sides of each ordinary die that the rules roll without declaring it."""
    return table.dice(Teller(engine_of(game).rules))


@deep_stack()
def manual(game: Game, all_examples: bool = False) -> Manual:
    """The manual for this game's number of players and options."""
    rules, theme = engine_of(game).rules, Theme(game.description)
    course = _Course(rules)
    teller, pieces = course.teller, components(rules, theme, course.texts)
    changed, asides = differences(teller), _examples(course, all_examples)
    course.finish()
    opening = None
    with suppress(GameFault, RulebookError):  # `check` reports it, and the manual says less
        opening = Opening(game)
    boards = table.starting_boards(rules, theme, opening) if opening else {}
    setup = course.setup
    is_set_up = not is_library(setup.definition) or bool(setup.definition.changes)
    position = table.starting_table(teller, pieces, opening, course.seen)
    sections = [
        changed,
        section("Aim", *_aim(course), *_told(course.teams, {})),
        section("Components", *table.box(teller, theme, pieces, set(boards))),
        section(
            "Set-up",
            *table.laid_out(teller, pieces),
            *(_told(setup, asides) if is_set_up else asides[setup.definition]),
            *boards.values(),
            section("The table when play begins" if opening else "The table", *position),
        ),
        section("How to play", *_played(course.play, asides)),
        section("The end", *_told(course.end, {})),
        section("Scoring", *_told(course.scoring, asides), *course.sources),
        section(
            "Reference",
            section("Other terms", *_told(course.rest, {})),
            *reference(teller, theme, pieces, course.texts),
            section("More examples", *asides[None]),
        ),
    ]
    kept = [each for each in sections if each.parts]
    brief = summary(game.title, course.play, course.end, course.scoring)
    return Manual(game.title, filled(*_opening(rules)), kept, brief, game.players)


def _opening(rules: Rules) -> Iterator[Part]:
    header = rules.bundle.header
    counts = f"For {player_range(header)}."
    if header.min_players < header.max_players:
        counts += f" This copy is for {rules.players}."
    yield Paragraph(f"{counts} {header.credit}".strip())
    changed = [
        f"{option_title(name, option)}: {setting(rules.options[name])},"
        f" instead of {setting(option.default)}"
        for name, option in header.options.items()
        if rules.options[name] != option.default
    ]
    if changed:
        yield Paragraph(
            sentence("; ".join(changed)), "Whatever the rules below say, play with this:"
        )


def _aim(course: _Course) -> Iterator[Part]:
    """A variant's own summary tells what differs, so its base's comes first."""
    teller = course.teller
    headers = (layer.header for layer in teller.rules.bundle.layers)
    said = list(dict.fromkeys(header.summary for header in headers if header))
    winners = teller.special("winners")
    if not re.search(r"\bwins?\b", " ".join(said)) and not winners.changes:
        own = "" if teller.rules.teams else first_sentences(prose_of(winners), 0)
        said.append("The highest score wins." if is_library(winners) else own)
    yield Paragraph(" ".join(filter(None, said)) or "See “Scoring” for who wins.")


def _examples(course: _Course, everything: bool) -> dict[Definition | None, list[Part]]:
    """Each example follows the last phase that it plays, and all which that leads to."""
    homes = {course.scoring.definition: course.scoring.definition}
    for topic in (*course.setup.walk(), *course.play.walk()):
        if told := [each for each in topic.walk() if each.parts]:
            homes[topic.definition] = told[-1].definition
    found = defaultdict[Definition | None, list[Part]](list)
    for used, aside in worked_examples(course.teller, everything):
        found[next((homes[each] for each in used if each in homes), None)].append(aside)
    return found


Asides = Mapping[Definition | None, list[Part]]


def _own(topic: Topic, asides: Asides) -> list[Part]:
    return filled(*topic.parts, *topic.terms, *asides.get(topic.definition, ()))


def _told(topic: Topic, asides: Asides) -> list[Part]:
    """A topic, and then each that it leads to with its name in bold."""
    _, *minor = topic.walk()
    return [*_own(topic, asides), *(p for t in minor for p in led(t.lead, _own(t, asides)))]


def _played(topic: Topic, asides: Asides) -> list[Part]:
    """Where play is one phase over and over, that phase's own steps get large headings too."""
    parts, is_play = _own(topic, asides), topic.definition.name == "play"
    for each in topic.inner:
        if not each.parts or (is_play and (len(topic.inner) == 1 or each.title == "A turn")):
            inner = _played(each, asides)
            own = [part for part in inner if not isinstance(part, Section)]
            parts += [section(each.title, *own), *inner[len(own) :]]
        else:
            parts.append(section(each.title, *_told(each, asides)))
    return parts


@deep_stack()
def missing_prose(rules: Rules) -> list[Diagnostic]:
    """Warnings for the author's own lines that the manual has to put into words."""
    course, own = _Course(rules), own_sources(rules.bundle)
    course.finish()
    hint = "Write a `##` line above it. A `##` with no words says that other prose covers it."
    return [
        Diagnostic("no-prose", f"{what} has no prose for players.", hint, span, "warning")
        for span, what in sorted(course.teller.unwritten.items(), key=lambda each: each[0].line)
        if span.source in own
    ]
