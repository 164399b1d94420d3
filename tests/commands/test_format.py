"""`rulewright format` and the files that it is given."""

import errno
import os
from pathlib import Path

import pytest

MESSY, TIDY = '# Café\nplay:\n  say  "é"\n', '# Café\nplay:\n    say "é"\n'


def written(name, text=MESSY):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(text.encode())
    return Path(name)


def test_check_changes_nothing_and_names_the_cure(typed):
    path = written("a.rules")
    result = typed("format", "a.rules", "--check")
    assert result.status == 1 and "format a.rules" in result.out
    assert path.read_bytes() == MESSY.encode()
    assert typed("format", "a").out == "Laid out a.rules.\n"
    stamp = path.stat().st_mtime_ns
    assert typed("format", "a.rules", "--check").status == typed("format", "a.rules").status == 0
    assert (path.read_bytes(), path.stat().st_mtime_ns) == (TIDY.encode(), stamp)


@pytest.mark.parametrize(
    ("mark", "encoding"),
    [("", "cp1252"), ("", "utf_16_le")]
    + [("\ufeff", name) for name in ("utf_8", "utf_16_le", "utf_16_be", "utf_32_le")],
)
def test_the_encoding_and_line_ends_stay(typed, mark, encoding):
    Path("a.rules").write_bytes((mark + MESSY.replace("\n", "\r\n")).encode(encoding))
    assert typed("format", "a.rules").status == 0
    assert Path("a.rules").read_bytes() == (mark + TIDY.replace("\n", "\r\n")).encode(encoding)


def test_a_file_that_would_be_read_in_another_encoding_is_left(typed):
    data = b"use\xa0a # \xc3\xa9\n"  # UTF-8, but for the no-break space
    Path("a.rules").write_bytes(data)
    assert "UTF-8" in typed("format", "a.rules").err
    assert Path("a.rules").read_bytes() == data


def test_a_folder_is_done_whole_past_a_broken_file(typed):
    broken, good = written("g/a.rules", "play:\n  x  +\n"), written("g/variants/b.rules")
    others = [written("g/.old/c.rules"), written("g/cards.csv")]
    result = typed("format", "g")
    assert result.status == 1 and "a.rules:2:" in result.err and "left as it is" in result.err
    assert (broken.read_bytes(), good.read_bytes()) == (b"play:\n  x  +\n", TIDY.encode())
    assert [path.read_bytes() for path in others] == [MESSY.encode()] * 2


def test_what_is_no_rulebook_is_refused(typed):
    written("g/cards.csv")
    assert typed("format", "g/cards.csv").status == typed("format", "g").status == 2
    assert "There is no file `b.rules`" in typed("format", "b.rules").err


@pytest.mark.parametrize("step", ["fsync", "replace"])
def test_a_failed_write_loses_nothing(typed, monkeypatch, step):
    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    path = written("g/a.rules")
    monkeypatch.setattr(os, step, fail)
    result = typed("format", "g")
    assert result.status == 1 and "No space left" in result.err
    assert path.read_bytes() == MESSY.encode() and os.listdir("g") == ["a.rules"]


def test_a_read_only_file_is_left(typed, monkeypatch):
    path = written("a.rules")
    monkeypatch.setattr(os, "access", lambda *_: False)  # a file's mode does not stop root
    assert typed("format", "a.rules").status == 1 and path.read_bytes() == MESSY.encode()


@pytest.mark.skipif(os.name != "posix", reason="modes and links")
def test_a_link_and_a_mode_stay(typed):
    path = written("g/a.rules")
    path.chmod(0o664)
    Path("b.rules").symlink_to(path)
    assert typed("format", "b.rules").status == 0 and Path("b.rules").is_symlink()
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (TIDY.encode(), 0o664)


@pytest.mark.parametrize("more", [(), ("--from", "pistols-and-planks")])
def test_a_new_game_is_laid_out(typed, more):
    assert typed("new", "mine", *more).status == typed("format", "mine", "--check").status == 0
