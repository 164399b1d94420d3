"""Makes docs/stdlib.md from the modules' `##` prose. Run this file to write the page again."""

import re
import textwrap
from pathlib import Path

from rulewright.base.source import Source
from rulewright.syntax import nodes as ast
from rulewright.syntax.parser import parse_declarations

ROOT = Path(__file__).parents[2]
PAGE = ROOT / "docs" / "stdlib.md"
OPENING = """\
# The standard library

These modules are written in the rulebook language, in `stdlib/`. `use voting, bags` brings their
rules and phases into a game, and `change` bends them like the game's own. `T` and `S` stand for any
kind. For a parameter such as `hands[Player]`, pass something that each player has: `Player.hand`.

`python tests/support/stdlib_page.py` makes this page from the modules' `##` prose.
"""


def routines():
    for path in sorted((ROOT / "stdlib").glob("*.rules")):
        source = Source(path.name, path.read_text(encoding="utf-8"))
        yield path.stem, [n for n in parse_declarations(source) if isinstance(n, ast.Routine)]


def page():
    parts = [OPENING]
    for module, nodes in routines():
        entries = []
        for node in nodes:
            heading = re.split(r"\s*[=:]\s*$", node.span.text.rpartition(node.body.span.text)[0])[0]
            prose = textwrap.fill(node.span.prose, 100, initial_indent="  ", subsequent_indent="  ")
            entries.append(f"- `{heading}`\\\n{prose}\n")
        parts.append(f"## {module}\n\n{''.join(entries)}")
    return "\n".join(parts)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
