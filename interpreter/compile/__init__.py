"""The typed tree becomes a state machine, and that becomes code."""
