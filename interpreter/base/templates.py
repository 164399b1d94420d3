"""Fills in the HTML templates of the package."""

from __future__ import annotations

from .text import printable


def render(template: str, **values: object) -> str:
    """`template` is a path inside the package. Every value is escaped, so text stays text."""
    import jinja2  # slow to import, and most commands write no page

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("rulewright", "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["printable"] = printable
    environment.tests["a"] = lambda value, name: type(value).__name__ == name
    return environment.get_template(template).render(values)
