"""The few signs by which a playing card is known, such as `10♦`."""

from __future__ import annotations

from ..machine.data import KindData, MemberData

SUITS = {"clubs": "♣", "diamonds": "♦", "hearts": "♥", "spades": "♠"}
_NUMBERS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_RANKS = {
    **{word: str(number) for number, word in enumerate(_NUMBERS, 2)},
    **{"jack": "J", "queen": "Q", "king": "K", "ace": "A", "joker": "★"},
}
_LONGEST = 4


def _from_words(name: str) -> str:
    """`ten_of_diamonds`, in either order. Any other word makes it no playing card."""
    words = sorted((word for word in name.split("_") if word != "of"), key=SUITS.__contains__)
    signs = [w if w.isdigit() else SUITS.get(w) or _RANKS.get(w, "") for w in words]
    return "".join(signs) if all(signs) else ""


def _from_parts(kinds: dict[str, KindData], kind: KindData, member: MemberData) -> str:
    signs = []
    for name, holds in kind["attributes"].items():
        value = member["attributes"][name]
        parts = kinds[holds]["members"] if holds in kinds else []
        part = next((part for part in parts if part["name"] == value), None)
        if part:
            signs.append(part["display"].get("symbol") or _from_words(part["name"]))
        else:
            signs.append(str(value) if holds == "Number" else "")
    signs.sort(key=lambda sign: not sign.isalnum())
    return "".join(signs) if all(signs) and sum(map(str.isdigit, signs)) < 2 else ""


def faces_of(kinds: dict[str, KindData], name: str) -> dict[str, str]:
    """Each member's face, or none at all unless every member has one of its own."""
    kind = kinds.get(name)
    if not kind or kind.get("is_die") or any("text" in m["display"] for m in kind["members"]):
        return {}
    faces = {}
    for member in kind["members"]:
        face = _from_parts(kinds, kind, member) if kind["combined"] else _from_words(member["name"])
        if not 0 < len(face) <= _LONGEST:
            return {}
        faces[member["name"]] = face
    return faces if len(set(faces.values())) == len(faces) else {}
