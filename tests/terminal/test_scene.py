"""What lies on the table, as data and as it is painted."""

import pytest
import rulewright
from rich.cells import cell_len
from rich.console import Console
from rulewright.base.diagnostics import RulebookError
from rulewright.present.exhibits import own_panel, table_panel
from rulewright.present.forms.relevant import facts_behind
from rulewright.present.grouping import option_groups
from rulewright.present.phrase import Phrase
from rulewright.terminal.render import boards
from rulewright.terminal.render.layout import Sections
from rulewright.terminal.render.lines import clipped, wrapped
from rulewright.terminal.render.sections import Detail
from support.games import game_from, loaded
from support.terminal import on_screen, scene_of, session_of, text_of, until, write_game

TURNS = (
    "\nplay:\n    repeat 3 times:\n        for p in players:\n            p chooses n from 1..2\n"
)
END = "winners: players"
WARES = """
kind Sort: tool, food
kind Ware(sort: Sort, cost: Number): loaf(food, 3), saw(tool, 5), fig(food, 1), awl(tool, 2)
"""


def started(declarations, each_turn=""):
    body = "".join(f"            {line}\n" for line in each_turn.splitlines())
    return game_from(declarations + TURNS + body + END).start(1)


def painted(scene, name, detail=Detail.FLOWING, width=60):
    sections = Sections(scene, ["human"] * len(scene.theme.names))
    return "\n".join(line.plain for line in sections.lines(name, width, detail))


def board_of(scene, width=43, height=21):
    canvas, key = boards.drawings(scene, height)[0].draw(Console(), width)
    rows = ["".join(cell[0] for cell in row) for row in canvas.rows]
    return "\n".join(rows), "  ".join(line.plain for line in key)


def test_a_label_a_heading_an_order_and_groups():
    scene = scene_of(
        started(
            WARES + "pile cart of Ware, grouped by sort, sorted by cost: each\n"
            'vp: Number = 4, shown as "glory", shown under "Town"'
        )
    )
    lines = painted(scene, "table").splitlines()
    assert lines[1:] == ["cart tool: awl, saw; food: fig, loaf", "Town:   glory 4"]
    groups = option_groups(scene, "Ware", ["loaf", "saw", "fig"])
    assert [(g.title.plain, g.items) for g in groups] == [
        ("tool", ["saw"]),
        ("food", ["fig", "loaf"]),
    ]


@pytest.mark.parametrize(
    ("declaration", "words"),
    [("cart of Ware, counted", "cart 4"), ("discards of Ware, listed", "loaf, saw, fig, awl")],
)
def test_a_mark_overrules_the_guess_from_a_name(declaration, words):
    assert painted(scene_of(started(f"{WARES}pile {declaration}: each")), "table").endswith(words)


def test_the_words_of_the_marks_are_still_free_as_names():
    names = "grouped: Number = 1\nunder: Number = 2\ncounted: Flag = yes\nahead: Number = 3"
    assert "grouped 1   under 2   counted   ahead 3" in painted(scene_of(started(names)), "table")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("pile cart of Ware, sorted by cots", "Did you mean `cost`?"),
        ("n: Number, counted", "nothing to count"),
        ('n: Number, shown as "{1}"', "never change"),
        ("pile cart of Ware, counted, listed", "Keep one"),
        ("pile cart of Ware, ahead", "no one place"),
    ],
)
def test_a_mark_that_cannot_apply_is_a_mistake(line, words):
    with pytest.raises(RulebookError) as error:
        started(WARES + line)
    assert words in str(error.value)


def test_a_market_shows_prices_and_keeps_a_pile_that_has_sold_out():
    state = started(
        WARES + "pile stall of Ware: 2 of each\npile sold of Ware", "move saw from stall to sold"
    )
    state.apply(0, 1)
    state.apply(1, 1)
    stall = table_panel(scene_of(state)).holders[0].exhibits[0]
    piles = [(card.title, card.price, card.copies) for card in stall.cards]
    assert piles == [("loaf", "3", 2), ("saw", "5", 0), ("fig", "1", 2), ("awl", "2", 2)]
    assert "5 saw  ×0" in painted(scene_of(state), "table")


