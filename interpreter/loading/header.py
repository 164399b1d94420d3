"""The YAML between the `---` lines at the top of a rulebook."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Literal, TypedDict, cast

from ..base import limits
from ..base.diagnostics import Diagnostic, RulebookError, did_you_mean, mistake, nearest
from ..base.folders import has_passed, note_passed
from ..base.names import identifier
from ..base.resources import data_folder
from ..base.source import Source, Span
from ..base.text import one_of, quoted, start_of
from ..syntax.grammar import RESERVED
from ..syntax.lexer import TokenBudget
from .cells import Cell, Mapping, Sequence, Value, whole_number

if TYPE_CHECKING:
    from jsonschema import ValidationError

LANGUAGE = 1
_FLAGS = {"yes": True, "true": True, "on": True, "no": False, "false": False, "off": False}
_FENCE = re.compile(r"-{3,}|[\u2013\u2014]-?")  # word processors turn `---` into a dash
_OTHER_KEYS = {"name": "title", "author": "credit", "designer": "credit", "description": "summary"}


@dataclass
class Option:
    """A setting that is chosen before play. `low` and `high` are its `min` and `max`."""

    name: str
    default: int | bool | str
    low: int | None
    high: int | None
    choices: tuple[str, ...]
    help: str
    span: Span


@dataclass(frozen=True)
class Prop:
    """Something on a real table that is no piece in the rules. There are `copies` of each face."""

    name: str
    copies: int = 1
    per_player: bool = False
    faces: tuple[str, ...] = ()
    is_printed: bool = True
    tracks: tuple[str, ...] = ()  # the variables that it shows
    span: Span | None = None
    option: str = ""  # the one that gives `copies`, if any does


@dataclass
class Header:
    """A game's whole header, with what a variant inherits filled in."""

    language: int
    title: str
    summary: str
    credit: str
    min_players: int
    max_players: int
    options: dict[str, Option]
    extends: str | None
    examples: str | None
    score_bounds: tuple[int, int] | None
    span: Span
    passing: str = "common"  # in random play
    strategies: str | None = None
    props: dict[str, Prop] = field(default_factory=dict)


class Schema(TypedDict, total=False):
    """The parts of a JSON Schema that are read here."""

    type: str | list[str]
    description: str
    examples: list[object]
    enum: list[str]
    properties: dict[str, Schema]
    additionalProperties: Schema | Literal[False]
    items: Schema


_Json = int | str | list["_Json"] | dict[str, "_Json"]


def header_schema() -> Schema:
    """The contents of grammar/header.schema.json."""
    schema: Schema = json.loads(
        (data_folder("grammar") / "header.schema.json").read_text(encoding="utf-8")
    )
    return schema


def header_lines(source: Source) -> tuple[int, int] | None:
    """The lines of the two `---`, or None if the file does not start with one."""
    opening = 0
    for number, line in enumerate(source.lines, 1):
        content = line.strip()
        if _FENCE.fullmatch(line.rstrip() if opening else content):
            if opening:
                return opening, number
            opening = number
        elif content and not opening and not content.startswith("#"):
            return None
    if not opening:
        return None
    hint = "Put a second `---` line between the header and the rules."
    span = Span(source, opening, 1, opening, len(source.lines[opening - 1]) + 1)
    raise mistake("unclosed-header", span, "The header that starts here never ends.", hint)


