"""The player count and options that a rulebook is checked and compiled for."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress

from ..base.diagnostics import did_you_mean, mistake
from ..base.source import Span
from ..loading.header import Header, Option
from ..model.constants import NotConstant, constant
from ..model.expr import Const, Expr
from ..model.types import FLAG, NUMBER, Kind, Member, Type
from .context import Scope, Value

Setting = int | bool | str
_FLAGS = {"yes": True, "true": True, "on": True, "no": False, "false": False, "off": False}
_USUAL_TABLE = 4


def player_count(header: Header, players: int | None, span: Span | None = None) -> int:
    low, high = header.min_players, header.max_players
    if players is None:
        return min(max(_USUAL_TABLE, low), high)
    if type(players) is not int or not low <= players <= high:
        allowed = str(low) if low == high else f"{low} to {high}"
        message = f"{header.title} is for {allowed} player{'s' * (high > 1)}, not {players}."
        raise mistake("bad-setting", span or header.span, message, f"Play with {allowed}.")
    return players


def is_attribute(name: object) -> bool:
    """Whether a setting's name is a member's attribute, as in `witch.cost`, and not an option."""
    return isinstance(name, str) and "." in name


def option_values(
    header: Header, given: Mapping[str, object], span: Span | None = None
) -> dict[str, Setting]:
    """Every option's value. Text is read as the option's own type. Attributes are left out."""
    values = {name: option.default for name, option in header.options.items()}
    for name, value in given.items():
        if is_attribute(name):
            continue
        if name not in values:
            cure = f"Its options are: {', '.join(values)}." if values else "It has no options."
            cure += " To set a member's attribute, write MEMBER.ATTRIBUTE."
            message = f"{header.title} has no option called `{name}`."
            raise mistake(
                "bad-setting", span or header.span, message, did_you_mean(str(name), values, cure)
            )
        values[name] = _read(header.options[name], value, span)
    return values


def _read(option: Option, value: object, span: Span | None) -> Setting:
    text = str(value).strip().casefold()
    if isinstance(option.default, bool):
        allowed = "yes or no"
        if text in _FLAGS:
            return _FLAGS[text]
    elif isinstance(option.default, int):
        low = -(10**18) if option.low is None else option.low
        high = 10**18 if option.high is None else option.high
        allowed = "a whole number" + ("" if option.low is None else f" from {low}")
        allowed += "" if option.high is None else f" up to {high}"
        digits = text.removeprefix("-")
        if digits.isascii() and digits.isdigit() and len(digits) < 20 and low <= int(text) <= high:
            return int(text)
    else:
        allowed = f"one of {', '.join(option.choices)}"
        for choice in option.choices:
            if choice.casefold() == text:
                return choice
    message = f"The option `{option.name}` cannot be `{value}`."
    raise mistake("bad-setting", span or option.span, message, f"Use {allowed}.")


def declare_options(header: Header, values: Mapping[str, Setting], scope: Scope) -> None:
    """Makes each option a constant. One with choices gets a kind of its own."""
    for name, option in header.options.items():
        value = values[name]
        if isinstance(value, str):
            kind = Kind(name)
            for choice in option.choices:
                kind.add(Member(choice, choice.replace("_", " ")))
            scope.kinds.append(kind)
            meaning = Value(Const(kind.numbers[value]), Type(kind))
        else:
            meaning = Value(Const(int(value)), FLAG if isinstance(value, bool) else NUMBER)
        scope.declare(name, option.span, meaning)


def refuse_if_impossible(invariant: Expr, text: str, span: Span) -> None:
    """An `always` that the settings alone make false would stop every game, so none starts."""
    with suppress(NotConstant):
        if not constant(invariant):
            message = f"The game cannot be played with these settings: {text}"
            hint = "Choose options and a number of players for which this line holds."
            raise mistake("impossible-setting", span, message, hint)
