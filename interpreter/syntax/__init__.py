"""Text and tables become syntax trees with positions."""
