"""The learner's C. Each file starts with what it does."""
