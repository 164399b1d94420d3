"""What each name is called at one place in a rulebook."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ...base.source import Span
from ...check.context import Chart, Definition, Meaning, Scope, Value
from ...check.rulebook import Rules
from ...model.expr import Const, Store
from ...model.types import Kind, Type
from ...syntax import nodes as ast
from .words import is_plural, lower, noun_of, plural

# Names that describe a thing, and so need its noun after them.
_ADJECTIVE = re.compile(
    r"\w{2,}[^e]ed|\w{3,}(able|est)|best|worst|bought|chosen|dealt|drawn|free|given|held|high|kept"
    r"|laid|last|lost|low|lucky|made|near|new|next|old|other|paid|sent|short|shown|sold|spare|spent"
    r"|taken|tied|won|led|before|after|ours|theirs"
)
_NOT_ADJECTIVES = ("chest", "contest", "forest", "guest", "harvest", "quest", "request", "table")
_PIECE_WORDS = ("cubes", "cards", "chips", "coins", "counters", "discs", "stones", "tokens")
_BARE = ("it", "me", "to", "from", "of", "at", "by", "player", "nth")


class Noun(NamedTuple):
    """Words for a value."""

    text: str
    plural: bool = False

    def verb(self, singular: str, many: str) -> str:
        """The words as the subject of a verb."""
        return f"{_SUBJECTS.get(self.text, self.text)} {many if self.plural else singular}"


YOU = Noun("you", plural=True)
# Stand-ins for the item that a `where` tests, until its clause is whole. No rulebook holds them.
ITEMS = ("\x01", "\x02", "\x03", "\x04")
_SUBJECTS = {item: f"{item}\x05" for item in ITEMS}


class Local(NamedTuple):
    """A `let`, a parameter, a choice or a loop's item."""

    noun: Noun
    type: Type | None
    is_vote: bool = False


class Argument(NamedTuple):
    """What a parameter stands for, where a routine is told in place of its call."""

    node: ast.Expression
    cx: Context


Mention = Definition | Store | Chart


