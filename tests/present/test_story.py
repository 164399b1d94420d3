"""The story of small games, with and without lines of the rulebook's own."""

import random
import re
from itertools import islice

import pytest
import rulewright
from rulewright.machine.log import Log
from rulewright.present.story import english
from rulewright.present.story.entry import LEVELS
from rulewright.present.story.log import Story
from rulewright.present.story.narrator import Narrator
from rulewright.terminal.render.log import log_lines
from support.games import game_from, loaded, random_states
from support.story import entries_of, events_of, lines_of, theme_of
from support.terminal import command, on_screen, session_of, text_of, write_game

MARKET = """
kind Cube: white, green
pile supply of Cube: 20 of each
busy_with: Cube or none
each player has:
    pile cubes of Cube: 5 of white
    points: Number
play:
    for p in players:
        p chooses "Your turn":
            trade(2 paid from p.cubes) "Trade your cubes":
                busy_with = green
                move paid from p.cubes to supply
                move 1 of green from supply to p.cubes
                move 2 of green from supply to p.cubes
                p.points += 3{reason}
                p.points -= 2{reason}
                busy_with = none
                {line}
            rob(rival from players - p) "Rob a rival":
                move white from rival.cubes to p.cubes
score p: p.points
"""
TRADE = {"action": "trade", "paid": ["white", "white"]}


def played(body, *answers, players=2):
    state = game_from(body, players).start(seed=1)
    for value in answers:
        state.apply(state.waiting[0], value)
    return state


def market(*answers, line="nothing", reason=""):
    body = MARKET.replace("{line}", line).replace("{reason}", reason)
    return played(body.replace("Cube or none", "Cube or none, quiet"), *answers)


def test_a_choice_and_its_net_effect_are_one_entry_whose_verbs_agree():
    state = market(TRADE)
    assert lines_of(state, 0) == [
        "You trade your cubes, pay 2 white, take 3 green and gain 1 point."
    ]
    assert lines_of(state, 1) == [
        "Player 1 trades their cubes, pays 2 white, takes 3 green and gains 1 point."
    ]


def test_an_entry_says_whether_it_is_a_result_and_whom_it_befell():
    state = market({"action": "rob", "rival": 1})
    (robber,), (robbed,) = entries_of(state, 0), entries_of(state, 1)
    assert robbed.plain == "Player 1 robs you and takes 1 white from you."
    assert robbed.concerns_me and not robber.concerns_me and not robbed.is_result
    assert entries_of(market(TRADE), 1)[0].is_result


def test_a_line_stands_in_for_its_action_but_cannot_hide_a_score_or_your_own_pieces():
    state = market(TRADE, line='say "{p} haggles, and keeps their temper.", instead')
    assert lines_of(state, 1) == ["Player 1 haggles, and keeps their temper: +1 point."]
    assert entries_of(state, 0)[0].plain == (
        "You haggle, and keep your temper: +1 point. You pay 2 white and get 3 green."
    )
    assert "  2 white moved from Player 1's cubes to the supply." in lines_of(state, 1, "detail")


def test_a_reason_explains_a_change():
    assert (
        "gain 1 point for selling 2 white"
        in lines_of(market(TRADE, reason=' for "selling {paid}"'))[0]
    )


def test_headlines_are_the_marked_lines_the_rounds_and_the_scores():
    body = """
    round: Number
    each player has:
        points: Number
    play:
        round += 1
        say "A quiet start."
        for p in players:
            p chooses n from 0..1 "Take how many points?"
            p.points += n
        say "Dusk falls.", headline
        end game "Night"
    score p: p.points
    """
    assert lines_of(played(body, 0, 1), 0, "headlines") == [
        "Round 1.",
        "Player 2 takes 1 point and gains 1 point.",
        "Dusk falls.",
        "The game ends. Night.",
    ]


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ('say "{p} holds {p.hand}.", instead', "secret"),
        ('p.points += 1 for "holding {p.hand}"', "secret"),
        ('say "Hello.", headlin', "bad-mark"),
        ('p.turns += 1 for "waiting"', "misplaced"),
    ],
)
def test_the_checker_holds_a_rulebooks_lines_to_its_rules(line, code):
    body = f"""
    kind Card: ace, king
    pile stock of Card, hidden: each
    each player has:
        pile hand of Card, private
        points: Number
        turns: Number, quiet
    play:
        for p in players:
            draw 1 from stock to p.hand
            {line}
    score p: p.points
    """
    with pytest.raises(rulewright.RulebookError) as raised:
        game_from(body)
    assert [code in found.code for found in raised.value.diagnostics] == [True]


