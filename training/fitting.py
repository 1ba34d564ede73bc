"""Fits the scorer to recorded rounds: first its network of the signals, then its factors of the standing."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
import torch
from numpy.random import Generator

from graphkin.index.vectors import Scores
from graphkin.model.decision import Rivals
from graphkin.model.factors import CONSTANT, TERMS, combined, term
from graphkin.model.network import Network
from graphkin.model.scorer import Columns, Scorer, signal_inputs
from graphkin.model.signals import SIGNALS
from graphkin.settings import KINDS
from training.descent import descend
from training.recording import Round
from training.weighting import WHOLE, drawn, round_weights, row_weights

SIGNS = np.array([signal.direction for signal in SIGNALS.values()], np.float32)
FLAGS = (*(f"has_{name}" for name in SIGNALS), *KINDS)
# A pair has these only where they speak for it, so to lack one is to have none of it.
ONLY_IN_FAVOUR = ("cited", "identifier")
# Budgets: the networks whose mean is taken, the hidden units of each, and the steps of each fit.
NETWORKS, UNITS, STEPS = 3, 24, 3_000
# Weight decay. Which signals a pair has gives its track away, so those weights are held back the most.
OF_SIGNALS, OF_FLAGS, OF_TRACKS, OF_TERMS = 6e-5, 1e-3, 1e-3, 5e-5
# The share of rows in which each signal is hidden, so that the scorer does not lean on any one.
HIDDEN = 0.03
# The share of a pair's loss that is put down to its rivals, and not to its signals.
BY_RIVALS = 0.7


def fit(rounds: Sequence[Round], seed: int, steps: int = STEPS) -> Scorer:
    # The matrices are too small for more threads, whose number would also change the sums.
    torch.set_num_threads(1)
    rng, weights = np.random.default_rng(seed), round_weights(rounds)
    scorer = replace(untrained(), by_signals=fit_network(rng, rounds, weights, steps))
    return replace(scorer, by_standing=fit_factors(rng, rounds, weights, scorer, steps // 2))


def untrained() -> Scorer:
    """Where training starts: every signal counts alike, and belief propagation decides."""
    weights = {name: [3 * signal.direction] for name, signal in SIGNALS.items()}
    network = Network.of({"weights": weights, "bias": [-5], "lower": [-99], "upper": [99], "output": [1]})
    return Scorer(network, {"plausible": {"belief": 3}, "preferred": {CONSTANT: 9}, "several": {}})


def fit_network(rng: Generator, rounds: Sequence[Round], weights: Sequence[float], steps: int) -> Network:
    """The mean of several networks, as one. Each whole track has an intercept, which is then dropped."""
    parts, tracks = [], {}
    for each, weight in zip(rounds, weights, strict=True):
        pairs, labels = each.candidates, each.labels
        rows, amounts = drawn(rng, row_weights(each, weight), labels, pairs["odds"].to_numpy())
        inputs = _matrix(signal_inputs(pairs[rows], each.pool), [*SIGNALS, *FLAGS], len(rows))
        place = tracks.setdefault((each.track, each.variant), len(tracks) + 1) if each.variant in WHOLE else 0
        track = np.full(len(rows), place)
        parts.append((inputs, track, pairs["free"].to_numpy()[rows] * BY_RIVALS, labels[rows], amounts))
    inputs, track, offsets, labels, amounts = map(np.concatenate, zip(*parts, strict=True))
    scaling = _standardising(inputs, amounts * (labels + 0.4))
    inputs[:, : 2 * len(SIGNALS)] *= np.tile(rng.random((len(labels), len(SIGNALS))) > HIDDEN, 2)
    tensors = [torch.tensor(each) for each in (inputs @ scaling, track, offsets)]
    members = [_member(rng, *tensors, (labels, amounts), steps) for _ in range(NETWORKS)]
    arrays = {
        name: np.concatenate([getattr(each, name).numpy() for each in members], axis=-1)
        for name in ("weights", "bias", "lower", "upper", "output")
    }
    used = arrays["output"] > 1e-3
    arrays |= {"weights": scaling @ arrays["weights"], "output": arrays["output"] / NETWORKS}
    return Network((*SIGNALS, *FLAGS), **{name: array[..., used] for name, array in arrays.items()})


def _member(
    rng: Generator,
    inputs: torch.Tensor,
    tracks: torch.Tensor,
    offsets: torch.Tensor,
    answers: tuple[Scores, Scores],
    steps: int,
) -> Network:
    signs = torch.tensor(SIGNS)[:, None]
    of_signals = torch.tensor(np.abs(rng.normal(0, 0.25, (len(SIGNALS), UNITS))), dtype=torch.float32) * signs
    of_flags = torch.tensor(rng.normal(0, 0.03, (len(FLAGS), UNITS)), dtype=torch.float32)
    # Each unit starts with its bend at one of the rows.
    bias = -(inputs[rng.integers(0, len(inputs), UNITS)] * torch.cat([of_signals, of_flags]).T).sum(dim=1)
    lower, upper = torch.tensor([[0, 99], [-99, 0], [-1, 1]] * (UNITS // 3), dtype=torch.float32).T.clone()
    output, intercepts = torch.full((UNITS,), 0.15), torch.zeros(int(tracks.max()) + 1)

    def network() -> Network:
        return Network((*SIGNALS, *FLAGS), torch.cat([of_signals, of_flags]), bias, lower, upper, output)

    def predict(rows: torch.Tensor) -> torch.Tensor:
        odds = network().forward(inputs.index_select(0, rows))
        return torch.sigmoid(odds + intercepts[tracks[rows]] * (tracks[rows] > 0) + offsets[rows])

    parameters = [
        (of_signals, signs, OF_SIGNALS),
        (of_flags, 0, OF_FLAGS),
        (bias, 0, 0),
        (output, 1, OF_SIGNALS),
        (intercepts, 0, OF_TRACKS),
    ]
    descend(rng, predict, parameters, answers, steps, rate=0.02)
    return network()


def fit_factors(
    rng: Generator, rounds: Sequence[Round], weights: Sequence[float], scorer: Scorer, steps: int
) -> dict[str, dict[str, float]]:
    parts = []
    for each, weight in zip(rounds, weights, strict=True):
        odds = scorer.odds(each.candidates, each.pool).round(3)
        rivals = Rivals.of(each.candidates, each.pool, each.sizes, each.curated)
        competing, standing = rivals.contest(odds)
        labels = each.labels[competing]
        rows, amounts = drawn(rng, row_weights(each, weight)[competing], labels, odds[competing])
        views = standing.inputs(standing.figures(each.sizes), rivals.signals_of(competing, {}), each.curated)
        views = [{name: v[rows] if np.ndim(v) else v for name, v in view.items()} for view in views]
        terms = (np.stack([_matrix(view, names, len(rows)) for view in views], 1) for names in TERMS.values())
        parts.append((labels[rows], amounts, *terms))
    labels, amounts, *matrices = map(np.concatenate, zip(*parts, strict=True))
    means = [np.average(matrix.mean(axis=1), 0, amounts * (labels + 0.4)) for matrix in matrices]
    centred = [torch.tensor(matrix - mean) for matrix, mean in zip(matrices, means, strict=True)]
    slopes, constants = [torch.zeros(len(terms)) for terms in TERMS.values()], torch.tensor([1.0, 1.0, -3.0])

    def predict(rows: torch.Tensor) -> torch.Tensor:
        plausible, preferred, several = (
            torch.sigmoid(matrix.index_select(0, rows) @ slope + constant).T
            for matrix, slope, constant in zip(centred, slopes, constants, strict=True)
        )
        return combined(plausible[0], preferred, several)

    signs = [torch.tensor(list(terms.values())) for terms in TERMS.values()]
    parameters = [(slope, sign, OF_TERMS) for slope, sign in zip(slopes, signs, strict=True)]
    descend(rng, predict, [*parameters, (constants, 0, 0)], (labels, amounts), steps, rate=0.08)
    return {
        factor: {
            name: round(float(weight), 4)
            for name, weight in zip(
                [CONSTANT, *terms], [constant - slope.numpy() @ mean, *slope], strict=True
            )
        }
        for (factor, terms), slope, constant, mean in zip(
            TERMS.items(), slopes, constants, means, strict=True
        )
    }


def _standardising(inputs: Scores, weights: Scores) -> Scores:
    """The linear map that centres each signal where a pair has it, and gives all a like spread."""
    count, scaling = len(SIGNALS), np.eye(inputs.shape[1], dtype=np.float32)
    for place, name in enumerate(SIGNALS):
        present = weights * inputs[:, count + place] + 1e-30
        mean = np.average(inputs[:, place], weights=present)
        spread = max(2 * np.sqrt(np.average((inputs[:, place] - mean) ** 2, weights=present)), 0.2)
        scaling[[place, count + place], place] = 1 / spread, -mean / spread * (name not in ONLY_IN_FAVOUR)
    return scaling


def _matrix(columns: Columns, terms: Iterable[str], height: int) -> Scores:
    return np.column_stack([np.broadcast_to(np.float32(term(name, columns)), height) for name in terms])
