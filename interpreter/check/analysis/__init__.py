"""Whole-rulebook analyses of the typed tree."""
