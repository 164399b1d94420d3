"""Decisions, as questions that a player answers a step at a time."""
