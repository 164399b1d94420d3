"""Damages a bundled game at random, then loads it, runs its examples and plays a little."""

import random
import re
from functools import cache

from rulewright import Game, GameFault, RulebookError
from rulewright.check.analysis.warnings import find_warnings
from rulewright.check.declarations.table_schemas import schema_mistakes
from rulewright.loading.bundle import bundle_from_files, load_bundle
from rulewright.machine.examples import run_examples
from rulewright.publish.diagram.mermaid import flowchart
from rulewright.publish.document.markdown import as_markdown
from rulewright.publish.manual.content import manual
from rulewright.terminal.diagnostics import render

ODD = ["0", "-1", "10000", "9223372036854775807", "none", "[]", "yes", "players", "each", "it"]
ODD += ["roll(2)", '""', "usual", "this", "1..0", "Player", "Number", "\u732b", "\x1b[2J", "(", ":"]
STEPS = ["stop", "return", 'end game "Done"', "nothing", "play", "setup"]
WRAPS = ["[{}]", "first({})", "count({})", "openly({})", "random({})", "({} otherwise stop)"]
WRAPS += ["({0} + {0})", "({0} - {0})", "(if roll(2) == 1 then {0} else {0})", "({} where no)"]
OPENERS = ["repeat 2 times:", "secretly p:", "together p in players:", "for p in players:"]
OPPOSITES = [
    ("private", "hidden", "quiet", "private, screened", "unlimited"),
    ("pile", "deck", "slot"),
    ("for", "together", "turns"),
    ("and", "or"),
    ("==", "!=", "<", ">=", "in"),
    ("+", "-", "*", "mod", "of"),
    ("move", "move up to", "move all", "draw", "draw up to"),
    ("chooses", "may"),
    ("rule", "phase"),
    ("secret", "open", "anonymous"),
]


@cache
def _files(name):
    return load_bundle(name).files


def _mutate_line(lines, at, rng):
    margin = re.match(" *", lines[at])[0]
    other = rng.choice(lines).strip()
    lines[at : at + 1] = rng.choice(
        [
            [],
            [lines[at], lines[at]],
            [margin + other, lines[at]],
            [margin + rng.choice(STEPS), lines[at]],
            [margin + rng.choice(OPENERS), "  " + lines[at]],
            [lines[at][: rng.randrange(len(lines[at]))]],
        ]
    )


def _mutate_word(lines, at, rng):
    """Mostly in ways that still parse, so that the later stages are reached."""
    code = lines[at].partition("#")[0]
    word = rng.choice(list(re.finditer(r"\w+(?:\.\w+)*|[=!<>]=|\S", code)))
    near = re.findall(r"\w+(?:\.\w+)*", " ".join(lines[max(0, at - 3) : at + 3]))
    others = next((group for group in OPPOSITES if word[0] in group), None)
    if word[0].isdigit():
        others = [*ODD[:4], "1", "2", "40"]
    others = others or rng.choice([ODD, near or ODD, [wrap.format(word[0]) for wrap in WRAPS]])
    lines[at] = code[: word.start()] + rng.choice(others) + code[word.end() :]


def mutated(name, seed):
    rng, files = random.Random(f"{name} {seed}"), dict(_files(name))
    key = rng.choice([key for key in files if key != "main"] + [files["main"]] * len(files))
    lines = files[key].split("\n")
    for _ in range(rng.choice([1, 1, 1, 2])):
        at = rng.choice([at for at, line in enumerate(lines) if line.partition("#")[0].strip()])
        rng.choice([_mutate_line, _mutate_word, _mutate_word])(lines, at, rng)
    return files | {key: "\n".join(lines)}


def outcome(name, seed):
    """Any exception but the two that users are meant to meet gets out, and fails the test."""
    rng = random.Random(seed)
    try:
        bundle = bundle_from_files(mutated(name, seed))
        game = Game(bundle, backend="python")
        rules = game._engine.rules
        assert schema_mistakes(bundle) == [], "the schema refuses what the checker takes"
        assert as_markdown(manual(game)) and flowchart(rules)
        _are_clear(find_warnings(rules))
        state = game.start(seed=seed)
        for _ in range(40):
            if not state.over:
                seat = rng.choice(state.waiting)
                state.apply(seat, state.decision(seat).sample(rng))
        assert state.view(0).to_json()
        state.playout(seed)
        _are_clear(found.failure for found in run_examples(bundle) if found.failure)
    except RulebookError as error:
        assert error.diagnostics
        _are_clear(error.diagnostics)
        return "refused"
    except GameFault as fault:
        assert fault.message and fault.line >= 1
        return "faulted"
    return "played"


def _are_clear(diagnostics):
    for found in diagnostics:
        assert found.message and found.hint and found.span.line >= 1
        assert "\x1b" not in render(found, coloured=True).plain
