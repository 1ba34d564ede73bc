"""Gradient descent under constraints of sign."""

from collections.abc import Callable, Sequence

import torch
from numpy.random import Generator

from graphkin.index.vectors import Scores

# A budget: the rows of a step.
BATCH = 1024


def descend(
    rng: Generator,
    predict: Callable[[torch.Tensor], torch.Tensor],
    parameters: Sequence[tuple[torch.Tensor, torch.Tensor | int, float]],
    answers: tuple[Scores, Scores],
    steps: int,
    rate: float,
) -> None:
    """Minimise with Adam the log loss of the chances that `predict` gives some rows.

    Each parameter comes with its signs and its weight decay. After a step, a wrong sign is set to zero.
    `answers` are the labels and the weights of the rows.
    """
    labels, weights = map(torch.tensor, answers)
    # The loss is by right pair, whatever number of hopeless candidates there are.
    weights /= (weights * labels).mean()
    groups = [{"params": [each.requires_grad_()], "weight_decay": decay} for each, _, decay in parameters]
    optimiser = torch.optim.Adam(groups, rate, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, steps)
    for rows in torch.tensor(rng.integers(0, len(labels), (steps, BATCH))):
        optimiser.zero_grad()
        # One answer in a thousand is taken to be wrong, or a few of those would bend the whole fit.
        chances = 0.001 + 0.998 * predict(rows)
        torch.nn.functional.binary_cross_entropy(chances, labels[rows], weights[rows]).backward()
        optimiser.step()
        schedule.step()
        with torch.no_grad():
            for each, signs, _ in parameters:
                each.mul_(each * signs >= 0)
    for each, _, _ in parameters:
        each.requires_grad_(False)
