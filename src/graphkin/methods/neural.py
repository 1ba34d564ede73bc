"""What the trained methods share: torch on the best device, seeded, and small helpers around it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import pairwise

import numpy as np
import torch
from scipy.sparse import csr_array

from graphkin.index.vectors import Ids, Scores

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Make the random steps of a block repeatable, and leave the caller's generator as it was."""
    with torch.random.fork_rng():
        torch.manual_seed(seed)
        yield


def tensor(array: Scores | Ids) -> torch.Tensor:
    """A copy on the device, in the types that torch computes and indexes with."""
    whole = np.issubdtype(array.dtype, np.integer)
    return torch.from_numpy(array.astype(np.int64 if whole else np.float32)).to(DEVICE)


def sparse_tensor(matrix: csr_array) -> torch.Tensor:
    """The same matrix on the device."""
    entries = matrix.tocoo()
    where = tensor(np.stack(entries.coords))
    return torch.sparse_coo_tensor(
        where, tensor(entries.data), matrix.shape, check_invariants=True
    ).coalesce()


def array(values: torch.Tensor) -> Scores:
    """Back from the device."""
    return values.detach().cpu().numpy()


def dense_layers(widths: tuple[int, ...], activation: Callable[[], torch.nn.Module]) -> torch.nn.Sequential:
    """Linear layers through these widths, with the activation between them."""
    layers = [part for pair in pairwise(widths) for part in (torch.nn.Linear(*pair), activation())]
    return torch.nn.Sequential(*layers[:-1]).to(DEVICE)


def batches(count: int, size: int, epochs: int) -> Iterator[Ids]:
    """The row numbers of each step of training, shuffled anew for each epoch."""
    for _ in range(epochs):
        yield from np.split(torch.randperm(count).numpy(), range(size, count, size))


def descend(optimiser: torch.optim.Optimizer, loss: torch.Tensor) -> None:
    """One step of training."""
    optimiser.zero_grad()
    torch.autograd.backward(loss)
    optimiser.step()
