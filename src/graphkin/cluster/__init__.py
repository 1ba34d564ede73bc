"""Shares the searching and measuring of a task among the workers of a Dask cluster."""

from graphkin.cluster.connection import Connection, check_reachable, connect
from graphkin.cluster.sharing import Cluster
from graphkin.cluster.worker import File

__all__ = ["Cluster", "Connection", "File", "check_reachable", "connect"]
