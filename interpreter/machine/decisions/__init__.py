"""What a seat is asked, and the answers that it may give."""
