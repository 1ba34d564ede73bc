"""Saving what a run fitted, and deciding later rows by it."""

import tomllib

import numpy as np
import polars as pl
import pytest
from click.testing import CliRunner

import graphkin
from benchmarks.generate import words
from graphkin.cli.program import cli


def people(seed, count=300):
    """A register, and rows of which two thirds are its people with slips."""
    rng = np.random.default_rng(seed)
    names = words.spelled(words.phrases(rng, count, 2, 2))
    rows = pl.DataFrame({"name": names, "town": words.spelled(words.phrases(rng, count, 1, 1))})
    days = pl.Series(rng.integers(-9000, 9000, count), dtype=pl.Int32).cast(pl.Date).cast(pl.String)
    rows = rows.with_columns(born=days, id=pl.format("r{}", pl.int_range(count)))
    arrivals = rows.with_columns(name=words.mistyped(rng, names, 0.4), id="n" + pl.col("id"))
    return arrivals[count // 4 :].rename({"born": "birthday"}), rows[: 3 * count // 4]


def partners(alignment):
    return set(alignment.frame.select("source", "target").rows())


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    (source, target), path = people(0), tmp_path_factory.mktemp("fit") / "fit.toml"
    full = graphkin.match(source, target, save_settings=path, cardinality="auto", seed=3)
    return source, target, path, partners(full)


def test_the_same_inputs_get_the_same_pairs(saved):
    source, target, path, full = saved
    assert partners(graphkin.match(source, target, settings=path)) == full


@pytest.mark.parametrize("size", [1, 8, 60])
def test_a_batch_is_decided_as_it_was_in_the_full_run(saved, size):
    source, target, path, full = saved
    batch = source.sample(size, seed=size)
    expected = {pair for pair in full if pair[0] in batch["id"]}
    assert len(partners(graphkin.match(batch, target, settings=path)) ^ expected) <= size // 50


def test_the_file_has_the_settings_and_headers_but_no_cell(saved):
    source, target, path, _ = saved
    text = path.read_text()
    table = tomllib.loads(text)
    assert table["seed"] == 3
    assert (["birthday"], ["born"]) in [
        (each["source"], each["target"]) for each in table["fitted"]["fields"]
    ]
    cells = {cell for frame in (source, target) for column in frame for cell in column}
    assert not [cell for cell in cells if f'"{cell}"' in text or (len(cell) > 8 and cell in text)]
    assert graphkin.Settings.load(path).to_toml() in text


def test_a_column_that_a_batch_lacks_is_named_and_done_without(saved):
    source, target, path, full = saved
    found = graphkin.match(source[:20].drop("town"), target, settings=path)
    assert any("absent or empty here: town" in note for note in found.notes)
    assert partners(found) and partners(found) <= full


def test_other_inputs_and_other_commands_are_refused(saved):
    source, target, path, _ = saved
    with pytest.raises(graphkin.GraphkinError, match="none of the columns"):
        graphkin.match(source.select(label="name"), target, settings=path)
    with pytest.raises(graphkin.GraphkinError, match="do not serve dedupe"):
        graphkin.dedupe(target, settings=path)


@pytest.mark.parametrize(
    "edit",
    [
        ("m = [", "m = [0.5, "),
        ('type = "date"', 'type = "day"'),
        ("prior = ", "prior = nan #"),
        ("ties", "tie"),
    ],
)
def test_a_damaged_file_is_named(saved, tmp_path, edit):
    source, target, path, _ = saved
    (tmp_path / "bad.toml").write_text(path.read_text().replace(*edit))
    with pytest.raises(graphkin.GraphkinError, match=r"bad\.toml: fitted.*--save-settings"):
        graphkin.match(source, target, settings=tmp_path / "bad.toml")


def test_duplicates_in_a_batch_are_found_by_the_fit_to_the_whole(tmp_path):
    source, target = people(1)
    rows = pl.concat([source.rename({"birthday": "born"}), target])
    full = graphkin.dedupe(rows, save_settings=tmp_path / "fit.toml")
    batch = full.filter(pl.col("id").str.contains(r"r1[01]\d$"))
    again = graphkin.dedupe(batch.drop("cluster", "confidence"), settings=tmp_path / "fit.toml")
    assert again["cluster"].rank("dense").equals(batch["cluster"].rank("dense"))


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("match a.csv b.csv --save-settings a.csv", "ends in .toml"),
        ("match a.csv b.csv --save-settings absent/fit.toml", "does not exist"),
        ("match a.csv b.csv --settings own.toml --save-settings own.toml", "another name"),
        ("network a.csv b.csv --save-settings fit.toml", "no single fit"),
    ],
)
def test_settings_are_saved_over_nothing_that_the_run_reads(tmp_path, monkeypatch, line, said):
    monkeypatch.chdir(tmp_path)
    for name, text in {"a.csv": "name\nSaw\n", "b.csv": "name\nsaw\n", "own.toml": "seed = 1\n"}.items():
        (tmp_path / name).write_text(text)
    result = CliRunner().invoke(cli, line.split())
    assert result.exit_code == 1
    assert said in result.stderr


@pytest.mark.parametrize("verb", [graphkin.join, graphkin.merge])
def test_given_pairs_leave_no_fit_to_save(verb, tmp_path):
    tools = pl.DataFrame({"id": ["t1"], "name": ["Coping saw"]})
    with pytest.raises(graphkin.GraphkinError, match="nothing is fitted"):
        verb(tools, tools, pairs=[("t1", "t1")], save_settings=tmp_path / "fit.toml")
