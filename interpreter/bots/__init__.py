"""Players that see only a View."""

from .native import prepare
from .players import NAMES, Bot, create

__all__ = ["NAMES", "Bot", "create", "prepare"]
