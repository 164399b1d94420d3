"""The text of a new game or variant."""

from __future__ import annotations

import json
import re
import textwrap
from collections.abc import Iterator

from ..base.resources import data_folder
from ..base.text import printable
from ..check.context import Definition
from ..check.rulebook import Rules
from ..loading.header import Option
from .english.words import allowed_values, setting

_HOW = """\
# A variant holds only what differs from its base. Below is everything that can be changed. To use
# a `change`, take the `# ` off its lines and edit it. `usual` stands for the base's own version:
# write `usual + 1`, put steps before or after it, or leave it out to replace it.
# A `##` line above a change tells players about it in `rulewright manual`.
"""


def game_text(title: str) -> str:
    """The starter rulebook, under this title."""
    starter = (data_folder("rulebooks") / "starter.rules").read_text(encoding="utf-8")
    return re.sub(r"(?m)^title: .*", lambda _: f"title: {_yaml(title)}", starter)


def variant_text(title: str, extends: str, base: Rules) -> str:
    """A variant that changes nothing yet, with all that it could change as comments."""
    header = base.bundle.header
    lines = ["---", "language: 1", f"title: {_yaml(title)}", f"extends: {_yaml(extends)}"]
    lines.append(f"summary: {_yaml(f'A variant of {header.title}.')}")
    if header.options:
        lines += ["options:", *map(_option, header.options.values())]
    lines += ["---", _HOW]
    used = [d for d in base.checker.definitions if any(d.instances.values())]
    used.sort(key=lambda definition: definition.scope.is_module)
    for heading, is_rule in (("Rules", True), ("Phases", False)):
        lines += [f"# ===== {heading} =====", ""]
        for definition in used:
            if definition.is_rule == is_rule and _can_change(definition, base):
                lines += [*_comment(definition.span.prose), *_change(definition), ""]
    return "\n".join([*lines, *_kinds(base)]).rstrip() + "\n"


def _yaml(text: str) -> str:
    return text if re.fullmatch(r"\w[\w ./-]*", text) else json.dumps(text, ensure_ascii=False)


def _comment(text: str) -> list[str]:
    return textwrap.wrap(printable(text), 100, initial_indent="# ", subsequent_indent="# ")


def _option(option: Option) -> str:
    about = "; ".join(filter(None, [option.help, allowed_values(option)]))
    return f"  {option.name}: {setting(option.default)}  # {printable(about)}"


def _can_change(definition: Definition, base: Rules) -> bool:
    """A module's own helpers are out of a variant's reach."""
    game = base.checker.scopes[base.bundle.layers[-1]]
    tables = [game.names, *(module.names for module in game.uses), base.checker.builtins]
    name = definition.owner.name if definition.owner else definition.name
    meant = next((names[name] for names in tables if name in names), None)
    return meant is (definition.owner or definition)


def _change(definition: Definition) -> list[str]:
    name = f"{definition.owner}.{definition.name}" if definition.owner else definition.name
    if definition.parameters:
        name += f"({', '.join(definition.parameter_names)})"
    if definition.is_rule:
        return [f"# change {name} = usual"]
    gives = any(routine and routine.result for routine in definition.instances.values())
    return [f"# change {name}:", f"#     {'return usual' if gives else 'usual'}"]


def _kinds(base: Rules) -> Iterator[str]:
    kinds = [kind for kind in base.checker.kinds if not kind.combined]
    if kinds:
        yield from ["# ===== Pieces =====", ""]
        yield '# To add members, or alter their numbers, write `change kind KIND from "more.csv"`.'
        yield "# A row with a known name needs only the cells that differ; `manual` shows the rest."
        yield "# To take members out, write `remove NAME from KIND`."
    for kind in kinds:
        names = ", ".join(kind.members[value].name for value in kind.values)
        yield from ["", *_comment(f"{kind}: {textwrap.shorten(names, 900)}")]
        headings = dict.fromkeys(["name", "copies", *kind.attributes, "text"])
        yield f"# Columns: {','.join(headings)}"
