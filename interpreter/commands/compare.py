"""`rulewright compare`: what a variant or an option changes, on the same seeds."""

from __future__ import annotations

import argparse
import re
from functools import partial

from ..base.diagnostics import RulebookError
from ..check.rulebook import check
from ..check.settings import is_attribute, option_values
from ..loading.bundle import Bundle, load_bundle
from ..playtest.output.compare import comparison_outline
from ..playtest.run.experiment import Version
from ..playtest.stats.comparison import comparison_report
from .common import playtesting
from .common.arguments import GAME_HELP, UsageError, as_usage, chosen_options, warn_of_shadowing

_MOST_VALUES = 30
_RANGE = re.compile(r"(-?[0-9]{1,18})\.\.(-?[0-9]{1,18})(?::([0-9]{1,18}))?")
_HOW = "Write --sweep OPTION=5..9, OPTION=0..100:20 for steps of 20, or OPTION=yes,no."


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("base", metavar="BASE", help=GAME_HELP)
    parser.add_argument("variant", nargs="?", metavar="VARIANT", help="the game to hold against it")
    parser.add_argument(
        "--sweep",
        metavar="OPTION=A..B",
        help="try each value of an option or an attribute; also A..B:STEP, or a list with commas",
    )
    playtesting.add_arguments(parser)


def _sweep(text: str, bundle: Bundle) -> tuple[str, list[str]]:
    option, equals, written = (part.strip() for part in text.partition("="))
    values = list(dict.fromkeys(value.strip() for value in written.split(",")))
    if found := _RANGE.fullmatch(written.replace(" ", "")):
        step = int(found[3] or 1)
        numbers = range(int(found[1]), int(found[2]) + 1, step) if step else range(0)
        values = [str(number) for number in numbers[: _MOST_VALUES + 1]]
    if not (option and equals and values and all(value and ".." not in value for value in values)):
        raise UsageError(_HOW)
    if len(values) > _MOST_VALUES:
        raise UsageError(
            f"A sweep takes at most {_MOST_VALUES} values. Add a step, as in 0..100:20."
        )
    for value in values:
        option_values(bundle.header, {option: value})
    if is_attribute(option):  # it is reported in its standard spelling
        option = next(filter(is_attribute, check(bundle, options={option: values[0]}).options))
    return option, values


def _takes(bundle: Bundle, name: str, value: str) -> bool:
    if not is_attribute(name):
        return name in bundle.header.options
    try:
        check(bundle, options={name: value})
    except RulebookError:
        return False
    return True


def _own(settings: dict[str, str], bundle: Bundle, other: Bundle) -> dict[str, str]:
    """An option or a member that only one of the games has is set in that one."""
    return {
        name: value
        for name, value in settings.items()
        if _takes(bundle, name, value) or not _takes(other, name, value)
    }


def run(arguments: argparse.Namespace) -> int:
    if arguments.variant is None and arguments.sweep is None:
        raise UsageError("Name a second game, or add --sweep OPTION=A..B.")
    playtesting.check_outputs(arguments)
    typed = arguments.variant or arguments.base
    base, variant = load_bundle(arguments.base), load_bundle(typed)
    for bundle in (base, variant):
        playtesting.protect(bundle, arguments)
    warn_of_shadowing(variant)
    settings, seated = chosen_options(arguments), playtesting.bot_count(arguments.bots)
    before, after = _own(settings, base, variant), _own(settings, variant, base)
    labels = (base.name, variant.name)
    if base.name == variant.name and arguments.base != typed:
        labels = (arguments.base, typed)
    with as_usage():
        option, values = (None, []) if arguments.sweep is None else _sweep(arguments.sweep, variant)
        others = [(f"{option}={value}", {**after, str(option): value}) for value in values]
        tables = [
            (
                Version.of(base, players, before, arguments.base, labels[0]),
                *(
                    Version.of(variant, players, chosen, typed, label)
                    for label, chosen in others or [(labels[1], after)]
                ),
            )
            for players in playtesting.player_counts(arguments.players, [base, variant], seated)
        ]
    named = playtesting.listed_bots(arguments.bots, "--bots", tables)
    played = playtesting.play(playtesting.plan(tables, named, arguments), arguments, len(tables))
    report = comparison_report(played, option)
    return playtesting.deliver(played, report, partial(comparison_outline, report), arguments)
