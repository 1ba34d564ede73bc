"""DomainEA, which aligns entities by their attributes."""

from graphkin.methods.domainea.method import run

__all__ = ["run"]
