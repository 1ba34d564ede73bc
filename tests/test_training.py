from pathlib import Path

import pytest

from graphkin import pipeline
from graphkin.model.scorer import Scorer
from training.course import examples_of, record_track
from training.examples import folds_of
from training.fitting import fit, untrained

KIND = "made-up people"


@pytest.fixture(scope="module")
def rounds():
    return record_track(Path(), KIND, untrained(), seed=0, rough=True)


def test_one_seed_gives_one_file(rounds):
    first, again, other = (fit(rounds, seed, steps=20).to_json() for seed in (1, 1, 2))
    assert first == again != other


def test_a_trained_scorer_makes_fewer_mistakes_on_fresh_tasks(rounds):
    def mistakes(scorer):
        count = 0
        for example in examples_of(Path(), KIND, seed=1, rough=True):
            labels = example.labels(pipeline.run(example.task(), scorer=scorer).kept)
            count += labels.count() + len(example.expected) - 2 * labels.sum()
        return count

    assert mistakes(Scorer.from_json(fit(rounds, 0, steps=400).to_json())) < mistakes(untrained())


def test_tracks_with_the_same_inputs_are_left_out_together():
    folds = folds_of(["anatomy", "food", "species", "tables", "citations", "web"], 4)
    assert sorted(folds) == [["anatomy", "species"], ["food"], ["tables", "citations"], ["web"]]
