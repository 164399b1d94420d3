"""Checks what a rulebook declares: kinds, boards, zones and variables."""