def test_who_rolled_is_named_and_tidying_is_left_out():
    body = """
    kind Card: ace, king
    deck stock of Card, hidden: each
    each player has:
        luck: Number
    play:
        shuffle stock
        for p in players:
            p.luck = roll(1) + 4
        for p in players:
            p.luck = 0
    winners: players
    """
    assert lines_of(played(body), 1)[:2] == ["Player 1 rolls 1 (luck: 5).", "You roll 1 (luck: 5)."]
    assert "0" not in "".join(lines_of(played(body), 1))


def test_a_deal_is_told_by_hand():
    lines = lines_of(loaded("hearts").start(1))
    assert sum("You draw " in line for line in lines) == 1
    assert any("Player 2, Player 3 and Player 4 draw 13 cards." in line for line in lines)


def test_passes_share_a_sentence_and_a_declined_aside_is_left_out():
    body = """
    play:
        for p in players:
            p may object "Object": nothing
        for p in players - last(players):
            p may bid(n from 1..3) "Bid": nothing
        last(players) chooses n from 1..2
    winners: players
    """
    assert lines_of(played(body, *[None] * 5, players=3)) == ["You and Player 2 pass."]


def test_a_vote_is_tallied_once_and_a_tie_and_its_breaking_are_told():
    body = """
    kind Way: left, right
    play:
        vote course on Way, open
        first(players) chooses way from Way with most course.votes[it]
    winners: players
    """
    assert lines_of(played(body, "left", "right", "right"), 1)[:4] == [
        "The vote on the course is level:",
        "  left  █ 1 (Player 1)",
        "  right █ 1 (you)",
        "Player 1 breaks the tie in favour of right.",
    ]


def test_a_card_is_told_with_its_text_the_first_time(tmp_path):
    (tmp_path / "cards.csv").write_text("name,copies,text\nSquall,2,Lose a sail.\n")
    body = """
    kind Card from "cards.csv"
    deck stock of Card, hidden: each
    pile discards of Card
    play:
        for p in players:
            draw 1 from stock to discards
    winners: players
    """
    state = rulewright.load(write_game(tmp_path, body)).start(seed=1)
    told = ["You draw Squall.", "  Squall: Lose a sail.", "Player 2 draws Squall."]
    assert lines_of(state)[:3] == told


def test_kingmaker_tells_votes_and_not_blocks():
    state = loaded("kingmaker").start(seed=1)
    candidate = next(z.pieces[0] for z in state.view(0).zones if z.name == "left")
    for seat in range(4):
        state.apply(seat, {candidate: 2} if seat == 1 else {})
    story = "\n".join(lines_of(state))
    assert "Player 2 delivers 2,000 votes to " in story and "█" not in story


@pytest.mark.parametrize(
    ("parts", "told"),
    [
        ([0, " is killed, and comes back."], "You are killed, and come back."),
        (["It is tied, so ", 0, " decides."], "It is tied, so you decide."),
        (["The crew gives ", 0, " coins."], "The crew gives you coins."),
        ([1, " takes ", 0, "'s ship and flies."], "Player 2 takes your ship and flies."),
        ([0, " tries, but ", 1, " wins and leaves."], "You try, but Player 2 wins and leaves."),
        ([0, " gewinnt."], "Player 1 gewinnt."),
    ],
)
def test_a_rulebooks_line_says_you_where_its_verbs_can_agree(parts, told):
    assert rulewright.machine.values.tell(english.addressed(parts, 0)) == told


@pytest.mark.parametrize("name", ["island-influence", "pistols-and-planks", "river-barons"])
def test_a_story_that_is_followed_move_by_move_is_the_story_told_at_once(name):
    story = None
    for state in islice(random_states(loaded(name), 1), 60):
        story = story or Story(theme_of(state, 0), "story", log_lines)
        story.follow(Log(events_of(state, 0)))
    assert [line.plain for line in story.lines] == lines_of(state)


def test_what_opens_a_go_is_told_with_it_and_a_closing_pass_is_not():
    body = """
    kind Card: ace, king
    deck stock of Card: 2 of ace
    actions: Number
    each player has:
        pile hand of Card
    play:
        for p in players:
            draw 1 from stock to p.hand
            actions = 2
            repeat 2 times:
                p may rest "Rest":
                    say "{p} rests by the fire.", instead
    winners: players
    """
    told = lines_of(played(body, {"action": "rest"}, None, {"action": "rest"}, None))
    assert told[:4] == [
        "You draw ace.",
        "You rest by the fire.",
        "Player 2 draws ace.",
        "Player 2 rests by the fire.",
    ]


