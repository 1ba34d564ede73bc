"""Why a run matched a pair, or did not."""

from graphkin.explanation.pair import Entity, Explanation, Rival, Signal, explain

__all__ = ["Entity", "Explanation", "Rival", "Signal", "explain"]
