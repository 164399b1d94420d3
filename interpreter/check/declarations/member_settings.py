"""Settings such as `witch.cost=7`, which give one member's attribute another value."""

from __future__ import annotations

from collections.abc import Mapping

from ...base.diagnostics import RulebookError, did_you_mean, mistake
from ...base.names import identifier
from ...base.source import Span
from ...base.text import one_of, quoted
from ...loading.cells import Cell
from ...loading.tables.rows import DISPLAY_COLUMNS
from ...model.types import FLAG, NUMBER, Datum, Kind, Member, Type
from ..context import Context
from ..settings import Setting
from . import kinds


def apply(
    given: Mapping[str, object], span: Span, bounds: Mapping[Kind, kinds.Bounds], cx: Context
) -> dict[str, Setting]:
    """Sets the attributes. Gives the settings in one spelling, from which they can be set again."""
    done: dict[str, Setting] = {}
    for written, value in given.items():
        try:
            name, kind, member, attribute = _target(written, span, cx)
            holds = kind.attributes.get(attribute, NUMBER)
            parts = value if isinstance(value, list | tuple) else [value]
            text = ", ".join("none" if part is None else str(part).strip() for part in parts)
            is_empty = holds.many and text.casefold() in ("", "none")
            datum = () if is_empty else kinds.cell_value(Cell(text, None, span), holds, cx)
            kinds.set_attribute(member, attribute, datum, span, bounds.get(kind, {}))
        except RulebookError as error:
            if not error.diagnostics:
                raise
            cause = error.diagnostics[0]
            message = f"{quoted(written)} cannot be set. {cause.message}"
            raise mistake("bad-setting", span, message, cause.hint) from None
        if attribute in DISPLAY_COLUMNS:
            member.display[attribute] = text
        done[name] = _plain(datum, holds)
    return dict(sorted(done.items()))


def _target(written: str, span: Span, cx: Context) -> tuple[str, Kind, Member, str]:
    """The standard spelling of a setting's name, and what it names."""
    whose, _, attribute = (part.strip() for part in written.rpartition("."))
    every = [kind for kind in cx.checker.kinds if kind.span]
    first, _, rest = whose.partition(".")
    named = [kind for kind in every if rest and kind.name.casefold() == first.casefold()]
    whose = rest if named else whose
    found = {k: k.members[at] for k in named or every if (at := k.find(whose)) is not None}
    if not found:
        known = [name for kind in named or every for name in kind.numbers]
        hint = did_you_mean(identifier(whose), known, "Write MEMBER.ATTRIBUTE, as in `farm.cost`.")
        raise mistake("bad-setting", span, f"There is no member called {quoted(whose)}.", hint)
    spellings = {identifier(name): name for kind in found for name in [*kind.attributes, "copies"]}
    attribute = spellings.get(identifier(attribute), attribute)
    having = [kind for kind in found if attribute in (*kind.attributes, "copies")]
    if not having:
        kind, cure = next(iter(found)), f"Set {one_of(list(spellings.values()))}."
        message = f"{kind} has no attribute called {quoted(attribute)}."
        raise mistake("bad-setting", span, message, did_you_mean(attribute, spellings, cure))
    kind, member = having[0], found[having[0]]
    name = f"{member.name}.{attribute}"
    if len(having) > 1:
        message = f"`{member.name}` is a member of both {kind} and {having[1]}."
        raise mistake("bad-setting", span, message, f"Say which, as in `{kind}.{name}`.")
    if attribute in kind.combined:
        message = f"Each {kind} is a combination of its fields, so `{attribute}` is what it is."
        raise mistake("bad-setting", span, message, "Only its `copies` can be set.")
    if member.removed:
        message = f"This variant has removed {member.title}."
        raise mistake("bad-setting", span, message, "Set it in the base game.")
    is_shared = sum(member.name in other.numbers for other in every) > 1
    return f"{kind}.{name}" if is_shared else name, kind, member, attribute


def _plain(datum: Datum, holds: Type) -> Setting:
    if isinstance(datum, tuple):
        items = (_plain(item, holds.item) for item in datum)
        return ", ".join(map(str, items))
    if datum is None:
        return "none"
    if holds.kind is FLAG.kind:
        return bool(datum)
    return datum if holds.kind is NUMBER.kind else holds.kind.members[datum].name
