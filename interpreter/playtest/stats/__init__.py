"""Totals become figures, intervals and findings."""
