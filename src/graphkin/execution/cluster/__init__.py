"""Shares the searching and measuring of a task among the workers of a Dask cluster."""

from graphkin.execution.cluster.connection import Connection, check_reachable, connect
from graphkin.execution.cluster.sharing import Indivisible, whole_copies

__all__ = ["Connection", "Indivisible", "check_reachable", "connect", "whole_copies"]
