"""What a first-time player reads: counts, the steps of a form, refusals and the top line."""

import pytest
import rulewright
from rich.console import Console
from rich.text import Text
from rulewright.base.plurals import agreeing
from rulewright.machine.errors import IllegalMove
from rulewright.present.ending import ending_of
from rulewright.present.forms.form import Form
from rulewright.present.forms.steps import step_question
from rulewright.present.opening import opening
from rulewright.present.scene import Scene
from rulewright.present.theme import Theme
from rulewright.session.local import LocalConnection
from rulewright.terminal.plain import typed
from rulewright.terminal.render.log import Sentences
from rulewright.terminal.render.panels import phase_line
from support.games import game_from
from support.story import lines_of
from support.terminal import answer, on_screen, session_of, text_of, write_game

SHOP = """
kind Fruit: apple, pear, fig
each player has:
    coins: Number
play:
    for p in players: go_shopping(p)
## Buy what you like. It is all fresh.
phase go_shopping(p: Player):
    ## Credit is for regulars. Come again.
    let may_borrow = p.coins > 5
    let may_haggle = p.coins > 5
    p chooses "What will it be?":
        buy(fruit from Fruit) "Buy a fruit": p.coins += 1 for "the fruit"
        borrow "Borrow" if may_borrow: p.coins += 1
        haggle "Haggle" if may_haggle: p.coins += 1
        browse "Browse": p.coins += 2 for "thrift"
    p.coins += 1 for "the fruit"
    p orders ranked from Fruit + Fruit[1] "Rank them in which order, {p}?"
score p: p.coins
"""


def form_of(session):
    connection = LocalConnection(session)
    theme, snapshot = Theme(connection.description), connection.snapshot()
    theme.me, view = 0, snapshot["view"]
    return Form(connection, theme, view["decision"], snapshot["question"], Scene(theme, view))


def told(body, *answers, seat=0):
    state = game_from(body, 2).start(seed=1)
    for value in answers:
        state.apply(state.waiting[0], value)
    return " ".join(line.strip() for line in lines_of(state, seat))


@pytest.mark.parametrize(
    ("count", "name", "written"),
    [
        (9, "pebble", "pebbles"),
        (1, "seeds", "seed"),
        (2, "seeds", "seeds"),
        (2, "red ruby", "red rubies"),
        (3, "white", "white"),
        (2, "ore", "ore"),
        (1, "gas", "gas"),
        (2, "bag of gems", "bag of gems"),
    ],
)
def test_a_token_agrees_with_its_count(count, name, written):
    assert agreeing(count, name) == written


def test_a_tally_of_tokens_counts_the_single_ones_too():
    body = """
kind Bit: pebble, black
pile supply of Bit: 20 of each
each player has:
    pile bits of Bit
play:
    say "In the bag: {5 of pebble + black}. In hand: {[pebble, black]}."
    for p in players: move 9 of pebble from supply to p.bits
winners: players
"""
    story = told(body)
    assert "In the bag: 5 pebbles and 1 black. In hand: pebble and black." in story
    assert "9 pebbles" in story


@pytest.mark.parametrize(
    ("name", "kind", "form", "question"),
    [
        ("island", "Island", "one", "which island?"),
        ("paid", "Colour", "several", "what do you pay?"),
        ("goods_given", "Resource", "several", "which goods do you give?"),
        ("influence_wanted", "Number", "one", "how much influence do you want?"),
        ("dice", "Number", "one", "how many dice?"),
        ("n", "Number", "one", "how much?"),
        ("column", "Number", "one", "which column?"),
        ("goal", "Square", "one", "where to?"),
        ("onto", "Column", "one", "onto which column?"),
        ("c", "EventCard", "one", "which event card?"),
        ("seed", "Seed", "one", "which seed?"),
        ("theirs", "Hook", "one", "which hook of theirs?"),
    ],
)
def test_a_step_is_a_question(name, kind, form, question):
    assert step_question({"name": name, "kind": kind, "form": form}, kind == "Square") == question


