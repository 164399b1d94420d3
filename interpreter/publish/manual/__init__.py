"""A game's manual."""
