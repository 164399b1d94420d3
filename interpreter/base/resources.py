"""The data folders that are installed with the package."""

from __future__ import annotations

import importlib
from pathlib import Path


def data_folder(name: str) -> Path:
    """Where `grammar`, `stdlib` or `rulebooks` is. (`importlib.resources` is slow to import.)"""
    package = importlib.import_module(f"..{name}", __package__)
    return Path(next(iter(package.__path__)))
