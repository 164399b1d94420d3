"""A small, slow evaluator of the state machine, written apart from the back ends to judge them.

It runs the program before optimisation, so it judges the optimiser too. It plays at random from
one stream, as a playout does, and shares no operation with the compiler.
"""

from rulewright.base import rng
from rulewright.compile import ir
from rulewright.compile.lower.program import lower
from rulewright.compile.python.code import BITS, Halted
from rulewright.model import expr as e

LARGEST, LONGEST, WORK = 2**63 - 1, 10_000, 2_000_000


class Stopped(Exception):
    """A rule failed. The argument is its Fault."""


class _Refused(Exception):
    pass


def need(condition, value=None):
    if not condition:
        raise _Refused
    return value


def minus(items, unwanted):
    items = list(items)
    for item in unwanted:
        if item in items:
            items.remove(item)
    return items


def common(items, stock):
    return [x for at, x in enumerate(items) if items[: at + 1].count(x) <= stock.count(x)]


def precedes(xs, ys):
    differences = [x < y for x, y in zip(xs, ys, strict=False) if x != y]
    return differences[0] if differences else len(xs) < len(ys)


def ranks(packed):
    lists = []
    while packed:
        size, *packed = packed
        lists.append(packed[: max(size, 0)])
        packed = packed[max(size, 0) :]
    return [sum(precedes(other, each) for other in lists) for each in lists]


def rotate(items, start):
    cuts = [at for at, x in enumerate(items) if x == start]
    cuts += [at for at, x in enumerate(items) if x > start] + [0]
    return items[cuts[0] :] + items[: cuts[0]]


def walk_ends(links, path, steps, through):
    if steps <= 0:
        return {path[-1]} if steps == 0 else set()
    if len(path) > 1 and path[-1] not in through:
        return set()
    onward = (
        walk_ends(links, [*path, x], steps - 1, through) for x in links[path[-1]] if x not in path
    )
    return set().union(*onward)


def reach(links, start, steps, through):
    found = {start}
    for _ in range(min(steps, len(links))):
        found |= {x for here in found if here == start or here in through for x in links[here]}
    return sorted(found - {start})


def group(links, starts, places):
    found = set(starts) & set(places)
    while more := {x for here in found for x in links[here] if x in places} - found:
        found |= more
    return sorted(found)


def ray(onward, place, direction, through):
    place = onward[place][direction]
    if place < 0:
        return []
    return [place, *(ray(onward, place, direction, through) if place in through else [])]


def longest_path(links, left, firsts):
    onward = (longest_path(links, left - {x}, links[x]) + 1 for x in left.intersection(firsts))
    return max(onward, default=0)


def longest_trail(roads, left, through, here=None):
    if here is not None and here not in through:
        return 0
    lengths = [0]
    for road in left:
        a, b, length = roads[road]
        for start, end in ((a, b), (b, a)):
            if here in (None, start):
                lengths.append(length + longest_trail(roads, left - {road}, through, end))
    return max(lengths)


def next_selection(options, chosen, form, longer):
    def following(prefix):
        left = options if form == 2 else minus(options, prefix)
        return sorted({x for x in left if form == 1 or not prefix or x >= prefix[-1]})

    if longer and following(chosen):
        return [*chosen, following(chosen)[0]]
    for cut in reversed(range(len(chosen))):
        if later := [x for x in following(chosen[:cut]) if x > chosen[cut]]:
            return [*chosen[:cut], later[0]]
    return []


def digest(items):
    state = 1 + len(items)
    for item in items:
        high, low = divmod(state, 2**37)
        state = ((low * 2**27 + high) ^ item % 2**64) * 0x9E3779B97F4A7C15 % 2**64
    return state // 2


