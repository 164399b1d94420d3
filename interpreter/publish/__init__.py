"""What is written out from a rulebook, for people to read."""
