"""Colours rulebooks, for Pygments. Most keywords are ordinary names elsewhere, so this guesses."""

from __future__ import annotations

from typing import Any

from pygments import lexer
from pygments.lexer import RegexLexer, default, include, words
from pygments.token import Comment, Keyword, Name, Number, Operator, Punctuation, String, Text

from ..syntax.grammar import KEYWORDS

bygroups: Any = lexer.bygroups  # it has no annotations

# Words that the checker, not the grammar, gives a meaning.
CONSTANTS = ("yes", "no", "none", "it", "this", "usual", "players")
MARKS = (
    *("private", "hidden", "screened", "closed", "unlimited", "quiet"),
    *("counted", "listed", "ahead", "behind", "headline", "instead"),
    *("secret", "open", "anonymous", "any", "ordered", "empty", "down"),
)


class RulesLexer(RegexLexer):
    """Highlights a rulebook, for Pygments."""

    name = "Rulewright"
    aliases = ["rules", "rulewright"]
    filenames = ["*.rules"]

    tokens = {
        "root": [
            (r"\A((?:\s*#.*\n)*\s*)(---.*\n)", bygroups(Comment.Single, Comment.Preproc), "header"),
            include("code"),
        ],
        "header": [
            (r"^---.*", Comment.Preproc, "#pop"),
            (r"(?<!\S)#.*", Comment.Single),
            (r"\w+(?=:)", Name.Tag),
            (r"\w+|.|\n", Text),
        ],
        "code": [
            (r"\s+", Text.Whitespace),
            (r"##.*", String.Doc),
            (r"#.*", Comment.Single),
            (r'["\u201c]', String, "string"),
            (r"\d[\d_]*", Number),
            (r"\.\.|[-+*/<>=!]=?", Operator),
            (r"(\.)(\w+)", bygroups(Punctuation, Name)),
            (r"(rule|phase)( +)(\w+)", bygroups(Keyword, Text.Whitespace, Name.Function)),
            (words(sorted(KEYWORDS), suffix=r"\b"), Keyword),
            (words(CONSTANTS, suffix=r"\b"), Keyword.Constant),
            (words(MARKS, suffix=r"\b"), Keyword.Pseudo),
            (r"[A-Z]\w*", Name.Class),
            (r"\w+", Name),
            (r".", Punctuation),
        ],
        "string": [
            (r'["\u201d]', String, "#pop"),
            (r"\{[^{}\n]*\}", String.Interpol),
            (r'\\.|[^"\u201d{\\\n]+|[{\\]', String),
            default("#pop"),
        ],
    }
