"""A document as typed content, and a writer for each format."""
