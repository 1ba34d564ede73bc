"""With --broader, nearly every code of a classification gets its best link."""

import numpy as np
import polars as pl
import pytest

import graphkin
from graphkin import api
from graphkin.resolve.broader.overlap import Overlaps
from tests.matching import classes, table, turtle
from tests.sssom_files import content

OURS = {
    "1": (
        "Metal workers",
        ["Blacksmiths", "Welders", "Sheet metal workers", "Metal polishers", "Assistants"],
    ),
    "2": ("Kitchen staff", ["Cooks and waiters", "Pastry bakers", "Bread bakers", "Butchers", "Assistants"]),
    "3": ("Health staff", ["Dentists", "Hospital nurses", "Midwives", "Surgeons", "Assistants"]),
}
THEIRS = {
    "7": ("Health care", ["Dentists", "Nurses and midwives", "Surgeons", "Helpers and assistants"]),
    "8": (
        "Metal trades",
        ["Blacksmiths", "Welders and solderers", "Metal finishers and polishers", "Helpers and assistants"],
    ),
    "9": (
        "Food and kitchen",
        ["Chefs, cooks and dishwashers", "Bakers", "Butchers", "Helpers and assistants"],
    ),
}


def classification(groups, form):
    """A table whose hierarchy is in a column of groups, of parents, or in its codes alone."""
    leaves = [
        (f"{code}{n}0", name, code, title)
        for code, (title, names) in groups.items()
        for n, name in enumerate(names, 1)
    ]
    if form == "group":
        return pl.DataFrame(
            [(code, name, title) for code, name, _, title in leaves], ["id", "name", "group"], orient="row"
        )
    tops = [(code, title, None, None) for code, (title, _) in groups.items()]
    rows = pl.DataFrame(leaves + tops, ["id", "name", "parent", "title"], orient="row").drop("title")
    if form == "parent":  # These ids say nothing.
        return rows.with_columns(pl.col("id", "parent").str.reverse())
    return rows.drop("parent")


def best(alignment, side="source"):
    rows = alignment.frame.sort("confidence", "relation").unique(side, keep="last")
    return {row[side]: row for row in rows.to_dicts()}


@pytest.fixture(scope="module")
def crosswalk():
    return graphkin.match(classification(OURS, "group"), classification(THEIRS, "group"), broader=True)


@pytest.mark.parametrize("form", ["group", "parent", "code"])
def test_the_hierarchy_tells_codes_of_one_name_apart(form):
    found = best(graphkin.match(classification(OURS, form), classification(THEIRS, form), broader=True))
    turn = -1 if form == "parent" else 1
    assert [found[code[::turn]]["target"][::turn] for code in ("150", "250", "350")] == ["840", "940", "740"]


def test_each_code_gets_a_link_with_its_relation_and_its_evidence(crosswalk):
    found = best(crosswalk)
    assert len(found) == 15
    assert [found[code]["target"] for code in ("110", "220", "230", "320")] == ["810", "920", "920", "720"]
    assert [found[code]["relation"] for code in ("110", "320")] == ["=", "<"]
    assert crosswalk.frame["evidence"].str.contains("^(same|similar|neighbours|values)").all()


def test_an_overlap_is_published_as_a_close_match_and_is_joined(tmp_path):
    source, target = table("name\nCooks and waiters\nWelders"), table("name\nCooks and bakers\nDentists")
    options = {"broader": True, "threshold": 1}
    crosswalk = graphkin.match(source, target, **options)
    graphkin.write_alignment(crosswalk, tmp_path / "out.sssom.tsv")
    predicates = {row["predicate_id"] for row in content(tmp_path / "out.sssom.tsv")[1]}
    assert predicates == {"skos:closeMatch"}
    joined = graphkin.join(source, target, how="inner", **options)
    assert sorted(joined["relation"]) == sorted(crosswalk.frame["relation"])


def test_swapping_and_shuffling_the_tables_mirrors_the_links(crosswalk):
    source, target = (
        classification(each, "group").sample(fraction=1, shuffle=True, seed=1) for each in (THEIRS, OURS)
    )
    mirrored = graphkin.match(source, target, broader=True).frame
    mirrored = mirrored.select("target", "source", pl.col("relation").replace({"<": ">", ">": "<"}))
    assert set(mirrored.rows()) == set(crosswalk.frame[:, :3].rows())


def test_a_curators_link_or_refusal_stands():
    known = [("220", "930", "closeMatch"), ("230", "920", "!=")]
    found = graphkin.match(
        classification(OURS, "group"), classification(THEIRS, "group"), broader=True, known=known
    )
    pairs = set(found.frame[:, :3].rows())
    assert ("220", "930", "?") in pairs
    assert not {pair for pair in pairs if pair[:2] == ("230", "920")}


@pytest.mark.parametrize("model", ["auto", "none"])
def test_unrelated_tables_get_no_likely_link(model):
    fruit = table("name\nPears\nPlums\nApricots\nQuinces\nFigs\nGrapes")
    found = graphkin.match(classification(OURS, "group"), fruit, broader=True, model=model)
    assert (found.frame["confidence"] < 0.5).all()


def test_a_row_goes_under_the_partner_of_its_parent():
    source = table("id | name | parent\nw | Woodwind |\nb | Brass |\nx | Shawm | w\ny | Sackbut | b")
    found = best(
        graphkin.match(source, table("id | name\nk | woodwind\nm | brass\nn | strings"), broader=True)
    )
    assert [(found[code]["relation"], found[code]["target"]) for code in "xy"] == [("<", "k"), ("<", "m")]


def test_ids_that_are_random_or_count_the_rows_give_no_hierarchy():
    names = [name for _, some in OURS.values() for name in some[:4]] + ["Pears", "Plums", "Figs", "Grapes"]
    draws = [np.random.default_rng(seed).choice(9000, len(names), replace=False) + 1000 for seed in range(20)]
    graph = graphkin.read(pl.DataFrame({"name": names}))
    tables = (pl.DataFrame({"id": ids, "name": names}) for ids in [np.arange(len(names)) + 1, *draws])
    assert not any(Overlaps(api.prepare(each, graph)).groups[0].exist for each in tables)


def test_a_row_lies_within_the_term_that_is_named_like_its_group(tmp_path):
    rows = table("id | name | group\n2 | Violin | Strings\n3 | Shawm | Woodwind\n4 | Oboe | Woodwind")
    terms = turtle(tmp_path, "t", classes("woodwinds", "brass", "oboe", "violin"))
    found = best(graphkin.match(rows, terms, broader=True))["3"]
    assert (found["relation"], found["target_label"]) == ("<", "woodwinds")


def test_no_link_breaks_a_requirement():
    source, target = classification(OURS, "group"), classification(THEIRS, "group")
    assert graphkin.match(source, target, broader=True, require=["group"]).frame.is_empty()
