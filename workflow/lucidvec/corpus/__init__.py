"""From articles to shuffled, tokenised sentences."""