@dataclass(frozen=True)
class Context:
    """`mentioned` gathers what the words refer to, which a manual must therefore explain.

    `met` gathers the context of each statement that is told.
    """

    rules: Rules
    scope: Scope
    mentioned: dict[Mention, None] = field(default_factory=dict)
    names: Mapping[str, Local | Argument] = field(default_factory=dict)
    within: tuple[Definition, ...] = ()  # the routines that are being told, outermost first
    met: dict[ast.Statement, Context] = field(default_factory=dict)
    tested: tuple[str, ...] = ()  # the nouns of the items that enclosing filters test
    said: dict[ast.Node, Noun] = field(default_factory=dict, init=False)  # a cache

    def find(self, word: str) -> Local | Argument | Meaning | None:
        """In the order in which the checker looks."""
        if word in self.names:
            return self.names[word]
        for scopes in ([self.scope], self.scope.uses):
            if found := next((s.names[word] for s in scopes if word in s.names), None):
                return found
            kinds = (kind for scope in scopes for kind in scope.kinds if word in kind.numbers)
            if (kind := next(kinds, None)) and word not in self.rules.checker.unhidden:
                return Value(Const(kind.numbers[word]), Type(kind))
        return self.rules.checker.builtins.get(word)

    def meaning(self, node: ast.Expression) -> Local | Meaning | None:
        """What a bare name stands for. Any other expression gives None."""
        node, cx = self.resolved(node)
        found = cx.find(node.text) if isinstance(node, ast.Name) else None
        return None if isinstance(found, Argument) else found

    def resolved(self, node: ast.Expression) -> tuple[ast.Expression, Context]:
        """The expression without its brackets, or the argument that it names."""
        if isinstance(node, ast.Brackets):
            return self.resolved(node.value)
        if isinstance(node, ast.Name) and isinstance(found := self.names.get(node.text), Argument):
            return found.cx.resolved(found.node)
        return node, self

    def kind(self, name: str) -> Kind | None:
        """The kind with this name, if there is one."""
        found = self.rules.checker.player if name == "player" else self.find(name)
        return found if isinstance(found, Kind) else None

    def naming(self, name: str, local: Local | Argument) -> Context:
        """The context with one more name."""
        return replace(self, names={**self.names, name: local})

    def aside(self) -> Context:
        """The context for words that will not be printed, and so mention nothing."""
        return replace(self, mentioned={})

    def _taken(self, name: str) -> set[str]:
        others = (each for key, each in self.names.items() if key != name)
        nouns = (cx.meaning(node) for node, cx in (a for a in others if isinstance(a, Argument)))
        found = [*nouns, *(each for key, each in self.names.items() if key != name)]
        return {each.noun.text for each in found if isinstance(each, Local)}

    def binding(
        self, name: str, holds: Type | None, may_be_you: bool = False, in_loop: bool = False
    ) -> tuple[Noun, Context]:
        """Finds words for a new local. A player with no name to speak of may be `you`."""
        kind, many = (holds.kind, holds.many) if holds else (None, False)
        words, noun, taken = lower(name), noun_of(kind), self._taken(name)
        noun = plural(piece_word(kind, self.rules) or noun) if many else noun
        is_bare = len(name.rstrip("0123456789")) < 2 or name in _BARE
        if kind and kind.is_player and not many and is_bare and may_be_you and "you" not in taken:
            return YOU, self.naming(name, Local(YOU, holds))
        if is_bare or words == noun or (in_loop and noun not in ("number", "item")):
            wanted = [f"{'those' if many else 'that'} {noun}", f"the other {noun}"]
            wanted[1:1] = [] if is_bare or words == noun else [_described(words, noun)]
        else:
            wanted = [_described(words, noun)]
        text = next((text for text in wanted if text not in taken), f"{noun} {words.upper()}")
        found = Noun(text, is_plural(text) and not (kind and kind.name == "Number" and not many))
        return found, self.naming(name, Local(found, holds))


def _described(words: str, noun: str) -> str:
    is_adjective = _ADJECTIVE.fullmatch(words) and words not in _NOT_ADJECTIVES
    words = {"before": "earlier", "ours": "first", "theirs": "second"}.get(words, words)
    return f"the {words} {noun}" if is_adjective else f"the {words}"


def piece_word(kind: Kind | None, rules: Rules) -> str:
    """If a zone is called `cubes`, then each piece of its kind is a cube."""
    zones = (store for store in rules.checker.stores if store.type.kind is kind and store.is_zone)
    return next((store.name[:-1] for store in zones if store.name in _PIECE_WORDS), "")


def is_library(definition: Definition) -> bool:
    """Whether its prose is written for designers, and not for this game's players."""
    return definition.span.source.name.startswith(("stdlib/", "(built in)"))


def own_prose(node: ast.Node) -> str:
    """The prose above a line belongs to what starts the line."""
    return "" if node.span.source_line[: node.span.column - 1].strip() else node.span.prose


def ending_prose(node: ast.Statement) -> str:
    """Prose above `end game`, or above a one-line `if` that holds it, says when the game ends."""
    ends = (part for part in ast.every_node(node) if isinstance(part, ast.EndGame))
    is_own_line = any(part.span.line == node.span.line for part in ends)
    is_inner = node.span.source_line.lstrip().startswith(("if ", "else", "end "))
    return node.span.prose if is_own_line and is_inner else ""


def is_left_out(span: Span) -> bool:
    """A `##` with no words says that other prose covers what stands under it."""
    above = span.source.lines[max(span.line - 2, 0) : span.line - 1]
    return not span.prose and any(line.strip() == "##" for line in above)


def prose_of(definition: Definition) -> str:
    """What the game's designer says of a rule or phase."""
    return "" if is_library(definition) else definition.span.prose
