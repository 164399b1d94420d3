"""The line-by-line table, for pipes and simple terminals."""
