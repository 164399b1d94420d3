"""Games, states, decisions and views: the public API."""
