"""The full-screen table, on Textual."""
