"""Tuning, on catalogues where a curator is stricter than the default."""

import dataclasses
import random
import subprocess
import sys

import numpy as np
import polars as pl
import pytest
from lxml import etree

import graphkin
from graphkin import Alignment, GraphkinError, Settings, api
from graphkin.api.tuning import plainest, tune
from graphkin.methods.sagan import f_measure
from graphkin.methods.tuning.answers import Answers, held_out
from graphkin.methods.tuning.replay import Replay
from graphkin.results.evaluation import Scores

QUICK = {"model": "none", "evaluations": 300}
NOBODY = pl.Series(dtype=pl.String)


def catalogues(seed=0):
    """Forty equal names, which are the reference; twenty that differ by a word; and sixty unrelated ones."""
    rng = random.Random(seed)
    names = [" ".join("".join(rng.choices("bdfgklmnprtaeiou", k=6)) for _ in range(6)) for _ in range(180)]
    source = pl.DataFrame({"id": [f"s{n}" for n in range(120)], "name": names[:120]})
    similar = [name[:-6] + other[-6:] for name, other in zip(names[40:60], names[:20], strict=True)]
    target = pl.DataFrame({"id": [f"t{n}" for n in range(120)], "name": names[:40] + similar + names[120:]})
    return source, target, Alignment.of({"source": source["id"][:40], "target": target["id"][:40]})


SOURCE, TARGET, REFERENCE = catalogues()


def scores(settings, reference=REFERENCE, source=SOURCE, target=TARGET):
    found = graphkin.evaluate(graphkin.match(source, target, settings=settings), reference)
    return Scores(found.correct, found.judged, found.expected)


@pytest.fixture(scope="module")
def tuning():
    return tune(SOURCE, TARGET, REFERENCE, **QUICK)


@pytest.fixture(scope="module")
def run():
    return api.run(api.prepare(SOURCE, TARGET, model="none"))


def test_tuned_settings_beat_the_default_on_pairs_they_never_saw(tuning):
    assert tuning.improved
    assert tuning.tuned["held-out"].expected == 12
    assert tuning.tuned["held-out"].f1 > tuning.default["held-out"].f1
    source, target, reference = catalogues(seed=1)
    tuned, default = (
        scores(each, reference, source, target) for each in (tuning.settings, Settings(model="none"))
    )
    assert tuned.f1 > default.f1


def test_the_reported_scores_are_those_of_match_with_the_saved_file(tuning, tmp_path):
    tuning.save(tmp_path / "settings.toml")
    assert scores(tmp_path / "settings.toml") == tuning.tuned["all"]
    assert scores(Settings(model="none")) == tuning.default["all"]


def test_the_order_of_the_rows_does_not_matter(tuning):
    again = tune(SOURCE.reverse(), TARGET.reverse(), Alignment(REFERENCE.frame.reverse()), **QUICK)
    assert (again.settings, again.tuned) == (tuning.settings, tuning.tuned)


def test_the_search_never_sees_the_held_out_answers(tuning):
    held = held_out([Answers(REFERENCE.frame, partial=False)], NOBODY, seed=0)
    spoiled = REFERENCE.frame.with_columns(target=pl.when(held).then(pl.lit("t59")).otherwise("target"))
    other = tune(SOURCE, TARGET, Alignment(spoiled), partial=False, **QUICK)
    assert other.history == tuning.history
    assert other.tuned["held-out"].correct == 0


def test_settings_that_fail_on_the_held_out_pairs_are_not_kept():
    # Here the held-out sources alone are matched leniently, which strict settings then miss.
    lenient = Alignment.of({"source": SOURCE["id"], "target": TARGET["id"]}).frame.head(60)
    held = held_out([Answers(REFERENCE.frame, partial=False)], NOBODY, seed=0)
    reference = Alignment(lenient.filter(held | pl.col("source").is_in(REFERENCE.frame["source"].implode())))
    tuning = tune(SOURCE, TARGET, reference, **QUICK)
    assert tuning.tuned["all"].f1 > tuning.default["all"].f1
    assert tuning.settings == Settings(model="none")


@pytest.mark.parametrize("favour", [None, "precision", "recall"])
def test_the_result_is_never_worse_than_the_default_on_a_reference_of_chance(favour):
    reference = Alignment.of(
        pl.DataFrame({"source": SOURCE["id"], "target": TARGET["id"]}).head(60).sample(35, seed=3)
    )
    tuning = tune(SOURCE, TARGET, reference, favour=favour, partial=False, **QUICK)
    tuned, default = (scores(each, reference) for each in (tuning.settings, Settings(model="none")))
    assert f_measure(tuned, tuning.balance) >= f_measure(default, tuning.balance)
    assert tuning.measure == {None: "F1", "precision": "F0.5", "recall": "F2"}[favour]


