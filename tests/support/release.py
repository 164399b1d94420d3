"""The public surface of whichever Rulewright is imported, as sets of one-line facts.

It uses nothing but that surface, so that it runs under every release. A release's facts are kept
in tests/releases/, and each must still hold.
"""

import argparse
import inspect
import io
import json
import re
import tempfile
from contextlib import redirect_stderr, redirect_stdout, suppress
from pathlib import Path
from unittest.mock import patch

import rulewright
from rulewright.commands.main import main

ROUTINE = re.compile(r"^(rule|phase) (\w+)(?:\(([^)]*)\))?( gives)?", re.MULTILINE)
MENU = re.compile(r'^( +).* (?:chooses|may)(?: ".*")?:\n((?:\1 .*\n|\n)+)', re.MULTILINE)
LONE_ACTION = re.compile(r'^ +[^"\n]* may (\w+)', re.MULTILINE)
COMMENT = re.compile(r' *#[^"\n]*$|^ *#.*$', re.MULTILINE)
CLASSES = ("Game", "State", "Decision", "View", "Event")
QUICK = ("--games", "120", "--jobs", "1", "--seed", "1", "--bots", "random")


def command(*words, typed=""):
    out, errors = io.StringIO(), io.StringIO()
    with tempfile.TemporaryFile("w+", encoding="utf-8") as keyboard:
        keyboard.write(typed)
        keyboard.seek(0)
        with patch("sys.stdin", keyboard), redirect_stdout(out), redirect_stderr(errors):
            status = main([str(word) for word in words])
    return status, out.getvalue(), errors.getvalue()


def _parser(*words):
    with patch.object(argparse.ArgumentParser, "parse_args", autospec=True) as parse:
        parse.side_effect = SystemExit
        with suppress(SystemExit):
            command(*words)
    return parse.call_args.args[0]


def _subcommands(parser):
    return next(a.choices for a in parser._actions if isinstance(a.choices, dict))


def command_line():
    top = _parser("--version")
    facts = {f"rulewright {flag}" for action in top._actions for flag in action.option_strings}
    for name in _subcommands(top):
        actions = _subcommands(_parser(name))[name]._actions
        required = sum(a.required and a.nargs not in ("?", "*") for a in actions)
        facts.add(f"{name} needs {required} arguments")
        for place, action in enumerate(a for a in actions if not a.option_strings):
            facts.add(f"{name} argument {place + 1} takes {action.nargs or 1}")
        for action in actions:
            for flag in action.option_strings:
                facts.add(f"{name} {flag} takes {1 if action.nargs is None else action.nargs}")
                facts |= {f"{name} {flag} {choice}" for choice in action.choices or ()}
    return facts


def _outline(value, path):
    if isinstance(value, dict):
        return {fact for key, part in value.items() for fact in _outline(part, f"{path}.{key}")}
    if isinstance(value, list):
        return {f"{path}: list"}.union(*(_outline(item, f"{path}[]") for item in value))
    number = isinstance(value, int | float) and not isinstance(value, bool)
    return {path} | (
        set() if value is None else {f"{path}: {'number' if number else type(value).__name__}"}
    )


def json_keys(folder):
    """`folder` holds fair.rules, its variant and a broken rulebook."""
    game, variant = folder / "fair.rules", folder / "fair-long.rules"
    runs = {
        "list": ("list", "--json"),
        "check": ("check", folder / "broken.rules", "--json"),
        "playtest": ("playtest", game, *QUICK, "--players=all", "--skill=greedy:2", "--json"),
        "compare": ("compare", game, variant, *QUICK, "--json"),
        "sweep": ("compare", game, "--sweep", "rounds=1..2", *QUICK, "--json"),
    }
    facts = set()
    for name, words in runs.items():
        facts |= _outline(json.loads(command(*words)[1]), name)
    rows = command("playtest", game, *QUICK, "--csv")[1].lstrip("\ufeff").splitlines()
    return facts | {f"csv column {n} is {name}" for n, name in enumerate(rows[0].split(","), 1)}


