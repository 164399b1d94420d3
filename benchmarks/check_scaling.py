"""How long `check` takes without trial games: each bundled game, and the largest one enlarged.

python benchmarks/check_scaling.py
"""

import re
import resource
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from rulewright.loading.bundle import load_bundle
from rulewright.loading.catalogue import bundled
from rulewright.publish.english.words import setting
from rulewright.syntax import nodes as ast

RUNS = 3


def seconds(game):
    """The least CPU time of a few runs of the whole command, start-up included."""
    times = []
    for _ in range(RUNS):
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        command = [sys.executable, "-m", "rulewright", "check", "--no-trials", str(game)]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        times.append(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)
    return min(times)


def enlarged(bundle, copies, folder):
    """A game that plays `copies` games in a row, each a module with all the original's rules."""
    layer = bundle.layers[0]
    header = bundle.header
    dropped = ast.Score | ast.Winners | ast.Estimate | ast.Example
    kept = [node for node in layer.declarations if not isinstance(node, dropped)]
    rules = "\n".join(
        line
        for node in kept
        for line in layer.source.lines[node.span.line - 1 : node.span.end_line]
    )
    for name, option in header.options.items():
        rules += f"\nrule {name} = {setting(option.default)}"
    each = [node for node in kept if isinstance(node, ast.Each) and node.kind.text == "player"]
    fields = [part.name.text for node in each for part in node.stores]
    play = ""
    for copy in range(copies):
        # All modules share the players, so each copy needs its own names for what they have.
        renamed = partial(re.sub, rf"\b({'|'.join(fields)})\b", rf"\1_{copy}")
        for clause, table in layer.tables.items():
            headings, _, rows = table.source.text.partition("\n")
            (folder / f"{copy}{renamed(clause.path.text)}").write_text(
                f"{renamed(headings)}\n{rows}", "utf-8"
            )
        own = renamed(rules).replace('from "', f'from "{copy}')
        own = re.sub(r"(?m)^(setup|play):", rf"phase \1_{copy}:", own)
        (folder / f"part_{copy}.rules").write_text(own + "\n", encoding="utf-8")
        play += f"    setup_{copy}\n    play_{copy}\n"
    uses = ", ".join(f"part_{copy}" for copy in range(copies))
    players = f"{header.min_players}-{header.max_players}"
    text = f"---\nlanguage: 1\ntitle: Large\nplayers: {players}\n---\nuse {uses}\nscore p: 0\n"
    (folder / "large.rules").write_text(f"{text}play:\n{play}", encoding="utf-8")
    return folder / "large.rules"


def main():
    bundles = [load_bundle(entry.name) for entry in bundled() if entry.base is None]
    for bundle in bundles:
        print(f"{bundle.name:28}{seconds(bundle.name):6.2f} s", flush=True)
    largest = max(
        bundles, key=lambda b: sum(len(ast.every_node(n)) for n in b.layers[0].declarations)
    )
    with tempfile.TemporaryDirectory() as name:
        empty = Path(name) / "empty.rules"
        empty.write_text("---\nlanguage: 1\ntitle: E\nplayers: 2\n---\nplay: nothing\nscore p: 0\n")
        start_up = seconds(empty)
        one, ten = (seconds(enlarged(largest, copies, Path(name))) - start_up for copies in (1, 10))
    print(f"start-up {start_up:.2f} s; beyond that, without examples, {largest.name}:")
    print(f"once {one:.2f} s, ten times over {ten:.2f} s, ratio {ten / one:.1f}")


if __name__ == "__main__":
    main()
