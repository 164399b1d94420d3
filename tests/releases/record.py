"""Writes a release's fixtures. Run it once, with that release installed:

python tests/releases/record.py CHECKOUT_OF_THE_RELEASE tests/releases/NUMBER
"""

import json
import random
import re
import shutil
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

import rulewright  # noqa: E402
from support import release as surface  # noqa: E402

MOST_MOVES = 120


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def write_facts(path, facts):
    write(path, "".join(f"{fact}\n" for fact in sorted(facts)))


def record_game(game, folder):
    """A save from the middle of a random game, and how that game went on."""
    rng, state = random.Random(1), game.start(seed=1)
    moves, states = [], []
    while not state.over and len(moves) < MOST_MOVES:
        states.append(state.copy())
        seat = rng.choice(state.waiting)
        moves.append([seat, state.decision(seat).sample(rng)])
        state.apply(*moves[-1])
    # In mid-vote, if the game has such a moment.
    cuts = range(len(moves) // 2, len(moves))
    cut = next((n for n in cuts if 1 < len(states[n].waiting) < game.players), cuts[0])
    write(folder / f"{game.name}.json", states[cut].save())
    course = {"cut": cut, "moves": moves}
    course |= {"at_cut": surface.outcome(states[cut]), "at_end": surface.outcome(state)}
    write(folder / f"{game.name}.course.json", json.dumps(course, separators=(",", ":")) + "\n")


def record(checkout, folder):
    assert Path(rulewright.__file__).is_relative_to(checkout), "Install the release first."
    entries = json.loads(surface.command("list", "--json")[1])
    for entry in entries:
        if entry["base"] is None:
            game = rulewright.load(entry["name"], backend="python")
            record_game(game, folder / "saves")
            write_facts(folder / "names" / f"{game.name}.txt", surface.game_names(game))
            write(folder / "changes" / f"{game.name}.rules", surface.changing_everything(game))
    for variants in checkout.glob("rulebooks/*/variants"):
        shutil.copytree(variants, folder / "variants", dirs_exist_ok=True)
    for programs in ("language", "stdlib"):
        for path in (checkout / "tests" / programs).glob("*.rules"):
            write(folder / "programs" / f"{programs}-{path.name}", path.read_text("utf-8"))
    page = (checkout / "docs/python.md").read_text("utf-8").partition("## Not promised")[0]
    words = set(re.findall(r"`(\w+)[`(]", page))
    write_facts(folder / "games.txt", {entry["name"] for entry in entries})
    write_facts(folder / "library.txt", surface.library_names())
    write_facts(folder / "python.txt", surface.python_api(words))
    write_facts(folder / "command-line.txt", surface.command_line())
    write_facts(folder / "json-keys.txt", surface.json_keys(Path(__file__).parent / "inputs"))
    table = ("--seats", "human,human,random", "--names", "Ann,Bob,Cy", "--seed", 1, "--plain")
    fair = Path(__file__).parent / "inputs/fair.rules"
    surface.command("play", fair, *table, "--save", folder / "table.json", typed="1\n" * 3)


if __name__ == "__main__":
    record(Path(sys.argv[1]).resolve(), Path(sys.argv[2]))
