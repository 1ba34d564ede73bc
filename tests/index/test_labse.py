"""LaBSE in 8 bits, against the published model."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import onnx
import pytest
from huggingface_hub import hf_hub_download
from hypothesis import given, settings
from hypothesis import strategies as st
from tokenizers import Tokenizer

from graphkin.index.encoders import MULTILINGUAL, REVISIONS, load_transformer
from graphkin.index.labse import LabseEncoder
from graphkin.index.labse.layers import GRAPH
from graphkin.index.labse.vocabulary import MOST_TOKENS, Vocabulary
from training.bert_layer import layer

TEXTS = [
    "Löffel",
    "Eisenbahnbrücke",
    "程序委员会",
    "Санкт-Петербург",
    "has a [SEP] reviewer",
    "",
    "x" * 101,
    "🦉",
]


@pytest.fixture(scope="module")
def encoder():
    return LabseEncoder(MULTILINGUAL, REVISIONS[MULTILINGUAL])


def test_the_vectors_are_nearly_those_of_sentence_transformers(encoder):
    texts = [*TEXTS, "a very long name " * 80]
    published = load_transformer(MULTILINGUAL).encode(texts, batch_size=1)
    assert (encoder.encode(texts) * published).sum(axis=1).min() > 0.98


def test_a_vector_does_not_depend_on_the_other_texts(encoder):
    texts = ["horse", "spoon", "Pferd", *TEXTS]
    alone = np.concatenate([encoder.encode([text]) for text in texts])
    assert encoder.encode(texts) == pytest.approx(alone, abs=1e-6)
    assert encoder.encode([]).shape == (0, alone.shape[1])


def test_the_tokens_in_use_cut_a_text_as_the_whole_vocabulary_does():
    listed, built = (
        hf_hub_download(MULTILINGUAL, file, revision=REVISIONS[MULTILINGUAL])
        for file in ("vocab.txt", "tokenizer.json")
    )
    vocabulary, whole = Vocabulary(Path(listed)), Tokenizer.from_file(built)
    whole.enable_truncation(MOST_TOKENS)

    @settings(max_examples=60, derandomize=True, deadline=None)
    @given(st.lists(st.lists(st.text() | st.sampled_from(TEXTS), max_size=3).map("".join), max_size=4))
    def check(texts):
        assert vocabulary.ids(texts) == [found.ids for found in whole.encode_batch(texts)]

    check()


def test_the_shipped_graph_is_what_its_source_compiles_to():
    assert onnx.load(GRAPH, load_external_data=False) == layer()


def test_the_runtime_starts_without_telemetry_and_the_variable_does_not_stay(tmp_path):
    (tmp_path / "onnxruntime.py").write_text(
        "import os\nprint(os.environ['ORT_DISABLE_TELEMETRY'])\ndisable_telemetry_events = print"
    )
    code = (
        "import os; from graphkin.index.labse.layers import load_runtime as load; load(); print(*os.environ)"
    )
    environment = {name: value for name, value in os.environ.items() if not name.startswith("ORT_")}
    done = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, env=environment, capture_output=True)
    assert done.stdout.startswith(b"1")
    assert b"ORT_" not in done.stdout
