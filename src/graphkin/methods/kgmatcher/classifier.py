"""The instance matcher: each graph's classifier labels the other's instances, and the labels are votes."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl
import torch
from scipy.sparse import csr_array

from graphkin.index.encoders import SMALL_TRANSFORMER, load_transformer
from graphkin.index.names import word_key
from graphkin.index.vectors import Scores
from graphkin.methods.kgmatcher.parameters import Parameters
from graphkin.methods.neural import DEVICE, array, batches, dense_layers, descend, seeded, tensor
from graphkin.methods.word_vectors import word_vectors

# Small graphs get more epochs, since a net learns next to nothing in fewer steps than this.
LEAST_STEPS = 200
# Names labelled at once; their scores for ten thousand classes take 40 MB.
BLOCK = 1024

Features = Callable[[pl.Series, Scores], torch.Tensor]


@dataclass(frozen=True, eq=False)
class Examples:
    """The instance names of one graph, numbered by content so that no id steers the training."""

    texts: pl.Series
    vectors: Scores
    classes: pl.DataFrame
    """Each `class` with its `label`. Classes with the same instances share one, and so stay tied."""
    members: csr_array
    """Texts by labels."""

    @classmethod
    def of(cls, instances: pl.DataFrame, model: str) -> Self:
        texts = instances["text"].unique().sort()
        contents = instances.group_by("class").agg(content=word_key(pl.col("text")).sum())
        classes = contents.select("class", label=pl.col("content").rank("dense") - 1)
        labelled = instances.join(classes.unique("label"), on="class")
        where = texts.search_sorted(labelled["text"]).to_numpy(), labelled["label"].to_numpy()
        members = csr_array((np.ones(len(labelled), np.float32), where))
        return cls(texts, word_vectors(texts, model), classes, members)


def votes(
    source: pl.DataFrame, target: pl.DataFrame, parameters: Parameters, model: str, seed: int
) -> pl.DataFrame:
    """Pairs of classes with the mean, over both directions, of their `share` of the votes.

    `votes` is the same mean, with zero for a direction in which the pair did not win.
    """
    transformer = parameters.classifier == "transformer" and model != "none"
    model = SMALL_TRANSFORMER if transformer and model == "auto" else model
    examples = {"source": Examples.of(source, model), "target": Examples.of(target, model)}
    directions = []
    for judge, voter in (("source", "target"), ("target", "source")):
        with seeded(seed):
            classifier = _train(examples[judge], parameters, model if transformer else None)
        shares = _shares(classifier, examples[judge], examples[voter])
        directions.append(shares.rename({"judge": judge, "voter": voter}))
    return (
        pl.concat(directions, how="diagonal")
        .group_by("source", "target")
        .agg(pl.col("share", "votes").sum() / 2)
    )


def _train(examples: Examples, parameters: Parameters, transformer: str | None) -> Features:
    """A softmax head on the transformer, or else the dense net."""
    width = examples.vectors.shape[1]
    widths = (width, *(() if transformer else parameters.layers), examples.members.shape[1])
    head = dense_layers(widths, torch.nn.ReLU)
    # With few examples, a random start would still show in the votes.
    for start in head[-1].parameters():
        torch.nn.init.zeros_(start)

    def fit(features: Features, weights: list[torch.nn.Parameter], rate: float, epochs: int) -> Features:
        optimiser = torch.optim.Adam(weights, rate)

        def classify(texts: pl.Series, vectors: Scores) -> torch.Tensor:
            # Inputs of unit variance, not unit length, are what the learning rate expects.
            scores: torch.Tensor = head(features(texts, vectors) * width**0.5)
            return scores

        for rows in batches(len(examples.texts), parameters.batch, epochs):
            scores = classify(examples.texts.gather(rows), examples.vectors[rows])
            labels = tensor(examples.members[rows].toarray())
            descend(optimiser, torch.nn.functional.cross_entropy(scores, labels))
        return classify

    epochs = max(parameters.epochs, LEAST_STEPS // -(-len(examples.texts) // parameters.batch))
    frozen = fit(lambda _, vectors: tensor(vectors), [*head.parameters()], parameters.learning_rate, epochs)
    fine_tune = DEVICE.type == "cuda" if parameters.fine_tune is None else parameters.fine_tune
    if not (transformer and fine_tune):
        return frozen
    features, encoder = _trainable(transformer)
    weights = [*head.parameters(), *encoder.parameters()]
    tuned = fit(features, weights, parameters.fine_tune_rate, parameters.fine_tune_epochs)
    encoder.eval()
    return tuned


def _trainable(model: str) -> tuple[Features, torch.nn.Module]:
    """A copy of the model to train, since the engine's is shared."""
    from sentence_transformers.util import batch_to_device

    encoder = load_transformer(model, device=str(DEVICE)).train()

    def features(texts: pl.Series, _: Scores) -> torch.Tensor:
        tokens = batch_to_device(encoder.preprocess(texts.to_list()), DEVICE)
        return torch.nn.functional.normalize(encoder(tokens)["sentence_embedding"])

    return features, encoder


def _shares(classifier: Features, judge: Examples, voters: Examples) -> pl.DataFrame:
    """For each `voter` class, the `share` of its instances that the classifier puts in each `judge` class."""
    blocks = [slice(start, start + BLOCK) for start in range(0, len(voters.texts), BLOCK)]
    with torch.no_grad():
        best = torch.cat([classifier(voters.texts[rows], voters.vectors[rows]).argmax(1) for rows in blocks])
    members = voters.members.tocoo()
    ballots = pl.DataFrame({"label": members.col, "choice": array(best)[members.row]}).cast(pl.UInt32)
    share = pl.col("len") / pl.col("len").sum().over("label")
    return (
        ballots.group_by("label", "choice")
        .len()
        .with_columns(share=share)
        .with_columns(votes=pl.col("share") * (pl.col("len") == pl.col("len").max().over("label")))
        .join(voters.classes.rename({"class": "voter"}), on="label")
        .join(judge.classes.rename({"class": "judge"}), left_on="choice", right_on="label")
    )
