from functools import cache
from xml.etree import ElementTree

import pytest
import rulewright
from rulewright.present.theme import Theme
from rulewright.publish.document.html import as_html
from rulewright.publish.document.markdown import as_markdown
from rulewright.publish.manual.content import box_of, manual, missing_prose
from rulewright.publish.pictures.boards import bare_boards
from rulewright.publish.pictures.pieces import piece_picture
from rulewright.publish.pictures.shapes import Box, Label, Outline, width_of
from rulewright.publish.pictures.svg import as_svg
from support.games import NAMES, VARIANTS, game_from, loaded


@cache
def island():
    return manual(loaded("island-influence", 4))


def under(title, written):
    return as_markdown(written).partition(f"\n## {title}\n")[2].partition("\n## ")[0]


def test_sections_come_in_the_order_in_which_players_need_them():
    titles = [section.title for section in island().sections]
    assert titles == [
        "Aim",
        "Components",
        "Set-up",
        "How to play",
        "The end",
        "Scoring",
        "Reference",
    ]


def test_set_up_says_what_lies_where_for_this_many_players():
    text = under("Set-up", island())
    assert "Coconut: 3 × white; Mandarin: 3 × orange; Kiwi: 3 × green; the others: none" in text
    assert "| Supply | 9 × white, 9 × orange, 9 × green |" in text  # 20 - 3 - 4 * 2
    assert "| 32 island cards |" in text  # 44 - 4 * 3
    assert ">3 white</text>" in as_html(island())


def test_a_menu_that_is_offered_again_does_not_seem_to_allow_one_choice():
    text = under("How to play", manual(loaded("commutiny-on-the-bounty", 4)))
    assert "Each time, you may do one of these:" in text
    assert "Each time" not in under("How to play", island())


def test_places_are_not_listed_by_a_kind_that_is_left_out():
    text = under("Reference", manual(loaded("south-pacific-adventures", 2)))
    assert "Draw a Journey card." in text and "Terrain" not in text


def test_a_role_is_named_before_it_is_used():
    text = under("How to play", island())
    assert text.lower().index("the host") == text.index("The host is the player who chose “Hold an")


def test_scoring_is_gathered_and_the_library_is_not_quoted():
    assert "A winning card scores 8, less 1 for each cube" in under("Scoring", island())
    assert "Gives the players" not in as_markdown(island())


def test_phases_are_told_in_the_order_in_which_they_happen():
    body = """
        phase settle(n: Number): nothing
        phase bid gives Number: return roll(6)
        play: settle(bid)
        score p: 0
    """
    text = under("How to play", manual(game_from(body)))
    assert text.index("### Bid") < text.index("### Settle")


def test_only_examples_with_prose_appear_unasked():
    assert under("How to play", island()).count("> **Example.") == 2
    everything = as_markdown(manual(loaded("island-influence", 4), all_examples=True))
    assert "Example. A campaign gains one cube." in everything


def test_the_summary_is_printed_for_each_player():
    assert as_html(island()).count("Island Influence in brief") == 4


def test_a_long_game_has_a_short_summary_of_whole_sentences():
    prose = "## This is step {0}. " + "It goes on and on, at some length. " * 8 + "\n"
    phases = "".join(f"{prose.format(n)}phase step_{n}: nothing\n" for n in range(30))
    calls = "".join(f"    step_{n}\n" for n in range(30))
    text = under("Test in brief", manual(game_from(f"{phases}play:\n{calls}score p: 0")))
    assert len(text) < 6_100 and "**Step 29.** This is step 29." in text
    assert "leaves out" in text and "leaves out" not in under("Island Influence in brief", island())


def test_a_summary_keeps_the_rules_that_hold_the_numbers():
    filler = "It goes on and on, at some length. " * 8
    phases = "".join(
        f"## Fee {n} is {n}. {filler}\nrule fee_{n} = {n}\n"
        f"## Pay up. {filler}\nphase step_{n}: cash -= fee_{n}\n"
        for n in range(15)
    )
    calls = "".join(f"    step_{n}\n" for n in range(15))
    written = manual(game_from(f"cash: Number\n{phases}play:\n{calls}score p: 0"))
    assert all(f"Fee {n} is {n}." in under("Test in brief", written) for n in range(15))


@pytest.mark.parametrize(("prose", "named"), [("## Roll until it is late.", False), ("", True)])
def test_a_question_is_named_only_where_other_words_refer_to_it(prose, named):
    body = f"""
        hour: Number
        ## It is late from ten.
        rule is_late = hour >= 10
        {prose}
        play:
            repeat until is_late: hour += roll(6)
        score p: 0
    """
    text = under("How to play", manual(game_from(body)))
    assert "It is late from ten." in text and ("**Is late.**" in text) == named


def test_what_is_left_out_leaves_no_name_behind():
    body = """
        ##
        kind Step(size: Number): short(1), long(2)
        ## Toss twice.
        play: toss_twice
        ## Toss, and toss again.
        phase toss_twice: one_toss
        ## Toss a coin.
        phase one_toss: flick
        ## A coin has two sides.
        rule sides = long.size
        ##
        phase flick: say "{roll(sides)}"
        score p: 0
    """
    text = as_markdown(manual(game_from(body)))
    assert "A coin has two sides." in text and "Flick" not in text and "Step" not in text


