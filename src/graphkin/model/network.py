"""A neural network with one hidden layer, which is monotone in each input whose weights share a sign.

Its units are convex, concave or bounded, and all rise with their input, as in Runje and Shankaranarayana,
"Constrained Monotonic Neural Networks" (2023).
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from graphkin.index.vectors import Scores

# A budget: the hidden layer of this many rows stays in the cache.
BLOCK = 4096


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
        return (matrix @ self.weights + self.bias).clip(self.lower, self.upper) @ self.output

    def __call__(self, columns: Mapping[str, Scores | float], height: int) -> Scores:
        """The output for each row. An input is a column, or one number for all rows, or else zero."""
        narrow = self.given(columns)
        outputs = np.empty(height, np.float32)
        for start in range(0, height, BLOCK):
            outputs[start : start + BLOCK] = narrow.forward(narrow._matrix(columns, start, height))
        return outputs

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
        slopes = np.empty((len(narrow.inputs), height), np.float32)
        for start in range(0, height, BLOCK):
            step = narrow._matrix(columns, start, height) @ narrow.weights
            rise = (step + narrow.bias).clip(self.lower, self.upper) - narrow.bias.clip(
                self.lower, self.upper
            )
            rise /= step + np.copysign(np.float32(1e-12), step)
            slopes[:, start : start + BLOCK] = (narrow.weights * self.output) @ rise.T
        return dict(zip(narrow.inputs, slopes, strict=True))

    def _matrix(self, columns: Mapping[str, Any], start: int, height: int) -> Scores:
        matrix = np.empty((len(self.inputs), min(BLOCK, height - start)), np.float32)
        for row, name in zip(matrix, self.inputs, strict=True):
            row[:] = columns[name][start : start + BLOCK]
        return matrix.T
