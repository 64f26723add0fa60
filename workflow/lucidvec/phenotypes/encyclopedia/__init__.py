"""From a phrase to the passages and pages that are about it, and on to their most specific words."""