@dataclass
class FrontMatter:
    """One file's header as written. `over` completes a variant's with that of its base."""

    fields: dict[str, Value]
    span: Span

    def cell(self, key: str) -> Cell | None:
        """The setting `key`, if it is given and is a single value."""
        value = self.fields.get(key)
        return value if isinstance(value, Cell) else None

    def text(self, key: str, otherwise: str = "") -> str:
        """The setting `key` on one line, or `otherwise`."""
        cell = self.cell(key)
        return " ".join(cell.text.split()) if cell else otherwise

    def players(self) -> tuple[int, int] | None:
        """The least and the most players, if they are given."""
        cell = self.cell("players")
        if cell is None:
            return None
        single = whole_number(cell.text)
        ends = [single] if single else [int(digits) for digits in re.findall("[0-9]+", cell.text)]
        if not 1 <= ends[0] <= ends[-1] <= limits.PLAYERS:
            message = f"A game cannot have {quoted(cell.text)} players."
            hint = f"Stay within 1 to {limits.PLAYERS}, with the smaller number first."
            raise mistake("bad-players", cell.span, message, hint)
        return ends[0], ends[-1]

    def over(self, base: Header | None) -> Header:
        """The whole header: this one, with the gaps filled from `base`."""
        mistakes: list[Diagnostic] = []
        header = replace(
            base or Header(LANGUAGE, "", "", "", 1, 1, {}, None, None, None, self.span),
            title=self.text("title"),
            summary=self.text("summary", base.summary if base else ""),
            credit=self.text("credit", base.credit if base else ""),
            passing=self.text("passing", base.passing if base else "common"),
            options=dict(base.options) if base else {},
            extends=self.text("extends") or None,
            examples=self.text("examples") or None,
            strategies=self.text("strategies") or None,
            span=self.span,
        )
        try:
            if players := self.players():
                header.min_players, header.max_players = players
        except RulebookError as error:
            mistakes += error.diagnostics
        if isinstance(scores := self.fields.get("scores"), Mapping):
            bounds = _cells(scores)
            header.score_bounds = low, high = bounds["min"].number(), bounds["max"].number()
            if low > high:
                mistakes += _upside_down(scores.span).diagnostics
        if isinstance(options := self.fields.get("options"), Mapping):
            for name, value in options.pairs:
                try:
                    header.options[name.text] = _option(name, value, base.options if base else {})
                except RulebookError as error:
                    mistakes += error.diagnostics
                if len(header.options) > limits.OPTIONS:
                    message = f"The game has more than {limits.OPTIONS} options."
                    raise mistake("too-many-options", name.span, message, "Make some into rules.")
                if len(mistakes) >= limits.MISTAKES:
                    break
        if mistakes:
            raise RulebookError(mistakes)
        if isinstance(props := self.fields.get("props"), Mapping):
            own = {name.text: _prop(name, value, header.options) for name, value in props.pairs}
            header.props = header.props | own
        return header


def header_allowance() -> TokenBudget:
    """The limit on values that the headers of a game and its bases share."""
    return TokenBudget(limits.HEADER_VALUES, "values in its header")


def read_front_matter(
    source: Source, budget: TokenBudget | None = None, validate: bool = True
) -> FrontMatter:
    """The header of one file. `validate` checks it against the schema."""
    from .readers.yaml import read_yaml  # late, since PyYAML is slow to import

    lines = header_lines(source)
    if lines is None:
        hint = (
            "Start the file with five lines: `---`, `language: 1`, `title: My Game`, "
            "`players: 2-4` and `---`."
        )
        raise mistake("missing-header", start_of(source), "This rulebook has no header.", hint)
    opening, closing = lines
    span = Span(source, opening, 1, closing, len(source.lines[closing - 1]) + 1)
    budget = budget or header_allowance()
    document = read_yaml(source, opening + 1, closing - 1, budget) or Mapping([], span)
    if not isinstance(document, Mapping):
        hint = "Write lines such as `title: My Game`, with a space after the `:`."
        raise mistake("bad-header", document.span, "The header is not a set of settings.", hint)
    front = FrontMatter({key.text: value for key, value in document.pairs}, span)
    if (version := whole_number(front.text("language")) or 0) > LANGUAGE:
        message = f"This rulebook is in language {version}; this Rulewright reads {LANGUAGE}."
        hint = "Install a newer Rulewright."
        raise mistake("newer-language", front.fields["language"].span, message, hint)
    if validate and (mistakes := list(dict.fromkeys(_violations(document, span)))):
        mistakes.sort(key=lambda found: (found.span.line, found.span.column))
        raise RulebookError(mistakes[: limits.MISTAKES])
    return front


