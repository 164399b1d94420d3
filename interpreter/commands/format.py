"""`rulewright format`: lays rulebooks out in one style."""

from __future__ import annotations

import argparse
import codecs
import errno
import os
import shutil
import sys
import tempfile
from pathlib import Path

from ..base import shell
from ..base.diagnostics import RulebookError
from ..base.text import counted, decode, nowhere, printable
from ..loading.file_loader import FileLoader
from ..publish.formatter import formatted
from ..terminal.diagnostics import print_diagnostics
from .common.arguments import FAULT, Refusal, UsageError

# The mark of UTF-32 starts with that of UTF-16, so it comes first.
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF8: "utf_8",
    codecs.BOM_UTF32_LE: "utf_32_le",
    codecs.BOM_UTF32_BE: "utf_32_be",
    codecs.BOM_UTF16_LE: "utf_16_le",
    codecs.BOM_UTF16_BE: "utf_16_be",
}


def configure(parser: argparse.ArgumentParser) -> None:
    about = "a .rules file, or a folder for all those in and under it"
    parser.add_argument("files", nargs="+", metavar="FILE", help=about)
    about = "change nothing, and fail if a file is not laid out"
    parser.add_argument("--check", action="store_true", help=about)


def run(arguments: argparse.Namespace) -> int:
    paths = dict.fromkeys(path for written in arguments.files for path in _rules_in(written))
    changed = failed = 0
    for path in paths:
        name = printable(str(path))
        try:
            if _format(path, arguments.check):
                changed += 1
                print(f"{name} is not laid out." if arguments.check else f"Laid out {name}.")
            continue
        except RulebookError as error:
            print_diagnostics(error.diagnostics)
            reason = "Mend its mistakes first."
        except OSError as error:
            reason = f"It could not be written: {error.strerror}."
        except Refusal as error:
            reason = str(error)
        failed += 1
        print(f"{name} was left as it is. {reason}", file=sys.stderr)
    if fine := len(paths) - changed - failed:
        print(f"{counted(fine, 'file')} needed no change.")
    if changed and arguments.check:
        print(f"To mend that: {shell.command('format', *arguments.files)}")
    return FAULT if failed or (changed and arguments.check) else 0


def _rules_in(written: str) -> list[Path]:
    """A file, or those under a folder apart from links and what is hidden."""
    path, name = Path(os.path.expanduser(written)), printable(written)
    if not (written and os.path.isdir(path)):
        if path.suffix.lower() == ".rules":
            return [path]
        if os.path.isfile(f"{path}.rules"):
            return [Path(f"{path}.rules")]
        raise UsageError(f"`{name}` is neither a `.rules` file nor a folder.")
    found: list[Path] = []
    for folder, folders, files in os.walk(path):
        folders[:] = sorted(inner for inner in folders if not inner.startswith("."))
        paths = (Path(folder, file) for file in sorted(files) if not file.startswith("."))
        found += (p for p in paths if p.suffix.lower() == ".rules" and not p.is_symlink())
    if not found:
        raise UsageError(f"There is no `.rules` file in `{name}`.")
    return found


def _format(path: Path, only_check: bool) -> bool:
    """Whether the file's layout differed. It keeps its encoding."""
    name, target = str(path), Path(os.path.realpath(path))
    loader = FileLoader({}, {"file": target.parent})
    data = loader.read_disk(f"file/{target.name}", nowhere(name), "file")
    loader.check_size(name, len(data), nowhere(name))
    text, encoding = decode(name, data)
    text = text.removeprefix("\ufeff")
    if (new_text := formatted(name, text)) == text:
        return False
    mark = next(filter(data.startswith, _BYTE_ORDER_MARKS), b"")
    new_data = mark + new_text.encode(_BYTE_ORDER_MARKS.get(mark, encoding), "replace")
    if decode(name, new_data).text.removeprefix("\ufeff") != new_text:
        raise Refusal("Some of its letters would change. Save it as UTF-8 first.")
    if not only_check:
        _replace(target, new_data)
    return True


def _replace(path: Path, data: bytes) -> None:
    """The old file stays until the new one is whole and on the disk."""
    if not os.access(path, os.W_OK):  # a rename would not mind that it is read-only
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    handle, draft = tempfile.mkstemp(prefix=".format-", dir=path.parent)
    try:
        with open(handle, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(handle)
        shutil.copymode(path, draft)
        os.replace(draft, path)
    finally:
        Path(draft).unlink(missing_ok=True)
