"""Words that players type. Each is one integer, the same however it is spaced or capitalised."""

from __future__ import annotations

import hashlib
import unicodedata

from .types import Kind

_UNLISTED = 1 << 61  # puts the number of a new word above those of a rulebook's own texts


class TypedWord(int):
    """The number of a Text, which also carries what the player typed.

    Rules and native code see only the number, so no table of words grows or is shared.
    """

    spelling: str


def folded(text: str) -> str:
    """What two texts are compared by: without case, spaces or invisible marks."""
    plain = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).casefold())
    return "".join(c for c in plain if not c.isspace() and unicodedata.category(c) != "Cf")


def typed_word(spelling: str, text: Kind) -> TypedWord:
    """The number of the rulebook's own text if it has that word, and otherwise a hash."""
    key = folded(spelling)
    digest = hashlib.blake2b(key.encode(errors="replace"), digest_size=8).digest()
    word = TypedWord(text.folded.get(key, _UNLISTED | int.from_bytes(digest) >> 3))
    word.spelling = spelling
    return word
