"""How alike the names of two entities are."""

import numpy as np
import polars as pl
from rapidfuzz import process
from rapidfuzz.distance import OSA

from graphkin.alignment import PAIR
from graphkin.compare.phrases import with_heads_compared, with_voices_compared
from graphkin.compare.words import word_signals
from graphkin.index import Index, Task
from graphkin.index.names import LOOSE, ROLE_WEIGHTS
from graphkin.index.pairs import best_in_runs, crossed
from graphkin.index.trigrams import spelled_alike
from graphkin.index.vectors import Ids, Mask, Scores

# Of all the pairs of names that two entities have, this many are compared closely.
CLOSEST_NAMES = 2
# The weight left to names in two languages where the entities could be compared within one.
FALSE_FRIEND = 0.6
# A budget: counting edits stops here.
MOST_EDITS = 4

# Equal names have all of these, and none of those.
_LIKENESSES = ["words", "core", "contained"]
_DIFFERENCES = ["conflict", "replaced", "contrast", "established"]
# The signals that take one name for another form of the other.
_FORMS = ["core", "contained", "edits", "begins", "part", "synonyms"]


def name_signals(task: Task, pairs: pl.DataFrame) -> pl.DataFrame:
    """The signals of each pair's best two names, which those are, and their joint `weight`."""
    names = _closest_names(task, pairs)
    names = names.with_columns(**word_signals(task, names), letters=_letters(task, names))
    pools = pairs["pool"].gather(names["pair"])
    names = with_voices_compared(task, with_heads_compared(task, names, pools), pools)
    exact, weight = pl.col("exact"), pl.col("weight")
    names = names.with_columns(
        *((pl.when(exact).then(1.0).otherwise(name) * weight).alias(name) for name in _LIKENESSES),
        *(pl.when(exact).then(0.0).otherwise(name).alias(name) for name in _DIFFERENCES),
        # Of two equal names, the one that is also spelled alike is the closer.
        letters=pl.when(exact).then((1 + pl.col("letters")) / 2).otherwise("letters") * weight,
        implied=pl.when(exact).then(0.0).otherwise("implied") * weight,
        exact=(exact * (weight - LOOSE) / (1 - LOOSE)).clip(0),
        equal=exact,
    )
    merit = names.select(pl.col("words") + pl.col("letters") / 2 - pl.col("conflict") / 4).to_series()
    best = names[best_in_runs(names["pair"].to_numpy(), merit.to_numpy(), names["tie"].to_numpy(), 1)]
    # A name that contradicts another is no slip for it, and no longer or shorter form of it.
    best = best.with_columns(_whole_names(task, best)).with_columns(
        pl.col(_FORMS) * (1 - pl.col("conflict") ** 2)
    )
    # Nor is one word a slip for another.
    best = best.with_columns(pl.col("edits") * (1 - pl.col("distinct") * ~pl.col("equal")))
    rows = pl.repeat(None, len(pairs), dtype=pl.UInt32, eager=True).scatter(
        best["pair"], np.arange(len(best))
    )
    signals = [
        *_LIKENESSES,
        *_DIFFERENCES,
        "letters",
        "exact",
        "implied",
        "edits",
        "begins",
        "part",
        "synonyms",
        "weight",
    ]
    return best.select("source_name", "target_name", pl.col(signals).cast(pl.Float32)).select(
        pl.all().gather(rows)
    )


def _whole_names(task: Task, names: pl.DataFrame) -> list[pl.Series]:
    """How few `edits` lie between each two names, and whether one `begins` the other or is `part` of it."""
    unequal = ~names["verbatim"].to_numpy()
    source, target = (index.names for index in task.indexes)
    ours, theirs = (names[f"{side}_name"].to_numpy()[unequal] for side in PAIR)
    these, those = source.frame["spelling"].gather(ours), target.frame["spelling"].gather(theirs)
    singulars = (side.str.strip_suffix("s").to_list() for side in (these, those))
    edits = process.cpdist(*singulars, scorer=OSA.distance, score_cutoff=MOST_EDITS)
    these, those = these + " ", those + " "
    found = {
        # As a share of the shorter name too, or any two short names would be close.
        "edits": np.maximum(1 - edits / np.minimum(MOST_EDITS + 1, _length(these, those) / 2), 0),
        "begins": _begins(these, those) | _begins(those, these),
        "part": source.glosses.has(ours, target.frame["key"].gather(theirs).to_numpy())
        | target.glosses.has(theirs, source.frame["key"].gather(ours).to_numpy()),
    }
    signals = np.ones((len(found), len(names)), np.float32)
    signals[:, unequal] = list(found.values())
    # Equal names differ in their edits alone.
    signals[1:, names["equal"].to_numpy()] = 1
    return list(map(pl.Series, found, signals * names["weight"].to_numpy()))


