"""The code of every error and warning. mypy refuses any other, and docs/errors.md explains each."""

from typing import Literal

# fmt: off
Code = Literal[
    # Files
    "no-such-game", "no-such-module", "missing-file", "unreadable-file", "outside-folder",
    "not-text", "not-a-table", "unknown-encoding", "bad-workbook", "no-such-sheet", "control-code",
    "extends-cycle", "use-cycle", "damaged-files",
    # The header
    "missing-header", "unclosed-header", "stray-header", "bad-header", "missing-setting",
    "unknown-setting", "bad-setting", "bad-players", "bad-option", "unknown-option",
    "newer-language",
    # Tables and YAML
    "bad-yaml", "bad-table", "yaml-comma", "yaml-comment", "yaml-command", "repeated-key",
    "repeated-column", "duplicate-member", "no-name-column", "missing-name", "missing-column",
    "missing-cell", "extra-cell", "not-a-number", "not-yes-or-no", "ambiguous-number",
    "comma-in-number", "bad-cell",
    # Syntax
    "bad-indent", "mixed-indent", "empty-block", "misplaced-line", "stray-else", "missing-colon",
    "missing-comma", "missing-quotes", "missing-word", "extra-colon", "extra-comma", "extra-quotes",
    "extra-word", "missing-type", "misspelt-keyword", "keyword-case", "wrong-word", "wrong-sign",
    "comment-style", "curly-brackets", "single-quotes", "single-equals", "double-equals",
    "chained-comparison", "bad-name", "reserved-word", "apostrophe", "decimal-number",
    "unclosed-bracket", "unopened-bracket", "wrong-bracket", "unclosed-quote", "unmatched-brace",
    "unknown-escape", "stray-character", "unfinished-line", "unexpected-word",
    "unknown-declaration",
    # Names and types
    "incomplete", "unknown-name", "unknown-kind", "unknown-member", "unknown-field",
    "duplicate-name", "ambiguous-name", "wrong-type", "bad-type", "not-a-kind", "unclear-type",
    "may-be-missing", "forgotten-tie", "rounding", "bad-test", "argument-count", "not-callable",
    "not-a-value", "no-value", "does-nothing", "cannot-assign", "not-a-zone", "not-a-deck",
    "not-pure", "not-fixed", "fixed-text", "empty-kind", "endless-kind", "empty-range",
    "out-of-range", "slot-full", "bad-mark", "unlimited", "bad-vote", "misplaced", "wrong-change",
    "wrong-result", "call-cycle", "bad-board", "bad-supposition", "bad-copy",
    # Secrets
    "secret-leak", "secret-outlives-decision", "leaves-secret-block", "together", "secret-cast",
    "secret-change", "deck-order",
    # Examples and trial games
    "bad-example", "example-failed", "impossible-setting", "trial-fault", "never-ends",
    "score-out-of-bounds",
    # Limits
    "file-too-large", "files-too-large", "too-many-files", "too-many-words", "too-many-options",
    "too-many-rows", "too-many-members", "list-too-long", "too-much-data", "yaml-too-deep",
    "block-too-deep", "expression-too-deep", "too-deep", "calls-too-deep", "nests-too-deep",
    "number-too-large", "state-too-large", "program-too-large", "odds-too-large",
    "too-many-mistakes",
    # Warnings
    "never-used", "unused-count", "heading-row", "total-row", "cut-text", "code-page",
    "shadowed-name", "never-reached", "open-secret", "telling-move", "fixed-turns", "nested-list",
    "not-tried", "no-prose",
]
# fmt: on