def _within(schema: Schema, key: str) -> Schema:
    return schema.get("properties", {}).get(key) or schema.get("additionalProperties") or {}


def _typed(value: Value, schema: Schema) -> _Json:
    """Plain data in which a value is a number only where the schema expects one."""
    if isinstance(value, Mapping):
        return {key.text: _typed(item, _within(schema, key.text)) for key, item in value.pairs}
    if isinstance(value, Sequence):
        return [_typed(item, schema.get("items", {})) for item in value.items]
    if value.is_empty and schema.get("type") == "object":
        return {}
    number = whole_number(value.text) if "integer" in schema.get("type", ()) else None
    return value.text if number is None else number


def _schema_errors(data: _Json, schema: Schema) -> list[ValidationError]:
    if has_passed([schema, data]):
        return []
    from jsonschema import Draft202012Validator

    if not (errors := list(Draft202012Validator(schema).iter_errors(data))):
        note_passed([schema, data])
    return errors


def _violations(document: Mapping, whole: Span) -> Iterator[Diagnostic]:
    for error in _schema_errors(_typed(document, schema := header_schema()), schema):
        value: Value = document
        part, label = schema, ""
        for step in error.absolute_path:
            if isinstance(value, Mapping):
                label = str(step)
                value = next(item for key, item in value.pairs if key.text == step)
                part = _within(part, label)
            elif isinstance(value, Sequence):
                value = value.items[int(step)]
        known = part.get("properties", {})
        keys = [key for key, _ in value.pairs] if isinstance(value, Mapping) else []
        meant = {key.text: _meant(key.text, known) for key in keys}
        if error.validator == "additionalProperties":
            for key in keys:
                if key.text not in known:
                    hint = f"Use {one_of([f'`{name}`' for name in known])}."
                    hint = did_you_mean(meant[key.text] or "", known, hint)
                    message = f"{quoted(key.text)} is not a setting here."
                    yield Diagnostic("unknown-setting", message, hint, key.span)
        elif error.validator == "required":
            for name in cast(list[str], error.validator_value):
                if name not in meant.values() and (
                    name != "players" or "extends" not in meant.values()
                ):
                    message = f"`{name}` is missing: {known[name]['description']}."
                    hint = f"Add `{name}: {_example(known[name])}`."
                    span = whole if value is document else value.span
                    yield Diagnostic("missing-setting", message, hint, span)
        else:
            message = f"{quoted(label)} should be {part['description']}."
            hint = f"For example: {quoted(f'{label}: {_example(part)}')}."
            yield Diagnostic("bad-setting", message, hint, value.span)


def _meant(key: str, known: dict[str, Schema]) -> str | None:
    """The known setting that `key` is, or is a slip for."""
    return key if key in known else nearest(_OTHER_KEYS.get(key.lower(), key[:40]), known)


def _example(schema: Schema) -> str:
    return json.dumps(schema["examples"][0]).replace('"', "")


def _cells(mapping: Mapping) -> dict[str, Cell]:
    return {key.text: value for key, value in mapping.pairs if isinstance(value, Cell)}


def _prop(name: Cell, value: Value, options: dict[str, Option]) -> Prop:
    given = value if isinstance(value, Mapping) else Mapping([], name.span)
    cells = _cells(given)
    lists = {
        key.text: tuple(cell.text for cell in each.items if isinstance(cell, Cell))
        for key, each in given.pairs
        if isinstance(each, Sequence)
    }
    count = cells.get("each_player", cells.get("copies"))
    copies = whole_number(count.text) if count else 1
    numbers = [each.name for each in options.values() if type(each.default) is int]
    if count and copies is None and count.text not in numbers:
        message = f"{quoted(count.text)} is neither a number nor an option that is one."
        hint = did_you_mean(count.text[:80], numbers, "Write a whole number.")
        raise mistake("unknown-option", count.span, message, hint)
    return Prop(
        name.text,
        copies or 0,
        "each_player" in cells,
        lists.get("faces", ()),
        "printed" not in cells or cells["printed"].text == "yes",
        lists.get("tracks", ()),
        name.span,
        count.text if count and copies is None else "",
    )


