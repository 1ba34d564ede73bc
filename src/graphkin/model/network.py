"""A neural network with one hidden layer, which is monotone in each input whose weights share a sign.

Its units are convex, concave or bounded, and all rise with their input, as in Runje and Shankaranarayana,
"Constrained Monotonic Neural Networks" (2023).
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from math import ceil
from typing import Any, Self

import numpy as np

from graphkin.execution.threads import parallel_map
from graphkin.index.vectors import Scores

# Budgets. The hidden layer of a block of rows stays in the cache. It is a stack of products that are too
# small for the threads of BLAS, which take longer to wake than to work. Many blocks get threads of their own.
BLOCK, PRODUCT_ROWS, THREADED_BLOCKS = 4096, 64, 8


@dataclass(frozen=True, eq=False)
class Network:
    """`clip(inputs @ weights + bias, lower, upper) @ output`. In training the arrays are torch's."""

    inputs: tuple[str, ...]
    weights: Any
    bias: Any
    lower: Any
    upper: Any
    output: Any

    @classmethod
    def of(cls, stored: Mapping[str, Any]) -> Self:
        """From the form that `stored` gives."""
        weights = stored["weights"]
        arrays = list(weights.values()), *(stored[name] for name in ("bias", "lower", "upper", "output"))
        return cls(tuple(weights), *(np.array(array, np.float32) for array in arrays))

    def stored(self) -> dict[str, Any]:
        """As lists of numbers, with the weights of each input under its name."""
        lists = {
            name: np.asarray(getattr(self, name), float).round(5).tolist()
            for name in ("weights", "bias", "lower", "upper", "output")
        }
        return lists | {"weights": dict(zip(self.inputs, lists["weights"], strict=True))}

    def forward(self, matrix: Any) -> Any:
        """The output for a matrix with a column for each of `inputs`."""
        return self._bounded(matrix @ self.weights + self.bias) @ self.output

    def _bounded(self, hidden: Any) -> Any:
        # One bound at a time is several times as quick as both at once.
        return hidden.clip(min=self.lower).clip(max=self.upper)

    def __call__(self, columns: Mapping[str, Scores | float], height: int) -> Scores:
        """The output for each row. An input is a column, or one number for all rows, or else zero."""
        narrow = self.given(columns)
        return narrow._in_blocks(narrow.forward, columns, height)

    def given(self, columns: Mapping[str, Scores | float]) -> Self:
        """The network over only the inputs that are columns, with the others taken into its bias."""
        varies = np.array([isinstance(columns.get(name), np.ndarray) for name in self.inputs])
        fixed = [0 if vary else columns.get(name, 0) for name, vary in zip(self.inputs, varies, strict=True)]
        inputs = tuple(name for name, vary in zip(self.inputs, varies, strict=True) if vary)
        bias = self.bias + np.array(fixed, np.float32) @ self.weights
        return type(self)(inputs, self.weights[varies], bias, self.lower, self.upper, self.output)

    def slopes(self, columns: Mapping[str, Scores | float], height: int) -> dict[str, Scores]:
        """For each input that is a column, the mean slope of the output on the way from zero to each row.

        Times the inputs, these are the integrated gradients of Sundararajan, Taly and Yan (2017), which sum
        to the change of the output.
        """
        narrow = self.given(columns)
        at_zero, paths = narrow._bounded(narrow.bias), (narrow.weights * self.output).T.copy()

        def of_rows(matrix: Scores) -> Scores:
            step = matrix @ narrow.weights
            rise = narrow._bounded(step + narrow.bias) - at_zero
            rise /= step + np.copysign(np.float32(1e-12), step)
            return np.asarray(rise @ paths)

        return dict(zip(narrow.inputs, narrow._in_blocks(of_rows, columns, height).T, strict=True))

    def _in_blocks(self, work: Callable[[Scores], Scores], columns: Mapping[str, Any], height: int) -> Scores:
        """What `work` makes of stacks of matrices with a column for each input, as one row for each row."""

        def block(start: int) -> Scores:
            rows = min(BLOCK, height - start)
            stack = ceil(rows / PRODUCT_ROWS), PRODUCT_ROWS
            matrix = np.zeros((len(self.inputs), stack[0] * stack[1]), np.float32)
            for column, name in zip(matrix, self.inputs, strict=True):
                column[:rows] = columns[name][start : start + rows]
            found = work(matrix.T.reshape(*stack, len(self.inputs)))
            return found.reshape(matrix.shape[1], *found.shape[2:])[:rows]

        blocks = [partial(block, start) for start in range(0, max(height, 1), BLOCK)]
        return np.concatenate(parallel_map(blocks, len(blocks) >= THREADED_BLOCKS))
