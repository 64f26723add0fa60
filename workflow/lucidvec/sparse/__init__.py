"""Sparse embeddings: the methods, one fit of a grid, and the choice among fits.

In the shapes of arrays, `width` is the number of dense dimensions and `dims` the number of sparse ones. So a method
turns vectors (words, width) into codes (words, dims).
"""
