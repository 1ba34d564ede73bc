from pathlib import Path
from statistics import mean

import numpy as np
import pytest

from graphkin import pipeline
from graphkin.model.scorer import Scorer
from training.cases import FILES, read_cases
from training.course import examples_of, record_track
from training.examples import folds_of
from training.fitting import fit, untrained


@pytest.fixture(scope="module")
def rounds():
    tracks = "written lists", "written terms", "made-up lists"
    return [each for track in tracks for each in record_track(Path(), track, untrained(), 0, rough=True)]


def test_one_seed_gives_one_file(rounds):
    first, again, other = (fit(rounds, seed, steps=20).to_json() for seed in (1, 1, 2))
    assert first == again != other


def test_a_trained_scorer_does_better_on_fresh_tasks(rounds):
    def mean_f1(scorer):
        scores = []
        for example in examples_of(Path(), "written ontologies", seed=1, rough=True):
            labels = example.labels(pipeline.run(example.task(), scorer=scorer).kept)
            scores.append((2 * labels.sum() + 1) / (labels.count() + len(example.expected) + 1))
        return mean(scores)

    assert mean_f1(Scorer.from_json(fit(rounds, 0, steps=400).to_json())) > mean_f1(untrained()) + 0.05


@pytest.mark.parametrize("track", FILES)
def test_each_written_task_has_answers_for_all_its_entities(track):
    for case in read_cases(np.random.default_rng(0), track):
        for graph, side in ((case.source, "source"), (case.target, "target")):
            named = case.reference[side].filter(case.reference[side] != "")
            assert not named.is_empty()
            assert not graph.ids(named).null_count()


def test_tracks_with_the_same_inputs_are_left_out_together():
    folds = folds_of(["anatomy", "food", "species", "tables", "citations", "web"], 4)
    assert sorted(folds) == [["anatomy", "species"], ["food"], ["tables", "citations"], ["web"]]
