"""Sparse embeddings: the methods, one fit of a grid, and the choice among fits."""
