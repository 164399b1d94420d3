"""Information-set Monte Carlo tree search, in Python and in C."""
