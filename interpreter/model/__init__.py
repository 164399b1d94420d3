"""What a checked rulebook is made of: types, expressions, statements and operations."""
