"""How the free text of a table becomes a name that rules can use."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

_APOSTROPHES = dict.fromkeys(map(ord, "'`\u2018\u2019\u02bc\u00b4"))
_DECORATION = re.compile(r"[\u200d\u20e3\ufe0e\ufe0f]")  # how an emoji is drawn or joined
_HYPHEN = re.compile(r"(?<=\w)-(?=[^\W\d])| - ")
# Older Pythons have no Unicode names for these, so all spell them by number and saves agree.
_RECENT_EMOJI = re.compile(
    "[\U0001f6d8-\U0001f6dc\U0001fa75-\U0001fa77\U0001fa87-\U0001fa8f\U0001faad-\U0001faaf"
    "\U0001fabb-\U0001fabf\U0001fac6-\U0001facf\U0001fada-\U0001fadf\U0001fae8-\U0001faef"
    "\U0001faf7-\U0001faff]"
)
_SIGN_WORDS = {
    sign: word
    for word, signs in {
        "plus": "+",
        "minus": "-\u2212\u2013",
        "times": "\u00d7",
        "star": "*\u2605",
        "spades": "\u2660\u2664",
        "hearts": "\u2665\u2661",
        "diamonds": "\u2666\u2662",
        "clubs": "\u2663\u2667",
        "question": "?",
        "exclamation": "!",
        "number": "#",
        "and": "&",
        "percent": "%",
        "dollar": "$",
        "slash": "/",
        "dot": ".",
    }.items()
    for sign in signs
}


def identifier(text: str) -> str:
    """`Walk the Plank` is `walk_the_plank`. The result may be empty or begin with a digit."""
    folded = unicodedata.normalize("NFD", text.translate(_APOSTROPHES)).casefold()
    letters = unicodedata.normalize("NFC", folded)
    spaced = "".join(c if c != "_" and f"a{c}".isidentifier() else " " for c in letters)
    return "_".join(spaced.split())


def plain_name(text: str) -> str:
    """The `identifier` without the invisible marks that come with emoji."""
    return identifier(_DECORATION.sub("", text))


def spelt_out(text: str) -> str:
    """A name that keeps the signs: `Tide +1` is `tide_plus_1`, and `Q♥` is `q_hearts`."""
    text = _HYPHEN.sub(" ", _DECORATION.sub("", text).translate(_APOSTROPHES))
    return identifier("".join(map(_word_for, text))) or "_".join(f"u{ord(c):x}" for c in text)


def _word_for(sign: str) -> str:
    if sign.isspace() or sign in '()[]{}"' or f"a{sign}".isidentifier():
        return sign
    known = _SIGN_WORDS.get(sign) or (not _RECENT_EMOJI.match(sign) and unicodedata.name(sign, ""))
    return f" {known or f'u{ord(sign):x}'} "


def differ_in_symbols(one: str, other: str) -> bool:
    """True of `Strike` and `Strike+`, but not of `Strike` and `strike!`."""

    def symbols(text: str) -> list[str]:
        text = _HYPHEN.sub("", text.translate(_APOSTROPHES))
        return [_word_for(c) for c in text if c in "-*" or unicodedata.category(c)[0] == "S"]

    return symbols(one) != symbols(other)


def distinct_names(titles: Sequence[str]) -> list[str]:
    """A name for each title. Signs are spelt out where they alone make a name, or tell it apart."""
    plain = list(map(plain_name, titles))
    uses = Counter(plain)
    return [
        name if name and uses[name] == 1 else spelt_out(title)
        for name, title in zip(plain, titles, strict=True)
    ]
