"""Keeps an alignment coherent with the axioms of its two ontologies."""

from graphkin.resolve.repair.repairing import repair

__all__ = ["repair"]
