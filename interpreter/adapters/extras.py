"""What to say when an adapter's library is not installed."""

from __future__ import annotations

from ..base.shell import install_command


def missing(error: ModuleNotFoundError, library: str, package: str) -> ModuleNotFoundError:
    """The error to raise instead, with the command that installs `package`."""
    return ModuleNotFoundError(
        f"The {library} adapter needs `{error.name}`, which is not installed. "
        f"To install it, run: {install_command(package)}",
        name=error.name,
    )
