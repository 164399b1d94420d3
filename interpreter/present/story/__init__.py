"""What happened, told to one seat: who did what, and what came of it."""
