"""Each phase and rule as players read it: the designer's prose, or else its own lines in words."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from ...base.source import Span
from ...check.context import Change, Definition
from ...check.rulebook import Rules
from ...model.types import FLAG
from ...syntax import nodes as ast
from ..document.parts import Paragraph, Part, Point, Points, led, paragraphs
from ..english import decisions, steps, types, values
from ..english.context import (
    Context,
    Local,
    Mention,
    Noun,
    ending_prose,
    is_left_out,
    is_library,
    own_prose,
    prose_of,
)
from ..english.words import (
    listed,
    lower,
    mentions,
    noun_of,
    one,
    option_title,
    plural,
    sentence,
    setting,
)

Body = ast.Block | ast.Expression
_TIMED = ast.Timed | ast.Race | ast.Vote | ast.Spend
SETTING = "In this game:"
_QUESTION = re.compile(r"(is|are|can|may|must|has|have|does)_")
_DANGLING = re.compile(r" (at|by|for|from|of|to|with)$")


@dataclass
class Topic:
    """A phase, with the rules that it is the first to use and the phases that it leads to."""

    definition: Definition
    parts: list[Part]
    terms: list[Part] = field(default_factory=list)
    inner: list[Topic] = field(default_factory=list)
    lead: str = ""  # what stands before it in bold, where it has no heading

    @property
    def title(self) -> str:
        """Its heading."""
        return values.title_of(self.definition)

    def walk(self) -> Iterator[Topic]:
        """Itself and all that it leads to, in reading order."""
        yield self
        for topic in self.inner:
            yield from topic.walk()


def calls_usual(body: Body) -> bool:
    """Whether a change builds on what it changes."""
    return any(node.is_word("usual") for node in ast.every_node(body))


def layers_of(definition: Definition) -> tuple[bool, list[Change]]:
    """Whether its own body still counts, and the variants' changes that do."""
    changes = [change for change in definition.changes if not change.members]
    whole = [at for at, change in enumerate(changes) if not calls_usual(change.node.body)]
    return not whole, changes[max(whole, default=0) :]


def bodies_of(definition: Definition) -> list[Body]:
    """The bodies that count, innermost first."""
    counts, changes = layers_of(definition)
    return [*[definition.body] * counts, *(change.node.body for change in changes)]


def in_order(*roots: ast.Node) -> list[ast.Node]:
    """These nodes and all inside them, as they are written."""
    return sorted(ast.every_node(*roots), key=lambda node: (node.span.line, node.span.column))


def _as_played(node: ast.Node) -> Iterator[ast.Node]:
    """As they are written, except that what a call is given comes before the call."""
    yield node
    for child in (*node.arguments, node.callee) if isinstance(node, ast.Call) else node.children:
        yield from _as_played(child)


def _is_repeated(node: ast.Statement, body: Body) -> bool:
    """Whether it opens a loop, so that "one of these" would seem to allow only one."""
    return any(
        [line for line in loop.body.statements if not isinstance(line, ast.Let)][:1] == [node]
        for loop in ast.every_node(body)
        if isinstance(loop, ast.Repeat | ast.RepeatTimes | ast.RepeatUntil)
        or (isinstance(loop, ast.For) and isinstance(loop.items, ast.Range))
    )


