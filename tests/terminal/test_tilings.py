"""Hexes, growing maps and the players' own boards, as plans and as drawn."""

import io
import json
import math

import pytest
from rich.cells import cell_len
from rich.console import Console
from rulewright.present.boards.plans import plan_of
from rulewright.present.boards.tilings import TiledOccupants
from rulewright.present.scene import Scene
from rulewright.present.theme import Theme
from rulewright.session.session import Session
from rulewright.terminal.render import boards
from support.games import game_from, loaded, random_states
from support.terminal import command, lines_of, on_screen, session_of, spot, text_of, write_game

WAIT = "play:\n    for p in players:\n        p chooses n from 1..2\nwinners: players\n"
FARMS = """
kind Crop: wheat, oats
each player has:
    board farm of Plot: 3 by 2
each Plot has:
    crop: Crop or none
play:
    repeat 2 times:
        for p in players:
            p chooses plot from p.farm where it.crop is none
            plot.crop = if p == first(players) then wheat else oats
winners: players
"""
TILES = """
use compass
board land of Square: growing up to {growth}
kind Ground(symbol: Text): wood("^"), mere("~"), road("#"), town("%")
kind Tile(sides: list of Ground): an_overlong_name([wood, mere, road, town])
pile box of Tile, unlimited
pile offer of Tile: each
each Square has:
    slot tile of Tile
    facing: Direction
setup:
    for n in 0..{last}:
        move an_overlong_name from box to land.step(centre, n, 0).tile
    centre.facing = east
"""


def scene_of(state, seat=0):
    """Through JSON, as a guest would get it."""
    description, view = json.loads(json.dumps([state.game.description, state.view(seat).to_data()]))
    theme = Theme(description)
    theme.me = seat
    return Scene(theme, view)


def plan(state, seat=0):
    scene = scene_of(state, seat)
    return plan_of(TiledOccupants(scene, scene.theme.description["boards"][0]))


def drawn(state, width=60, height=20):
    console = Console(file=io.StringIO(), width=width)
    console.print(boards.drawings(scene_of(state), height)[0])
    return console.file.getvalue()


def rounded(points):
    return frozenset((round(x, 6), round(y, 6)) for x, y in points)


@pytest.mark.parametrize(
    ("shape", "corners", "edges", "side"),
    [("hexes 3", 54, 72, 1 / math.sqrt(3)), ("3 by 2", 12, 17, 1)],
)
def test_neighbours_agree_where_their_corners_and_edges_lie(shape, corners, edges, side):
    parts = "board dots of Dot: corners of land\nboard lines of Stroke: edges of land\n"
    cells = plan(game_from(f"board land of Cell: {shape}\n{parts}{WAIT}").start(1)).cells
    for part, count in (("corners", corners), ("edges", edges)):
        found = {(p.name, rounded(p.points)) for cell in cells for p in getattr(cell, part)}
        assert len(found) == len({points for _, points in found}) == count
    assert all(math.dist(*e.points) == pytest.approx(side) for cell in cells for e in cell.edges)


def test_a_plain_grid_has_a_plan_too():
    state = loaded("tic-tac-toe").start(1)
    state.apply(0, "a1")
    cells = {cell.name: cell for cell in plan(state).cells}
    assert [name for name, cell in cells.items() if cell.signs] == ["a1"]
    (x, y), (right, above) = cells["a1"].centre, cells["c2"].centre
    assert (right - x, above - y) == (2, -1)


def test_each_player_has_a_sheet_and_the_viewer_comes_first():
    state = game_from(FARMS, 3).start(1)
    state.apply(0, "p1_a1")
    state.apply(1, "p2_c2")
    sheets = plan(state, 1).sheets
    assert [(s.seat, [c.title for c in s.cells if c.signs]) for s in sheets] == [
        (1, ["c2"]),
        (0, ["a1"]),
        (2, []),
    ]
    lines = drawn(state, 60, 9).splitlines()
    assert [lines[0].count(f"Player {n}") for n in (1, 2, 3)] == [1, 1, 1]
    top, bottom = (line.replace(" ", "") for line in (lines[2], lines[4]))
    assert (top, bottom) == ("2││││2│││oats│2││││", "1│W│││1││││1││││")


