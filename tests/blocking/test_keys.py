from itertools import product

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

from benchmarks.generate import firms, people, tables, titles, words
from graphkin import api, evaluate, match
from graphkin.blocking import keys
from graphkin.blocking.words import ALONE, BY_KEY, IN_A_CROWD
from graphkin.index.prepared import MANY_ROWS
from tests.matching import examples


@pytest.fixture(scope="module")
def case(tmp_path_factory):
    return tables(tmp_path_factory.mktemp("tables"), MANY_ROWS + 1)


@pytest.fixture(scope="module")
def frames(case):
    return [pl.read_csv(path, infer_schema=False) for path in (case.source, case.target)]


@pytest.fixture(scope="module")
def run(frames):
    return api.run(api.prepare(*frames))


def test_large_tables_find_their_partners_among_few_candidates(case, run):
    assert run.task.keyed
    # The search for neighbours, which adds many more, has yet to fade at this size.
    met = keys.by_keys(run.task)
    assert len(met) < 2 * MANY_ROWS
    assert len(run.kept.join(met, on=["source", "target"], how="semi")) > 0.97 * len(run.kept)
    assert evaluate(run.alignment(), case.expected()).f1 > 0.97


def test_neither_the_order_of_rows_nor_that_of_the_tables_matters(frames, run):
    source, target = frames
    forward = run.alignment().frame.select("source", "target")
    backward = match(target.reverse(), source.reverse()).frame.select(source="target", target="source")
    assert_frame_equal(forward, backward, check_row_order=False)


def test_rows_with_too_few_words_in_common_are_searched_by_their_letters(frames):
    short = pl.col("name").str.split(" ").list.head(2).list.join(" ")
    assert not api.prepare(*(frame.select("id", short) for frame in frames)).keyed


def test_a_ranking_is_searched_for(frames):
    assert not api.prepare(*frames, top=5).keyed


held = st.lists(st.tuples(st.integers(0, 30), st.integers(0, 5)), unique=True, max_size=120)


@examples(60)
@given(held, held)
def test_rows_meet_if_they_share_a_key_that_is_not_too_common(ours, theirs):
    def holders(entries, key):
        return [entity for entity, its_key in entries if its_key == key]

    expected = {}
    for key in range(6):
        sources, targets, sure = holders(ours, key), holders(theirs, key), key % 2 == 1
        if len(sources) * len(targets) <= keys.MOST_PAIRS or (sure and 1 in (len(sources), len(targets))):
            count = len(sources) * len(targets)
            how = ALONE if sure and count == 1 else BY_KEY if count <= keys.CROWD else IN_A_CROWD
            for pair in product(sources, targets):
                expected[pair] = max(expected.get(pair, how), how)
    packed = [key << 6 | side << 5 | entity for side, own in enumerate((ours, theirs)) for entity, key in own]
    met = keys.blocked_pairs([np.array(packed, np.uint64)], 5)
    assert met.rows() == sorted((*pair, how) for pair, how in expected.items())


@examples(60)
@given(held)
def test_in_one_table_the_holders_of_a_key_meet_its_first_few(entries):
    expected = set()
    for key in range(6):
        holders = sorted((entity for entity, its_key in entries if its_key == key), reverse=True)
        expected |= {(later, first) for first in holders[: keys.HUBS] for later in holders if later < first}
    backwards = np.arange(32)[::-1]
    packed = np.array([key << 5 | entity for entity, key in entries], np.uint64)
    met = keys.blocked_pairs([packed], 5, (backwards.astype(np.uint64), backwards))
    assert met.select("source", "target").rows() == sorted(expected)


@pytest.mark.parametrize(("generator", "most_pairs"), [(titles, 1.2), (people, 2), (firms, 1.2)])
def test_keys_find_most_partners_among_few_pairs_whatever_the_words(tmp_path, generator, most_pairs):
    case = generator(tmp_path, MANY_ROWS + 1)
    task = api.prepare(case.source, case.target)
    assert task.keyed
    met, expected = keys.by_keys(task), case.expected().frame
    right = pl.DataFrame({side: getattr(task, side).graph.ids(expected[side]) for side in met.columns})
    assert len(right.join(met, on=met.columns)) > 0.95 * len(right)
    assert len(met) < most_pairs * MANY_ROWS


def test_columns_that_have_nothing_in_common_do_not_keep_rows_apart(case, frames):
    rng = np.random.default_rng(0)
    notes = (words.spelled(words.phrases(rng, len(frame), 10, 15)) for frame in frames)
    task = api.prepare(*(frame.with_columns(note=note) for frame, note in zip(frames, notes, strict=True)))
    met, expected = keys.by_keys(task), case.expected().frame
    right = pl.DataFrame({side: getattr(task, side).graph.ids(expected[side]) for side in met.columns})
    assert len(right.join(met, on=met.columns)) > 0.97 * len(right)
