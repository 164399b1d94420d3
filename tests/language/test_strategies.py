"""Strategies and measures: what they answer in both back ends, and what the checker refuses."""

import ctypes
import json
from itertools import count

import pytest
import rulewright
from rulewright import bots
from rulewright.base import rng
from rulewright.compile.native import source
from rulewright.loading.bundle import bundle_from_text
from rulewright.machine.game import Game
from rulewright.machine.internal import engine_of, question_for
from rulewright.machine.native import Library
from rulewright.model.strategies import BOTS
from support.games import game_from, rulebook

GAME = """
kind Card(cost: Number): pin(1), cup(2), hat(3), gem(9)
pile shop of Card: each
deck stock of Card, hidden: each
wish: Card or none
each player has:
    pile hand of Card, private: pin, pin, cup, hat
    coins: Number = 3
    deals: Number
play:
    for p in players:
        p may:
            buy(card from shop) if card.cost <= p.coins:
                p.coins -= card.cost
            trade(mine from p.hand, amount from 1..3) if amount > mine.cost:
                p.deals += 1
            rest
        p chooses bid from 0..p.coins
        let price = p.coins + 1
        p chooses agreed from Flag "Pay {price}?"
        p chooses 1..2 dropped from p.hand
        p orders row from shop
        p splits 0..3 gifts among players
        vote favourite on Card, secret
score p: p.coins
"""
SHOP = ["pin", "cup", "hat", "gem"]
# A strategy's lines, the number of the decision, and its answer by the rules above.
PLANS = [
    ("prefer buy(gem), buy(cup), buy(pin)", 0, {"action": "buy", "card": "cup"}),
    ("prefer buy(hat) if p.coins > 3\n prefer rest", 0, {"action": "rest"}),
    ("prefer buy with most card.cost", 0, {"action": "buy", "card": "hat"}),
    ("prefer buy(card) if card != pin with least it.cost", 0, {"action": "buy", "card": "cup"}),
    ("prefer buy where it.cost == 2", 0, {"action": "buy", "card": "cup"}),
    ("prefer buy([gem, hat, pin])", 0, {"action": "buy", "card": "hat"}),
    ("prefer buy(wish), buy(gem), pass", 0, None),
    ("prefer trade(cup, amount)", 0, {"action": "trade", "mine": "cup", "amount": 3}),
    (
        "prefer trade with least [mine.cost, amount]",
        0,
        {"action": "trade", "mine": "pin", "amount": 2},
    ),
    ("prefer bid(9), bid(count(p.hand, pin))", 1, 2),
    ("prefer bid with most bid", 1, 3),
    ("prefer 1", 1, 1),
    ("prefer yes if price < 4\n prefer no", 2, False),
    ("prefer agreed(price == 4)", 2, True),
    ("prefer dropped(p.hand sorted by -it.cost)", 3, ["cup", "hat"]),
    ("prefer dropped([gem]), dropped(pin)", 3, ["pin"]),
    ("prefer dropped if count(it) == 2 with least sum(c.cost for c in it)", 3, ["pin", "pin"]),
    ("prefer row([gem, cup])", 4, ["gem", "cup", "pin", "hat"]),
    ("prefer gifts(5 of p)", 5, {"0": 3}),
    ("prefer favourite(hat)", 6, "hat"),
    ("prefer gem", 6, "gem"),
]
STEPS = [None, 0, False, ["pin"], SHOP, {}]
PROBE = """
RW_EXPORT int probe(Machine *m, int strategy, int site) {
    return RW_FAILED(m) ? -2 : rw_prefers(m, strategy, site);
}
RW_EXPORT num gauge(Machine *m, int measure, int seat) { return rw_measure(m, measure, seat); }
"""


def strategy(lines, name="plan"):
    return f"strategy {name} for p:\n" + "".join(f"    {x.strip()}\n" for x in lines.split("\n"))


@pytest.fixture(scope="module")
def game():
    plans = [strategy(lines, f"plan{n}") for n, (lines, _, _) in enumerate(PLANS)]
    extra = strategy("prefer trade", "loose") + strategy("prefer buy if it.cost < 3", "tied")
    measures = (
        'measure "Worth" p: sum(c.cost for c in p.hand) + p.coins\nmeasure "Rich" p: p.coins > 2\n'
    )
    return game_from(GAME + "".join(plans) + extra + measures)


def at_decision(game, number):
    state = game.start(1)
    for value in STEPS[:number]:
        state.apply(0, value)
    return state


@pytest.mark.parametrize("plan", range(len(PLANS)), ids=[lines for lines, _, _ in PLANS])
def test_a_strategy_gives_its_first_legal_preference(game, plan):
    _, number, wanted = PLANS[plan]
    view = at_decision(game, number).view(0)
    answers = [bots.create(f"plan{plan}", seed).choose(view) for seed in range(8)]
    assert answers == [wanted] * 8


def test_what_is_left_open_is_settled_at_random(game):
    view = game.start(1).view(0)
    tied = {bots.create("tied", seed).choose(view)["card"] for seed in range(30)}
    loose = {tuple(bots.create("loose", seed).choose(view).values()) for seed in range(30)}
    assert tied == {"pin", "cup"}
    assert loose == {("trade", "pin", 2), ("trade", "pin", 3), ("trade", "cup", 3)}


