"""Many random games of every bundled game: no fault, no step limit, and nothing left unused."""

import pytest
import rulewright
from rulewright.compile import ir
from support.games import NAMES, TABLES, loaded, random_states

pytestmark = pytest.mark.slow
GAMES, TRACED_GAMES = 1000, 300


@pytest.mark.parametrize(("name", "players"), TABLES)
def test_a_thousand_games_end_without_a_fault(name, players):
    assert len(rulewright.load(name, players).playouts(GAMES, seed=players)) == players


@pytest.mark.parametrize("name", NAMES)
def test_every_action_and_piece_is_used(name):
    counts = [players for each, players in TABLES if each == name]
    engine = loaded(name, counts[-1])._engine
    questions = (site for site in engine.sites if isinstance(site, ir.Question))
    unused = {action.written.name for site in questions for action in site.actions} - {None}
    unused |= {
        (store.type.kind.name, store.type.kind.members[piece].name)
        for store in engine.stores
        for piece in store.stock
    }
    # Some pieces are there only for the largest table with an option at its highest.
    games = [loaded(name, players) for players in reversed(counts)] + [
        rulewright.load(name, counts[-1], {option.name: option.high}, backend="python")
        for option in loaded(name)._bundle.header.options.values()
        if option.high is not None
    ]
    for seed in range(TRACED_GAMES):
        *_, last = random_states(games[seed % len(games)], seed)
        kinds = {store["name"]: store["kind"] for store in last.game.description["stores"]}
        for event in last.open_view().events:
            unused.discard(event.data.get("action"))
            if event.kind == "move":
                unused -= {
                    (kinds[event.data["to"]["name"]], piece) for piece in event.data["pieces"]
                }
        if not unused:
            break
    assert not unused
