"""Puts a rulebook's own lines into plain words, for where its designer wrote no prose."""
