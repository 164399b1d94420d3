"""Headers, tables and bundles, from files as people save them."""

import os
import random
import subprocess
import sys

import pytest
from rulewright.base import limits
from rulewright.base.diagnostics import RulebookError
from rulewright.base.names import identifier
from rulewright.base.text import clean_source, decode, printable
from rulewright.loading.bundle import bundle_from_files, bundle_from_text, load_bundle
from rulewright.loading.catalogue import bundled, bundled_paths
from rulewright.loading.tables.reading import read_table

HEAD = "---\nlanguage: 1\ntitle: T\nplayers: 2-4\n"
GAME = HEAD + "options:\n  n: {default: 3, max: 9}\n  m: {default: no, choices: [no, far]}\n---\n"
CSV = 'name,cost,open,links\nCafé,"10,000",yes,a; b\nNO,010,FALSE,\n'
YAML = "Café:\n    cost: 10,000\n    open: yes\n    links: [a, b]\nNO: {cost: 010, open: no}\n"


def table(name, content, encoding="utf-8"):
    return read_table(clean_source(name, decode(name, content.encode(encoding)).text))


def values(read):
    return [
        (c["name"].text, c["cost"].number(), c["open"].flag(), len(c["links"].entries()))
        for c in (row.cells for row in read.rows)
    ]


def codes(function, *arguments, **keywords):
    try:
        function(*arguments, **keywords)
    except RulebookError as error:
        return [found.code for found in error.diagnostics]
    return []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("t.csv", CSV.replace("\n", "\r\n")),
        ("t.csv", "Cards;;\n\n Name ;COST;Open;Links\nCafé;10\xa0000;x;a, b\n;;;\nNO;10"),
        ("t.csv", CSV.replace('"10,000"', "10000").replace(",", "\t")),
        ("t.yaml", YAML.replace("    ", "\t").replace("NO", "\u201cNO\u201d")),
    ],
)
def test_tables_as_people_save_them(name, content, encoding):
    expected = [("Café", 10000, True, 2), ("NO", 10, False, 0)]
    assert values(table(name, content, encoding)) == expected


@pytest.mark.parametrize(
    ("name", "content", "code"),
    [
        ("t.csv", "name,cost\na,10,000", "comma-in-number"),
        ("t.csv", "name,cost\na,1,b", "extra-cell"),
        ("t.csv", "name,copies\n,1", "missing-name"),
        ("t.csv", "name,cost\na,10.000", "ambiguous-number"),
        ("t.csv", "name,Copies,copies\n", "repeated-column"),
        ("t.csv", 'name\n"a\nb', "unclosed-quote"),
        ("t.csv", "name\na\u202e", "control-code"),
        ("t.yaml", 'a: {text: "\\e[2J"}', "control-code"),
        ("t.yaml", "a: {cost: 3:2}", "not-a-number"),
        ("t.yaml", "- name: Draw #2", "yaml-comment"),
        ("t.yaml", "a: {text: one, two}", "yaml-comma"),
        ("t.yaml", "a:\na:", "repeated-key"),
        ("t.yaml", "a: &x [b]", "yaml-command"),
        ("t.yaml", "a: " + "[" * 20 + "]" * 20, "yaml-too-deep"),
    ],
)
def test_nothing_in_a_table_is_misread_silently(name, content, code):
    assert codes(lambda: values(table(name, content))) == [code]


def test_an_entry_knows_its_place():
    span = table("t.csv", CSV).rows[0].cells["links"].entries()[1].span
    assert (span.line, span.column, span.text) == (2, 22, "b")


def test_names_and_printable_text():
    assert identifier(" Captain\u2019s Caf\u00c9 -- No. 2! ") == "captains_café_no_2"
    assert printable("a\x1b[2J\u202e\nb") == "a[2J b"


@pytest.mark.parametrize(
    ("header", "code"),
    [
        ("rule a = 1", "missing-header"),
        (HEAD, "unclosed-header"),
        (GAME.replace("language: 1", "language: 2\nnovelty: 1"), "newer-language"),
        (GAME.replace("players", "plyers"), "unknown-setting"),
        (GAME.replace("title: T\n", ""), "missing-setting"),
        (GAME.replace("2-4", "many"), "bad-setting"),
        (GAME.replace("2-4", f"2-{limits.PLAYERS + 1}"), "bad-players"),
        (GAME.replace("default: 3", "default: 10"), "bad-option"),
        (HEAD + "extends: game.rules\n---", "extends-cycle"),
        (HEAD + "extends: ../x.rules\n---", "outside-folder"),
        (GAME + 'kind A from "/a.csv"', "outside-folder"),
    ],
)
def test_header_and_path_mistakes(header, code):
    assert codes(bundle_from_text, header) == [code]


