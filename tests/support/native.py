"""Plays the same seeds on both back ends, and invents rulebooks that use every list operation."""

import random

from rulewright import Game
from rulewright.compile import ir
from rulewright.compile.python.code import Halted
from rulewright.loading.bundle import bundle_from_text
from rulewright.machine.playouts import PythonPlayer

from support.games import rulebook


def native_from(body, players=2, backend="native"):
    text = rulebook(body, players)
    text += "" if "score p:" in text else "\nscore p: 0\n"
    return Game(bundle_from_text(text), players, backend=backend)


def outcome(play, *arguments):
    try:
        return play(*arguments)
    except Halted as halted:
        return halted.fault


def halts(game, seed, every):
    """Slots and site at some of the decisions of a random game, outside secret blocks' branches."""
    state, rng, step = game.start(seed=seed), random.Random(seed), 0
    while not state.over:
        if step % every == 0:
            yield state._position.slots, state._position.site
        seat, step = state.waiting[0], step + 1
        state.apply(seat, state.decision(seat).sample(rng))


def same_from_the_start(game, keys):
    """Compares every slot at the end of whole games, or the fault. Gives the outcomes.

    It calls the native code itself, so that falling back on Python cannot pass for agreement.
    """
    engine, native = game._engine, game._player
    python, found = PythonPlayer(engine), []
    for key in keys:
        totals = outcome(python.playouts, 1, key)
        assert outcome(native.native_playouts, 1, key) == totals, key
        slots = engine.fresh_slots()
        site = outcome(engine.silent.run, slots, engine.program.start)
        if isinstance(site, int) and not isinstance(engine.sites[site], ir.Finish):
            found.append(outcome(python.playout, slots, site, key))
            assert outcome(native.native_playout, slots, site, key) == found[-1], key
    return found


# One kind for each way that native code holds a pile: one word of bits, several words, one bit or
# several for each member, counts, and a plain sorted array.
STOCKS = {
    "Few": ("a: 1..3, b: 1..3", "each"),
    "Wide": ("a: 1..10, b: 1..15", "each"),
    "Cube": ("a: 1..2, b: 1..2", "7 of each"),
    "Deep": ("a: 1..4, b: 1..5", "9 of each"),
    "Coin": ("a: 1..1, b: 1..3", "70 of each"),
    "Huge": ("a: 1..17, b: 1..17", "2 of each where it.a < 3"),
}


