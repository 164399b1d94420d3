"""The syntax tree: one class for each rule of grammar/rules.lark, named after it.

A class lists the rule's parts as fields, in the order in which they are written. Other packages
import this one as `ast`, since the checked tree in `model` has many of the same names.
"""

# ruff: noqa: F403

from .base import *
from .declarations import *
from .expressions import *
from .statements import *
from .types import *
