import json

from rulewright.present.ending import ending_of
from rulewright.present.forms.form import Form
from rulewright.present.opening import opening
from rulewright.present.pace.guard import KeyGuard
from rulewright.present.pace.playback import Playback
from rulewright.present.scene import Scene
from rulewright.present.theme import Theme
from rulewright.session.local import LocalConnection
from rulewright.terminal.plain import typed
from rulewright.terminal.tui.form import Pointer
from support.terminal import SECRETS, answer, on_screen, session_of, text_of

VOYAGE = """
each player has:
    money: Number
## Sail until the season is over.
play:
    let p = first(players) otherwise return
    p may sail "Set sail":
        for day in 1..30:
            p.money += 10
            say "The log for day {day} is written."
    p chooses port from [7, 8] "Which port?"
## The richest wins.
score p: p.money
"""
MENU = """
kind Fruit: apple, pear
each player has:
    pile basket of Fruit: apple
    coins: Number
## You need a full purse for that.
rule is_rich(p: Player) = p.coins > 5
play:
    let p = first(players) otherwise return
    p chooses bid from 0..5 "Bid?"
    p chooses stake from 4..200 "Stake?"
    p may "Well?":
        boast "Boast" if is_rich(p): p.coins += 1
        sell(fruit from p.basket where it == pear) "Sell": p.coins += 1
        eat(fruit from p.basket) "Eat": p.coins += 1
    p chooses "Deal?":
        accept "Accept": p.coins -= 1
        walk_away "Walk away": nothing
winners: players
"""


def given(session):
    return [entry["value"] for entry in json.loads(session.state.save())["inputs"]]


def table_of(session):
    connection = LocalConnection(session)
    theme, snapshot = Theme(connection.description), connection.snapshot()
    theme.me = 0
    return connection, theme, snapshot


def form_of(session, by_hand=True):
    connection, theme, snapshot = table_of(session)
    scene = Scene(theme, snapshot["view"]) if by_hand else None
    return Form(connection, theme, snapshot["view"]["decision"], snapshot["question"], scene)


def test_a_person_types_a_number_as_itself_and_a_script_by_its_place():
    for by_hand, bid in ((True, 3), (False, 2)):
        session = session_of(MENU)
        typed.answer(form_of(session, by_hand), "3")
        assert given(session) == [bid]


def test_keys_stay_put_reasons_are_words_and_the_cursor_starts_safe():
    session = session_of(MENU)
    answer(session, 0, 0)
    stake = Pointer(form_of(session))
    for key in ("1", "5", "9", "backspace", "0", "enter"):
        stake.press(key, [])
    menu = Pointer(form_of(session))
    assert [(c.key, c.label.plain, c.blocked) for c in menu.choices] == [
        ("1", "Boast", "You need a full purse for that."),
        ("2", "Sell", "There is no fruit to choose."),
        ("3", "Eat: apple", None),
        ("0", "Pass", None),
    ]
    assert menu.choice.does == "pass"
    assert [c.key for c in form_of(session, by_hand=False).choices() if c.key] == ["1", "2"]
    menu.press("3", [])
    Pointer(form_of(session)).press("enter", [])
    assert given(session)[1:] == [150, {"action": "eat", "fruit": "apple"}, {"action": "walk_away"}]


def test_a_key_meant_for_one_question_is_kept_from_the_next():
    now = [100.0]
    guard = KeyGuard(lambda: now[0])

    def admits(key, later):
        now[0] += later
        return guard.admits(key)

    guard.withdrawn()
    assert not admits("1", 0.15) and admits("1", 1)
    guard.answered("3")
    assert not admits("enter", 0.3) and admits("2", 0)
    guard.answered("enter")
    assert not any(admits("enter", 0.03) for _ in range(100)) and admits("enter", 0.3)


def test_the_table_keeps_step_with_the_story():
    session, now = session_of(VOYAGE), [0.0]
    connection, theme, before = table_of(session)
    playback = Playback(theme, before["view"]["events"], lambda: now[0])
    answer(session, 0, {"action": "sail"})
    playback.offer(connection.snapshot())
    while "day 3 " not in playback.upcoming.entries[0].plain:
        playback.advance()
    playback.advance()
    shown = playback.shown()
    assert shown["view"]["variables"][0]["value"] == 30 and shown["question"] is None
    assert playback.seconds_left("slow") > playback.seconds_left("normal") > 1
    assert playback.seconds_left("instant") == 0
    playback.skip()
    assert playback.shown() == connection.snapshot()


def test_the_screen_opens_with_the_goal_and_no_unread_line_scrolls_away():
    session = session_of(VOYAGE)

    async def script(app, pilot):
        assert "How to win" in text_of(app) and "The richest wins." in text_of(app)
        await pilot.press("enter")
        app.press("1")
        seen = ""
        while app.is_holding:
            app.press("7")  # an answer to the question that is waiting
            app.press("space")
            app.draw()
            seen += "".join(segment.text for row in app.panes["log"].rows for segment in row)
        assert all(f"day {day} is" in seen for day in range(1, 31))

    on_screen(session, script, speed="normal")
    assert given(session) == [{"action": "sail"}]


def test_a_rulebook_without_prose_still_says_how_to_win():
    body = "each player has:\n    gold: Number\nphase dig: nothing\nplay:\n    dig\nscore p: p.gold"
    _, theme, _ = table_of(session_of(body))
    assert [[line.plain for line in topic.paragraphs] for topic in opening(theme)[-2:]] == [
        ["The highest score wins. It comes from gold."],
        ["In order: dig."],
    ]


def test_the_ending_tells_the_tie_break_and_the_scores_over_time():
    body = """
    each player has:
        points: Number
        goods: Number
    play:
        repeat 2 times:
            for p in players:
                p chooses n from 1..3
                p.points += 2
                p.goods += n
    score p: p.points
    winners: players with most it.points with most it.goods
    """
    session = session_of(body, ("human", "human"))
    for seat, goods in ((0, 1), (1, 3), (0, 1), (1, 2)):
        answer(session, seat, goods)
    _, theme, snapshot = table_of(session)
    ending = ending_of(theme, snapshot)
    assert [reason.plain for reason in ending.reasons[-2:]] == [
        "You and Player 2 tie for the most points: 4.",
        "Tie-break: Player 2 has the most goods: 5, to your 2.",
    ]
    assert [standing.history for standing in ending.standings] == [[0, 0, 2, 2, 4], [0, 2, 2, 4, 4]]


def test_secrets_are_shown_at_the_end_and_no_sooner():
    session = session_of(SECRETS, ("human", "human"))
    for seat in (0, 1, 0, 1):
        assert "outcome" not in session.snapshot(0)
        answer(session, seat, True)
    _, theme, snapshot = table_of(session)
    told = " ".join(what.plain for _, what in ending_of(theme, snapshot).secrets)
    assert "quokka" in told and "narwhal" in told
