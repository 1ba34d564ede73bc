"""Compiles bert_layer.onnxtxt to the file that ONNX Runtime reads: python -m training.bert_layer

That spares users the onnx package, which takes longer to import than a small input takes to encode.
"""

from pathlib import Path

from onnx import ModelProto, StringStringEntryProto, TensorProto, parser

from graphkin.index.labse.layers import GRAPH, NORMALISATIONS, PRODUCTS

WIDTH, WIDE = 768, 3072


def layer() -> ModelProto:
    """With the type and shape of each weight, whose numbers are given when a session starts."""
    model = parser.parse_model(Path(__file__).with_suffix(".onnxtxt").read_text(encoding="utf-8"))

    def declare(name: str, kind: int, *shape: int) -> None:
        elsewhere = [StringStringEntryProto(key="location", value="checkpoint")]
        model.graph.initializer.add(
            name=name, data_type=kind, dims=shape, data_location=TensorProto.EXTERNAL, external_data=elsewhere
        )

    for name in PRODUCTS:
        inputs, outputs = (WIDE if name == wide else WIDTH for wide in ("narrow", "widen"))
        declare(f"{name}_weights", TensorProto.INT8, inputs, outputs)
        for part in ("scales", "bias"):
            declare(f"{name}_{part}", TensorProto.FLOAT, outputs)
    for name in NORMALISATIONS:
        for part in ("gain", "shift"):
            declare(f"{name}_{part}", TensorProto.FLOAT, WIDTH)
    return model


if __name__ == "__main__":
    GRAPH.write_bytes(layer().SerializeToString())
