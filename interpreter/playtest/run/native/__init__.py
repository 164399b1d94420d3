"""Plays and counts whole playtest games in C. The folder above does the same in Python."""
