"""From the signals of candidates to the probability that each is right."""