@pytest.mark.parametrize(
    ("decision", "answer", "told"),
    [
        ('chooses q from players "Whom do you follow?"', 0, "Player 2 follows you."),
        ('chooses q from players "Back which player?"', 1, "Player 2 backs themselves."),
        ('chooses q from players "Who is your heir?"', 0, "Player 2 chooses you as their heir."),
        ('chooses bid from 0..3 "How many tricks will you take?"', 2, "Player 2 bids 2."),
        (
            'may bid(dice from 1..3, showing from 1..6) "Bid": nothing',
            {"action": "bid", "dice": 1, "showing": 4},
            "Player 2 bids 1 die showing 4.",
        ),
        (
            'may accuse "Call {first(players)} a liar": nothing',
            {"action": "accuse"},
            "Player 2 calls you a liar.",
        ),
    ],
)
def test_a_choice_is_told_in_the_words_of_its_question_or_label(decision, answer, told):
    state = played(f"\nplay:\n    last(players) {decision}\nwinners: players\n", answer)
    assert lines_of(state) == [told, "The game ends."]


def test_a_piece_that_is_promoted_is_not_told_as_taken():
    moves = ["a2a4", "b7b5", "a4b5", "h7h6", "b5b6", "h6h5", "b6c7", "h5h4"]
    state = loaded("chess").start(seed=1)
    for move in moves:
        state.apply(state.waiting[0], {"action": "move", "piece": move[:2], "to": move[2:]})
    state.apply(0, {"action": "promote", "pawn": "c7", "to": "b8", "becomes": "white_queen"})
    told = lines_of(state)
    assert told[2] == "You move White pawn from a4 to b5 and take Black pawn off b5."
    assert told[8:] == ["You promote from c7 to b8 (White queen) and take Black knight off b8."]


def test_games_that_differ_only_in_secrets_have_the_same_story():
    body = """
    kind Card: ace, king, queen
    pile stock of Card, hidden: each
    each player has:
        pile hand of Card, private
        pile sleeve of Card, private
        plots: 0..36, private
    play:
        for p in players:
            draw 1 from stock to p.hand
        for p in players:
            secretly p:
                p chooses 0..2 marks from players
                for rival in marks:
                    p chooses malice from 1..3
                    p.plots += malice * roll(6)
            p chooses card from p.hand "Hide which card?"
            move card from p.hand to p.sleeve
            say "{p} plots.", instead
        last(players) chooses n from 1..2
    winners: players
    """
    game, own, others = game_from(body), set(), set()
    for seed, plots in enumerate([[[]], [[1], 2], [[0, 1], 3, 1]]):
        state = game.start(seed=seed)
        for answer in plots:
            state.apply(0, answer)
        state.apply(0, state.decision(0).sample(random.Random(0)))
        own.add(tuple(lines_of(state, 0)))
        held = next(z.pieces[0] for z in state.view(1).zones if (z.name, z.owner) == ("hand", 1))
        others.add(
            tuple(re.sub(held, "it", repr(entries_of(state, 1, lv)), flags=re.I) for lv in LEVELS)
        )
    assert len(own) == 3 and len(others) == 1


def test_the_events_of_an_older_host_are_told_one_by_one():
    state = market(TRADE)
    theme, events = theme_of(state, 1), events_of(state, 1)
    theme.description = {k: v for k, v in theme.description.items() if k != "scored"}
    old = [{k: v for k, v in e.items() if k not in ("asked", "old", "setting")} for e in events]
    assert Narrator(theme).tell(old)[0].plain.startswith('Player 1 chose "Trade your cubes"')


def test_the_detail_is_one_flag_word_or_key_away(tmp_path):
    body = MARKET.replace("{line}", "nothing").replace("{reason}", "")
    path, detail = write_game(tmp_path, body), "moved from"
    seats = ("--seats", "random,human", "--seed", 1)
    assert detail not in command("play", path, *seats, typed="quit\n")[1]
    assert detail in command("play", path, *seats, "--log", "detail", typed="quit\n")[1]
    assert detail in command("play", path, *seats, typed="detail\nquit\n")[1]
    session = session_of(body, ("human", "human"))
    session.submit(0, TRADE, session.snapshot(0)["question"])

    async def script(app, pilot):
        before = text_of(app)
        await pilot.press("d")
        return before, text_of(app)

    session.open = True
    before, after = on_screen(session, script, (120, 40))
    assert detail not in before and detail in after
