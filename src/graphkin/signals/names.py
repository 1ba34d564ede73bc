"""How alike the names of two entities are."""

import numpy as np
import polars as pl

from graphkin.index import Task
from graphkin.index.vectors import Scores

# Of all the pairs of names that two entities have, this many are compared closely.
CLOSEST_NAMES = 2
# Names that differ in more words than this on one side are not variants of each other.
MOST_DIFFERING_WORDS = 3
# The likeness of "PC" to "personal computer" inside names that agree otherwise.
INITIALS = 0.9


def name_signals(task: Task, pairs: pl.DataFrame) -> pl.DataFrame:
    """`words`, `letters`, `exact` and `conflict` for each pair's best two names, and which those are."""
    names = _closest_names(task, pairs)
    source, target = names["source_name"].to_numpy(), names["target_name"].to_numpy()
    exact, weight = pl.col("exact"), pl.col("weight")
    difference = (task.words.source[source] - task.words.target[target]).tocoo()
    unshared = pl.DataFrame({"row": difference.row, "word": difference.col, "left": difference.data > 0})
    names = names.with_columns(
        **_word_overlap(task, names, unshared),
        letters=task.letters.products(source, target),
        conflict=_conflict(task, unshared, len(source)),
    ).with_columns(
        words=pl.when(exact).then(1.0).otherwise("words") * weight,
        letters=pl.when(exact).then(1.0).otherwise("letters") * weight,
        implied=pl.when(exact).then(0.0).otherwise("implied") * weight,
        conflict=pl.when(exact).then(0.0).otherwise(pl.col("conflict") * pl.col("words") ** 2),
        exact=(exact * (weight - 0.7) / 0.3).clip(0),
    )
    merit = pl.col("words") + pl.col("letters") / 2 - pl.col("conflict") / 4
    best = names.sort("pair", -merit, "tie").filter(pl.col("pair").is_first_distinct())
    rows = pl.DataFrame({"pair": pl.int_range(pairs.height, dtype=pl.UInt32, eager=True)})
    return rows.join(best, on="pair", how="left", maintain_order="left").select(
        "source_name",
        "target_name",
        pl.col("words", "letters", "exact", "implied", "conflict", "weight").cast(pl.Float32),
    )


def _closest_names(task: Task, pairs: pl.DataFrame) -> pl.DataFrame:
    source, target = task.source.names.frame, task.target.names.frame
    names = (
        pairs.select("source", "target")
        .with_row_index("pair")
        .join(source.select(source="entity", source_name="name"), on="source")
        .join(target.select(target="entity", target_name="name"), on="target")
    )
    columns = ["key", "weight", "language"]
    these, those = source.select(columns)[names["source_name"]], target.select(columns)[names["target_name"]]
    closed_up = [side["spelling"].str.replace_all(" ", "", literal=True).hash() for side in (source, target)]
    latin = ~source["text"].str.contains(r"\p{Han}").gather(names["source_name"])
    latin |= ~target["text"].str.contains(r"\p{Han}").gather(names["target_name"])
    run_together = closed_up[0].gather(names["source_name"]) == closed_up[1].gather(names["target_name"])
    names = names.with_columns(
        exact=(these["key"] == those["key"]) | run_together & latin,
        weight=these["weight"] * those["weight"],
        kin=these["language"].eq_missing(those["language"]),
        tie=these["key"] + those["key"],
    )
    many = pl.len().over("pair") > CLOSEST_NAMES
    crowd = names.filter(many)
    words = task.word_cosines.products(crowd["source_name"].to_numpy(), crowd["target_name"].to_numpy())
    # Without a shared word, the heaviest names in one language are the best guess.
    rough = (
        pl.when("exact").then(2.0).otherwise(pl.Series(words).round(4)) + 0.01 + 0.001 * pl.col("kin")
    ) * pl.col("weight")
    crowd = crowd.sort("pair", -rough, "tie").filter(pl.int_range(pl.len()).over("pair") < CLOSEST_NAMES)
    return pl.concat([names.filter(~many), crowd])


