"""Players that see only a View."""

from .players import NAMES, Bot, create
from .search.native import prepare

__all__ = ["NAMES", "Bot", "create", "prepare"]
