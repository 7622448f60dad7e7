"""Arrays in, figures out. docs/statistics.md has a card for each figure."""
