"""Dense embeddings: trained, imported or retrofitted."""