def test_a_form_speaks_in_the_rulebooks_prose_and_not_its_names():
    form = form_of(session_of(SHOP))
    assert phase_line(form.scene).plain == "Buy what you like."
    assert phase_line(form.scene, 12).plain == "Buy what…"
    buy, borrow, haggle, _ = form.choices()
    assert borrow.blocked == "Credit is for regulars."
    assert haggle.blocked == "You may not haggle just now."
    form.take(buy)
    assert form.title().plain == "Buy a fruit: which fruit?"


def test_an_order_that_was_begun_says_what_is_left_and_can_be_typed_afresh():
    body = """
kind Fruit: apple, pear, fig, lime
play:
    for p in players:
        p orders ranked from Fruit "Put {p}'s fruit in which order?"
winners: players
"""
    session = session_of(body)
    form = form_of(session)
    assert form.title().plain == "Put your fruit in which order?"
    typed.answer(form, "1")
    with pytest.raises(IllegalMove, match=r"that already\. Still to choose from: 2, 3, 4\."):
        typed.answer(form, "1")
    typed.answer(form, "4 3 1 2")
    assert "lime, fig, apple and pear" in lines_of(session.state)[0]
    story = told(body.replace("{p}'s", "your"), ["lime", "fig", "apple", "pear"])
    assert story == "You put your fruit in this order: lime, fig, apple and pear."


def test_a_refusal_is_on_the_screen_once():
    async def script(app, pilot):
        await pilot.press("2")
        assert text_of(app).count("Credit is for regulars.") == 1

    on_screen(session_of(SHOP), script)


def test_gains_for_the_same_thing_add_up_under_its_plural():
    session = session_of(SHOP, ("human", "human"))
    for seat, move in enumerate([{"action": "buy", "fruit": "fig"}, {"action": "browse"}]):
        answer(session, seat, move)
        answer(session, seat, ["apple", "apple", "pear", "fig"])
    ending = ending_of(Theme(session.state.game.description), session.snapshot(0))
    assert dict(ending.sources) == {"fruits": [1, 2], "thrift": [2, 0]}


def test_a_players_own_things_are_theirs_and_it_is_named():
    body = """
kind Duck(owner: Player) "{owner}'s duck"
kind Card: gale, hush
each player has:
    pile aboard of Duck: Duck(this)
    pile lost of Duck
    pile award of Card: gale
    pile savings of Card
play:
    for p in players:
        p may save "Save it for later": move gale from p.award to p.savings
        p may sink "Dive": move Duck(p) from p.aboard to p.lost
        say "{p} counts {p}'s ducks."
winners: players
"""
    story = told(body, {"action": "save"}, {"action": "sink"}, seat=1)
    assert "saves gale for later" in story and "loses their duck" in story
    assert "Player 1 counts their own ducks." in story


def test_a_long_line_of_the_log_hangs():
    console = Console(width=20)
    with console.capture() as captured:
        console.print(
            Sentences([Text("one two three four five"), Text("  six seven eight nine ten")])
        )
    rows = ["one two three four", "  five", "  six seven eight", "    nine ten"]
    assert captured.get().splitlines() == rows


def test_the_place_under_the_cursor_brings_up_my_cards_that_name_it():
    body = """
board sea of Square: 2 by 2
kind Job(text: Text): fish("Carry it to a1."), salt("Carry it to b2.")
each player has:
    pile jobs of Job: each
play:
    for p in players:
        p chooses port from Square "Sail where?"
winners: players
"""
    form = form_of(session_of(body))
    facts = {c.label.plain: [fact.plain for fact in form.facts(c)] for c in form.choices()}
    assert facts["a1"] == ["fish: Carry it to a1."] and facts["a2"] == []


