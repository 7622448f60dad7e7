"""Corpora in, an index of who does what to what out."""
