"""A game as numbered picks and tensors, which both libraries need."""
