"""What each recorded candidate weighs in training, and which are drawn."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from graphkin.index.vectors import Ids, Scores
from graphkin.model.standing import smallness
from training.recording import Round

# What each variant of a track weighs. An earlier round only finds the anchors for the last, and weighs less.
VARIANTS = {
    "plain": 1.0,
    "orphans": 0.45,
    "background": 0.5,
    "small": 0.7,
    "noisy": 1.0,
    "clean": 4.0,
    "written": 2.0,
}
EARLIER_ROUND = 0.15
WHOLE = ("plain", "orphans", "background")
# A few answers are mostly luck, so they weigh as if there were this many more, all of them unknown.
FEW_PAIRS = 15
# In a tiny input a missed pair is easy to see, so a wrong one is made to cost up to this much more.
CAUTION = 1
# A budget: about so many rows are drawn for each unit of weight on right pairs.
ROWS = 2_000


def round_weights(rounds: Sequence[Round]) -> list[float]:
    """The weight of a candidate in each round. A track weighs much the same, however many answers it has."""
    tasks: dict[tuple[str, str], dict[str, int]] = defaultdict(dict)
    for each in rounds:
        tasks[each.track, each.variant][each.name] = each.expected + 1

    def weight(each: Round) -> float:
        answers = np.array(list(tasks[each.track, each.variant].values()))
        if each.variant not in WHOLE:
            # Where all entities lack a partner, their number is what there is to get wrong.
            return 1 / len(answers) / (max(each.expected, min(each.sizes) / 4) + FEW_PAIRS)
        # A track of several large tasks holds more variety than one of a single task.
        variety = np.sqrt(np.clip(np.sqrt(answers).clip(max=30).sum() / 30, 1, 4))
        trust = answers.sum() / (answers.sum() + FEW_PAIRS)
        return float(variety * trust / np.sqrt(each.expected + 1) / np.sqrt(answers).sum())

    return [weight(each) * VARIANTS[each.variant] * (1 if each.last else EARLIER_ROUND) for each in rounds]


def row_weights(each: Round, weight: float) -> Scores:
    """Of the candidates of a round with that `weight`."""
    caution = 1 + CAUTION * (each.variant not in WHOLE) * smallness(each.sizes)
    return np.asarray(weight / each.candidates["share"].to_numpy() * np.where(each.labels == 0, caution, 1))


def drawn(rng: Generator, weights: Scores, labels: Scores, odds: Scores) -> tuple[Ids, Scores]:
    """Some of the judged rows, the hopeless ones less often, and the weights that make up for it."""
    doubts = np.where(labels == 1, 1, np.exp(odds.clip(-3, 0)))
    chances = np.minimum(weights * doubts * ROWS, 1) * ~np.isnan(labels)
    rows = np.flatnonzero(rng.random(len(labels)) < chances)
    return rows, (weights[rows] / chances[rows]).astype(np.float32)