def test_playing_cards_and_dice_look_like_themselves():
    cards = "kind Card: ten_of_hearts, king_of_spades\neach player has:\n"
    scene = scene_of(started(cards + "    pile hand of Card: each"))
    assert "hand 10♥ K♠" in painted(scene, "you")
    assert "│10♥││K♠ │" in painted(scene, "you", Detail.FRAMED)
    assert not scene_of(started("kind Unit: king, archer")).theme.has_faces("Unit")
    state = loaded("yacht").start(1)
    tray = next(zone for zone in state.view(0).zones if zone.name == "tray")
    pips = sum(int(str(die)[-1]) for die in tray.pieces)
    assert painted(scene_of(state), "table", Detail.DRAWN).count("●") == pips > 0


def test_a_districts_candidates_are_drawn_together_and_offered_together():
    state = loaded("kingmaker").start(1)
    scene, running = scene_of(state), {}
    for zone in state.view(0).zones:
        if zone.name in ("left", "right"):
            running.setdefault(zone.index[0], []).extend(zone.pieces)
    for holder in table_panel(scene).rosters[0]:
        titles = [scene.theme.title("Candidate", name) for name in running[holder.title.plain]]
        assert [card.title for exhibit in holder.exhibits for card in exhibit.cards] == titles
    ballot = [name for pair in running.values() for name in pair]
    assert {g.title.plain: g.items for g in option_groups(scene, "Candidate", ballot)} == running


def test_only_what_changed_since_the_last_move_is_marked():
    state = started(
        "each player has:\n    gold: Number = 9\n    fame: Number\n    idle: Number",
        "for q in players: q.gold -= n\np.fame += 1\np.fame -= 1",
    )
    for seat, answer in ((0, 2), (1, 2), (0, 1), (1, 2)):
        state.apply(seat, answer)
    changes = {e.label: e.change.plain for e in own_panel(scene_of(state)).holders[0].exhibits}
    assert changes == {"gold": "(-3)", "fame": "", "idle": ""}
    assert "gold 2 (-2)" in painted(scene_of(state, 1), "you")


def test_the_squares_that_changed_are_marked_and_named():
    state = loaded("tic-tac-toe").start(1)
    for seat, square in ((0, "a1"), (1, "b2"), (0, "c3"), (1, "a3")):
        state.apply(seat, square)
    assert boards.drawings(scene_of(state), 21)[0].occupants.changed == {"c3", "a3"}
    assert "changed: a3" in board_of(scene_of(state, 1))[1]


def test_every_sign_on_a_chart_is_explained_and_no_name_touches_one():
    scene = scene_of(loaded("south-pacific-adventures").start(1))
    chart, key = board_of(scene)
    for place in scene.theme.kinds["Space"]["members"]:
        title, sign = place["title"], place["display"]["symbol"]
        assert title in chart or any(sign in entry.split()[0] for entry in key.split("  ")), title
        if title in chart:
            before, _, after = chart.partition(title)
            assert all(c.isspace() or "⠀" <= c <= "⣿" for c in before[-1:] + after[:1]), title


def test_a_small_map_has_whole_names_and_says_what_each_port_wants():
    scene = scene_of(loaded("commutiny-on-the-bounty").start(1))
    chart, key = board_of(scene)
    assert all(port["title"] in chart for port in scene.theme.kinds["Port"]["members"])
    assert "Pitcairn" in chart.splitlines()[0] and "sh+w" in chart.splitlines()[1]
    assert "demands:" in key and "sh=shells" in key and "w=wood" in key


def test_a_word_on_a_square_stays_whole_beside_a_sign():
    scene = scene_of(
        started(
            "kind Word: helicopter\nboard grid of Square: 3 by 3\neach Square has:\n"
            "    word: Word\n    guessed: Flag = yes"
        )
    )
    grid, key = board_of(scene)
    assert grid.count("helicopter") == grid.count("G") == 9 and "G guessed" in key


def test_chess_pieces_are_signs_or_else_letters():
    state = loaded("chess").start(1)
    rows = board_of(scene_of(state))[0].replace(" ", "").splitlines()
    assert (rows[0], rows[7]) == ("8♜♞♝♛♚♝♞♜", "1♖♘♗♕♔♗♘♖")
    scene = scene_of(state)
    scene.theme.ascii_only = True
    rows = board_of(scene)[0].replace(" ", "").splitlines()
    assert (rows[0], rows[7]) == ("8rnbqkbnr", "1RNBQKBNR")


