import io
import itertools

import pytest
import rulewright
from rich.cells import cell_len
from rich.console import Console
from rulewright.present.boards.positions import points_of
from rulewright.present.ending import ending_of
from rulewright.present.forms.form import Form
from rulewright.present.theme import Theme
from rulewright.session.local import LocalConnection
from rulewright.terminal.render import boards
from rulewright.terminal.render.ascii import to_ascii
from rulewright.terminal.render.layout import SECTIONS, Sections
from rulewright.terminal.render.pages import result_page
from rulewright.terminal.render.sections import Detail
from support.games import NAMES, game_from, loaded, random_states
from support.terminal import scene_of, session_of, write_game

RING = ["Aden", "Bari", "Cork", "東京", "Erie", "Faro"]


def drawn(thing, width=60):
    console = Console(file=io.StringIO(), width=width)
    console.print(thing)
    return console.file.getvalue().splitlines()


def ring(tmp_path, declarations="", places=None):
    (tmp_path / "ports.csv").write_text(places or "\n".join(["name", *RING]), encoding="utf-8")
    links = "\n".join(f"{a},{b}" for a, b in zip(RING, RING[1:] + RING[:1], strict=True))
    (tmp_path / "sea.csv").write_text(f"name,links\n{links}", encoding="utf-8")
    body = f'kind Port from "ports.csv"\nboard sea of Port from "sea.csv"\n{declarations}\n'
    body += "play:\n    for p in players:\n        p chooses port from Port\nwinners: players"
    return scene_of(rulewright.load(write_game(tmp_path, body)).start(1))


def test_a_grid_has_row_one_at_the_bottom():
    state = loaded("tic-tac-toe").start(1)
    state.apply(0, "a1")
    state.apply(1, "c3")
    rows = {
        line[0]: line[2:].split("│")[1:4] for line in drawn(boards.drawings(scene_of(state), 11)[0])
    }
    assert list(rows).index("3") < list(rows).index("1")
    assert [cell.strip() for cell in rows["1"] + rows["3"]] == ["X", "", "", "", "", "O"]


def test_a_map_without_positions_puts_linked_places_together(tmp_path):
    scene = ring(tmp_path)
    points = [
        complex(*p) for p in points_of(scene.theme, scene.theme.description["boards"][0]).values()
    ]
    sides = [abs(points[n] - points[n - 1]) for n in range(6)]
    assert max(sides) < min(abs(points[n] - points[n - 2]) for n in range(6))
    lines = drawn(boards.drawings(scene, 16)[0])
    assert all(name in "".join(lines) for name in RING) and {*map(cell_len, lines)} == {60}


@pytest.mark.parametrize(("name", "arrow"), [("last_port", "→"), ("bound_for", "←")])
def test_a_ship_shows_its_heading(tmp_path, name, arrow):
    places = "name,x,y\n" + "\n".join(f"{port},{n % 3},{n // 3}" for n, port in enumerate(RING))
    scene = ring(tmp_path, f"ship: Port = bari\n{name}: Port = aden", places)
    assert f"S{arrow}" in "".join(drawn(boards.drawings(scene, 16)[0]))


def test_places_in_one_spot_and_a_vast_grid_still_draw(tmp_path):
    scene = ring(tmp_path, places="name,x,y\n" + "\n".join(f"{port},0,0" for port in RING))
    canvas, _ = boards.drawings(scene, 10)[0].draw(Console(), 30)
    assert len({place for row in canvas.rows for *_, place in row} - {None}) == 6
    game = game_from("board sea of Square: 60 by 3\nplay: nothing\nwinners: players")
    drawing = boards.drawings(scene_of(game.start(1)), 10)[0]
    drawing.cursor = "c60r1"
    assert any(place == "c60r1" for row in drawing.draw(Console(), 30)[0].rows for *_, place in row)


def test_a_large_grid_shows_starting_values_and_each_players_own_marks():
    body = """
    board sea of Square: 9 by 9
    each Square has:
        depth: Number = 7
    each player has:
        mined[Square]: Flag, private
    play:
        a1.depth = 0
        for p in players:
            p.mined[if p == first(players) then a1 else b1] = yes
        for p in players:
            p chooses n from 1..2
    winners: players
    """
    text = "".join(drawn(boards.drawings(scene_of(game_from(body).start(1)), 10)[0]))
    assert text.count("D7") == 80 and "MX" in text and "MO" not in text