class Teller:
    """Tells each rule and phase once, where it is first needed.

    `unwritten` gathers what had to be put into words, since it has no prose.
    """

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.mentioned: dict[Mention, None] = {}
        self.unwritten: dict[Span, str] = {}
        self.cx = Context(rules, rules.checker.scopes[rules.bundle.layers[-1]], self.mentioned)
        special = (self.special(name) for name in ("setup", "play", "score", "winners"))
        self._told = {*special, *rules.checker.teams}
        self._passed: set[Definition] = set()  # rules that prose covers, and so far need no words
        self._options = dict(rules.bundle.header.options)  # those that are still to be told
        self._roles: dict[str, str] = {}
        self._leads: list[tuple[Definition, Topic | Paragraph]] = []
        self._members = {name: d for (_, name), d in rules.checker.fields.items()}
        self.prose = " ".join(
            line for layer in rules.bundle.layers for line in layer.source.lines if "##" in line
        ).lower()

    def special(self, name: str) -> Definition:
        """`setup`, `play`, `score` or `winners`."""
        found = self.rules.checker.builtins[name]
        assert isinstance(found, Definition)
        return found

    def topic(self, definition: Definition) -> Topic:
        """A phase, or a rule such as `score`, and all that it leads to."""
        self._told.add(definition)
        topic = Topic(definition, [*self._introduced(definition), *self._explained(definition)])
        if topic.parts:
            topic.lead = f"{topic.title}."
            self._leads.append((definition, topic))
        self.follow(topic, self._uses(definition), bodies_of(definition))
        return topic

    def tidy_leads(self) -> None:
        """Once all is told: a name such as `is_legal` stays only where other words refer to it."""
        for definition, named in self._leads:
            prose = prose_of(definition)
            if not prose or definition in self.mentioned or prose.startswith(("Whether", "True")):
                continue
            results = (each.result for each in definition.instances.values() if each)
            if _QUESTION.match(definition.name) or (definition.is_rule and FLAG in results):
                named.lead = ""
            else:
                named.lead = _DANGLING.sub("", values.title_of(definition)) + "."

    def follow(self, topic: Topic, used: Sequence[Definition], lines: Sequence[ast.Node]) -> None:
        """Adds to a topic whatever its lines use or mention that has not been told."""
        read = list(lines)
        phases: list[Definition] = []
        waiting = [*used, *self._owed()]
        while waiting:
            each = waiting.pop(0)
            is_wanted = each in self.mentioned or prose_of(each) or layers_of(each)[1]
            if each in self._told:
                continue
            if not each.is_rule and (is_wanted or not is_library(each)):
                phases.append(each)
            elif is_wanted:
                self._told.add(each)
                topic.terms += self._term(each)
                read += bodies_of(each)
                waiting[:0] = [*self._owed(), *self._uses(each)]
            elif each not in self._passed:
                self._passed.add(each)
                read += bodies_of(each)
                waiting[:0] = self._uses(each)
        if chosen := " ".join(self._settings(read, flattened([*topic.parts, *topic.terms]))):
            topic.terms.append(Paragraph(chosen, SETTING))
        phases = list(dict.fromkeys(phases))
        self._told.update(phases)  # so that each stands beside its fellows, not under the first
        topic.inner += map(self.topic, phases)

    def _settings(self, lines: Sequence[ast.Node], said: str) -> Iterator[str]:
        """Prose cannot know an option's value, which is added unless the words have it."""
        nodes = in_order(*lines)
        said = said and " ".join(
            [said, *(own_prose(n) for n in nodes if isinstance(n, ast.Statement))]
        )
        timers = {node.seconds for node in nodes if isinstance(node, _TIMED)}  # a menu gives these
        for name in (n.text for n in nodes if isinstance(n, ast.Name) and n not in timers):
            if (option := self._options.pop(name, None)) and said:
                chosen = self.rules.options[name]
                is_known = mentions(said, chosen) or (chosen == option.default and not chosen)
                if not is_known:
                    yield f"{option_title(name, option, said)}: {setting(chosen)}."

    def _owed(self) -> list[Definition]:
        return [d for d in self.mentioned if isinstance(d, Definition) and d not in self._told]

    def used_in(self, node: ast.Node, cx: Context) -> list[Definition]:
        """The rules and phases that some lines name, in the order in which they are reached."""
        nodes = list(_as_played(node))
        fields = {part.name for part in nodes if isinstance(part, ast.Field)}
        locals_ = {
            part.name.text
            for part in nodes
            if isinstance(part, ast.Binding | ast.Clause) and part.name
        }
        labels = {part.name for part in nodes if isinstance(part, ast.Action)}
        names = (part for part in nodes if isinstance(part, ast.Name) and part not in labels)
        found = (
            self._members.get(name.text) if name in fields else cx.find(name.text)
            for name in names
            if name in fields or name.text not in locals_
        )
        return [each for each in found if isinstance(each, Definition)]

    def _uses(self, definition: Definition) -> list[Definition]:
        counts, changes = layers_of(definition)
        changes += [c for c in (*definition.changes, *definition.piece_changes) if c.members]
        own = values.opened(definition, definition.parameter_names, self.cx)
        found = self.used_in(definition.body, own) if counts else []
        for change in changes:
            found += self.used_in(change.node.body, self.changing(definition, change))
        return found

    def changing(self, definition: Definition, change: Change) -> Context:
        """The context of a change's body."""
        names = [name.text for name in change.node.parameters] or definition.parameter_names
        cx = replace(values.opened(definition, names, self.cx), scope=change.scope)
        result = next((each.result for each in definition.instances.values() if each), None)
        return cx.naming("usual", Local(Noun(f"the usual {lower(definition.name)}"), result))

    def _explained(self, definition: Definition) -> list[Part]:
        counts, changes = layers_of(definition)
        cx, parts = values.opened(definition, definition.parameter_names, self.cx), list[Part]()
        name = f"`{definition.name}`"
        if counts and not (is_left_out(definition.span) and definition not in self.mentioned):
            parts += self.body(definition.body, prose_of(definition), cx, name, definition.span)
        if not counts and changes[0].node.span.prose:  # which may say only what is different
            parts += paragraphs(prose_of(definition))
        for change in changes:
            cx, span = self.changing(definition, change), change.node.span
            told = self.body(change.node.body, span.prose, cx, f"This change to {name}", span)
            parts += led("In this variant:" if parts else "", told)
        if parts and definition.owner and any(change.members for change in definition.changes):
            noun = noun_of(definition.owner)
            if definition.body.span.text == "nothing" and not prose_of(definition):
                self.unwritten.pop(definition.span, None)
                return [Paragraph(f"Do as the {noun} says.")]
            if not prose_of(definition):
                parts.append(Paragraph(f"That is, unless the {noun} says otherwise."))
        return parts

    def body(self, body: Body, prose: str, cx: Context, what: str, span: Span) -> list[Part]:
        """Prose is followed by the menus under it, and by the prose of single lines."""
        cx = replace(cx, met={})
        told = steps.told(body, cx.aside() if prose else cx)
        parts: list[Part] = paragraphs(prose)
        if not prose:
            if not span.source.name.startswith(("stdlib/", "(built in)")):
                self.unwritten[span] = what
            is_short = len(told) == 1 and not told[0].steps
            if len(told) == 1 and not is_short:
                parts += [Paragraph(told[0].text), Points(told[0].steps, told[0].numbered)]
            else:
                parts += [Paragraph(told[0].text)] if is_short else [Points(told, numbered=True)]
            parts = parts if told else [Paragraph("Nothing happens.")]
        inside: set[ast.Node] = set()  # of an action that is told in full
        for node in in_order(body):
            if not isinstance(node, ast.Statement) or node not in cx.met or node in inside:
                continue
            there = replace(cx.met[node], mentioned=self.mentioned)
            self._note_roles(node, body, there)
            if prose and not ending_prose(node):
                lone = node.question if isinstance(node, ast.Decision) else None
                lead = (
                    decisions.label(lone.actions[0], there)
                    if isinstance(lone, ast.OptionalAction)
                    else ""
                )
                parts += paragraphs(own_prose(node), sentence(lead))
            if isinstance(node, ast.Decision) and not isinstance(node.question, ast.Single):
                actions = node.question.actions
                bare = [a for a in actions if not own_prose(a) and not is_left_out(a.span)]
                if prose and isinstance(node.question, ast.OptionalAction) and bare:
                    continue  # it has no line of its own for prose
                if not any(map(own_prose, actions)) and not bare:
                    continue
                if prose:
                    inner = decisions.chooser(node, there)[2]
                    opening = decisions.opening(node, there.aside())
                    if len(actions) > 1 and _is_repeated(node, body):
                        opening = f"Each time, {steps.run_on(opening)}"
                    parts.append(Paragraph(opening))
                    parts.append(Points([decisions.action(a, inner) for a in actions]))
                    inside.update(
                        n for a in bare for n in ast.every_node(a) if isinstance(n, ast.Decision)
                    )
                    self.unwritten |= {a.span: f"The action `{a.name.text}`" for a in bare}
        return parts

    def _note_roles(self, node: ast.Statement, body: Body, cx: Context) -> None:
        """Notes who a phase's `host` is, from the first line that calls it."""
        call = node.value if isinstance(node, ast.Do | ast.Let) else None
        phase = types.routine_of(call, cx) if call else None
        if not phase or not isinstance(call, ast.Call):
            return
        for parameter, given in zip(phase.parameters, call.arguments, strict=False):
            name, who = parameter.name.text, values.say(given, cx.aside())
            if not parameter.type.is_word("Player") or len(name) < 3 or name == "player":
                continue
            for decision in (d for d in ast.every_node(body) if isinstance(d, ast.Decision)):
                actions = (
                    () if isinstance(decision.question, ast.Single) else decision.question.actions
                )
                for action in (a for a in actions if node in ast.every_node(a)):
                    if decision.chooser.span.text == given.span.text:
                        who = f"the player who chose “{decisions.label(action, cx)}”"
            is_turn = cx.within[0].name.endswith("turn")
            who = "the player whose turn it is" if who == "you" and is_turn else who
            if who.count(" ") > 1 and "“" not in who.removeprefix("the player who chose “"):
                self._roles.setdefault(name, who)

    def _introduced(self, definition: Definition) -> Iterator[Part]:
        for name in definition.parameter_names:
            if (who := self._roles.get(name)) and re.search(
                rf"the {re.escape(lower(name))}\b", self.prose
            ):
                self._roles[name] = ""
                yield Paragraph(sentence(f"the {lower(name)} is {who}"))

    def _term(self, rule: Definition) -> list[Part]:
        parts = self._explained(rule)
        if parts and not prose_of(rule) and (given := self._given(rule)):
            if isinstance(first := parts[0], Paragraph):
                first.text = f"{given} {steps.run_on(first.text)}"
            else:
                parts.insert(0, Paragraph(given))
        parts = led(f"{values.title_of(rule)}.", parts)
        self._leads += [(rule, p) for p in parts[:1] if isinstance(p, Paragraph) and p.text]
        return parts

    def _given(self, rule: Definition) -> str:
        """`For a site and a number (the level):`."""
        cx, said = values.opened(rule, rule.parameter_names, self.cx), []
        for local in (cx.names[name] for name in rule.parameter_names):
            assert isinstance(local, Local)
            if local.type and local.noun.text != "you" and not local.is_vote:
                noun = noun_of(local.type.kind)
                some = f"some {plural(noun)}" if local.type.many else one(noun)
                is_plain = local.noun.text.startswith(("that ", "those "))
                said.append(some if is_plain else f"{some} ({local.noun.text})")
        return f"For {listed(said)}:" if said else ""


def flattened(parts: Sequence[Part | Point]) -> str:
    """Paragraphs and steps as running text, for where there is no room for a list."""
    said = []
    for part in parts:
        if isinstance(part, Points):
            said.append(flattened(part.items))
        elif isinstance(part, Paragraph | Point):
            inner = flattened(part.steps) if isinstance(part, Point) else ""
            said += [part.lead, part.text, f"({inner})" if inner else ""]
    return " ".join(filter(None, said))
