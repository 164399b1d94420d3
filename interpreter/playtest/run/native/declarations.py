"""Writes what an Observer counts as the C tables of record.h."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ....base import rng
from ....compile import ir
from ....machine.engine import Engine
from ....machine.values import index_of
from ..experiment import SEED_BITS
from ..measures import WIN
from ..observer import ESTIMATE_EVERY, Observer
from ..roles import Role, turn_order
from ..tally import MOST_DRAWN
from ..usage import Use

_MOVE_VALUES, _MOVED_PIECES = 6, 3  # of a move's event: all, and those up to its pieces


def _braced(values: Iterable[object]) -> str:
    cells = [str(int(value) if isinstance(value, bool) else value) for value in values]
    return "{" + ",".join(cells or ["0"]) + "}"


def _numbers(values: Iterable[int]) -> str:
    return f"(const int[]){_braced(values)}"


def _array(kind: str, name: str, rows: Iterable[object]) -> str:
    return f"static const {kind} {name}[] = {_braced(rows)};"


class Declarations:
    """The tables, and what the numbers in them stand for. They hold no text of the rulebook's."""

    def __init__(self, observer: Observer, engine: Engine) -> None:
        self._observer, self._engine = observer, engine
        entries = [entry for each in observer.usage.entries.values() for entry in each]
        moves = {number: move for number, move in observer.moves.items() if move}
        actions = dict.fromkeys(entry.use for entry in entries if entry.use)
        cards = dict.fromkeys(use for e in entries for cards in e.cards for use in cards.uses)
        drawn = dict.fromkeys(use for move in moves.values() for use in move.drawn or ())
        self.uses: list[Use] = [*actions, *cards, *drawn]
        self.use_number = {use: number for number, use in enumerate(self.uses)}
        self.supplies = list(dict.fromkeys(m.supply for m in moves.values() if m.supply))
        self.watched = {n: _MOVE_VALUES if m.supply else _MOVED_PIECES for n, m in moves.items()}
        players, program = engine.rules.players, engine.program
        self._roles = {role: number for number, role in turn_order(0, players)}
        self.tables = "\n".join([*self._decisions(), *self._notices(), *self._role_tables()])
        self.roles = list(self._roles)
        holdings = len(observer.roles.holdings)
        self.sizes = {
            "USES": len(self.uses) + 1,
            "ACTIONS": len(actions),
            "FIRST_DRAWN": len(actions) + len(cards),
            "MEMBERS": max((len(c.uses) for e in entries for c in e.cards), default=1),
            "PARAMETERS": max((len(a.picks) for a in self._actions() if a), default=0) + 1,
            "SUPPLIES": len(self.supplies),
            "ROLES_HELD": len(observer.roles.offices) + players * (holdings + 1),
            "STREAMS": len(program.streams) + 1,
            "PLAYING": program.base[engine.checker.playing],
            "ENDING": engine.ending,
            "HAS_BASIS": int(observer.basis is not None),
            "BY_SCORE": int(observer.basis == "score"),
            "ESTIMATE_EVERY": ESTIMATE_EVERY,
            "MOST_DRAWN": MOST_DRAWN,
            "SEED_BITS": SEED_BITS,
        }

    @property
    def constants(self) -> str:
        """The C that goes before record.h."""
        wide = {"WIN": f"(num){WIN}", "BOT_STREAM": f"{rng.name_key('bot')}u"}
        return "\n".join(f"#define WATCH_{n} {value}" for n, value in (self.sizes | wide).items())

    def _actions(self) -> Iterator[ir.Action | None]:
        """In the order of `rw_actions`, where each question's pass follows its actions."""
        for site in self._engine.program.sites:
            yield from (*site.actions, None) if isinstance(site, ir.Question) else ()

    def _decisions(self) -> Iterator[str]:
        entries = {e.action: e for each in self._observer.usage.entries.values() for e in each}
        rows: list[str] = []
        picks: list[str] = []
        for action in self._actions():
            first, entry = len(picks), entries.get(action) if action else None
            picks += ["0"] * len(action.picks) if action else []
            cards = entry.cards if entry else []
            for each in cards:
                picks[first + each.place] = _numbers(map(self.use_number.__getitem__, each.uses))
            listed = _braced(_braced([first + each.place, each.is_free]) for each in cards)
            use = self.use_number[entry.use] if entry and entry.use else -1
            rows.append(_braced([use, len(cards), f"(const CardsInfo[]){listed}"]))
        yield _array("UsesInfo", "uses_infos", rows)
        yield _array("int *const", "card_uses", picks)
        yield _array("char", "is_asked_anyway", map(_is_asked_anyway, self._engine.program.sites))
        streams = (f"{rng.name_key(name)}u" for name in self._engine.program.streams)
        yield _array("uint64_t", "stream_names", [*streams, 0])

    def _notices(self) -> Iterator[str]:
        rows = []
        for notice in self._engine.program.notices:
            move = self._observer.moves.get(notice.number)
            supply = self.supplies.index(move.supply) if move and move.supply else -1
            row: list[object] = [notice.kind == "choice", supply]
            if move and move.drawn:
                target = notice.stores[1]
                owners = (
                    index_of(target, n)[target.owner_position or 0] for n in range(target.cells)
                )
                stride = next((cell for cell, owner in enumerate(owners) if owner), target.cells)
                row += [_numbers(map(self.use_number.__getitem__, move.drawn)), stride]
            rows.append(_braced(row))
        yield _array("WatchInfo", "watch_infos", rows)

    def _role(self, role: Role | None) -> int:
        return -1 if role is None else self._roles.setdefault(role, len(self._roles))

    def _role_tables(self) -> Iterator[str]:
        roles = self._observer.roles
        offices = [_braced([slot, self._role(role)]) for slot, role in roles.offices]
        holdings = [
            _braced(
                [h.needs_one, len(h.slots), _braced(h.slots), _numbers(map(self._role, h.roles))]
            )
            for h in roles.holdings
        ]
        yield _array("OfficeInfo", "offices", [*offices, "{-1}"])
        yield _array("HoldingInfo", "holdings", [*holdings, "{0}"])


def _is_asked_anyway(site: ir.Site) -> bool:
    """Whether it is put with no legal answer, since skipping a player would give a secret away."""
    return (
        isinstance(site, ir.Question) and site.written.reads_secret and site.otherwise is not None
    )
