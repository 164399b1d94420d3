"""The typed tree becomes a state machine."""