def _length(these: pl.Series, those: pl.Series) -> Ids:
    return np.asarray(np.minimum(these.str.len_bytes().to_numpy(), those.str.len_bytes().to_numpy()))


def _begins(texts: pl.Series, starts: pl.Series) -> Mask:
    return pl.select(pl.lit(texts).str.starts_with(pl.lit(starts))).to_series().to_numpy()


def _letters(task: Task, names: pl.DataFrame) -> Scores:
    letters, unequal = np.ones(len(names), np.float32), ~names["verbatim"].to_numpy()
    ours, theirs = (names[f"{side}_name"].to_numpy()[unequal] for side in PAIR)
    if task.of_records:
        # Weighing trigrams would take a pass over all the names of both tables.
        source, target = (index.names.frame["spelling"] for index in task.indexes)
        letters[unequal] = spelled_alike(source.gather(ours), target.gather(theirs))
    else:
        letters[unequal] = task.statistics.letters.products(ours, theirs)
    return letters


def _may_be_acronym(index: Index, names: Ids) -> pl.Series:
    """Whether each is its entity's only name, and either in capitals or typed in a table."""
    entities = index.names.frame["entity"].gather(names)
    typed = index.graph.entities["detail"].gather(entities).eq_missing("row")
    return (typed | pl.Series(index.names.acronyms[names])) & pl.Series(
        index.names.spans(entities.to_numpy())[1] == 1
    )


def _closest_names(task: Task, pairs: pl.DataFrame) -> pl.DataFrame:
    source, target = task.source.names, task.target.names
    pair, ours, theirs = crossed(
        source.spans(pairs["source"].to_numpy()), target.spans(pairs["target"].to_numpy())
    )
    columns = ["key", "order", "joined", "weight", "language"]
    these, those = source.frame.select(columns)[ours], target.frame.select(columns)[theirs]
    names = pl.DataFrame(
        {
            "pair": pair,
            "source_name": ours,
            "target_name": theirs,
            "exact": (these["key"] == those["key"]) & (these["order"] == those["order"])
            | (these["joined"] == those["joined"]),
            "verbatim": these["joined"] == those["joined"],
            "weight": these["weight"] * those["weight"],
            "tie": these["key"] + those["key"],
        }
    )
    # Whoever gives only an acronym means the entity that lists it, and has no fuller name to say otherwise.
    listed = names["exact"] & (
        _may_be_acronym(task.source, ours) & (those["weight"] <= ROLE_WEIGHTS["abbreviation"])
        | _may_be_acronym(task.target, theirs) & (these["weight"] <= ROLE_WEIGHTS["abbreviation"])
    )
    equal = np.bincount(pair, names["exact"].to_numpy() * names["weight"].to_numpy())[pair]
    weight = pl.col("weight")
    names = names.with_columns(
        pl.when(listed).then(weight.clip(ROLE_WEIGHTS["synonym"])).otherwise(weight).alias("weight"),
        synonyms=equal / (equal + 1),
    )
    # Where two entities have names in one language, a word that two languages share is a false friend.
    kin = these["language"] == those["language"]
    has_kin = np.bincount(pair, kin.fill_null(False).to_numpy())[pair] > 0
    names = names.with_columns(
        pl.when(pl.Series(has_kin) & ~kin.fill_null(True))
        .then(pl.col("weight") * FALSE_FRIEND)
        .otherwise("weight")
    )
    if task.translator:
        friends = task.translator.are_false_friends(*(pairs[side].to_numpy()[pair] for side in PAIR))
        names = names.with_columns(pl.col("weight", "synonyms") * pl.Series(~friends))
    # Two acronyms or loose synonyms that are equal count among the `synonyms`, but firmer names are compared.
    # So they are in place of an acronym that is not the other name, since many names would fit it.
    loose = (these["weight"] <= LOOSE) & (those["weight"] <= LOOSE)
    loose |= ~names["exact"] & (np.minimum(these["weight"], those["weight"]) <= ROLE_WEIGHTS["abbreviation"])
    crowded = np.bincount(pair)[pair] > CLOSEST_NAMES
    rough = names["exact"].to_numpy() * 2.0
    if crowded.any():
        rough[crowded] += task.statistics.word_cosines.products(ours[crowded], theirs[crowded])
    # Without a shared word, the heaviest names in one language are the best guess.
    rough += 0.01 + 0.002 * these["language"].eq_missing(those["language"]).to_numpy()
    rough *= (names["weight"] * ~loose).to_numpy()
    best = best_in_runs(pair, rough, names["tie"].to_numpy(), CLOSEST_NAMES)
    return names[best].filter(~loose.gather(best))
