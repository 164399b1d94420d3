"""`rulewright new`: writes a small game, or a variant of one."""

from __future__ import annotations

import argparse
import os
import re
from pathlib import Path

from ..base import shell
from ..base.text import capitalised, quoted
from ..check.rulebook import check
from ..loading.bundle import Bundle, load_bundle
from ..publish.starter import game_text, variant_text
from .common.arguments import GAME_HELP, Refusal, UsageError

_FILE_NAME = re.compile(r"\w[^<>:\"|?*\\]*")  # fit for every system


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="the new file is NAME.rules")
    parser.add_argument("--from", dest="base", metavar="GAME", help=f"the base: {GAME_HELP}")


def run(arguments: argparse.Namespace) -> int:
    written = arguments.name.removesuffix(".rules")
    if not (written.isprintable() and _FILE_NAME.fullmatch(os.path.basename(written))):
        raise UsageError(f"{quoted(written)} cannot name a file. Try a name such as `my-game`.")
    path = Path(f"{written}.rules")
    title = " ".join(map(capitalised, re.split(r"[-_ ]+", path.stem))).strip() or path.stem
    if arguments.base is None:
        text = game_text(title)
    else:
        base = load_bundle(arguments.base)
        text = variant_text(title, _extends(base, path), check(base))
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        raise Refusal(
            f"{path} exists already, and is left as it is. Choose another name."
        ) from None
    print(f"Wrote {path}. Change it in any text editor, then:")
    for command in ("check", "play"):
        print(f"  {shell.command(command, str(path))}")
    if arguments.base is not None:
        print(f"  {shell.command('compare', arguments.base, str(path))}")
    return 0


def _extends(base: Bundle, path: Path) -> str:
    """How the variant at `path` names its base."""
    if base.files["main"].startswith("rulebooks/"):
        return base.name
    source, folder = base.paths[0].resolve(), path.parent.resolve()
    if source.is_relative_to(folder):
        return source.relative_to(folder).as_posix()
    if folder.name == "variants" and source.parent == folder.parent:
        return f"../{source.name}"
    beside = str(base.paths[0].parent / path.stem)
    raise Refusal(
        "A rulebook may not read files outside its own folder, so a variant lies beside its base. "
        f"Type: {shell.command('new', beside, '--from', str(base.paths[0]))}"
    )
