"""What to say when an adapter's library is not installed."""

from __future__ import annotations


def missing(error: ModuleNotFoundError, library: str, extra: str) -> ModuleNotFoundError:
    return ModuleNotFoundError(
        f"The {library} adapter needs `{error.name}`, which is not installed. Install Rulewright "
        f"with its extra: in Rulewright's folder, run `pip install '.[{extra}]'`.",
        name=error.name,
    )
