"""Scores with their intervals, and tests of the papers' claims."""
