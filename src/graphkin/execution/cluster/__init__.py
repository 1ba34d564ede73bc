"""Shares the searching and measuring of a task among the workers of a Dask cluster."""

from graphkin.execution.cluster.connection import Connection, check_reachable, connect
from graphkin.execution.cluster.sharing import Cluster
from graphkin.execution.cluster.worker import File

__all__ = ["Cluster", "Connection", "File", "check_reachable", "connect"]
