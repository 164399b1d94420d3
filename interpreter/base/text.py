"""Bytes as people save them become plain text that is safe to print."""

from __future__ import annotations

import re
import unicodedata
from typing import TYPE_CHECKING, NamedTuple

from .diagnostics import Diagnostic, RulebookError, mistake
from .source import Source, Span

if TYPE_CHECKING:
    from charset_normalizer import CharsetMatch

# Control codes other than tab and newline, changes of writing direction, and lone surrogates.
UNSAFE = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
LINE_END = re.compile(r"\r{0,2}\n|[\r\u2028\u2029]")
_SPACE = re.compile(r"[\xa0\u1680\u2000-\u200a\u202f\u205f\u3000]")
_INVISIBLE = re.compile(r"[\xad\u200b\u2060\ufeff]")
# In order of preference. Given every code page to choose from,
# the library mistakes Windows-1252 for others.
_ENCODINGS = ["utf_8", "utf_32", "utf_16", "cp1252", "utf_16_le", "utf_16_be"]
_OTHER_FORMATS = {
    b"PK\x03\x04": "a spreadsheet or word-processor file",
    b"\xd0\xcf\x11\xe0": "a spreadsheet or word-processor file",
    b"{\\rtf": "rich text",
    b"%PDF": "a PDF",
}
_SAVE_AS_UTF8 = "Save it again as plain text in UTF-8 (from a spreadsheet, choose CSV UTF-8)."


def printable(text: str) -> str:
    """`text` on one line, without anything that could command a terminal."""
    return UNSAFE.sub("", re.sub(r"\r\n|[\t\n\r\u2028\u2029]", " ", text))


def start_of(source: Source) -> Span:
    """The place of a mistake in a file as a whole."""
    return Span(source, 1, 1, 1, 1)


def nowhere(name: str) -> Span:
    """The place of a mistake in a file that has no text to show."""
    return start_of(Source(printable(name), ""))


class Decoded(NamedTuple):
    """A file's text, and the encoding in which it was read."""

    text: str
    encoding: str


def decode(name: str, data: bytes) -> Decoded:
    """The text of a user's file."""
    from charset_normalizer import from_bytes

    for signature, what in _OTHER_FORMATS.items():
        if data.startswith(signature):
            message = f"This file is {what}, not plain text."
            raise mistake("not-text", nowhere(name), message, _SAVE_AS_UTF8)
    # The library ranks by likeness to prose, which a table of suits and emoji is not.
    fitting = from_bytes(data, cp_isolation=_ENCODINGS, threshold=100, preemptive_behaviour=False)
    best = min(filter(_is_plausible, fitting), key=_rank, default=None)
    if best is None:
        message = "Some letters here are damaged, or are not in UTF-8, UTF-16 or Windows-1252."
        raise mistake("unknown-encoding", nowhere(name), message, _SAVE_AS_UTF8)
    return Decoded(str(best), best.encoding)


def _is_plausible(match: CharsetMatch) -> bool:
    """Nearly any bytes fit UTF-16 without its mark, but only the real thing has lines."""
    return not match.encoding.startswith("utf_16_") or "\n" in str(match) or "\r" in str(match)


def _rank(match: CharsetMatch) -> tuple[bool, int]:
    return "\0" in str(match), _ENCODINGS.index(match.encoding)


def code_page_warning(source: Source) -> list[Diagnostic]:
    """Warns that Windows-1252 was a guess, and shows a word by which the user can judge it."""
    for number, line in enumerate(source.lines, 1):
        if not line.isascii():
            word = next(w for w in re.finditer(r"[^\s,;|\"]+", line) if not w[0].isascii())
            span = Span(source, number, word.start() + 1, number, word.end() + 1)
            message = f"This file was read as Windows-1252, so this says {quoted(word[0])}."
            hint = f"That is wrong for some languages. {_SAVE_AS_UTF8}"
            return [Diagnostic("code-page", message, hint, span, "warning")]
    return []


def tidied(text: str) -> str:
    """`text` with one kind of line end and of space, and one way to write each letter."""
    text = LINE_END.sub("\n", text.removesuffix("\x1a"))  # old programs end files with Ctrl-Z
    if not text.isascii():
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", _SPACE.sub(" ", text)))
    return text


def clean_source(name: str, text: str) -> Source:
    """A file's `tidied` text. Refuses what is unsafe to print."""
    text = tidied(text)
    source = Source(printable(name), UNSAFE.sub("\ufffd", text))
    found = UNSAFE.search(text)
    if found:
        line = text.count("\n", 0, found.start()) + 1
        column = found.start() - text.rfind("\n", 0, found.start())
        raise RulebookError([unsafe(found[0], Span(source, line, column, line, column + 1))])
    return source


def unsafe(character: str, span: Span) -> Diagnostic:
    """The error for a character that `UNSAFE` matches."""
    return Diagnostic(
        "control-code",
        f"There is an invisible control code here (U+{ord(character):04X}).",
        "Delete it, or type the line again. Such codes could disguise text or upset a terminal.",
        span,
    )


def quoted(text: str) -> str:
    """A user's words, fit for a message."""
    text = printable(text[:200])
    return f"`{text}`" if len(text) <= 60 else f"`{text[:57]}...`"


def one_of(words: list[str]) -> str:
    """`a, b or c`."""
    return " or ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def capitalised(text: str) -> str:
    """Unlike `str.capitalize`, it leaves the other letters alone."""
    return text[:1].upper() + text[1:]


def counted(count: int, noun: str) -> str:
    """`1 card`, or `1,000 cards`."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
