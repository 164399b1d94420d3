"""What every other package uses: limits, positions, diagnostics, text and the random generator."""
