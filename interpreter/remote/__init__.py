"""A table shared over the network."""
