"""The page on which a curator reviews an alignment."""