def test_a_quoted_sentence_on_scoring_keeps_what_it_refers_to():
    body = """
        each player has:
            points: Number
        ## Roll. A six is a bull. It scores 5. Pass the die.
        play:
            for p in players: p.points += if roll(6) == 6 then 5 else 0
        score p: p.points
    """
    assert "** A six is a bull. It scores 5.\n" in under("Scoring", manual(game_from(body)))


def test_the_table_is_told_how_to_do_what_the_computer_does_unaided():
    body = """
        kind Fruit: apple, pear
        pile bank of Fruit, unlimited
        pile bowl of Fruit
        play:
            draw 1 from bank to bowl
            vote taste on Fruit, secret "Which?"
            players[1] within 5 seconds may eat: move all from bowl to bank
        score p: 0
    """
    text = as_markdown(manual(game_from(body)))
    for help_ in ("pick blind from one of each", "1 voting pad for each", "time runs out passes"):
        assert help_ in text and help_ not in as_markdown(island())


def test_a_reference_does_not_repeat_the_map():
    text = under("Reference", manual(loaded("south-pacific-adventures")))
    assert "| Fiji, Bonus Lane 1 to 16, Hawaii |" in text
    assert "One way:" not in text and "Pack:" not in text


def test_chance_in_set_up_is_not_given_as_fixed_and_play_has_not_begun():
    body = """
        lucky: Number
        fixed: Number
        setup:
            fixed = 7
            lucky = if roll(10) == 1 then 1 else 0
        play: fixed = 8
        score p: fixed + lucky
    """
    text = under("Set-up", manual(game_from(body)))
    assert "| Lucky | as set-up decides |" in text and "| Fixed | 7 |" in text


def test_a_set_up_that_fails_still_leaves_a_manual():
    body = 'setup:\n    if roll(2) > 0: fail "No"\nplay: nothing\nn: Number = 4\nscore p: n'
    assert "| Before set-up |" in under("Set-up", manual(game_from(body)))


def test_an_option_is_given_where_the_prose_does_not_have_it():
    changed = rulewright.load("island-influence", 3, {"settled_at_end": 5}, backend="python")
    assert "Settled islands that end the game: 5." in under("The end", manual(changed))
    assert "In this game" not in under("The end", island())


def test_the_box_holds_every_piece_and_knows_its_stack():
    cubes, cards = box_of(loaded("island-influence", 4))
    assert (cubes.noun, cubes.form, cubes.total) == ("cube", "token", 60)
    assert (cards.noun, cards.form, cards.total) == ("island card", "card", 44)
    body = """
        kind Card(early: Flag): dawn(yes), dusk(no)
        deck first_age of Card: 2 of dawn
        deck second_age of Card: 3 of dusk
        play: nothing
        score p: 0
    """
    (pack,) = box_of(game_from(body))
    assert [(f.stack, f.copies) for f in pack.faces] == [("first age", 2), ("second age", 3)]


def test_a_map_has_every_place_and_link_and_no_line_crosses_a_place():
    (sea,) = bare_boards(Theme(loaded("island-influence", 4).description))
    boxes = [shape for shape in sea.picture.shapes if isinstance(shape, Box)]
    lines = [shape for shape in sea.picture.shapes if isinstance(shape, Outline)]
    assert (len(boxes), len(lines)) == (11, 21)
    for line in lines:
        legs = zip(line.points, line.points[1:], strict=False)
        points = [
            (a + (c - a) * t / 20, b + (d - b) * t / 20)
            for (a, b), (c, d) in legs
            for t in range(21)
        ]
        touched = [
            box
            for box in boxes
            if any(
                0 < x - box.corner[0] < box.width and 0 < y - box.corner[1] < box.height
                for x, y in points
            )
        ]
        assert len(touched) == 2


@pytest.mark.parametrize("text", ["<b>&amp;</b> ]]> " * 20, "猫" * 200, "W" * 90])
def test_a_cards_text_stays_text_and_stays_on_the_card(text):
    body = (
        f'kind Card(text: Text): odd("{text}")\ndeck stock of Card: odd\nplay: nothing\nscore p: 0'
    )
    (pack,) = box_of(game_from(body))
    picture = piece_picture(pack, pack.faces[0])
    drawn = "".join(ElementTree.fromstring(as_svg(picture)).itertext())
    assert text.replace(" ", "") in drawn.replace(" ", "")
    for label in (shape for shape in picture.shapes if isinstance(shape, Label)):
        assert width_of(label.text, label.size) < picture.width and label.at[1] < picture.height


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES + VARIANTS)
def test_every_bundled_game_has_all_its_prose(name):
    assert [str(found.span) for found in missing_prose(loaded(name)._engine.rules)] == []


def test_a_card_shows_its_sort_and_a_cost_of_nothing():
    (cards,) = box_of(loaded("river-barons"))
    penny = next(face for face in cards.faces if face.name == "penny")
    assert penny.facts == (("sort", "money"), ("cost", "0"))


def test_pieces_that_only_others_see_are_cards_to_hold_up():
    assert [each.form for each in box_of(loaded("fog-ferry"))] == ["card"]
