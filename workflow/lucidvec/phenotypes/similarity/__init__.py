"""Comparing phrases by their words' meanings and spellings."""
