"""A table of members or links: its rows, its headings, and what looks amiss in it."""
