"""Rulebooks at the limits. `python -m support.safety NAME OVER` checks one under a memory cap."""

import io
import json
import sys
import tempfile
import zipfile
from pathlib import Path

from rulewright.base import limits
from rulewright.verify.stages import Review

from support.mistakes import review

END = "play: nothing\nscore p: 0\n"


def game(body, header="players: 2\n", **files):
    text = f"---\nlanguage: 1\ntitle: Limit\n{header}---\n{body}"
    return text, {name.replace("_", "."): content for name, content in files.items()}


def lines(pattern, count):
    return "".join(pattern.format(n=n, next=n + 1) + "\n" for n in range(count))


def padded(text, size):
    return text + "#" * (size - len(text))


def total_bytes(size):
    text, _ = game("use a, b\n" + END)
    first = padded("", limits.FILE_BYTES)
    return text, {"a.rules": first, "b.rules": padded("", size - len(text) - len(first))}


def workbook(area=200, size=0):
    """A sheet that spans `area` cells or just over, and unpacks to at least `size` bytes."""
    cell = '<row r="{1}"><c r="{0}{1}" t="str"><v>{2}</v></c></row>'
    cells = [("A", 1, "name"), ("A", 2, "k"), ("AX", -(-area // 50), "far")]
    sheet = f"<sheetData>{''.join(cell.format(*each) for each in cells)}</sheetData>"
    with zipfile.ZipFile(Path(__file__).parents[1] / "loading/samples/cards.xlsx") as sample:
        parts = {name: sample.read(name) for name in sample.namelist()}
    parts["xl/worksheets/sheet1.xml"] = f"<worksheet>{sheet}</worksheet>".encode()
    parts["padding"] = bytes(max(0, size - sum(map(len, parts.values()))))
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    return game('kind K from "t.xlsx" sheet "Notes"\n' + END, t_xlsx=data.getvalue())


def files(count):
    text, _ = game(lines("use m{n}", count - 1) + END)
    return text, {f"m{n}.rules": "" for n in range(count - 1)}


def words(count):
    # END has 7 words and signs, the start of the phase 15, and each long line 11.
    start = "phase idle(a: Number):\n a = 1 + 1 + 1\n"
    return game(
        END + start + " a = a + a + a + a + a\n" * (count // 11 - 2) + " nothing\n" * (count % 11)
    )


def cells(count):
    columns = 100
    rows = [",".join(["name", *(f"c{n}" for n in range(columns - 1))])]
    rows += [f"r{n}" + ",1" * (columns - 1) for n in range(-(-count // columns) - 1)]
    return game('kind Row from "t.csv"\n' + END, t_csv="\n".join(rows))


def header_values(count):
    # The header's own mapping, three settings, and `options: {o: {default: c0, choices: []}}`.
    choices = ", ".join(f"c{n}" for n in range(count - 15))
    return game(END, f"players: 2\noptions: {{o: {{default: c0, choices: [{choices}]}}}}\n")


def blocks(depth):
    nest = "".join("    " * level + "if n == 0:\n" for level in range(1, depth))
    return game(f"n: Number\nscore p: n\nplay:\n{nest}{'    ' * depth}n += 1\n")


def calls(depth):
    chain = lines("phase f{n}: f{next}", depth - 1) + f"phase f{depth - 1}: nothing\n"
    return game(f"play: f0\nscore p: 0\n{chain}")


def state_size(count):
    # Three variables are built in.
    kinds = "kind A(n: 1..1000)\nkind B(n: 1..199)\n" + f"kind C(n: 1..{count - 199_003})\n"
    return game(kinds + "many[A, B]: Flag\nmore[C]: Flag\n" + END)


def state_pieces(count):
    zones = f"pile a[Box] of Bead: 10000 of bead\npile b of Bead: {count - 990_000 - 1} of bead\n"
    return game("kind Bead: bead\nkind Box(n: 1..99)\npile c of Bead: bead\n" + zones + END)


def program_size(count):
    """A phase is compiled once for each zone that it is given."""
    zones, steps = count // 1_000, "    n = 1\n" * 999
    start = "kind Bead: bead\nn: Number\nscore p: n\n" + lines("pile z{n} of Bead", zones)
    return game(f"{start}phase f(z: pile of Bead):\n{steps}play:\n" + lines("    f(z{n})", zones))


def steps(count):
    return game(f"n: Number, quiet\nscore p: n\nplay:\n    repeat until n == {count - 1}: n += 1\n")


def work(count):
    loop = f"sum(a * n for a in 1..1000 for b in 1..{count // 1000})"
    return game(f"n: Number\nscore p: n\nplay: n = {loop}\n")


def selections(count):
    """No selection is legal, and nothing but trying each can show it."""
    cards = max(n for n in range(30) if 2**n <= count)
    choice = f"players[1] chooses any xs from 1..{cards} if sum(x for x in xs) mod 1000 == 999"
    return game(f"score p: 0\nplay:\n    {choice}\n    else: nothing\n")


def odds(count):
    test = f"expect chance(roll(400) + roll({count // 400}) == 1) == 0"
    return game(END + f'example "odds":\n    {test}\n')


def mistakes(count):
    return game(END + "kind\n" * count)


def roads(count, length=1):
    """Roads side by side, of which any two make a route."""
    listed = lines(f"    r{{n}}(a1, b1, {length})", count)
    board = f"board land of Spot: 2 by 1\nkind Road(a: Spot, b: Spot, length: Number):\n{listed}"
    return game(f"{board}play: nothing\nscore p: land.longest_route(Road, [a1])\n")


# For each limit: what builds a rulebook of a given size, and the code of the refusal.
EXACT = {
    "FILE_BYTES": (lambda n: (padded(game(END)[0], n), {}), "file-too-large"),
    "WORKBOOK_BYTES": (lambda n: workbook(size=n), "file-too-large"),
    "ROAD_LENGTH": (lambda n: roads(1, n), "wrong-type"),
    "SHEET_AREA": (workbook, "file-too-large"),
    "FILES": (files, "too-many-files"),
    "TOTAL_BYTES": (total_bytes, "files-too-large"),
    "WORDS": (words, "too-many-words"),
    "WORDS in tables": (cells, "too-many-words"),
    "HEADER_VALUES": (header_values, "too-many-words"),
    "OPTIONS": (
        lambda n: game(END, "players: 2\noptions:\n" + lines("  o{n}: 1", n)),
        "too-many-options",
    ),
    "YAML_DEPTH": (
        lambda n: game(
            'kind K from "t.yaml"\n' + END, t_yaml=f"k: {{note: {'[' * (n - 2)}{']' * (n - 2)}}}"
        ),
        "yaml-too-deep",
    ),
    "MISTAKES": (mistakes, "too-many-mistakes"),
    "BLOCK_DEPTH": (blocks, "block-too-deep"),
    "EXPRESSION_DEPTH": (
        lambda n: game(f"n: Number\nplay: nothing\nscore p: n{' + n' * (n - 1)}\n"),
        "expression-too-deep",
    ),
    "CALL_DEPTH": (calls, "calls-too-deep"),
    "NESTING": (
        lambda n: game(
            f"phase f(n: Number) nests up to {n}:\n    if n > 1: f(n - 1)\n"
            f"play: f({n})\nscore p: 0\n"
        ),
        "nests-too-deep",
    ),
    "PLAYERS": (lambda n: game(END, f"players: {n}\n"), "bad-players"),
    "MEMBERS": (lambda n: game(f"kind K(n: 1..{n})\n" + END), "too-many-members"),
    "MEMBERS in a table": (
        lambda n: game('kind K from "t.csv"\n' + END, t_csv="name\n" + lines("k{n}", n)),
        "too-many-rows",
    ),
    "TEAMS": (lambda n: game(lines("team t{n}: players", n) + END), "too-much-data"),
    "STRATEGIES": (
        lambda n: game(END + lines("strategy s{n} for p:\n    otherwise greedy", n)),
        "too-much-data",
    ),
    "STRATEGIES as measures": (
        lambda n: game(END + lines('measure "m{n}" p: {n}', n)),
        "too-much-data",
    ),
    "COPIES": (
        lambda n: game(
            "kind K: k\npile bank of K, unlimited\npile field of K\neach copy of K has:\n"
            f"    worn: Flag\nplay: move {n} of k from bank to field\nscore p: 0\n"
        ),
        "trial-fault",
    ),
    "PASSED": (
        lambda n: game(
            f"kind K: k\nkind Lot(n: 1..{n})\npile at[Lot] of K\n"
            "play: pass at to after(it)\nscore p: 0\n"
        ),
        "program-too-large",
    ),
    "KINDS": (lambda n: game(lines("kind K{n}: k{n}", n) + END), "too-much-data"),
    "TABLE_ENTRIES": (
        lambda n: game(f"table t[n: 1..{n}] of Number or none\n" + END),
        "too-much-data",
    ),
    "CHANGES": (
        lambda n: game("rule r = 1\n" + lines("change r = usual + 1", n) + END),
        "calls-too-deep",
    ),
    "CONSTANTS": (
        lambda n: game(lines("kind K{n}(n: 1..1000)", -(-n // 40_000)) + END),
        "too-much-data",
    ),
    "EXAMPLE_TABLES": (
        lambda n: game(
            END + lines('example "e" with o = {n}: expect o >= 0', n),
            "players: 2\noptions: {o: 1}\n",
        ),
        "bad-example",
    ),
    "LIST_LENGTH": (
        lambda n: game(f"n: Number = {n}\nplay: n = count(reversed(1..n))\nscore p: n\n"),
        "trial-fault",
    ),
    "STATE_SIZE": (state_size, "state-too-large"),
    "STATE_PIECES": (state_pieces, "state-too-large"),
    "STEPS": (steps, "never-ends"),
    "LARGEST_NUMBER": (lambda n: game(f"play: nothing\nscore p: {n}\n"), "number-too-large"),
}
# These count the compiler's or the machine's own steps, so they are tried at a fraction of the
# limit and at a multiple.
ROUGH = {
    "PROGRAM_SIZE": (program_size, "program-too-large"),
    "WORK": (work, "never-ends"),
    "ROUTE_STEPS": (lambda n: roads(int(n**0.5)), "trial-fault"),
    "SELECTIONS": (selections, "trial-fault"),
    "ODDS_POSITIONS": (odds, "odds-too-large"),
}


def codes(name, over):
    limit = getattr(limits, name.split()[0])
    size = limit + over if name in EXACT else 2 * limit if over else limit // 8
    text, others = (EXACT | ROUGH)[name][0](size)
    if "t.xlsx" in others:  # a workbook is read only from disk
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "t.xlsx").write_bytes(others["t.xlsx"])
            Path(folder, "g.rules").write_text(text, encoding="utf-8")
            looked = Review()
            looked.read(str(Path(folder, "g.rules")))
    else:
        looked = review(text, others, trials=1)
    return sorted({found.code for found in looked.errors})


if __name__ == "__main__":
    import resource

    resource.setrlimit(resource.RLIMIT_AS, (10**9, 10**9))
    print(json.dumps(codes(sys.argv[1], int(sys.argv[2]))))
