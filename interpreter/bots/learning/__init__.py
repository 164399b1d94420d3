"""The `learned` bot: a small network that teaches itself a rulebook by playing against itself."""
