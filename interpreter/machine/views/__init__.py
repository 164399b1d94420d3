"""What one seat knows, and the games that agree with it."""
