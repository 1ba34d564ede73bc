"""Proposes the few pairs that are worth comparing."""
