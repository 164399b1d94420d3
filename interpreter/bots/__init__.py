"""Players that see only a View."""

from .players import NAMES, Bot, create

__all__ = ["NAMES", "Bot", "create"]