def test_a_secret_on_a_players_board_is_drawn_only_for_its_owner():
    body = "kind Boat: skiff, yawl\npile yard of Boat, hidden: 2 of each\n"
    body += "each player has:\n    board sea of Cell: 2 by 2\n"
    body += "each Cell has:\n    slot boat of Boat, seen by this.owner\n"
    body += "setup:\n    for p in players: draw 1 from yard to Cell(p, 1, 1).boat\n"
    state = game_from(body + WAIT).start(1)
    marks = [[s.mark.plain for c in sheet.cells for s in c.signs] for sheet in plan(state).sheets]
    assert marks[0] in (["S"], ["Y"]) and marks[1] == ["?"]


def test_a_turned_tile_shows_its_top_on_the_side_that_it_faces():
    state = game_from(TILES.format(growth=72, last=0) + WAIT).start(1)
    cells = plan(state).cells
    assert len(cells) == 5
    assert [f.title for cell in cells for f in cell.faces] == ["town", "wood", "mere", "road"]
    picture = drawn(state)
    assert all(line in picture for line in ("╭%%%%%╮", "#     ^", "╰~~~~~╯", "^ wood", "% town"))
    assert "…" in picture and "long name" not in picture


def test_a_map_that_grows_one_way_is_drawn_in_one_piece():
    cells = plan(game_from(TILES.format(growth=8, last=6) + WAIT).start(1)).cells
    assert [cell.centre[0] - cells[0].centre[0] for cell in cells if cell.is_laid] == [*range(1, 8)]


def test_a_number_is_never_cut_without_a_mark():
    body = "board land of Cell: hexes 11 by 11\neach Cell has:\n    gold: Number\n"
    picture = drawn(game_from(f"{body}setup: f6.gold = 123456\n{WAIT}").start(1), 70, 13)
    assert "12…" in picture and "123" not in picture


@pytest.mark.parametrize(
    ("name", "words"),
    [("salt-roads", ["a5", "e1", "keeper", "road"]), ("mere-and-meadow", ["^ wood", "~ mere"])],
)
def test_a_late_position_and_its_key_are_whole_on_a_small_screen(name, words):
    state = [s for s in random_states(loaded(name, 2), 1) if s.waiting == (0,)][-1]

    async def script(app, pilot):
        ((_, top, _, canvas),) = app._canvases
        assert top + canvas.height < 22
        return "\n".join(line[:44] for line in lines_of(app))

    left = on_screen(Session(state, ["human", "random"], scripted=True), script)
    assert [word for word in words if word not in left] == []
    assert max(map(cell_len, drawn(state, 43).splitlines())) <= 43


def test_a_click_on_a_corner_chooses_it():
    session = session_of(loaded("salt-roads", 2))

    async def script(app, pilot):
        assert "+ a choice" in text_of(app)
        x, y = spot(app, " c3 ")
        await pilot.click(offset=(x + 1, y - 1))
        await pilot.pause()

    on_screen(session, script, (120, 40))
    cells = {cell.name: cell for cell in plan(session.state).cells}
    assert [bool(corner.signs) for corner in cells["c3"].corners] == [True] + [False] * 5


def test_at_the_plain_table_your_own_square_needs_no_owner(tmp_path):
    game = write_game(tmp_path, FARMS)
    words = "play", game, "--plain", "--seats", "human,random", "--save", tmp_path / "save.json"
    status, out, _ = command(*words, typed="c2\na1\n")
    assert status == 0 and "Player 1's c2" in out
    assert "not one of the choices" not in out