ERRANDS = """
kind Town: ash, elm, oak
board roads of Town from "roads.csv"
kind Job(text: Text):
    post("Carry from ash to elm, whatever the weather may do on the way.")
    milk("Carry from elm to oak, and be quick about it, for it will not keep.")
each player has:
    pile jobs of Job: each
play:
    for p in players:
        p chooses town from Town "Go where?"
        p may take(job from p.jobs) "Take a job": nothing
winners: players
"""


def test_a_small_screen_says_where_jobs_go_and_what_each_card_on_offer_does(tmp_path):
    (tmp_path / "roads.csv").write_text("name,links\nash,elm\nelm,oak\noak,\n", encoding="utf-8")

    async def script(app, pilot):
        for words in ("1) ash (post)", "2) elm (post, milk)", "3) oak (milk)"):
            assert words in text_of(app)
        await pilot.press("1")
        form = text_of(app).partition("Your move")[2]
        assert "1) post: Carry" in form and "2) milk: Carry" in form and "keep." in form

    on_screen(session_of(rulewright.load(write_game(tmp_path, ERRANDS))), script)


def test_the_first_and_last_pages_say_when_the_game_ends_and_reasons_add_up_without_their_sums():
    body = """
each player has:
    points: Number
play:
    for p in players:
        p chooses n from 1..2
        p.points += 2 * n for "selling to {after(p)}: {n} sacks, times 2"
        p.points += 1 for "thrift"
    ## The game ends once both have sold. Nobody sells twice.
    end game "The market shuts"
## The game ends if anyone has 50 points.
end when any(p.points >= 50 for p in players) "Someone is rich"
end when any(p.points < 0 for p in players) "Someone is ruined"
score p: p.points
"""
    session = session_of(body, ("human", "human"))
    theme = Theme(session.state.game.description)
    goal = next(topic for topic in opening(theme) if topic.title == "How to win").paragraphs[0]
    assert goal.plain.endswith(
        "The game ends if anyone has 50 points. The game ends once both have sold. "
        "The game also ends: someone is ruined."
    )
    answer(session, 0, 1)
    answer(session, 1, 2)
    ending = ending_of(theme, session.snapshot(0))
    assert [rule.plain for rule in ending.rules] == ["The game ends once both have sold."]
    assert dict(ending.sources) == {"selling": [4, 2], "thrift": [1, 1]}


CREW = """
kind Card: gale, hush, oar
deck stack of Card, hidden
each player has:
    pile hand of Card: each
    pile locker of Card, private
    sitting_out: Flag
play:
    for p in players:
        repeat 2 times:
            p chooses "Your turn":
                give(card from p.hand, mate from players - p) "Give a card to a crewmate":
                    move card from p.hand to mate.hand
                use(card from p.hand, rival from players - p) "Use special gear":
                    move card from p.hand to stack
                curse(rival from players - p) "Make a rival wait": nothing
                rest "Sit out": p.sitting_out = yes
                stow "Tidy up":
                    secretly p: move oar from p.hand to p.locker
                pick "Look round":
                    p chooses card from Card "Look for which card? It costs {count(p.hand)}."
winners: players
"""
GIVE = {"action": "give", "mate": 1}


@pytest.mark.parametrize(
    ("answers", "words"),
    [
        ([GIVE | {"card": "gale"}, GIVE | {"card": "hush"}], "gives gale and hush to you."),
        ([{"action": "use", "card": "oar", "rival": 1}], "uses special gear (oar on you)."),
        ([{"action": "curse", "rival": 1}], "Player 1 chooses to make you wait."),
        ([{"action": "rest"}], "Player 1 sits out."),
        ([{"action": "stow"}], "moves oar to their locker."),
        ([{"action": "pick"}, "oar"], "looks for oar."),
    ],
)
def test_a_deed_is_told_once_and_without_the_names_of_its_parameters(answers, words):
    assert told(CREW, *answers, seat=1).endswith(words)
