"""The files that reports are written to."""

import codecs
import csv
import os

import pytest
from rulewright.commands.common.report_files import CsvFile
from support.playtest import DIE, run, write


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
@pytest.mark.parametrize("words", ["playtest --csv", "playtest --html", "manual --html"])
def test_a_full_disk_names_the_file(words, tmp_path):
    command, flag = words.split()
    path = tmp_path / f"report.{flag[2:]}"
    path.symlink_to("/dev/full")
    few = ["--games", 4, "--bots", "random"] if command == "playtest" else []
    status, _, err = run(command, write(tmp_path, DIE), *few, flag, path)
    assert (status, err.count("\n")) == (1, 1) and f"Cannot write {path}: No space left" in err


@pytest.mark.parametrize(("ending", "is_marked"), [("Sunk", False), ("Coulé ♠", True)])
def test_a_csv_file_is_marked_for_excel_when_it_needs_to_be(ending, is_marked, tmp_path):
    rows = [["game", "ending"], ["1", "Won"], ["2", ending], ["3", ending]]
    file = CsvFile(path := tmp_path / "games.csv")
    for row in rows:
        file.writerows([row])
    file.close()
    assert path.read_bytes().startswith(codecs.BOM_UTF8) == is_marked
    assert list(csv.reader(path.read_text("utf-8-sig").splitlines())) == rows
