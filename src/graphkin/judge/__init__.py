"""Puts the doubtful pairs of a run to a language model, or to a function of the user's."""

from graphkin.judge.consulting import consult

__all__ = ["consult"]