def test_a_card_shows_the_attributes_that_its_text_leaves_out(tmp_path):
    (tmp_path / "cards.csv").write_text("name,cost,fame,text\nInn,3,5,Pay 3 for a bed.\n")
    body = 'kind Card(cost: Number, fame: Number) from "cards.csv"\nplay: nothing\nwinners: players'
    theme = Theme(rulewright.load(write_game(tmp_path, body)).description)
    assert theme.about("Card", "inn") == "Pay 3 for a bed. (fame 5)"


def test_colours_with_one_symbol_get_different_signs():
    theme = Theme(loaded("island-influence").description)
    for member in theme.kinds["Colour"]["members"]:
        member["display"] = {"symbol": "■"}
    assert len({theme.mark("Colour", name) for name in theme.members["Colour"]}) == 3


def test_the_result_says_where_points_came_from():
    body = (
        'each player has:\n    gold: Number = 4\n    fame: Number = 3\nplay:\n    end game "Dusk"\n'
    )
    session = session_of(body + "score p: p.gold + p.fame")
    theme = Theme(session.game.description)
    page = drawn(result_page(theme, ending_of(theme, session.snapshot(0))), 80)
    assert "share the win. Dusk." in page[0]
    assert [line.split() for line in page[-2:]] == [["Gold", "4", "4"], ["Fame", "3", "3"]]


def test_a_running_total_is_divided_among_its_causes():
    body = """
    each player has:
        points: Number = 1
    phase harvest(p: Player): p.points += 4 for "harvests"
    phase pay_tax(p: Player):
        p.points -= 3
    play:
        for p in players:
            repeat 2 times: harvest(p)
            pay_tax(p)
    score p: p.points
    """
    parts = session_of(body).snapshot(0)["view"]["score_parts"]
    assert parts[1] == [("to start with", 1), ("harvests", 8), ("other losses", -3)]


def test_a_lone_action_is_the_question():
    body = 'play:\n    for p in players:\n        p may object "Object": nothing\nwinners: players'
    session = session_of(body, ("human",) * 3)
    connection = LocalConnection(session)
    snapshot, theme = connection.snapshot(), Theme(connection.description)
    form = Form(connection, theme, snapshot["view"]["decision"], snapshot["question"])
    assert form.title().plain == "Object?"


def test_ascii_keeps_the_width():
    assert to_ascii("╭─ Zoë 花 ♠→") == "+- Zoe ?? S>"


@pytest.mark.parametrize("name", NAMES)
def test_every_game_draws_in_every_detail(name):
    states = list(random_states(loaded(name), 1))
    for state in (states[len(states) // 2], states[-1]):
        scene, seats = scene_of(state), range(state.game.players)
        sections = Sections(scene, ["human" for _ in seats])
        for name, detail in itertools.product(SECTIONS, Detail):
            lines = [line.plain for line in sections.lines(name, 34, detail)]
            assert all(cell_len(line) <= 34 for line in lines), (name, detail)
        roster = "".join(line.plain for line in sections.stack(SECTIONS, 34, len(seats) + 4))
        assert all(player in roster for player in scene.theme.names[1:])
        for drawing in boards.drawings(scene, 19):
            canvas, _ = drawing.draw(Console(), 43)
            assert canvas.height <= 19 and canvas.width <= 43


@pytest.mark.parametrize(
    ("name", "is_listed"),
    [(name, True) for name in ("toolbox", "ballot_box", "unspent", "undefeated")]
    + [(name, False) for name in ("box", "discards", "event_discard", "spent_tools")],
)
def test_only_a_whole_word_in_its_name_puts_a_zone_out_of_play(name, is_listed):
    body = (
        f"kind Tool: saw, awl\npile {name} of Tool: 2 of each\nplay:\n    nothing\nwinners: players"
    )
    scene = scene_of(game_from(body).start(seed=1))
    assert ("saw" in scene.contents(scene.cells[0]).plain) == is_listed


def test_columns_of_cards_keep_their_places_their_colours_and_their_top_card():
    state = loaded("klondike").start(1)
    tops = [zone.pieces[0] for zone in state.view(0).zones if zone.name == "face_up"]
    for _ in range(12):
        state.apply(0, {"action": "turn_stock"})
    scene = scene_of(state)
    waste = next(zone for zone in state.view(0).zones if zone.name == "waste")
    for detail in Detail:
        text = "\n".join(
            line.plain for line in Sections(scene, ["human"]).lines("table", 60, detail)
        )
        faces = [scene.theme.face("Card", top) for top in tops]
        assert scene.theme.face("Card", waste.pieces[0]) in text
        assert all(face in text for face in faces)
    styles = [scene.theme.style("Card", f"ace_of_{s}") for s in ("hearts", "diamonds", "clubs")]
    assert styles[0] == styles[1] != styles[2]