def test_a_question_brings_the_text_of_its_card_and_a_partners_goods(tmp_path):
    (tmp_path / "laws.csv").write_text("name,text\nTax,Pay 1.\nTax Cut,Pay nothing.\n")
    body = WARES + 'kind Law from "laws.csv"\neach player has:\n    pile cart of Ware: saw\n'
    body += "    pile fist of Ware, private, closed: fig" + TURNS + END
    scene = scene_of(rulewright.load(write_game(tmp_path, body)).start(1))
    facts = facts_behind(scene, "Pass the Tax Cut?", [("Player", 1)])
    assert [fact.plain for fact in facts] == [
        "Player 2: cart saw; fist 1 unseen",
        "Tax Cut: Pay nothing.",
    ]


def test_nothing_is_cut_without_a_mark_and_wrapping_loses_nothing():
    line = Phrase(("東京 Tower, ", "bold"), "Pitcairn, New Caledonia")
    assert clipped(line, 18).plain == "東京 Tower, Pitca…"
    for width in range(4, 36):
        lines = [each.plain for each in wrapped(line, width, 2, is_list=True)]
        assert "".join(lines).replace(" ", "") == line.plain.replace(" ", "")
        assert max(map(cell_len, lines)) <= width


def test_the_form_tells_what_the_chosen_partner_holds():
    body = WARES + "each player has:\n    pile cart of Ware: saw\nplay:\n    for p in players:\n"
    body += "        p chooses:\n            trade(partner from players, n from 1..2): nothing\n"
    session = session_of(body + "            rest: nothing\n" + END, ("human", "human"))

    async def script(app, pilot):
        await pilot.press("1")
        assert "Player 2: cart saw" not in text_of(app)
        await pilot.press("2")
        assert "Player 2: cart saw" in text_of(app)

    on_screen(session, script)


def test_a_panel_is_painted_again_only_when_it_has_changed():
    body = """
pot: Number = 7
each player has:
    coins: Number
play:
    for p in players:
        p may earn: p.coins += 1
score p: p.coins
"""
    state, seats = game_from(body, 2).start(seed=1), ["human", "human"]
    before = Sections(scene_of(state), seats)
    table, own = (before.lines(name, 40, Detail.BRIEF) for name in ("table", "you"))
    state.apply(0, {"action": "earn"})
    after = Sections(scene_of(state), seats, before)
    assert after.lines("table", 40, Detail.BRIEF) is table
    assert "coins 0" in own[1].plain and "coins 1" in after.lines("you", 40, Detail.BRIEF)[1].plain


def test_numbered_places_have_their_routes_name_on_the_map():
    scene = scene_of(loaded("south-pacific-adventures").start(seed=1))
    canvas, _ = boards.drawings(scene, 29)[0].draw(Console(), 66)
    chart = "\n".join("".join(cell[0] for cell in row) for row in canvas.rows)
    for lane in ("Trade Wind Lane", "Bonus Lane", "Southern Lane", "Equator", "Copra", "Coral"):
        assert lane in chart


def test_own_tokens_become_signs_before_they_are_cut():
    declarations = """
kind Good: cloth, timber, pepper
pile bank of Good, unlimited
each player has:
    pile goods of Good: 2 of each
    goodwill: Number = 1
"""
    sections = Sections(scene_of(started(declarations)), ["human", "human"])
    assert "goods 2c 2t 2p" in sections.stack(["you"], 34, 2)[1].plain


def test_the_laws_take_the_maps_place_on_a_small_screen_while_cards_are_chosen():
    session = session_of(loaded("trade-commission"), ("human", *["random"] * 3))

    async def script(app, pilot):
        await pilot.press("escape")
        for _ in range(3):  # a character and two mines
            await until(app, pilot, "Your move")
            assert "Colony" in text_of(app) or "character?" in text_of(app)
            await pilot.press("1")
        await until(app, pilot, "m map")
        assert "Export Quota: (star)" in text_of(app) and "Others" in text_of(app)
        await pilot.press("m")
        assert "Colony" in text_of(app) and "goods" in text_of(app)

    on_screen(session, script)