def _word_overlap(task: Task, names: pl.DataFrame, unshared: pl.DataFrame) -> dict[str, Scores]:
    """The IDF-weighted share of both names' `words` that have a counterpart or are dispensable.

    Also the share that has none but is `implied`, since it names something above the other entity.
    """
    idf = task.words.idf
    total = (task.words.source @ idf)[names["source_name"]] + (task.words.target @ idf)[names["target_name"]]
    close = unshared.filter(pl.len().over("row", "left") <= MOST_DIFFERING_WORDS)
    credits = pl.concat([_swaps(task, close), _initials(task, names, close)])
    credits = credits.group_by("row", "word").agg(pl.col("likeness").max())
    unshared = unshared.join(credits, on=["row", "word"], how="left", maintain_order="left")
    row, word, left = (unshared[column].to_numpy() for column in ("row", "word", "left"))
    missing = idf[word] * (
        1 - np.maximum(unshared["likeness"].fill_null(0).to_numpy(), task.lexicon.dispensable[word])
    )
    implied = np.empty(len(row), bool)
    for lacking, index, side in ((~left, task.source, "source"), (left, task.target, "target")):
        implied[lacking] = index.context_words.has(
            names[side].to_numpy()[row[lacking]], task.words.features[word[lacking]]
        )
    return {
        "words": (1 - np.bincount(row, missing, len(names)) / total).astype(np.float32),
        "implied": (np.bincount(row, missing * implied, len(names)) / total).astype(np.float32),
    }


def _swaps(task: Task, unshared: pl.DataFrame) -> pl.DataFrame:
    """The `likeness` of each word to the words that only the other name has."""
    swaps = unshared.filter("left").join(unshared.filter(~pl.col("left")), on="row")
    distinct = swaps.select("word", "word_right").unique()
    likeness = task.lexicon.likeness(distinct["word"].to_numpy(), distinct["word_right"].to_numpy())
    swaps = swaps.join(
        distinct.with_columns(likeness=likeness).filter(likeness > 0), on=["word", "word_right"]
    )
    return pl.concat(
        swaps.select("row", pl.col(word).alias("word"), "likeness") for word in ("word", "word_right")
    )


def _initials(task: Task, names: pl.DataFrame, unshared: pl.DataFrame) -> pl.DataFrame:
    """Credit where one word is the initials of all that only the other name has, and they share the rest."""
    spelled = unshared.with_columns(
        text=task.lexicon.words.gather(unshared["word"]), count=pl.len().over("row", "left")
    )
    short = spelled.filter(pl.col("count") == 1, pl.col("text").str.contains("^[a-z]{2,3}$"))
    short = short.select("row", left=~pl.col("left"), letters="text")
    long = spelled.join(short, on=["row", "left"]).filter(
        pl.col("count") == pl.col("letters").str.len_bytes()
    )
    initial = pl.col("text").str.head(1)
    spelled_out = long.group_by("row").agg(
        fits=initial.sort().str.join("") == pl.col("letters").str.split("").list.sort().list.join("").first()
    )
    rows = spelled_out.filter("fits")["row"]
    words = np.diff(task.words.source.indptr)[names["source_name"].gather(rows)]
    credited = unshared.filter(pl.col("row").is_in(rows.implode()))
    sizes = pl.DataFrame({"row": rows, "size": words})
    credited = credited.join(sizes, on="row").filter(pl.col("left").sum().over("row") < pl.col("size"))
    return credited.select("row", "word", likeness=pl.lit(INITIALS, pl.Float32))


def _conflict(task: Task, unshared: pl.DataFrame, height: int) -> Scores:
    """1 where each name has a number or side that the other lacks, or one a negation; a half for one side."""
    marked = unshared.hstack(task.lexicon.marks[unshared["word"]])
    conflict = np.zeros(height, np.float32)
    for mark, worth in (("number", 0.5), ("side", 0.5), ("negation", 1.0)):
        found = marked.filter(mark)
        has = np.zeros((height, 2), np.float32)
        has[found["row"].to_numpy(), found["left"].cast(pl.UInt8).to_numpy()] = worth
        conflict = np.maximum(conflict, has.sum(axis=1).clip(max=1))
    return conflict
