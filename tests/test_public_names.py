"""docs/python.md lists every public name, each has a docstring, and private names stay at home."""

import ast
import inspect
import re
from functools import cached_property
from pathlib import Path

import pytest
import rulewright
from rulewright import bots
from support.games import game_from

ROOT = Path(__file__).parent.parent
PROMISED, _, REST = (ROOT / "docs/python.md").read_text("utf-8").partition("## Not promised")
ROWS = [line for line in PROMISED.splitlines() if line.startswith("|")]


def names_in(text):
    """Every word in backticks that is a whole name, a call or the end of a dotted name."""
    return set(re.findall(r"[`.](\w+)[`(]", text))


def section(start):
    """The table whose heading, or else the row whose text, holds `start`."""
    if table := re.search(rf"^\| {re.escape(start)} \|.*\n\|---.*\n(\|.*\n)+", PROMISED, re.M):
        return table[0]
    return "\n".join(row for row in ROWS if row.startswith(f"| {start} |"))


def public_names(thing):
    inherited = dir(Exception) if isinstance(thing, Exception) else ()
    return {name for name in dir(thing) if not name.startswith("_") and name not in inherited}


def raised(error, call):
    with pytest.raises(error) as caught:
        call()
    return caught.value


@pytest.fixture(scope="module")
def objects():
    """One of each thing that the API gives out, with the table or row that describes it."""
    faulty = game_from("small: 0..3\nscore p: 0\nplay:\n    small = small - 1\n")
    game = rulewright.load("kuhn-poker")
    state = game.start(seed=1)
    view, decision = state.view(0), state.decision(0)
    error = raised(rulewright.RulebookError, lambda: rulewright.load("kuhn-poker", players=9))
    return [
        (game, "`Game`"),
        (state, "`State`"),
        (decision, "`Decision`"),
        (decision.actions[0], "`actions`"),
        (view, "`View`"),
        (view.zones[0], "`zones`"),
        (view.variables[0], "`variables`"),
        (view.events[0], "`events`"),
        (bots.create("random"), "`Bot`"),
        (error, "`RulebookError`"),
        (error.diagnostics[0], "`RulebookError`"),
        (raised(rulewright.GameFault, faulty.start), "`GameFault`"),
        (raised(rulewright.IllegalMove, lambda: state.apply(1, None)), "`IllegalMove`"),
        (raised(rulewright.SaveError, lambda: rulewright.restore("")), "`SaveError`"),
    ]


def test_every_public_attribute_is_listed_with_its_class(objects):
    missing = []
    for thing, heading in objects:
        name = type(thing).__name__
        unpromised = [row for row in REST.splitlines() if re.match(rf"\|[^|]*`{name}`", row)]
        listed = names_in("\n".join([section(heading), *unpromised]))
        missing += [f"{name}.{attribute}" for attribute in public_names(thing) - listed]
    assert not missing


def test_every_public_class_method_and_property_has_a_docstring(objects):
    bare = []
    for thing, _ in objects:
        kind = type(thing)
        # A dataclass without a docstring is given its signature as one.
        if not kind.__doc__ or kind.__doc__.startswith(f"{kind.__name__}("):
            bare.append(kind.__name__)
        for name in public_names(thing):
            member = getattr(kind, name, None)
            is_code = inspect.isfunction(member) or isinstance(member, property | cached_property)
            bare += [f"{kind.__name__}.{name}"] if is_code and not member.__doc__ else []
    assert not bare


@pytest.mark.parametrize("module", [rulewright, bots], ids=lambda module: module.__name__)
def test_every_exported_name_is_listed_and_has_a_docstring(module):
    tables = re.findall(rf"^\| `{re.escape(module.__name__)}\.` \|.*\n(?:\|.*\n)+", PROMISED, re.M)
    assert not set(module.__all__) - names_in("".join(tables))
    assert not [name for name in module.__all__ if not getattr(module, name).__doc__]


@pytest.mark.parametrize("adapter", ["openspiel", "pettingzoo"])
def test_an_adapter_exports_only_what_is_listed(adapter):
    """Read as source, so that this needs neither library."""
    tree = ast.parse((ROOT / f"interpreter/adapters/{adapter}.py").read_text("utf-8"))
    defined = [node for node in tree.body if isinstance(node, ast.FunctionDef | ast.ClassDef)]
    public = [node for node in defined if not node.name.startswith("_")]
    assert public
    for node in public:
        assert f"`{adapter}.{node.name}(" in PROMISED and ast.get_docstring(node)


def private_imports(source, package):
    """Underscore names that a module in `package` (a tuple of folders) takes from another one."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.ImportFrom) and node.module != "__future__":
            base = package[: len(package) + 1 - node.level] if node.level else ()
            module = (*base, *(node.module or "").split("."))
            if module[:2] != package[:2]:
                names = (*module, *(alias.name for alias in node.names))
                yield from (name for name in names if re.match("_[^_]", name))


def test_no_package_imports_an_underscore_name_from_another():
    """Ruff's SLF001 does the same for attributes."""
    home = ("rulewright", "bots", "search")
    assert list(private_imports("from ...machine.game import Game, _one_of", home)) == ["_one_of"]
    assert list(private_imports("from rulewright.machine._game import Game", home)) == ["_game"]
    assert not list(private_imports("from ..players import _think", home))
    found = []
    for path in (ROOT / "interpreter").rglob("*.py"):
        package = ("rulewright", *path.relative_to(ROOT / "interpreter").parts[:-1])
        found += [(path.name, name) for name in private_imports(path.read_text("utf-8"), package)]
    assert not found
