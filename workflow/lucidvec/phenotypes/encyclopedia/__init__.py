"""From a phrase to the encyclopedia pages that it is about, and on to their most specific words."""
