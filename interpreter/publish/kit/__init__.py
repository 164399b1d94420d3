"""A print-and-play kit: what is in it, how it lies on paper, and the files that hold it."""