def test_a_short_reference_is_taken_as_partial_and_is_not_split():
    tuning = tune(SOURCE, TARGET, Alignment(REFERENCE.frame.head(8)), **QUICK)
    assert tuning.default == {"all": Scores(8, 8, 8)}
    assert "partial" in tuning.notes[0]


def test_several_tasks_are_counted_together():
    tuning = tune(SOURCE, TARGET, REFERENCE, also=[catalogues(seed=1)], **QUICK)
    assert tuning.improved
    assert tuning.tuned["all"].expected == 80


def test_without_a_reference_the_surest_pairs_stay_matched():
    tuning = tune(SOURCE, TARGET, **QUICK)
    assert "estimate" in tuning.notes[0]
    assert scores(tuning.settings).recall == 1


def test_known_sources_are_not_held_out_and_a_given_threshold_stays():
    tuning = tune(
        SOURCE, TARGET, REFERENCE, known=Alignment(REFERENCE.frame.head(20)), threshold=0.6, **QUICK
    )
    assert tuning.default["held-out"].expected == 6
    assert tuning.settings.threshold == 0.6


@pytest.mark.parametrize("threshold", [0.3, 0.9, 0.99])
def test_a_replay_counts_what_a_real_run_keeps(run, threshold):
    replay = Replay([run], [Answers(REFERENCE.frame, partial=False)], threshold)
    assert replay(replay.start) == scores(dataclasses.replace(run.task.settings, threshold=threshold))


def test_weights_that_make_no_difference_return_to_one(run):
    replay = Replay([run], [Answers(REFERENCE.frame, partial=False)])
    assert replay.weights(replay.start + 0.02)
    assert not replay.weights(plainest(replay, replay.start + 0.02, 0.5))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "propmatch"}, "Leave out --method"),
        ({"top": 3}, "--top"),
        ({"favour": "speed"}, "Choose from: precision, recall"),
        ({"reference": Alignment.of({"source": ["t1"], "target": ["s1"]})}, "swapped"),
        ({"reference": Alignment.of()}, "no equivalence"),
        ({"target": pl.DataFrame({"name": ["Garden hose", "Coping saw"]})}, "--reference"),
    ],
)
def test_what_cannot_be_tuned_is_explained(options, message):
    with pytest.raises(GraphkinError, match=message):
        tune(**{"source": SOURCE, "target": TARGET, **QUICK, **options})


def test_the_command_writes_settings_and_a_plot_but_never_over_an_input(tmp_path, tuning):
    for name, frame in (("a", SOURCE), ("b", TARGET), ("right", REFERENCE.frame)):
        frame.write_csv(tmp_path / f"{name}.csv")

    def command(options):
        words = f"-m graphkin tune a.csv b.csv --reference right.csv --model none --evaluations 300 {options}"
        return subprocess.run([sys.executable, *words.split()], cwd=tmp_path, capture_output=True, text=True)

    assert "held-out" in command("-o settings.toml --plot search.svg").stdout
    assert Settings.load(tmp_path / "settings.toml") == tuning.settings
    assert etree.parse(tmp_path / "search.svg").find(".//{*}polyline") is not None
    assert "would overwrite the input" in command("-o right.csv").stderr


def test_a_partial_reference_does_not_make_doubtful_pairs_free():
    source, target, reference = catalogues()
    # One word of each of these names recurs on the other side, by chance.
    echoes = source["name"][60:].str.head(6) + target["name"][60:].str.tail(21)
    target = target.with_columns(name=pl.concat([target["name"][:60], echoes]))
    run = api.run(api.prepare(source, target, model="none"))
    answers = Answers(reference.frame, partial=True)
    strict, lax = (Replay([run], [answers], threshold) for threshold in (0.5, 0))
    assert lax(lax.start).precision < strict(strict.start).precision == 1


def test_inputs_that_share_every_iri_leave_nothing_to_tune():
    same = "examples/orchestra.ttl"
    tuning = tune(same, same, graphkin.match(same, same), **QUICK)
    assert (tuning.default["all"].f1, tuning.improved) == (1, False)


def test_a_replay_follows_the_real_run_under_other_weights(run):
    replay = Replay([run], [Answers(REFERENCE.frame, partial=False)], 0.7)
    # Around an eighth of each weight, and around twice it.
    noise = np.random.default_rng(0).uniform(-0.05, 0.05, len(replay.start))
    points = [centre + noise for centre in (0.18, 0.7)]
    real = [scores(Settings(model="none", threshold=0.7, weights=replay.weights(point))) for point in points]
    assert [replay(point) for point in points] == real
    assert len(set(real)) > 1


def test_the_encoding_holds_for_the_reference_too(tmp_path):
    path = tmp_path / "right.csv"
    path.write_text("source,target,note\ns1,t1,café\n", "cp1252")
    assert tune(SOURCE, TARGET, path, encoding="cp1252", **QUICK).default["all"].correct == 1
