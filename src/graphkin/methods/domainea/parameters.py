"""The table [parameters.domainea] of the settings."""

from dataclasses import dataclass
from typing import Annotated, Literal

from graphkin.methods.parameters import Amount, Between, Count, Share


@dataclass(frozen=True)
class Parameters:
    """The paper's values where it states them."""

    filter_attributes: Literal["all", "single"] | tuple[str, ...] = "all"
    """What the filter reads: all but the name, the single-valued ones as in the paper, or those named."""
    graph_attributes: Literal["all", "multiple"] | tuple[str, ...] = "multiple"
    """What the networks read. Where no attribute is multi-valued, they read all."""
    balance: bool = True
    """In the networks, each attribute of an entity weighs the same, however many values it has."""
    most_entities: Count = 50_000
    """The filter compares all pairs, and the networks hold the whole graph in memory."""

    embedding: Literal["autoencoder", "ctt", "hybrid"] = "autoencoder"
    candidates: Count = 100
    sif: Annotated[float, Between(1e-9)] = 0.001
    """A word that makes up this share of all words counts half."""
    hidden_width: Count = 300
    tuple_width: Count = 150
    tuple_epochs: Count = 50
    tuple_batch: Count = 256
    synthetic_pairs: Count = 5
    """The matches, and the non-matches, that cross-tuple training makes of each tuple."""
    perturbation: Share = 0.4
    """The largest share of its words that a tuple loses in a synthetic match."""

    aggregators: Literal["both", "structure", "attention"] = "both"
    width: Count = 128
    layers: Count = 3
    heads: Count = 4
    slope: Share = 0.2
    dropout: Share = 0.1
    adjacency: Literal["plain", "printed"] = "plain"
    """The paper prints a matrix that is normalised twice."""
    loss: Literal["margin", "bare"] = "margin"
    """The paper's bare loss is least for constant embeddings, so a margin loss is added."""
    margin: Amount = 1.0
    negatives: Count = 5
    epochs: Annotated[int, Between(0)] = 100
    learning_rate: Share = 0.001
    mapping: bool = True
    ridge: Amount = 1.0
    """How hard the mapping is pulled towards the identity."""
