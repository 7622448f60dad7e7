"""Working out which cells of a file are ratings, of what, and by whom."""
