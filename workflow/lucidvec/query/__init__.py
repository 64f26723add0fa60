"""Using finished embeddings from code and from the terminal."""
