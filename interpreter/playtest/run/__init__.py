"""Plays many games and measures each, on one core or on a cluster."""