def test_measures_are_read_at_any_time(game):
    state = game.start(1)
    state.apply(0, {"action": "buy", "card": "cup"})
    assert state.measures == {"Worth": (8, 10), "Rich": (0, 1)}


def test_native_code_gives_the_same_answers_and_measures(game):
    runner = engine_of(game).playbook
    library, where = Library(runner.program, PROBE), runner.program.slots
    library.dll.gauge.restype = ctypes.c_int64
    answered = 0
    with library.machine() as machine:
        for number in range(len(STEPS) + 1):
            _, slots, site = question_for(at_decision(game, number), 0)
            for place, name in enumerate(game.strategies):
                library.load(machine, slots)
                library.dll.rw_seed(machine, place)
                action = library.dll.probe(machine, place, site.number)
                bits = (rng.word(place, n) >> 32 for n in count()).__next__
                wanted, after = runner.prefers(name, site, slots, bits), library.save(machine)
                if wanted is None or wanted[0] is None:
                    assert action == (-1 if wanted is None else len(site.actions))
                else:
                    chosen = tuple(after[where[p.local]] for p in site.actions[action].picks)
                    assert (action, chosen) == wanted
                    answered += 1
        assert [library.dll.gauge(machine, measure, 1) for measure in (0, 1)] == [10, 1]
    assert answered >= len(PLANS)


def test_strategies_leave_the_game_as_it_was(game):
    bare = game_from(GAME)
    assert source.write(engine_of(game).program, " ").text == (
        source.write(engine_of(bare).program, " ").text
    )
    saves = [json.loads(at_decision(each, 6).save()) | {"files": None} for each in (game, bare)]
    assert saves[0] == saves[1]


def test_otherwise_names_a_bot_or_an_earlier_strategy():
    first = strategy("prefer buy(cup)\n otherwise greedy", "first")
    game = game_from(GAME + first + strategy("prefer buy(gem)\n otherwise first", "second"))
    assert bots.create("second", 1).choose(game.start(1).view(0))["card"] == "cup"
    view = at_decision(game, 1).view(0)
    for seed in range(3):
        assert bots.create("second", seed).choose(view) == bots.create("greedy", seed).choose(view)
    assert set(BOTS) == set(bots.NAMES)


@pytest.mark.parametrize(
    ("lines", "code", "words"),
    [
        ("prefer by(cup)", "unknown-name", "Did you mean `buy`?"),
        ("prefer buy(cupp)", "unknown-name", "Did you mean `cup`?"),
        ("prefer sell_all", "unknown-name", "This game offers `buy(card)`"),
        ("prefer buy(3)", "wrong-type", "This needs a Card"),
        ("prefer trade(cup)", "argument-count", "`trade(mine, amount)`"),
        ("prefer rest if gem in stock", "secret-leak", "`stock`, which `p` cannot see"),
        ("prefer rest if any(gem in q.hand for q in players)", "secret-leak", "`hand`"),
        ("prefer buy with most count(stock, it)", "secret-leak", "`stock`"),
        ("prefer bid(roll(3))", "not-pure", "strategy"),
        ('prefer rest if ending == "Never"', "unknown-name", "nowhere in the game"),
        ("otherwise serch", "unknown-name", "Did you mean `search`?"),
        ("otherwise random:5", "out-of-range", "cannot take"),
        ("otherwise random\n prefer rest", "misplaced", "last line"),
    ],
)
def test_mistakes_in_a_strategy(lines, code, words):
    with pytest.raises(rulewright.RulebookError) as caught:
        game_from(GAME + strategy(lines))
    assert [found.code for found in caught.value.diagnostics] == [code]
    assert words in str(caught.value)


def test_only_released_names_of_seats_are_refused():
    with pytest.raises(rulewright.RulebookError, match="already means something"):
        game_from(GAME + strategy("prefer rest", "greedy"))
    view = game_from(GAME + strategy("prefer rest", "uniform")).start(1).view(0)
    assert all(bots.create("uniform", n).choose(view) == {"action": "rest"} for n in range(9))


def test_the_new_words_are_still_free_as_names():
    game = game_from("measure: Number\nprefer: Number\nphase strategy: prefer = 1\n"
                     "play: strategy\nscore p: measure + prefer\n")  # fmt: skip
    assert game.start(1).scores == (1, 1)


def test_a_variant_adds_its_own_and_keeps_those_that_still_suit_it():
    header = "---\nlanguage: 1\ntitle: Mine\nextends: river-barons\nstrategies: own.rules\n---\n"
    own = {"own.rules": "rule late = round > 3\n" + strategy("prefer pass if late", "mine")}
    kept = Game(bundle_from_text(header, files=own))
    assert kept.strategies == ("money", "rush", "mine")
    hidden = "---\nlanguage: 1\ntitle: Other\nextends: base.rules\n---\nchange play: nothing\n"
    base = rulebook(GAME + strategy("prefer rest") + 'measure "Coins" p: p.coins\n')
    changed = Game(bundle_from_text(hidden, files={"base.rules": base}))
    assert changed.start(1).measures == {"Coins": (3, 3)}
    assert changed.strategies == ()
