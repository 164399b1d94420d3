"""Modules written in the rules language."""
