"""The kinds of evidence. Each signal is a column of the candidates, null where it has nothing to say."""
