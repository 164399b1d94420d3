"""Analyses and rewrites that make the state machine cheaper to run."""
