"""Lays reports out for the terminal, a web page or a spreadsheet."""
