"""A picture as SVG."""

from __future__ import annotations

from xml.etree.ElementTree import Element, SubElement, tostring

from ...base.text import printable
from .shapes import INK, Box, Label, Outline, Picture, Shape

_FONTS = "Helvetica, Arial, 'Liberation Sans', 'DejaVu Sans', sans-serif"


def as_svg(picture: Picture) -> str:
    """One element, which can be a file or stand inside a page."""
    width, height = _number(picture.width), _number(picture.height)
    root = Element("svg", xmlns="http://www.w3.org/2000/svg", role="img")
    root.attrib |= {"width": f"{width}mm", "height": f"{height}mm", "font-family": _FONTS}
    root.attrib |= {"viewBox": f"0 0 {width} {height}", "stroke-linejoin": "round"}
    root.attrib["aria-label"] = printable(picture.description)
    for shape in picture.shapes:
        tag, attributes = _element(shape)
        element = SubElement(root, tag, {name: _number(v) for name, v in attributes.items()})
        element.text = printable(shape.text) if isinstance(shape, Label) else None
    return tostring(root, encoding="unicode")


def _number(value: float | str) -> str:
    return value if isinstance(value, str) else f"{round(value, 2):g}"


def _element(shape: Shape) -> tuple[str, dict[str, float | str]]:
    match shape:
        case Box(corner=(x, y)):
            return "rect", {
                **{"x": x, "y": y, "width": shape.width, "height": shape.height},
                **{"rx": shape.rounding, "fill": shape.fill},
                **{"stroke": INK, "stroke-width": shape.weight},
            }
        case Outline():
            return "polygon" if shape.fill else "polyline", {
                "points": " ".join(f"{_number(x)},{_number(y)}" for x, y in shape.points),
                "fill": shape.fill or "none",
                **{"stroke": shape.colour, "stroke-width": shape.weight},
            }
    return "text", {
        **{"x": shape.at[0], "y": shape.at[1] + 0.35 * shape.size, "font-size": shape.size},
        **{"font-weight": "bold" if shape.bold else "normal", "text-anchor": shape.anchor},
        "fill": shape.colour,
    }
