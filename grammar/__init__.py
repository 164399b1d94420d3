"""The grammar and the JSON Schemas."""