OPERATIONS = {
    "digest": digest,
    "add": lambda a, b: need(abs(a + b) <= LARGEST, a + b),
    "subtract": lambda a, b: need(abs(a - b) <= LARGEST, a - b),
    "multiply": lambda a, b: need(abs(a * b) <= LARGEST, a * b),
    "divide_down": lambda a, b: a // need(b, b),
    "divide_up": lambda a, b: a // need(b, b) + (a % b != 0),
    "modulo": lambda a, b: a % need(b, b),
    "least": min,
    "greatest": max,
    "equal": lambda a, b: a == b,
    "same": lambda a, b: a == b,
    "precedes": precedes,
    "ranks": ranks,
    "less": lambda a, b: a < b,
    "not": lambda a: not a,
    "present": lambda a: need(a is not None, a),
    "within": lambda a, low, high: need(a is None or low <= a <= high, a),
    "length": len,
    "count_of": lambda xs, x: xs.count(x),
    "has": lambda xs, x: x in xs,
    "at": lambda xs, n: xs[need(1 <= n <= len(xs), n) - 1],
    "position": lambda xs, x: xs.index(x) + 1 if x in xs else None,
    "lowest": lambda xs: min(xs) if xs else None,
    "highest": lambda xs: max(xs) if xs else None,
    "make": lambda *xs: list(xs),
    "join": lambda *lists: need(sum(map(len, lists)) <= LONGEST, sum(lists, [])),
    "repeat": lambda xs, n: [
        x for x in need(n >= 0 and n * len(xs) <= LONGEST, xs) for _ in range(n)
    ],
    "span": lambda a, b: list(need(b - a < LONGEST, range(a, b + 1))),
    "without": minus,
    "common": common,
    "distinct": lambda xs: [x for at, x in enumerate(xs) if x not in xs[:at]],
    "sort": sorted,
    "reverse": lambda xs: xs[::-1],
    "rotate": rotate,
    "take": lambda xs, n: xs[: max(n, 0)],
    "drop": lambda xs, n: xs[: n - 1] + xs[n:],
    "walk": lambda links, start, n, through: sorted(walk_ends(links, [start], n, set(through))),
    "reach": reach,
    "around": lambda links, places: sorted({x for p in places for x in links[p]} - set(places)),
    "group": group,
    "groups": lambda links, places: sorted({group(links, [x], places)[0] for x in places}),
    "ray": lambda onward, start, ways, through: sorted(
        {x for way in ways for x in ray(onward, start, way, through)}
    ),
    "longest_path": lambda links, places: longest_path(links, set(places), places),
    "longest_trail": lambda roads, built, through: longest_trail(roads, set(built), through),
    "next_selection": next_selection,
}


def thawed(value):
    return list(value) if isinstance(value, tuple) else value


