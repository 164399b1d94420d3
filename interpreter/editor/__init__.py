"""The language server: what the checker knows, where the designer types."""
