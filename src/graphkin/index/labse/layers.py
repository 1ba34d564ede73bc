"""The layers of a BERT, with their weights rounded to whole numbers, run by ONNX Runtime."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from graphkin.imports import import_cleanly
from graphkin.index.vectors import Scores

# Compiled from training/bert_layer.onnxtxt.
GRAPH = Path(__file__).with_name("layer.onnx")
# The names in that graph, and those in a checkpoint.
PRODUCTS = {
    "query": "attention.self.query",
    "key": "attention.self.key",
    "value": "attention.self.value",
    "mix": "attention.output.dense",
    "widen": "intermediate.dense",
    "narrow": "output.dense",
}
NORMALISATIONS = {"first": "attention.output.LayerNorm", "second": "output.LayerNorm"}
# AVX2 adds two products of a byte and a weight in 16 bits, which larger weights would overflow.
LARGEST_WEIGHT = 64


def load_runtime() -> Any:
    """ONNX Runtime. Its published builds send telemetry unless this variable is set when they start."""
    runtime = import_cleanly("onnxruntime", ORT_DISABLE_TELEMETRY="1")
    runtime.disable_telemetry_events()
    return runtime


class Layer:
    """One layer of a checkpoint. It uses one core, and several threads may call it at once."""

    def __init__(self, runtime: Any, checkpoint: Path, number: int) -> None:
        weights = _weights(checkpoint, f"encoder.layer.{number}")
        values = [runtime.OrtValue.ortvalue_from_numpy(each) for each in weights.values()]
        options = runtime.SessionOptions()
        options.add_external_initializers(list(weights), values)
        options.intra_op_num_threads = 1
        # Each layer would keep an arena of its own.
        options.enable_cpu_mem_arena = options.enable_mem_pattern = False
        self._session = runtime.InferenceSession(GRAPH, options, ["CPUExecutionProvider"])

    def __call__(self, states: Scores, wanted: int) -> Scores:
        """From the states of texts by tokens, the next states of each text's first `wanted` tokens."""
        return np.asarray(self._session.run(None, {"states": states, "wanted": np.array([wanted])})[0])


def _weights(checkpoint: Path, layer: str) -> dict[str, NDArray[Any]]:
    from safetensors import safe_open

    found = {}
    with safe_open(checkpoint, "numpy") as file:
        for name, stored in PRODUCTS.items():
            weights = file.get_tensor(f"{layer}.{stored}.weight")
            scales = np.maximum(weights.max(axis=1), -weights.min(axis=1)) / LARGEST_WEIGHT
            found[f"{name}_weights"] = np.rint(weights / scales[:, None]).astype(np.int8).T.copy()
            found[f"{name}_scales"] = scales
            found[f"{name}_bias"] = file.get_tensor(f"{layer}.{stored}.bias")
        for name, stored in NORMALISATIONS.items():
            found[f"{name}_gain"] = file.get_tensor(f"{layer}.{stored}.weight")
            found[f"{name}_shift"] = file.get_tensor(f"{layer}.{stored}.bias")
    return found
