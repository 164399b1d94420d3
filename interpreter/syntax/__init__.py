"""The text of a rulebook becomes a syntax tree with positions."""