class Inventor:
    def __init__(self, seed):
        self.rng, self.names = random.Random(seed), 0

    def one_of(self, *ways):
        way = self.rng.choice(ways)
        return way() if callable(way) else way

    def zone(self, kind):
        name = kind.lower()
        return self.one_of(f"{name}_pool", f"{name}_deck", f"p.{name}s", f"after(p).{name}s")

    def piece(self, kind, depth):
        items = self.items(kind, depth - 1)
        end = self.one_of("first", "last", "only")
        return f"({end}({items}) otherwise {kind}(1, {self.rng.randint(1, 2)}))"

    def about(self, kind, it, depth):
        """A test of one item."""
        sign, field = self.one_of("==", "!=", "<", ">="), self.one_of("a", "b")
        return self.one_of(
            f"{it}.{field} {sign} 2",
            f"{it}.{field} {sign} dice",
            lambda: f"{it}.{field} {sign} {self.number(depth - 1)}",
            lambda: f"{it} {self.one_of('in', 'not in')} {self.zone(kind)}",
            lambda: f"count({self.zone(kind)}, {it}) {sign} 1",
            lambda: f"({self.about(kind, it, depth)} or {self.about(kind, it, 0)})",
            lambda: f"(not {self.about(kind, it, 0)} and {self.about(kind, it, 0)})",
        )

    def items(self, kind, depth):
        if depth <= 0:
            name = kind.lower()
            return self.one_of(*[self.zone(kind)] * 3, f"{name}_list", f"held_{name}", kind)
        inner, other = self.items(kind, depth - 1), lambda: self.items(kind, depth - 1)
        self.names += 1
        x = f"x{self.names}"
        return self.one_of(
            inner,
            *[lambda: f"({inner} where {self.about(kind, 'it', depth - 1)})"] * 3,
            lambda: f"({inner} {self.one_of('+', '-', '-')} {other()})",
            lambda: f"({inner} with {self.one_of('most', 'least')} it.{self.one_of('a', 'b')})",
            lambda: f"({inner} sorted by (it.b * dice) mod 3)",
            lambda: f"({inner} starting at {self.piece(kind, depth)})",
            lambda: f"{self.one_of('distinct', 'reversed', f'odd_{kind.lower()}')}({inner})",
            lambda: f"first({inner}, {self.number(0)})",
            lambda: f"({inner} otherwise {other()})",
            lambda: f"(if {self.test(depth - 1)} then {inner} else {other()})",
            lambda: f"[{self.piece(kind, depth)}, {self.piece(kind, 1)}]",
            lambda: f"(dice of {self.piece(kind, depth)})",
            lambda: f"[{x}.a of {x} for {x} in first({inner}, 4)]",
            lambda: f"[{kind}(1, min({x}.b, 2)) for {x} in {inner}]",
        )

    def number(self, depth):
        if depth <= 0:
            return self.one_of("dice", "(dice - 4)", str(self.rng.randint(0, 5)))
        kind = self.rng.choice(list(STOCKS))
        items, inner = self.items(kind, depth - 1), self.number(depth - 1)
        self.names += 1
        x = f"x{self.names}"
        return self.one_of(
            f"count({items})",
            lambda: f"count({items}, {self.piece(kind, depth)})",
            lambda: f"(position({items}, {self.piece(kind, depth)}) otherwise -1)",
            f"sum({x}.a * dice - {x}.b for {x} in {items})",
            f"({self.one_of('max', 'min')}([{x}.b - dice for {x} in {items}]) otherwise 7)",
            f"({inner} / (2 * dice - 7) rounded {self.one_of('up', 'down')})",
            f"({inner} mod (2 * dice - 7))",
            f"count(distinct(dice..min({inner}, 40)))",
            lambda: f"{self.piece(kind, depth)}.b",
        )

    def test(self, depth):
        kind = self.rng.choice(list(STOCKS))
        items, other = self.items(kind, depth), self.items(kind, depth - 1)
        self.names += 1
        x = f"x{self.names}"
        return self.one_of(
            f"({items} is empty)",
            f"({items} {self.one_of('==', 'in')} {other})",
            lambda: f"({self.piece(kind, depth)} in {items})",
            lambda: f"{self.one_of('any', 'all')}({self.about(kind, x, 0)} for {x} in {items})",
            lambda: f"({self.number(depth)} < dice)",
        )

    def statement(self):
        kind = self.rng.choice(list(STOCKS))
        name, source, target = kind.lower(), self.zone(kind), self.zone(kind)
        items, few = self.items(kind, 2), f"first({self.items(kind, 1)}, 5)"
        self.names += 1
        x = f"x{self.names}"
        record = f"for y in {x}: note(y.a * 20 + y.b)"
        rule = self.one_of("", f" if sum(y.b for y in {x}) mod 7 == dice")
        asked = self.one_of(f"chooses 0..3 {x} from", f"orders {x} from", f"splits 3 {x} among")
        return self.one_of(
            [f"note({self.number(3)})"],
            [f"if {self.test(2)}: note(1)"],
            [f"let {x} = {items}", record],
            [f"{self.one_of(f'{name}_list', f'held_{name}')} = first({items}, 30)"],
            [f"{name}_list += {few}"],
            [f"move up to {items} from {source} to {target}"],
            [f"move all {items} from {source} to {target}"],
            [f"move all from {source} to {target}", f"shuffle {name}_deck"],
            [f"draw up to dice from {source} to {target}"],
            [f"for {x} in first({items}, 9):", f"    move up to {x} from {source} to {target}"],
            [f"p may act{x}({x} from {items}): note({x}.b)"],
            [f"if {few} is not empty and dice > 1:", f"    p {asked} {few}{rule}", "    else: stop"]
            + [f"    {record}"],
        )

    def rulebook(self, statements):
        lines = ["total: Number", "dice: Number"]
        lines += ["phase note(n: Number): total = (31 * total + n) mod 1_000_000_007"]
        for kind, (fields, stock) in STOCKS.items():
            name = kind.lower()
            lines += [
                f"kind {kind}({fields})",
                f"pile {name}_pool of {kind}: {stock}",
                f"deck {name}_deck of {kind}",
                f"{name}_list: list of {kind}",
                f"rule odd_{name}(things: list of {kind}):",
                "    if dice == 1: return things",
                "    things = things where it.b mod 2 == 1",
                "    return things",
            ]
        lines += ["each player has:", *(f"    pile {k.lower()}s of {k}" for k in STOCKS), "play:"]
        lines += [f"    let held_{k.lower()} = {k.lower()}_pool where it.a == 1" for k in STOCKS]
        body = ["dice = roll(6)"]
        body += [f"draw up to dice from {k.lower()}_pool to p.{k.lower()}s" for k in STOCKS]
        body += [line for _ in range(statements) for line in self.statement()]
        lines += ["    repeat 3 times:", "        for p in players:"]
        return "\n".join([*lines, *(" " * 12 + line for line in body), "score p: total", ""])
