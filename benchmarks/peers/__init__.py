"""graphkin beside LogMap, LogMapLt, pyJedAI, Splink and GoldenMatch, as whole processes in one run."""

from benchmarks.peers.main import command

__all__ = ["command"]
