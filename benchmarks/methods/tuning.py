"""SA-GAN on the bibliographic benchmark, beside a fixed α and random search at the same budget."""

import dataclasses
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import numpy as np
import polars as pl
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from benchmarks.harness import Case, print_table, read_track, total
from graphkin import api, text
from graphkin.api.tuning import plainest
from graphkin.graph import Graph
from graphkin.index import Task
from graphkin.index.encoders import load_encoder
from graphkin.index.trigrams import trigram_bag
from graphkin.index.vectors import Bag, Space
from graphkin.methods.sagan import Objective, Parameters, Point, Search, search
from graphkin.methods.tuning.answers import Answers, as_scores, held_out
from graphkin.methods.tuning.replay import Replay, sole_best
from graphkin.results.evaluation import Scores

# The pairs that one of the four measures puts this high for their source are the candidates.
SHORTLIST = 5
# The budget of every search, and how often each task is split and searched.
EVALUATIONS, SEEDS = 1500, 3
PARTS = ("training", "held-out")
PAPER, ENGINE = "the paper's four measures", "graphkin's signals"


class WeightedSum:
    """The paper's own form: a weighted sum of four similarities, a threshold, and greedy selection."""

    def __init__(self, pairs: pl.DataFrame, answers: Answers) -> None:
        self._similarities = pairs.drop("source", "target").to_numpy()
        self._ends = [pairs[side].rank("dense").to_numpy() for side in ("source", "target")]
        self._marks, self._expected = answers.marks(pairs), len(answers.equivalences)

    def __call__(self, point: Point) -> Scores:
        scores = np.einsum("ij,j", self._similarities, point[:-1])
        rows, counts = np.flatnonzero(scores >= point[-1]), np.zeros(2)
        while len(kept := rows[np.all([sole_best(side[rows], scores[rows]) for side in self._ends], axis=0)]):
            counts += self._marks[:, kept].sum(axis=1)
            for side in self._ends:
                rows = rows[np.bincount(side[kept], minlength=len(side) + 1)[side[rows]] == 0]
        return as_scores(np.append(counts, self._expected))


def normalised(point: Point) -> Point:
    """With weights that add up to one."""
    return np.append(point[:-1] / max(point[:-1].sum(), 1e-9), point[-1])


def four_measures(task: Task) -> pl.DataFrame:
    """Pairs of IRIs of the same kind, with their trigram, edit, semantic and TF-IDF similarity."""
    graphs = [index.graph for index in task.indexes]
    names = [text.spelling(text.fold(text.readable(graph.labels))) for graph in graphs]
    trigrams = Space.of(*map(trigram_bag, names))
    sizes = np.add.outer(trigrams.source.sum(axis=1), trigrams.target.sum(axis=1))
    documents = Space.of(*map(_documents, graphs)).tfidf()
    these, those = (load_encoder("auto").encode(side.to_list()) for side in names)
    measures = {
        "trigrams": 2 * (trigrams.source @ trigrams.target.T).toarray() / sizes.clip(1),
        "edits": cdist(names[0].to_list(), names[1].to_list(), scorer=Levenshtein.normalized_similarity),
        "meaning": (these @ those.T).clip(0, 1),
        "documents": (documents.source @ documents.target.T).toarray(),
    }
    source, target = (graph.entities.filter("matchable").select("id", "iri", "kind") for graph in graphs)
    pairs = source.join(target, on="kind")
    at = pairs["id"].to_numpy(), pairs["id_right"].to_numpy()
    pairs = pairs.select(source="iri", target="iri_right", **{name: m[at] for name, m in measures.items()})
    places = (pl.col(name).rank("max", descending=True).over("source") for name in measures)
    return pairs.filter(pl.min_horizontal(places) <= SHORTLIST)


def _documents(graph: Graph) -> Bag:
    comments = graph.values.filter(role="definition")
    entities = pl.concat([graph.entities["id"], comments["entity"]])
    words = text.words(text.fold(pl.concat([text.readable(graph.labels), comments["text"]])))
    return Bag.of(entities.gather(words["row"]), words["word"], len(graph))


def searches(
    objective: Objective, start: Point, seed: int, project: Callable[[Point], Point]
) -> dict[str, Point]:
    """The best point of each way to search, from the same start."""
    parameters = Parameters(evaluations=EVALUATIONS, epochs=EVALUATIONS)
    variants = {
        "SA-GAN": parameters,
        "α fixed at 0.5": dataclasses.replace(parameters, alpha_margin=0),
        "SA-GAN, unscaled energy": dataclasses.replace(parameters, energy_scale=1),
    }
    found = {name: search(objective, start, each, seed, project).best for name, each in variants.items()}
    blind, random = Search(objective, parameters, start), np.random.default_rng(seed)
    blind.score(start)
    while not blind.over:
        blind.score(project(random.random(len(start))))
    return found | {"random search": blind.best}


def tuned(case: Case) -> dict[tuple[str, str, str, int], Scores]:
    """The scores of one task, by form, search, part of the pairs and seed."""
    run = api.run(api.prepare(case.source, case.target))
    pairs, answers = four_measures(run.task), Answers.of(case.expected(), run.alignment(), case.partial)
    listed = case.scope.read_text(encoding="utf-8").split("\n") if case.scope else None
    in_scope = pl.col("source").is_in(listed) if listed else pl.lit(True)
    scores: dict[tuple[str, str, str, int], Scores] = {}
    for seed in range(SEEDS):
        held = held_out([answers], pl.Series(dtype=pl.String), seed)
        parts = [answers.only(in_scope & ~held), answers.only(in_scope & held)]
        sums = [WeightedSum(pairs, part) for part in parts]
        replays = [Replay([run], [part]) for part in parts]
        start = normalised(np.random.default_rng(seed).random(5))
        paper = {"equal weights, threshold 0.5": normalised(np.full(5, 0.5))}
        paper |= searches(sums[0], start, seed, normalised)
        own = searches(replays[0], replays[0].start, seed, lambda point: point)
        own = {name: plainest(replays[0], point, 0.5) for name, point in own.items()}
        for at, part in enumerate(PARTS):
            scores |= {(PAPER, name, part, seed): sums[at](point) for name, point in paper.items()}
            scores[ENGINE, "the default", part, seed] = as_scores(parts[at].counts(run.alignment()))
            scores |= {(ENGINE, name, part, seed): replays[at](point) for name, point in own.items()}
    return scores


def report(tracks: Path) -> None:
    results = [tuned(case) for case in read_track(tracks, "biblio")]
    f1s = defaultdict(list)
    for key in results[0]:
        f1s[key[:3]].append(total(scores[key] for scores in results).f1)
    rows = [
        {
            "form": form,
            "search": name,
            "training F1": float(np.mean(f1s[form, name, "training"])),
            "held-out F1": float(np.mean(held)),
            "lowest": min(held),
            "highest": max(held),
        }
        for (form, name, part), held in f1s.items()
        if part == "held-out"
    ]
    print_table(rows, f"Tuning each biblio task: {EVALUATIONS:,} evaluations, mean of {SEEDS} seeds")
