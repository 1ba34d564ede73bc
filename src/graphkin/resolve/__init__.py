"""From probabilities to the pairs that are kept."""
