"""Tables, figures, and the report with its explorer: views of the scores and embeddings."""
