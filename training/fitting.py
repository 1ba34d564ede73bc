"""Fits the scorer's two networks to recorded rounds."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from numpy.random import Generator

from graphkin.index.vectors import Ids, Scores, sides
from graphkin.model.decision import Rivals, verdict_signs
from graphkin.model.network import Network
from graphkin.model.scorer import Columns, Scorer, signal_inputs
from graphkin.model.signals import SIGNALS
from graphkin.model.standing import OF_PAIR, OF_SIDE
from graphkin.settings import KINDS
from training.recording import Round

BY_SIGNALS = {name: signal.direction for name, signal in SIGNALS.items()} | dict.fromkeys(
    [*(f"has_{name}" for name in SIGNALS), *KINDS], 0
)
BY_STANDING = (
    OF_PAIR | OF_SIDE | {f"other_{name}": sign for name, sign in OF_SIDE.items()} | dict.fromkeys(KINDS, 0)
)

# What each variant of a track weighs. An earlier round only finds the anchors for the last, and weighs less.
VARIANTS = {"plain": 1.0, "orphans": 0.55, "small": 0.8, "generated": 2.0, "background": 1.0}
EARLIER_ROUND = 0.15
WHOLE = ("plain", "orphans", "background")
# A few answers are mostly luck, so a task weighs as if it had this many more, all of them unknown.
FEW_PAIRS = 15
# Budgets: the rows drawn from all rounds, the hidden units, and the steps and rows of gradient descent.
ROWS, UNITS, STEPS, BATCH = 400_000, 72, 10_000, 1024
LEARNING_RATE, DECAY = 0.02, 1e-5
# The share of rows in which each signal is hidden, so that the scorer does not lean on any one.
HIDDEN = 0.03


@dataclass(frozen=True)
class Rows:
    """Drawn candidates: for each view of them a matrix of inputs, their labels and their weights."""

    views: list[Scores]
    labels: Scores
    weights: Scores


def fit(rounds: Sequence[Round], seed: int, steps: int = STEPS) -> Scorer:
    rng, weights = np.random.default_rng(seed), _weights(rounds)
    rows = _signal_rows(rng, rounds, weights)
    scaling = _standardising(rows)
    scaled = _descend(rng, replace(rows, views=[rows.views[0] @ scaling]), BY_SIGNALS, steps)
    scorer = replace(untrained(), by_signals=replace(scaled, weights=scaling @ scaled.weights))
    return replace(
        scorer,
        by_standing=_descend(rng, _standing_rows(rng, rounds, weights, scorer), BY_STANDING, steps // 2),
    )


def untrained() -> Scorer:
    """Where training starts: every signal counts alike, and belief propagation decides."""

    def linear(weights: Mapping[str, float], bias: float) -> Network:
        stored = {"bias": [bias], "lower": [-99], "upper": [99], "output": [1]}
        return Network.of({"weights": {name: [weight] for name, weight in weights.items()}, **stored})

    return Scorer(linear({name: 3 * sign for name, sign in BY_SIGNALS.items()}, -5), linear({"belief": 3}, 0))


def _weights(rounds: Sequence[Round]) -> list[float]:
    """The weight of a candidate in each round. A track weighs much the same, however many answers it has."""

    def answers(each: Round) -> float:
        # Where all entities lack a partner, their number is what there is to get wrong.
        whole = each.variant in WHOLE
        return max(each.expected, 0 if whole else min(each.sizes) / 4) + FEW_PAIRS

    def share(each: Round) -> float:
        return float(np.sqrt(answers(each))) if each.variant in WHOLE else 1

    tasks: dict[tuple[str, str], dict[str, float]] = defaultdict(dict)
    for each in rounds:
        tasks[each.track, each.variant][each.name] = share(each)

    def weight(each: Round) -> float:
        shares = list(tasks[each.track, each.variant].values())
        # A track of several large tasks holds more variety than one of a single task.
        variety = np.sqrt(np.clip(sum(np.minimum(shares, 30)) / 30, 1, 4)) if each.variant in WHOLE else 1
        own = VARIANTS[each.variant] * variety * share(each) / sum(shares)
        return float(own / answers(each) * (1 if each.last else EARLIER_ROUND))

    return list(map(weight, rounds))


def _drawn(rng: Generator, weight: float, labels: Scores, doubts: Scores) -> tuple[Ids, Scores]:
    """Some of the judged rows, the doubtful ones more often, and the weights that make up for it."""
    chances = np.minimum(weight * doubts * ROWS, 1) * ~np.isnan(labels)
    rows = np.flatnonzero(rng.random(len(labels)) < chances)
    return rows, (weight / chances[rows]).astype(np.float32)


def _signal_rows(rng: Generator, rounds: Sequence[Round], weights: Sequence[float]) -> Rows:
    parts, tracks = [], len({each.track for each in rounds})
    for each, weight in zip(rounds, weights, strict=True):
        labels, odds = _labels(each), untrained().odds(each.candidates, each.pool)
        doubts = np.where(labels == 1, 1, np.exp(odds.clip(-2.5, 0)))
        rows, amounts = _drawn(rng, weight / tracks / 4, labels, doubts)
        inputs = signal_inputs(each.candidates[rows], each.pool)
        parts.append(([_matrix(inputs, BY_SIGNALS, len(rows))], labels[rows], amounts))
    rows = _stacked(parts)
    shown = rng.random((len(rows.labels), len(SIGNALS))) > HIDDEN
    rows.views[0][:, : 2 * len(SIGNALS)] *= np.tile(shown, 2)
    return rows


def _standing_rows(rng: Generator, rounds: Sequence[Round], weights: Sequence[float], scorer: Scorer) -> Rows:
    parts, tracks = [], len({each.track for each in rounds})
    for each, weight in zip(rounds, weights, strict=True):
        odds = scorer.odds(each.candidates, each.pool).round(3)
        competing, standing = Rivals(
            each.pool, sides(each.candidates), verdict_signs(each.candidates), each.sizes
        ).contest(odds)
        views, labels = standing.inputs(standing.figures(each.sizes), each.pool), _labels(each)[competing]
        doubts = np.where(labels == 1, 1, np.exp(odds[competing].clip(-2.5, 0)))
        rows, amounts = _drawn(rng, weight / tracks / 4, labels, doubts)
        chosen = (
            {name: value[rows] if np.ndim(value) else value for name, value in view.items()} for view in views
        )
        parts.append(([_matrix(view, BY_STANDING, len(rows)) for view in chosen], labels[rows], amounts))
    return _stacked(parts)


def _standardising(rows: Rows) -> Scores:
    """The linear map that centres each signal where a pair has it, and gives all a like spread."""
    (matrix,), count = rows.views, len(SIGNALS)
    scaling = np.eye(matrix.shape[1], dtype=np.float32)
    for place in range(count):
        weights = rows.weights * matrix[:, count + place] * (rows.labels + 0.4) + 1e-30
        mean = np.average(matrix[:, place], weights=weights)
        spread = max(2 * np.sqrt(np.average((matrix[:, place] - mean) ** 2, weights=weights)), 0.2)
        scaling[[place, count + place], place] = 1 / spread, -mean / spread
    return scaling


def _labels(each: Round) -> Scores:
    return each.candidates["label"].cast(float).to_numpy().astype(np.float32)


def _matrix(columns: Columns, inputs: Mapping[str, int], height: int) -> Scores:
    matrix = np.zeros((height, len(inputs)), np.float32)
    for place, name in enumerate(inputs):
        matrix[:, place] = columns.get(name, 0)
    return matrix


def _stacked(parts: Sequence[tuple[list[Scores], Scores, Scores]]) -> Rows:
    views, labels, weights = zip(*parts, strict=True)
    return Rows(
        [np.concatenate(view) for view in zip(*views, strict=True)],
        np.concatenate(labels),
        np.concatenate(weights),
    )


def _descend(rng: Generator, rows: Rows, inputs: Mapping[str, int], steps: int) -> Network:
    """Minimise the log loss with Adam. After each step, weights of the wrong sign are set to zero."""
    signs = torch.tensor(list(inputs.values()), dtype=torch.float32)[:, None]
    start = torch.tensor(rng.normal(0, 0.3, (len(inputs), UNITS)), dtype=torch.float32)
    weights = torch.where(signs == 0, start / 3, start.abs() * signs)
    views, labels, amounts = (
        [torch.tensor(view) for view in rows.views],
        torch.tensor(rows.labels),
        torch.tensor(rows.weights),
    )
    # Each unit starts with its bend at one of the rows.
    bias = -(views[0][rng.integers(0, len(labels), UNITS)] * weights.T).sum(dim=1)
    lower, upper = torch.tensor([[0, 99], [-99, 0], [-1, 1]] * (UNITS // 3), dtype=torch.float32).T
    network = Network(tuple(inputs), weights, bias, lower, upper, torch.full((UNITS,), 0.1))
    fitted = [array.requires_grad_() for array in (network.weights, network.bias, network.output)]
    optimiser = torch.optim.Adam(fitted, LEARNING_RATE, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, steps)
    # The loss is by right pair, whatever number of hopeless candidates there are.
    amounts /= (amounts * labels).mean()
    for batch in torch.tensor(rng.integers(0, len(labels), (steps, BATCH))):
        odds = sum(network.forward(view[batch]) for view in views) / len(views)
        loss = torch.nn.functional.binary_cross_entropy_with_logits(odds, labels[batch], amounts[batch])
        optimiser.zero_grad()
        (loss + DECAY * ((weights**2).sum() + (network.output**2).sum())).backward()
        optimiser.step()
        schedule.step()
        with torch.no_grad():
            weights.copy_(torch.where(weights * signs < 0, 0, weights))
            network.output.clamp_(min=0)
    arrays = weights, bias, lower, upper, network.output
    return Network(network.inputs, *(array.detach().numpy() for array in arrays))
