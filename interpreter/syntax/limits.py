"""The limits that make a stranger's rulebook safe to run. Each is far above any real game."""

FILE_BYTES = 2_000_000
FILES = 200  # a rulebook with its bases, modules and tables
TOTAL_BYTES = 4_000_000  # of all those files together
WORDS = 200_000  # words and signs in all the rules, and likewise cells in all the tables
HEADER_VALUES = 5_000  # names and values in the headers of a game and its variants
OPTIONS = 200
YAML_DEPTH = 8  # lists and mappings inside one another, in a header or table
MISTAKES = 100  # reported for one file; explaining each takes time
BLOCK_DEPTH = 16  # blocks and filters inside one another; CPython compiles 20 nested loops
EXPRESSION_DEPTH = 48  # keeps every recursive pass inside the interpreter's stack
CALL_DEPTH = 40  # rules and phases that call one another
NESTING = 32  # the N of `nests up to N`, and pieces that change one rule at once
PLAYERS = 20
MEMBERS = 10_000  # of one kind
LIST_LENGTH = 10_000  # also the pieces in one zone
STATE_SIZE = 200_000  # zones and variables, counting each index
STATE_PIECES = 1_000_000
PROGRAM_SIZE = 200_000  # statements, once every phase is specialised
STEPS = 100_000  # rounds of `repeat` and `turns` in one game
WORK = 2_000_000  # items visited between two decisions
SELECTIONS = 50_000  # selections tried in search of a legal one
ODDS_POSITIONS = 200_000  # positions visited by `chance(...)`
LARGEST_NUMBER = 2**63 - 1
