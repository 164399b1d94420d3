"""`rulewright print`: a kit to print and play, or one for Tabletop Simulator."""

from __future__ import annotations

import argparse
import importlib.util
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from ..base.shell import install_command
from ..base.text import printable
from ..loading.file_loader import loader_for
from ..machine.game import Game
from ..machine.internal import bundle_of
from ..publish.english.words import amount
from .common.arguments import GAME_HELP, Refusal, UsageError, add_options, at_least, load_game
from .common.report_files import writing

if TYPE_CHECKING:
    from ..publish.kit.changes import Inventory
    from ..publish.kit.contents import Kit

_PACKAGES = {"typst": "typst", "PIL": "pillow", "pypdf": "pypdf"}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("game", metavar="GAME", help=GAME_HELP)
    parser.add_argument("--players", type=at_least(1), metavar="N", help="count pieces for N")
    parser.add_argument("--pdf", metavar="FILE", help="where to write it (default: GAME-kit.pdf)")
    parser.add_argument("--tts", metavar="FOLDER", help="write a Tabletop Simulator object")
    parser.add_argument("--paper", type=str.lower, choices=("a4", "letter"), default="a4")
    parser.add_argument("--backs", action="store_true", help="add the backs of the cards")
    about = "only what differs from OLD, a kit's PDF or a game; without OLD, from a variant's base"
    parser.add_argument("--since", nargs="?", const="", metavar="OLD", help=about)
    add_options(parser)


def run(arguments: argparse.Namespace) -> int:
    if arguments.pdf is not None and not arguments.pdf.lower().endswith(".pdf"):
        raise UsageError("Give --pdf a file name that ends in .pdf.")
    if arguments.since is not None and arguments.tts is not None and arguments.pdf is None:
        raise UsageError("--since saves paper, so it needs --pdf. A --tts object is always whole.")
    if missing := [name for key, name in _PACKAGES.items() if not importlib.util.find_spec(key)]:
        raise Refusal(
            f"Printing needs the `print` extra, and `{missing[0]}` is not installed. "
            f"To install it, run: {install_command(*missing)}"
        )
    from ..publish.kit.contents import kit_of

    game, (loader, _) = load_game(arguments.game, arguments), loader_for(arguments.game)
    kit = kit_of(game, loader)
    own, warnings = [*bundle_of(game).paths, *loader.paths], list(kit.warnings)
    if arguments.pdf is not None or arguments.tts is None:
        warnings += _write_pdf(game, kit, own, arguments)
    if arguments.tts is not None:
        warnings += _write_object(game, kit, own, Path(arguments.tts))
    for warning in dict.fromkeys(warnings):
        print(f"warning: {printable(warning)}", file=sys.stderr)
    return 0


def _write_pdf(
    game: Game, kit: Kit, own: Sequence[Path], arguments: argparse.Namespace
) -> list[str]:
    from ..publish.kit.changes import changes, inventory_of, read_inventory
    from ..publish.kit.pdf import as_pdf

    whole, sort = inventory_of(kit), "kit" if arguments.since is None else "changes"
    path = Path(arguments.pdf or f"{bundle_of(game).name}-{sort}.pdf")
    _refuse_own(path, own)
    if path.is_file() and path.stat().st_size and not read_inventory(path):
        raise Refusal(f"{path} is not a kit, so it is left alone. Give --pdf another name.")
    if arguments.since is not None:
        if arguments.since and path.resolve() == Path(arguments.since).resolve():
            raise UsageError(f"The changes would replace {path}. Give --pdf another name.")
        kit = changes(kit, _earlier(game, arguments))
        if not (kit.pieces or kit.boards or kit.notes or kit.score_sheet):
            print("Nothing differs, so there is nothing to print.")
            return []
    printed = as_pdf(kit, whole, arguments.paper, arguments.backs)
    with writing(path):
        path.write_bytes(printed.pdf)
    pieces, paper = amount(kit.groups.total(), "piece"), arguments.paper.capitalize()
    print(
        f"Wrote {printable(str(path))}: {amount(printed.pages, 'page')} of {paper}, with {pieces}"
        f" for {amount(game.players, 'player')}. Print it at actual size."
    )
    return printed.warnings


def _earlier(game: Game, arguments: argparse.Namespace) -> Inventory:
    from ..publish.kit.changes import inventory_of, read_inventory
    from ..publish.kit.contents import kit_of

    since, bundle = arguments.since, bundle_of(game)
    if since.lower().endswith(".pdf"):
        if inventory := read_inventory(Path(since)):
            return inventory
        raise Refusal(f"{since} is not a kit that `print` wrote. Give --since one, or a game.")
    if since:
        old = load_game(since, argparse.Namespace(players=None, set=[]))
        bundle = bundle_of(old)
    elif len(bundle.layers) > 1 and (header := bundle.layers[-2].header):
        bundle = replace(bundle, header=header, layers=bundle.layers[:-1], examples=None)
    elif not arguments.set:
        raise UsageError(f"{game.title} is not a variant. Give --since an earlier kit or game.")
    players = min(max(game.players, bundle.header.min_players), bundle.header.max_players)
    return inventory_of(kit_of(Game(bundle, players), loader_for(since or arguments.game)[0]))


def _write_object(game: Game, kit: Kit, own: Sequence[Path], folder: Path) -> list[str]:
    from ..publish.kit.simulator import saved_object

    path = folder / f"{bundle_of(game).name}.json"
    _refuse_own(path, own)
    if path.is_file() and b'"ObjectStates"' not in path.read_bytes():
        raise Refusal(f"{path} is not a saved object, so it is left alone. Choose another folder.")
    saved = saved_object(kit, folder)
    with writing(path):
        folder.mkdir(parents=True, exist_ok=True)
        for name, image in saved.images.items():
            if not (folder / name).exists():
                (folder / name).write_bytes(image)
        path.write_text(saved.text, encoding="utf-8")
    print(
        f"Wrote {printable(str(path))} and {amount(len(saved.images), 'image')}. Copy that file"
        " into Tabletop Simulator's `Saves/Saved Objects` folder, and leave the images here."
    )
    return saved.warnings


def _refuse_own(path: Path, own: Sequence[Path]) -> None:
    if path.exists() and any(each.exists() and path.samefile(each) for each in own):
        raise Refusal(f"{path} is one of the game's own files. Choose another name.")
