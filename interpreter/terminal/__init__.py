"""Views and events become a table in the terminal."""