def _signature(name, function):
    parameters = list(inspect.signature(function).parameters.values())
    facts = {f"{name} needs {sum(p.default is p.empty for p in parameters)} arguments"}
    for place, p in enumerate(parameters, 1):
        how = "a keyword" if p.kind is p.KEYWORD_ONLY else f"argument {place}"
        default = "" if p.default is p.empty else f", by default {p.default!r}"
        facts.add(f"{name}: {p.name} is {how}{default}")
    return facts


def python_api(documented):
    """Of the attributes, only those in `documented` count."""
    state = rulewright.load("kuhn-poker", backend="python").start(seed=1)
    view, bot = state.view(0), rulewright.bots.create("random")
    samples = dict(
        zip(CLASSES, (state.game, state, view.decision, view, view.events[0]), strict=True)
    )
    samples |= {"Bot": bot, "zone": view.zones[0], "variable": view.variables[0]}
    samples |= {"action": view.decision.actions[0], "rulewright": rulewright}
    facts = {f"rulewright.{name}" for name in rulewright.__all__}
    facts |= _signature("bots.create", rulewright.bots.create)
    for label, sample in samples.items():
        for name in documented & set(dir(sample)):
            facts.add(f"{label}.{name}")
            if inspect.isroutine(member := getattr(sample, name)):
                facts |= _signature(f"{label}.{name}", member)
    return facts


def _parameters(written):
    return [part.strip() for part in re.split(r",(?![^\[]*\])", written) if part.strip()]


def _actions(text):
    names = set(LONE_ACTION.findall(text))
    for _, body in MENU.findall(text):
        indent = re.match(r"\n*( *)", body)[1]
        names |= set(re.findall(rf"^{indent}(\w+)", body, re.MULTILINE)) | _actions(body)
    return names


def names_in(text):
    """The rules, phases and actions of one file, which variants and programs refer to."""
    text = COMMENT.sub("", text)
    facts = {f"action {name}" for name in _actions(text)}
    for sort, name, written, _ in ROUTINE.findall(text):
        types = (part.partition(":")[2].strip() for part in _parameters(written))
        facts.add(f"{sort} {name}({', '.join(types)})")
    return facts


def own_text(game):
    files = json.loads(game.start(seed=1).save())["files"]
    return files[files["main"]]


def game_names(game):
    described = game.description
    facts = names_in(own_text(game)) | {f"option {name}" for name in game.options}
    facts |= {f"players {n}" for n in range(game.min_players, game.max_players + 1)}
    facts |= {f"board {board['name']}" for board in described["boards"]}
    for store in described["stores"]:
        facts.add(f"{store['shape']} {store['name']}{store['indexes'] or ''} of {store['kind']}")
    for name, kind in described["kinds"].items():
        facts |= {f"{name}.{key}: {holds}" for key, holds in kind["attributes"].items()}
        if not kind["combined"] and len(kind["members"]) < 200:
            facts |= {f"{name} {member['name']}" for member in kind["members"]}
    return facts


def library_names():
    import rulewright.stdlib

    return {
        f"{path.stem}: {fact}"
        for path in Path(next(iter(rulewright.stdlib.__path__))).glob("*.rules")
        for fact in names_in(path.read_text("utf-8"))
    }


def changing_everything(game):
    """A variant that changes each rule and phase of the game into what it was."""
    lines = ["---", "language: 1", "title: Unchanged", f"extends: {game.name}", "---"]
    for sort, name, written, gives in ROUTINE.findall(COMMENT.sub("", own_text(game))):
        names = ", ".join(re.match(r"\w+", part)[0] for part in _parameters(written))
        body = " = usual" if sort == "rule" else ": return usual" if gives else ": usual"
        lines.append(f"change {name}({names}){body}" if names else f"change {name}{body}")
    return "\n".join(lines) + "\n"


def outcome(state):
    """How a game stands, in public terms."""
    view = state.open_view()
    zones = [[z.name, list(z.index), sorted(z.pieces, key=str)] for z in view.zones if z.pieces]
    variables = [[v.name, list(v.index), v.value] for v in view.variables]
    facts = {"waiting": state.waiting, "scores": state.scores, "winners": state.winners}
    return json.loads(json.dumps(facts | {"zones": zones, "variables": variables}))
