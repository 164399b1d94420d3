"""Syntax trees become a typed tree, or diagnostics."""
