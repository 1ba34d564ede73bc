"""Matches large tables a part at a time, on the threads of this machine or on the workers of a cluster."""

from graphkin.execution.parts.dealing import Indivisible, check_divisible, dealt_out
from graphkin.execution.parts.jobs import Jobs, local_jobs

__all__ = ["Indivisible", "Jobs", "check_divisible", "dealt_out", "local_jobs"]