def test_a_copied_folder_loads_and_travels_as_plain_data(tmp_path):
    folder = tmp_path / "demo"
    (folder / "variants").mkdir(parents=True)
    (folder / "demo.rules").write_text(GAME + 'use extra\nkind A from "a.csv"')
    (folder / "a.csv").write_text("name\nruby")
    (folder / "extra.rules").write_text("rule one = 1")
    variant = folder / "variants" / "big.rules"
    variant.write_text("---\nlanguage: 1\ntitle: B\nextends: demo\noptions: {n: 7}\n---\nuse extra")
    assert load_bundle(folder).header.options["n"].default == 3
    loaded = load_bundle(variant)
    assert len(loaded.paths) == 4 and str(tmp_path) not in repr(loaded.files)
    folder.rename(tmp_path / "gone")
    for bundle in (loaded, bundle_from_files(loaded.files)):
        base, top = bundle.layers
        options = bundle.header.options
        assert (options["n"].default, options["n"].high, options["m"].default) == (7, 9, "no")
        assert (bundle.name, bundle.header.max_players) == ("big", 4)
        assert base.uses[0] is top.uses[0] and len(base.tables) == 1
    assert codes(load_bundle, folder) == ["no-such-game"]


def test_links_and_pipes_are_refused_along_with_other_mistakes(tmp_path):
    folder = tmp_path / "g"
    folder.mkdir()
    (tmp_path / "private.csv").write_text("name\nx")
    (folder / "a.csv").symlink_to(tmp_path / "private.csv")
    os.mkfifo(folder / "b.csv")
    (folder / "loop.rules").write_text("use loop")
    body = 'kind A from "a.csv"\nkind B from "b.csv"\nkind C from "c.csv"\nuse loop\nrule x = 1.5'
    (folder / "g.rules").write_text(GAME + body)
    expected = "decimal-number use-cycle outside-folder unreadable-file missing-file"
    assert codes(load_bundle, folder) == expected.split()


@pytest.mark.parametrize("over", [0, 1])
def test_file_limits_on_both_sides(over):
    padded = (GAME + "#").ljust(limits.FILE_BYTES + over, "x")
    assert codes(bundle_from_text, padded) == ["file-too-large"] * over
    files = {f"m{n}.rules": "" for n in range(limits.FILES - 1 + over)}
    text = GAME + "use " + ", ".join(name.removesuffix(".rules") for name in files)
    assert codes(bundle_from_text, text, files=files) == ["too-many-files"] * over
    rows = "name\n" + "a\n" * (limits.MEMBERS + over)
    assert codes(table, "t.csv", rows) == ["too-many-rows"] * over


def test_mutated_files_load_or_are_explained():
    text = GAME + 'kind A from "a.csv"\nkind B from "b.yaml"'
    files = bundle_from_text(text, files={"a.csv": CSV, "b.yaml": YAML}).files
    rng, refused = random.Random(2), 0
    for _ in range(800):
        key = rng.choice(sorted(files))
        letters = list(files[key])
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(letters))
            letters[at : at + rng.randint(0, 3)] = rng.choice("\"'{}[]:,;-#&*!?|>\\\n\t 0\u201c")
        refused += bool(codes(bundle_from_files, {**files, key: "".join(letters)}))
    assert 200 < refused < 800
    assert codes(bundle_from_files, {"main": 3}) == ["damaged-files"]


def test_the_catalogue_leaves_no_bundled_game_out():
    assert [entry.name for entry in bundled()] == list(bundled_paths())


def test_a_warm_start_reuses_the_parser_and_a_damaged_cache_is_rebuilt(tmp_path):
    script = (
        "import sys, rulewright.commands.main, rulewright.loading.bundle as b\n"
        "assert 'lark' not in sys.modules\n"
        "b.load_bundle('tic-tac-toe')"
    )

    def start():
        environment = {**os.environ, "XDG_CACHE_HOME": str(tmp_path)}
        subprocess.run([sys.executable, "-c", script], env=environment, check=True)
        (cached,) = (tmp_path / "rulewright").glob("parser-*")
        return cached, cached.stat().st_mtime_ns

    cached, written = start()
    assert start() == (cached, written)
    assert cached.parent.stat().st_mode & 0o777 == 0o700
    cached.write_bytes(damaged := cached.read_bytes().replace(b"1", b"2"))
    start()
    assert cached.read_bytes() != damaged


def test_a_header_that_passed_once_is_no_excuse_for_another():
    text = "---\nlanguage: 1\ntitle: T\nplayers: 2\n---\n"
    for _ in range(2):
        assert codes(bundle_from_text, text) == []
        assert codes(bundle_from_text, text.replace("2", "two")) == ["bad-setting"]
