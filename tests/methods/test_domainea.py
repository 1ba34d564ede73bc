import random

import numpy as np
import polars as pl
import pytest
import torch
from scipy.sparse import csr_array

from graphkin import api
from graphkin.alignment import Alignment
from graphkin.errors import GraphkinError
from graphkin.methods.domainea.attributes import split_attributes
from graphkin.methods.domainea.networks import AttributeAggregator, StructuralAggregator, ValueGraph
from graphkin.methods.domainea.parameters import Parameters
from graphkin.methods.domainea.training import embed_graphs
from graphkin.methods.neural import seeded

PLANTS = ["aster", "basil", "clover", "daisy", "elder", "fennel", "ginger", "hazel", "iris", "jasmine"]
PLANTS += ["kale", "lupin", "mint", "nettle", "orchid", "poppy", "quince", "rose", "sage", "thyme"]
PLANTS += ["violet", "willow", "yarrow", "zinnia", "barley", "cedar", "dill", "fern", "garlic", "heather"]
QUICK = {"epochs": 10, "tuple_epochs": 10, "width": 64, "candidates": 10}


def gardens(side, form="[{}]", separator=","):
    """Thirty beds. The two sides agree on five of the six plants in each."""
    beds, noise = random.Random(0), random.Random(side)
    rows = [
        {
            "id": f"{side}{number}",
            "name": f"{noise.choice(PLANTS)} {noise.choice(PLANTS)} corner",
            "soil": beds.choice(["clay", "sand", "loam"]),
            "plants": form.format(separator.join([*beds.sample(PLANTS, 5), noise.choice(PLANTS)])),
        }
        for number in range(30)
    ]
    return pl.DataFrame(rows)


SOURCE, TARGET = gardens("s"), gardens("t")
TRUTH = {(f"s{number}", f"t{number}") for number in range(30)}


def match(source=SOURCE, target=TARGET, parameters=None, **options):
    table = {"domainea": {**QUICK, **(parameters or {})}}
    return api.match(source, target, method="domainea", parameters=table, **options).frame


def pairs(frame):
    return set(frame.select("source", "target").rows())


@pytest.mark.parametrize(
    "parameters",
    [
        {},
        {"embedding": "ctt"},
        {"embedding": "hybrid"},
        {"aggregators": "structure", "adjacency": "printed", "loss": "bare"},
        {"aggregators": "attention", "mapping": False},
    ],
)
def test_every_variant_ranks_the_true_target_first_without_known_pairs(parameters):
    assert len(pairs(match(parameters=parameters, top=1)) & TRUTH) >= 28


def test_known_pairs_are_kept_refusals_are_not_and_the_cut_fits_the_rest():
    numbers = range(10)
    known = {"source": [f"s{n}" for n in numbers], "target": [f"t{n}" for n in numbers]}
    found = pairs(match(known=Alignment.of({**known, "relation": ["!=", *"=" * 9]}), model="none"))
    assert {(f"s{n}", f"t{n}") for n in numbers} - found == {("s0", "t0")}
    assert len(found & TRUTH) >= 22
    assert len(found - TRUTH) <= 1


def test_duplicates_all_match_unless_one_to_one_is_asked_for():
    target = pl.concat([TARGET, TARGET[3].with_columns(id=pl.lit("twin"))])
    assert {("s3", "t3"), ("s3", "twin")} <= pairs(match(target=target, threshold=0.5))
    assert "s3" not in match(target=target, threshold=0.5, cardinality="1:1")["source"]


def test_ids_and_order_change_nothing_and_the_seed_does():
    renamed = SOURCE.reverse().with_columns(id=pl.format("r{}", pl.int_range(pl.len())))
    columns = ["source_label", "target", "confidence"]
    first, second, other = (
        match(source, top=3, seed=seed).select(columns).sort(columns)
        for source, seed in ((SOURCE, 0), (renamed, 0), (SOURCE, 1))
    )
    assert first.equals(second)
    assert not first.equals(other)


@pytest.mark.parametrize(("form", "separator"), [("{}", "; "), ("['{}']", "', '"), ("{}", "|")])
def test_lists_are_found_however_they_are_written(form, separator):
    target = gardens("t", form, separator).with_columns(rain=pl.lit("600 mm"))
    plain, written = (
        split_attributes(api.prepare(SOURCE, table), Parameters())[1] for table in (TARGET, target)
    )
    assert written.note.endswith("the filter reads plants, soil; the networks read plants.")
    assert written.values.equals(plain.values)


def test_the_split_can_be_overridden():
    parameters = Parameters(filter_attributes="single", graph_attributes=("name", "soil"))
    note = split_attributes(api.prepare(SOURCE, TARGET), parameters)[0].note
    assert note.endswith("the filter reads soil; the networks read name, soil.")


def test_a_table_without_lists_is_matched_by_its_words():
    assert len(pairs(match(gardens("s", "{}", " "), gardens("t", "{}", " "), top=1)) & TRUTH) >= 28


