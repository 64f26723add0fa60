"""Ontologies and MeSH, read from the formats in which they are published."""
