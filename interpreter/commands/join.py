"""`rulewright join`: a seat at a table that someone else hosts."""

from __future__ import annotations

import argparse

from .common import seating
from .common.arguments import FAULT, Refusal, UsageError

_PATIENCE, _SCRIPT_PATIENCE = 3600, 60  # seconds for which a lost host is tried again


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("address", metavar="ADDRESS", help="as `rulewright host` printed it")
    parser.add_argument("--name", default="", help="what the others call you")
    seating.add_display(parser)


def run(arguments: argparse.Namespace) -> int:
    from ..remote.address import Address
    from ..remote.client import UNREADABLE, CannotJoin, RemoteConnection
    from ..terminal.launch import run_table

    try:
        address = Address.read(arguments.address)
    except ValueError:
        raise UsageError(
            "That is not a seat's address. Copy the whole of one that `rulewright host` printed, "
            "which looks like ws://127.0.0.1:7853/CODE."
        ) from None
    patience = _SCRIPT_PATIENCE if seating.is_piped() else _PATIENCE
    try:
        with RemoteConnection(
            address, arguments.name[:100], patience, is_reading=True
        ) as connection:
            run_table(connection, seating.display_of(arguments))
    except CannotJoin as error:
        raise Refusal(str(error)) from None
    except OSError:
        raise
    except Exception:  # the table draws what the host sends, and the host may send anything
        if arguments.debug:
            raise
        raise Refusal(f"{UNREADABLE} Add --debug to see the details.") from None
    snapshot = connection.snapshot()
    if snapshot["stopped"]:
        return FAULT
    if not snapshot["view"]["over"]:
        print("Your seat is kept. To come back, join the same address again.")
    return 0
