"""Rebuilds the built-in encoder's data from the wheel of WordLlama: `python -m training.token_vectors`."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import numpy as np
from safetensors.numpy import load

from graphkin.index.encoders import TOKEN_DATA

# The data are the same in every wheel of a release, so one is named that exists.
WHEEL = ["wordllama==0.4.0.post1", "--python-version=3.11", "--platform=win_amd64", "--only-binary=:all:"]
TOKENIZER = "wordllama/tokenizers/l2_supercat_tokenizer_config.json"
WEIGHTS = "wordllama/weights/l2_supercat_256.safetensors"


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        download = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--dest", folder]
        subprocess.run([*download, *WHEEL], check=True)
        with ZipFile(next(Path(folder).glob("*.whl"))) as wheel:
            tokenizer, weights = json.loads(wheel.read(TOKENIZER)), load(wheel.read(WEIGHTS))
    rows = keep_lower_case(tokenizer)
    vectors = weights["embedding.weight"][rows].astype(np.float32)
    scales = np.abs(vectors).max(axis=1) / np.iinfo(np.int8).max
    np.save(TOKEN_DATA / "vectors.npy", np.rint(vectors / scales[:, None]).astype(np.int8))
    np.save(TOKEN_DATA / "scales.npy", scales)
    compact = json.dumps(tokenizer, ensure_ascii=False, separators=(",", ":"))
    (TOKEN_DATA / "tokenizer.json").write_bytes(compact.encode())


def keep_lower_case(tokenizer: dict[str, Any]) -> list[int]:
    """Drop the tokens that a text in lower case never has. Returns the former ids of the others."""
    model = tokenizer["model"]
    tokens = sorted(model["vocab"], key=model["vocab"].get)
    kept = [token for token in tokens if token == token.lower() or token.startswith("<0x")]
    rows = [model["vocab"][token] for token in kept]
    model["vocab"] = {token: number for number, token in enumerate(kept)}
    model["merges"] = [merge for merge in model["merges"] if merge == merge.lower()]
    return rows


if __name__ == "__main__":
    main()
