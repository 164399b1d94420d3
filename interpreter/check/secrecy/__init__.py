"""The rules of secrecy: who sees each value, and what may depend on it."""
