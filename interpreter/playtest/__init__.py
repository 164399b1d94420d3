"""Many games become statistics and reports."""