class Reference:
    def __init__(self, program, key):
        self.program, self.key = program, key
        self.cells, self.locals = {}, {}  # nothing calls itself, so one table serves all locals

    def below(self, limit):
        self.key = z = (self.key + 0x9E3779B97F4A7C15) % 2**64
        z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        z = (z ^ z >> 27) * 0x94D049BB133111EB % 2**64
        return ((z ^ z >> 31) >> 32) * limit >> 32

    def read(self, store, index=()):
        start = store.by_holder[index[0]] if store.by_holder else store.initial
        return self.cells.get((store, index), thawed(start))

    def write(self, target, value):
        if isinstance(target, e.Local):
            self.locals[target] = value
        else:
            self.cells[target.store, tuple(map(self.value, target.index))] = value

    def call(self, function, *args):
        self.locals.update(zip(function.parameters, args, strict=True))
        before = dict(self.cells) if function.undoes else None
        result = (self.run(function.code) or ("return", 0))[1]
        if before is not None:  # all but the count of work, whichever stores the compiler named
            self.cells = before | {(self.program.work, ()): self.read(self.program.work)}
        return result

    def value(self, x):
        match x:
            case e.Local():
                return self.locals[x]
            case e.Const():
                return thawed(x.value)
            case e.Get():
                return self.read(x.store, tuple(map(self.value, x.index)))
            case e.Op(name="and"):
                return all(map(self.value, x.args))
            case e.Op(name="or"):
                return any(map(self.value, x.args))
            case e.Op():
                args = [self.value(arg) for arg in x.args]
                try:
                    operation = OPERATIONS.get(x.name) or getattr(self, x.name)
                    return operation(x.table.rows, *args) if x.table else operation(*args)
                except _Refused:
                    assert x.fault, f"{x.name} failed where the compiler promised that it could not"
                    raise Stopped(x.fault) from None
            case e.Lookup():
                return thawed(x.table.rows[self.value(x.index)])
            case e.Cond():
                return self.value(x.then if self.value(x.test) else x.otherwise)
            case e.Let():
                self.locals[x.local] = self.value(x.value)
                return self.value(x.body)
            case e.Call():
                return self.call(x.routine, *[self.value(arg) for arg in x.args])
            case e.Fail():
                raise Stopped(x.fault)
        return self.loop(x)

    def loop(self, x):
        found = []
        for item in self.value(x.source):
            self.locals[x.item] = item
            if self.value(x.test):
                if x.mode == "any":
                    return True
                found.append((item, self.value(x.value)))
        values = [value for _, value in found]
        if x.mode in ("most", "least"):
            best = (max if x.mode == "most" else min)(values, default=None)
            return [item for item, value in found if value == best]
        if x.mode == "sorted":
            return [item for item, _ in sorted(found, key=lambda pair: pair[1])]
        if x.mode in ("list", "count", "any"):
            return values if x.mode == "list" else len(values)
        result = sum(values, [] if x.mode == "flat" else 0)
        if len(result) > LONGEST if x.mode == "flat" else abs(result) > LARGEST:
            raise Stopped(x.fault)
        return result

    def random_below(self, limit):
        return self.below(limit)

    def pick_some(self, options, count):
        options = list(options)
        for at in range(count):
            other = at + self.below(len(options) - at)
            options[at], options[other] = options[other], options[at]
        return options[:count]

    def pick_repeats(self, options, count):
        drawn = []
        for _ in range(count):
            drawn.append((options + drawn)[self.below(len(options) + len(drawn))])
        return drawn

    def charge(self, amount):
        self.cells[self.program.work, ()] = total = self.read(self.program.work) + amount
        return need(total <= WORK, 0)

    def run(self, code):
        """None, or how the code was left: break, return, goto or halt, with its detail."""
        for step in code:
            if left := self.step(step):
                return left
        return None

    def step(self, step):
        match step:
            case ir.Assign():
                self.write(step.target, self.value(step.value))
            case ir.If():
                taken = (body for test, body in step.arms if self.value(test))
                return self.run(next(taken, step.otherwise))
            case ir.Add():
                self.write(
                    step.pile, pile := sorted(self.value(step.pieces) + self.value(step.pile))
                )
                if step.fault and len(pile) > step.room:
                    raise Stopped(step.fault)
            case ir.Remove():
                pieces, pile = self.value(step.pieces), self.value(step.pile)
                if minus(pieces, pile):
                    raise Stopped(step.fault)
                self.write(step.pile, minus(pile, pieces))
            case ir.Do():
                self.value(step.value)
            case ir.For() | ir.Forever():
                for item in self.value(step.source) if isinstance(step, ir.For) else iter(int, 1):
                    self.locals[getattr(step, "item", None)] = item
                    if left := self.run(step.body):
                        return None if left[0] == "break" else left
            case ir.Break():
                return "break", None
            case ir.Return():
                return "return", self.value(step.value) if step.value else 0
            case ir.Goto():
                return "goto", step.label
            case ir.Resume():
                return "goto", self.value(step.label)
            case ir.Halt():
                return "halt", step.site
        return None

    def answer(self, site):
        if isinstance(site, ir.Chance):
            options = self.value(site.options)
            self.locals[site.into] = options[self.below(len(options))]
            return site.next
        if not isinstance(site, ir.Question):
            return site.head
        label = [*(action.target for action in site.actions), site.otherwise][
            self.call(site.sample)
        ]
        if label is None:
            raise Stopped(site.fault)
        return label

    def play(self):
        """Plays a whole game, and gives each store's cells."""
        how, detail = "goto", self.program.start
        while not isinstance(detail, ir.Finish):
            label = detail if how == "goto" else self.answer(detail)
            how, detail = self.run(self.program.regions[label])
        return [
            (store.name, [self.read(store, index) for index in store.every_index()])
            for store in _comparable(self.program)
        ]


def _comparable(program):
    """The count of work depends on the optimiser, as does which races have stores."""
    races = {s for s in program.stores if s.internal and s not in program.rules.checker.stores}
    return [s for s in program.stores if s is program.steps or s not in races]


def by_reference(game, key):
    """Each store's cells at the end of a random game, or the fault that stopped it."""
    try:
        return Reference(lower(game._engine.rules, optimise=False), key).play()
    except Stopped as stopped:
        return stopped.args[0]


def by_generated_code(game, key):
    """The same, from the optimised program on the Python back end."""
    engine = game._engine
    program, slots = engine.program, engine.fresh_slots()
    slots[BITS] = rng.source(key)
    try:
        engine.random.run(slots, program.start)
    except Halted as halted:
        return halted.fault
    return [
        (store.name, [thawed(slots[program.base[store] + cell]) for cell in range(store.cells)])
        for store in _comparable(program)
    ]
