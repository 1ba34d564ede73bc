"""Shares the searching and measuring of a task among the workers of a Dask cluster."""

from graphkin.execution.cluster.connection import Connection, check_reachable, connect
from graphkin.execution.cluster.jobs import cluster_jobs
from graphkin.execution.cluster.sharing import whole_copies

__all__ = ["Connection", "check_reachable", "cluster_jobs", "connect", "whole_copies"]
