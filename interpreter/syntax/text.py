"""Bytes as people save them become plain text that is safe to print."""

from __future__ import annotations

import codecs
import re
import unicodedata

from .diagnostics import Diagnostic, RulebookError, mistake
from .source import Source, Span

# Control codes other than tab and newline, changes of writing direction, and lone surrogates.
UNSAFE = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
_LINE_END = re.compile(r"\r{0,2}\n|[\r\u2028\u2029]")
_SPACE = re.compile(r"[\xa0\u1680\u2000-\u200a\u202f\u205f\u3000]")
_INVISIBLE = re.compile(r"[\xad\u200b\u2060\ufeff]")
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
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
    return Span(source, 1, 1, 1, 1)


def nowhere(name: str) -> Span:
    """The place of a mistake in a file that has no text to show."""
    return start_of(Source(printable(name), ""))


def decode(name: str, data: bytes) -> str:
    for signature, what in _OTHER_FORMATS.items():
        if data.startswith(signature):
            message = f"This file is {what}, not plain text."
            raise mistake("not-text", nowhere(name), message, _SAVE_AS_UTF8)
    for encoding in _likely_encodings(data):
        try:
            return data.decode(encoding)
        except UnicodeDecodeError as error:
            before = data[: error.start].decode(encoding, "replace")
    line = before.count("\n") + 1
    span = Span(nowhere(name).source, line, 1, line, 1)
    message = "Some letters here are damaged, or are not in UTF-8, UTF-16 or Windows-1252."
    raise mistake("unknown-encoding", span, message, _SAVE_AS_UTF8)


def _likely_encodings(data: bytes) -> list[str]:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return [encoding]
    even, odd = data[0::2].count(0), data[1::2].count(0)
    if max(even, odd) > max(len(data) // 8, 4 * min(even, odd)):
        return ["utf-16-be" if even > odd else "utf-16-le"]
    # Windows-1252 reads nearly any bytes, so it would garble damaged UTF-8 or another alphabet.
    has_utf8 = re.search(rb"[\xc3-\xc5\xce-\xd1][\x80-\xbf]|\xe2[\x80-\x9f][\x80-\xbf]", data)
    other_alphabet = re.search(rb"[\xc0-\xff]{4}", data)
    return ["utf-8"] if has_utf8 or other_alphabet else ["utf-8", "cp1252"]


def clean_source(name: str, text: str) -> Source:
    """`text` with one kind of line end and of space. Refuses what is unsafe to print."""
    text = _LINE_END.sub("\n", text.removesuffix("\x1a"))  # old programs end files with Ctrl-Z
    if not text.isascii():
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", _SPACE.sub(" ", text)))
    source = Source(printable(name), UNSAFE.sub("\ufffd", text))
    found = UNSAFE.search(text)
    if found:
        line = text.count("\n", 0, found.start()) + 1
        column = found.start() - text.rfind("\n", 0, found.start())
        raise RulebookError([unsafe(found[0], Span(source, line, column, line, column + 1))])
    return source


def unsafe(character: str, span: Span) -> Diagnostic:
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
    return " or ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def capitalised(text: str) -> str:
    """Unlike `str.capitalize`, it leaves the other letters alone."""
    return text[:1].upper() + text[1:]


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
