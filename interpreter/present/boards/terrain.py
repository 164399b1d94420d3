"""What is printed on a map: each place's sign, colour and trait, and a legend to them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence
from os.path import commonprefix

from ...machine.data import Value, items_of
from ..phrase import FAINT, Phrase, joined
from ..theme import Theme, spoken

_FEW = 8  # members of a kind, each of which can be known by a sign
_SHORTEST_ROUTE = 6  # places
_SHORT = 24  # characters of a text that can stand in a legend


class Terrain:
    """The places of one kind, as they are before anything stands on them."""

    def __init__(self, theme: Theme, kind: str) -> None:
        self.theme, self.kind, self._members = theme, kind, theme.members[kind]
        self._attributes = theme.kinds[kind]["attributes"]
        self.symbols = {p: theme.hint(kind, p, "symbol")[:1] or "o" for p in self._members}
        self._uses = Counter(self.symbols.values())
        self._trait = next(filter(self._is_trait, self._attributes), "")
        self._nature = next(filter(self._goes_with_colour, self._attributes), "")

    def _values(self, name: str, places: Collection[str]) -> list[Value]:
        return [self._members[place]["attributes"][name] for place in places]

    def _is_trait(self, name: str) -> bool:
        """Whether it is a short list of a few sorts of thing, such as the goods a port wants."""
        values = self._values(name, self._members)
        is_few = 0 < len(self.theme.members.get(self._attributes[name], ())) <= _FEW
        is_short = all(isinstance(value, list) and len(value) <= 3 for value in values)
        return is_few and is_short and self._attributes[name] != self.kind

    def _goes_with_colour(self, name: str) -> bool:
        colours = [member["display"].get("colour") for member in self._members.values()]
        values = self._values(name, self._members)
        if self._attributes[name] in (self.kind, "Text") or not any(colours):
            return False
        pairs = {(c, v) for c, v in zip(colours, values, strict=True) if c and isinstance(v, str)}
        return all(isinstance(v, str) for v in values) and len(pairs) == len(set(colours) - {None})

    def nature(self, place: str) -> str:
        """What a place's colour stands for, if one of its attributes goes with it."""
        if not self._nature or not self.theme.hint(self.kind, place, "colour"):
            return ""
        value = self.theme.attribute(self.kind, place, self._nature)
        return self.theme.title(self._attributes[self._nature], value)

    def trait(self, place: str) -> Phrase:
        """The signs of a place's list of things, as in `c+w`."""
        values = items_of(self._members[place]["attributes"].get(self._trait))
        return joined((self.theme.sign(self._attributes[self._trait], v) for v in values), "+")

    def key_to_names(self, with_traits: bool) -> list[Phrase]:
        """What the colours of the names mean, and the signs under them."""
        theme, key = self.theme, []
        natures = {self.nature(p): theme.style(self.kind, p) for p in self._members}
        with_traits = with_traits and bool(self._trait)
        if with_traits and self._attributes[self._trait] == self._attributes.get(self._nature):
            key.append(Phrase(f"colour: {spoken(self._nature)}", style=FAINT))  # as listed below
        elif coloured := [Phrase(nature) for nature in natures.items() if nature[0]]:
            key.append(Phrase((f"{spoken(self._nature)}: ", FAINT), joined(coloured, " ")))
        if with_traits:
            holds = self._attributes[self._trait]
            signs = (
                Phrase(theme.sign(holds, value), ("=", FAINT), theme.one(holds, value))
                for value in theme.members[holds]
            )
            key.append(Phrase((f"{spoken(self._trait)}: ", FAINT), joined(signs, " ")))
        return key

    def is_landmark(self, place: str) -> bool:
        """Whether its sign is its own, and so stands for its name."""
        symbol = self.symbols[place]
        return self._uses[symbol] == 1 and symbol not in "<>^v"

    def routes(self) -> dict[str, list[str]]:
        """Places that are numbered under one name, such as `Coral Lane 3`. The longest is first."""
        found: dict[str, list[str]] = {}
        for place in self._members:
            name, _, number = self.theme.title(self.kind, place).rpartition(" ")
            if name and number.isdigit():
                found.setdefault(name, []).append(place)
        routes = [
            (name, places) for name, places in found.items() if len(places) >= _SHORTEST_ROUTE
        ]
        return dict(sorted(routes, key=lambda route: -len(route[1]))) if len(routes) > 1 else {}

    def key_to_signs(self, but: Collection[str]) -> list[Phrase]:
        """What each sign means, less those of some places that are named on the map."""
        alike: dict[tuple[str, str], list[str]] = {}
        for place, symbol in self.symbols.items():
            if place not in but:
                alike.setdefault((symbol, self.theme.legend(self.kind, place)), []).append(place)
        signs: dict[str, list[Phrase]] = {}
        for (symbol, legend), places in alike.items():
            styles = {self.theme.style(self.kind, place) for place in places}
            sign = Phrase((symbol, styles.pop() if len(styles) == 1 else ""))
            signs.setdefault(legend or self._meaning(places), []).append(sign)
        return [Phrase(joined(each, ""), (f" {words}", FAINT)) for words, each in signs.items()]

    def _meaning(self, places: Sequence[str]) -> str:
        """What some places have in common: a name, a short text, or their rarest attribute."""
        theme, kind = self.theme, self.kind
        if len(places) == 1 and self.is_landmark(places[0]):
            return theme.title(kind, places[0])
        texts = {theme.hint(kind, place, "text").rstrip(".") for place in places}
        if len(texts) == 1 and 0 < len(text := texts.pop()) <= _SHORT:
            return text
        shared = []
        for name, holds in self._attributes.items():
            values, everywhere = self._values(name, places), self._values(name, self._members)
            if values[0] and not isinstance(values[0], list) and holds not in (kind, "Text"):
                if values.count(values[0]) == len(values):
                    named = spoken(name) if values[0] is True else theme.title(holds, values[0])
                    named = f"{spoken(name)} {named}" if holds == "Number" else named
                    shared.append((everywhere.count(values[0]), named))
            elif all(values) and holds == kind:
                shared.append((sum(map(bool, everywhere)), spoken(name)))
        start = commonprefix([theme.title(kind, place) for place in places]).rpartition(" ")[0]
        return min(shared)[1] if shared else start or spoken(kind).lower()
