import ast
import re
from pathlib import Path

from support import stdlib_page

ROOT = Path(__file__).parents[2]
MAKERS = ("mistake", "Diagnostic", "report", "give_up", "bad")


def codes_in(path):
    """A single word given to what makes a diagnostic, and any text in the shape of a code."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Call) and ast.unparse(node.func).endswith(MAKERS):
            written = (str(part.value) for part in node.args[:3] if isinstance(part, ast.Constant))
            yield from (word for word in written if re.fullmatch("[a-z]+", word))
        elif isinstance(node, ast.Constant) and re.fullmatch(r"[a-z]+(-[a-z]+)+", str(node.value)):
            yield node.value


def test_the_page_of_errors_lists_exactly_the_codes_in_use():
    package = ROOT / "interpreter"
    paths = [
        path
        for part in ("base", "syntax", "loading", "model", "check")
        for path in (package / part).rglob("*.py")
    ]
    others = [
        path for path in package.rglob("*.py") if not {"commands", "terminal"} & set(path.parts)
    ]
    paths += [
        path for path in others if re.search(r"\b(mistake|Diagnostic)\(", path.read_text("utf-8"))
    ]
    paths = [path for path in paths if path.stem != "workbook_survey"]  # it names XML tags
    page = (ROOT / "docs" / "errors.md").read_text(encoding="utf-8")
    cells = " ".join(re.findall(r"(?m)^\| (`.*?) \|", page))
    assert sorted(re.findall(r"`(.*?)`", cells)) == sorted({c for p in paths for c in codes_in(p)})


def test_the_page_of_modules_is_in_step():
    assert stdlib_page.PAGE.read_text("utf-8") == stdlib_page.page(), (
        "run tests/support/stdlib_page.py"
    )
    assert all(node.span.prose for _, nodes in stdlib_page.routines() for node in nodes)