def test_known_pairs_teach_it_another_vocabulary():
    draw = random.Random(0)
    beds = [draw.sample(PLANTS[:15], 5) for _ in range(150)]
    source, target = (
        pl.DataFrame(
            {"id": f"{side}{number}", "plants": f"[{','.join(map(word, bed))}]"}
            for number, bed in enumerate(beds)
        )
        for side, word in (("s", str), ("t", lambda plant: plant[::-1]))
    )
    truth = [(f"s{number}", f"t{number}") for number in range(150)]
    known = Alignment.of(pl.DataFrame(truth[:75], ["source", "target"], orient="row"))
    found = pairs(match(source, target, {"epochs": 40, "learning_rate": 0.01}, known=known))
    assert len(found & set(truth[75:])) >= 50
    assert len(found - set(truth)) <= 20
    with pytest.raises(GraphkinError, match="give some pairs with --known"):
        match(source, target)
    with pytest.raises(GraphkinError, match="fewer than 5 sources"):
        match(source, target, known=Alignment(known.frame[:2]))


def test_one_row_a_side_and_a_row_without_values_are_no_trouble():
    assert pairs(match(SOURCE[0], TARGET[0])) == {("s0", "t0")}
    empty = [
        table.with_columns(plants=pl.when(pl.col("id").str.slice(1) != "9").then("plants"))
        for table in (SOURCE, TARGET)
    ]
    assert "s9" not in match(*empty)["source"]


def test_graphs_match_by_repeated_attributes_or_else_by_their_iris(tmp_path):
    files = tmp_path / "a.ttl", tmp_path / "b.ttl"
    files[0].write_text('@prefix : <urn:a:> . :x :has "mint", "sage" . :y :has "kale", "dill" .')
    files[1].write_text('@prefix : <urn:b:> . :q :with "mint", "sage" . :p :with "kale", "dill", "fern" .')
    assert pairs(match(*files, top=1)) == {("urn:a:x", "urn:b:q"), ("urn:a:y", "urn:b:p")}
    assert pairs(match(files[0], files[0]).filter(kind="instance")) == {("urn:a:x",) * 2, ("urn:a:y",) * 2}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"source": SOURCE.select("id", "name")}, "finds none for its filter"),
        (
            {"parameters": {"filter_attributes": ["colour"]}},
            'attribute "colour". Choose from: name, plants, soil',
        ),
        ({"parameters": {"most_entities": 20}}, "at most 20 instances, and this input has 30"),
        ({"parameters": {"filter_attributes": "single"}}, "single out no pair"),
        ({"kinds": ("class",)}, "only instances"),
    ],
)
def test_unsuitable_input_is_refused_with_the_cause(options, message):
    with pytest.raises(GraphkinError, match=message):
        match(**options)


def test_the_sparse_aggregators_equal_the_formulas_on_dense_matrices():
    has = csr_array(np.float32([[1, 1, 0], [0, 1, 1]]))
    graph, parameters = ValueGraph(has, has[:1], "plain"), Parameters(width=4, layers=1, heads=1)
    features = graph.features.to_dense()
    around = torch.from_numpy(graph.links.toarray()).to(features) + torch.eye(len(features)).to(features)
    leaky = torch.nn.LeakyReLU(0.2)

    structure = StructuralAggregator(3, parameters).to(features.device).eval()
    scale = around.sum(1).rsqrt().diag()
    torch.testing.assert_close(
        structure(graph), leaky(scale @ around @ scale @ features @ structure.weights[0])
    )

    attention = AttributeAggregator(3, parameters).to(features.device).eval()
    messages = features @ attention.weights[0]
    own, other = (messages @ attention.attention[0]).T
    shares = leaky(own[:, None] + other).masked_fill(around == 0, -torch.inf).softmax(1)
    torch.testing.assert_close(attention(graph), leaky(shares @ messages))


@pytest.mark.parametrize("learner", [{"epochs": 60, "mapping": False}, {"epochs": 0, "ridge": 0.01}])
def test_training_and_mapping_each_learn_that_two_vocabularies_correspond(learner):
    rows = (np.random.default_rng(0).random((60, 12)) < 0.3) | np.eye(12, dtype=bool)[np.arange(60) % 12]
    rows = np.unique(rows, axis=0).astype(np.float32)
    source, target = csr_array(np.hstack([rows, 0 * rows])), csr_array(np.hstack([0 * rows, rows]))
    ids = pl.DataFrame({"source": range(len(rows))})
    seeds = ids.with_columns(target="source").sample(40, seed=0)
    candidates = ids.join(ids.rename({"source": "target"}), how="cross")
    unseen = np.setdiff1d(ids["source"], seeds["source"])

    def hits(known):
        with seeded(0):
            parameters = Parameters(width=32, learning_rate=0.01, **learner)
            these, those = embed_graphs(source, target, known, candidates, parameters)
        return np.mean((these @ those.T).argmax(1)[unseen] == unseen)

    assert hits(seeds) > 0.7 > 0.3 > hits(seeds.clear())
