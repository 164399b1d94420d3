"""Checks statements and expressions, and turns them into the typed tree."""
