"""A promise that holds whatever the competition says, since no training could cover every input."""

from collections.abc import Mapping

import numpy as np
import polars as pl

from graphkin.index.pairs import in_places
from graphkin.index.vectors import Mask, Scores, sides

# Enough to be kept, also beside another partner.
LEAST_FOR_NAMESAKES = 0.61
OBJECTIONS = ("conflict", "contradiction", "disagreement", "clash")
# Domains and ranges that agree less than this speak against a pair.
SAME_SIGNATURE = 0.9


def with_namesakes_matched(
    candidates: pl.DataFrame, confidence: Scores, factors: Mapping[str, float]
) -> Scores:
    """An equal name with no rival and nothing against it is matched.

    `factors` are the user's weights, of which a 0 switches a signal off.
    """

    def signal(name: str, missing: float = 0) -> Scores:
        if name not in candidates or not factors.get(name, 1):
            return np.full(len(candidates), missing, np.float32)
        return candidates[name].fill_null(missing).to_numpy()

    against = (
        sum(map(signal, OBJECTIONS)) + (signal("background") < 0) + (signal("signature", 1) < SAME_SIGNATURE)
    )
    namesakes, copies = signal("exact") >= 1, (signal("values") > 0.999) & ("neighbours" not in candidates)
    plain = (
        candidates["known"].is_null().to_numpy()
        & (against == 0)
        & namesakes
        & _unrivalled(candidates, namesakes, copies)
    )
    return np.asarray(np.maximum(confidence, np.float32(LEAST_FOR_NAMESAKES) * plain))


def _unrivalled(candidates: pl.DataFrame, namesakes: Mask, copies: Mask) -> Mask:
    """The pairs whose entities have no other namesake, known partner or candidate as good, except copies."""
    odds, known = candidates["odds"].to_numpy(), candidates["known"].fill_null(False).to_numpy()
    unrivalled = np.ones(len(odds), bool)
    for entities in sides(candidates):
        best, second = (each[entities] for each in in_places(entities, odds, (0, 1)))
        sole = (np.bincount(entities, namesakes)[entities] == 1) & (odds > second + 0.01)
        unrivalled &= (sole | copies & (odds > best - 0.01)) & (np.bincount(entities, known)[entities] == 0)
    return unrivalled