def _upside_down(span: Span) -> RulebookError:
    return mistake("bad-setting", span, "`min` is above `max`.", "Swap them.")


def _name(cell: Cell) -> str:
    if cell.text.isidentifier() and cell.text not in RESERVED:
        return cell.text
    better = identifier(cell.text)
    hint = "Use letters, digits and `_`, start with a letter, and avoid words such as `if`."
    if better.isidentifier() and better not in RESERVED:
        hint = f"Write {quoted(better)}."
    raise mistake("bad-name", cell.span, f"{quoted(cell.text)} cannot be a name in rules.", hint)


def _option(name: Cell, value: Value, inherited: dict[str, Option]) -> Option:
    old = inherited.get(_name(name))
    if old is None and isinstance(value, Cell) and (close := nearest(name.text[:80], inherited)):
        message = f"The base game has no option {quoted(name.text)}."
        hint = f"Did you mean `{close}`? For a new option, write `{{default: ...}}`."
        raise mistake("unknown-option", name.span, message, hint)
    option = replace(old or Option(name.text, 0, None, None, (), "", name.span), span=name.span)
    given = {"default": value} if isinstance(value, Cell) else {}
    if isinstance(value, Mapping):
        given = _cells(value)
        for _, choices in value.pairs:
            if isinstance(choices, Sequence):
                option.choices = tuple(_name(c) for c in choices.items if isinstance(c, Cell))
    option.low = given["min"].number() if "min" in given else option.low
    option.high = given["max"].number() if "max" in given else option.high
    option.help = " ".join(given["help"].text.split()) if "help" in given else option.help
    if "default" in given:
        option.default = _default(given["default"], option, old)
    elif old is None:
        message = f"The option {quoted(name.text)} has no default."
        raise mistake("missing-setting", name.span, message, "Add `default:` and a value.")
    _check_option(option, given.get("default", name).span)
    return option


def _default(cell: Cell, option: Option, old: Option | None) -> int | bool | str:
    if option.choices:
        return cell.text
    flag = _FLAGS.get(cell.text.casefold())
    was_flag = isinstance(old.default, bool) if old else None
    if flag is not None and was_flag is not False:
        return flag
    if was_flag:
        message = f"The option {quoted(option.name)} is yes or no."
        raise mistake("bad-option", cell.span, message, "Write `yes` or `no`.")
    if old or re.match(r"[-+.0-9]", cell.text):
        return cell.number()
    message = "An option's value is a whole number, yes, no, or one of its `choices`."
    hint = "To allow words, list them: `{default: short, choices: [short, long]}`."
    raise mistake("bad-option", cell.span, message, hint)


def _check_option(option: Option, span: Span) -> None:
    default, low, high = option.default, option.low, option.high
    if option.choices and default not in option.choices:
        choices = one_of([quoted(choice) for choice in option.choices[:12]])
        hint = did_you_mean(str(default)[:80], option.choices, f"Use {choices}.")
        message = f"{quoted(str(default))} is not among the choices of {quoted(option.name)}."
        raise mistake("bad-option", span, message, hint)
    if isinstance(default, bool | str):
        if low is not None or high is not None:
            message = "Only an option that is a number has a `min` or `max`."
            raise mistake("bad-option", span, message, "Remove them, or make the default a number.")
    elif low is not None and high is not None and low > high:
        raise _upside_down(span)
    elif (low is not None and default < low) or (high is not None and default > high):
        limit = f"at least {low}" if low is not None and default < low else f"at most {high}"
        message = f"{quoted(option.name)} must be {limit}, but its default is {default}."
        raise mistake("bad-option", span, message, "Change the default, or its `min` or `max`.")
