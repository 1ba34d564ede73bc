"""SA-GAN (doi:10.1007/978-3-031-43950-6_31): annealing for an F-measure whose balance an adversary sets.

The generator searches the unit cube for the point that scores best. The discriminator then shifts the
measure towards whichever of precision and recall is worse, so that the generator must repair it.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from graphkin.methods.parameters import Amount, Between, Count, Share
from graphkin.results.evaluation import Scores

Point = NDArray[np.float64]
Objective = Callable[[Point], Scores]

# The discriminator starts this far from the balance that is wanted: at the paper's 0.51 for F1.
FIRST_SHIFT = 0.01
# A budget of evaluations is spread over at least this many epochs, so that the discriminator has its turns.
FEWEST_EPOCHS = 4


@dataclass(frozen=True)
class Parameters:
    """What can be set under [parameters.sagan]. The numbers are the paper's unless said otherwise."""

    balance: Share = 0.5
    """The α of the measure that is wanted: 0 is recall, 0.5 is F1 and 1 is precision."""
    evaluations: Count | None = None
    """Stop after scoring this many points."""
    epochs: Count = 50
    proposals: Count = 9
    """For each temperature, or fewer if the budget is small. The paper has 99."""
    hottest: Annotated[float, Between(1e-9)] = 200
    coldest: Annotated[float, Between(1e-9)] = 100
    cooling: Annotated[float, Between(0.01, 0.9999)] = 0.98
    patience: Count = 30
    """An epoch ends after this many temperatures in a row that bring nothing better."""
    energy_scale: Amount = 10_000
    """At the paper's 1, these temperatures accept 99% of all moves."""
    noise: Share = 0.1
    """The deviation of a move in each coordinate."""
    alpha_margin: Share = 0.05
    """How far α may stray from `balance`. At 0 there is no discriminator."""
    alpha_steps: Count = 11
    alpha_rate: Amount = 0.01


def f_measure(scores: Scores, alpha: float) -> float:
    """The harmonic mean of precision, weighted by `alpha`, and recall.

    >>> [f_measure(Scores(correct=2, judged=2, expected=8), alpha) for alpha in (0, 0.5, 1)]
    [0.25, 0.4, 1.0]
    """
    return scores.correct / (alpha * scores.judged + (1 - alpha) * scores.expected) if scores.correct else 0.0


def discriminate(scores: Scores, alpha: float, parameters: Parameters) -> float:
    """The α after gradient descent on the measure of these scores."""
    if not scores.correct:
        return alpha
    p, r = scores.precision, scores.recall
    for _ in range(parameters.alpha_steps):
        slope = -r * p * (r - p) / (alpha * r + (1 - alpha) * p) ** 2
        alpha = _allowed(alpha - parameters.alpha_rate * slope, parameters)
    return alpha


@dataclass
class Search:
    """Scores points, and keeps the one that is best at the `balance` that is wanted."""

    objective: Objective
    parameters: Parameters
    best: Point
    history: list[float] = field(default_factory=list)
    """The best measure so far, after each evaluation."""
    alphas: list[float] = field(default_factory=list)
    """The α of each epoch."""

    def score(self, point: Point) -> Scores:
        scores = self.objective(point)
        merit = f_measure(scores, self.parameters.balance)
        if not self.history or merit > self.history[-1]:
            self.best = point
        self.history.append(max([merit, *self.history[-1:]]))
        return scores

    @property
    def over(self) -> bool:
        return len(self.history) >= (self.parameters.evaluations or math.inf) or 1 in self.history[-1:]


def search(
    objective: Objective,
    start: Point,
    parameters: Parameters,
    seed: int = 0,
    project: Callable[[Point], Point] = lambda point: point,
) -> Search:
    """Alternate the generator and the discriminator. `project` puts each move back among the valid points.

    >>> def near_a_fifth(point):
    ...     return Scores(round(100 - 100 * abs(point[0] - 0.2)), 100, 100)
    >>> search(near_a_fifth, np.array([0.9]), Parameters()).best.round(1)
    array([0.2])
    """
    random = np.random.default_rng(seed)

    def move(point: Point) -> Point:
        return project((point + random.normal(0, parameters.noise, len(point))).clip(0, 1))

    state = Search(objective, parameters, start)
    point, scores = start, state.score(start)
    alpha = _allowed(parameters.balance + FIRST_SHIFT, parameters)
    while not state.over and len(state.alphas) < parameters.epochs:
        state.alphas.append(alpha)
        point, scores = _anneal(state, (point, scores), alpha, move, random)
        alpha = discriminate(scores, alpha, parameters)
    return state


def _anneal(
    state: Search,
    best: tuple[Point, Scores],
    alpha: float,
    move: Callable[[Point], Point],
    random: np.random.Generator,
) -> tuple[Point, Scores]:
    """One epoch of the generator, from the `best` point so far to the best that it sees at this α."""
    parameters = state.parameters
    point, stale = best[0], 0
    merit = record = f_measure(best[1], alpha)
    for temperature, proposals in _schedule(parameters):
        stale += 1
        for _ in range(proposals):
            if state.over:
                return best
            proposal = move(point)
            scores = state.score(proposal)
            proposed = f_measure(scores, alpha)
            rise = (merit - proposed) * parameters.energy_scale
            if rise <= 0 or random.random() < math.exp(-rise / temperature):
                point, merit = proposal, proposed
            if proposed > record:
                best, record, stale = (proposal, scores), proposed, 0
        if stale >= parameters.patience:
            break
    return best


def _schedule(parameters: Parameters) -> Iterator[tuple[float, int]]:
    """Each temperature of an epoch with its number of moves. A short epoch cools as far as a full one."""
    temperatures = list(_temperatures(parameters))
    moves = parameters.proposals * len(temperatures)
    if parameters.evaluations:
        moves = min(moves, math.ceil(parameters.evaluations / min(FEWEST_EPOCHS, parameters.epochs)))
    counts = np.diff(np.arange(len(temperatures) + 1) * moves // len(temperatures)).tolist()
    return ((each, count) for each, count in zip(temperatures, counts, strict=True) if count)


def _temperatures(parameters: Parameters) -> Iterator[float]:
    temperature = max(parameters.hottest, parameters.coldest)
    while temperature >= parameters.coldest:
        yield temperature
        temperature *= parameters.cooling


def _allowed(alpha: float, parameters: Parameters) -> float:
    balance, margin = parameters.balance, parameters.alpha_margin
    return min(max(alpha, balance - margin, 0), balance + margin, 1)
