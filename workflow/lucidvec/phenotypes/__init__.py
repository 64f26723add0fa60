"""Vectors for the terms of an ontology, and paper 2's two tasks."""
