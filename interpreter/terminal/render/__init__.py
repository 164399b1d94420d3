"""Draws the parts of a table with rich."""
