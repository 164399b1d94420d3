"""Players that see only a View."""

from ..machine.errors import BotError
from .players import NAMES, Bot, create
from .search.native import prepare

__all__ = ["NAMES", "Bot", "BotError", "create", "prepare"]
