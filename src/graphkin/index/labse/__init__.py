"""LaBSE, the default encoder across languages, in 8 bits on a CPU."""

from graphkin.index.labse.encoder import LabseEncoder

__all__ = ["LabseEncoder"]
