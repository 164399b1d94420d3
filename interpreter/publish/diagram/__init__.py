"""A game's phases as a diagram."""
