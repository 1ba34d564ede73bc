"""Places an entity below or above a partner, by the two hierarchies and the heads of names."""

from dataclasses import dataclass
from functools import cached_property

import polars as pl

from graphkin.alignment import PAIR
from graphkin.graph import Graph
from graphkin.index import Task
from graphkin.resolve.broader.clues import ALONE, KEY, clues, nearest_matched, parents
from graphkin.resolve.broader.crosswalk import chance

# Each clue's weight in two logistic models: that a partner is broader at all, and that it is the closest.
# `python -m benchmarks broader --fit` prints this table.
WEIGHTS = {
    "bias": (-2.2, -2.1),
    "inherited": (3.0, 0.7),
    "close": (1.4, 0.0),
    "named": (-0.4, -1.3),
    "covered": (0.5, 0.5),
    "labelled": (2.4, 1.1),
    "siblings": (1.9, 2.5),
    "fellows": (1.6, 1.5),
    "namesakes": (3.0, 2.7),
    "children": (1.0, 0.8),
    "cousins": (3.8, 3.1),
    "alike": (1.2, 2.4),
    "within": (0.1, 0.1),
    "beneath": (0.6, -0.9),
    "gathers": (2.3, -1.8),
}
BROADER, CLOSEST = range(2)
LEAST_CONFIDENCE = 0.5


def _chance(model: int) -> pl.Expr:
    return chance({clue: weights[model] for clue, weights in WEIGHTS.items()})


@dataclass(frozen=True, eq=False)
class Side:
    """The source (`number` 0) or the target, whose entities seek partners on the other side."""

    task: Task
    candidates: pl.DataFrame
    number: int

    def _keyed(self, pairs: pl.DataFrame) -> pl.DataFrame:
        return pairs.rename({PAIR[self.number]: "entity", PAIR[1 - self.number]: "partner"})

    @property
    def _graphs(self) -> tuple[Graph, Graph]:
        return self.task.indexes[self.number].graph, self.task.indexes[1 - self.number].graph

    @cached_property
    def equivalences(self) -> pl.DataFrame:
        kept = self.candidates.filter(pl.col("lost").is_null()).select(*PAIR, "confidence")
        certain = (self.task.shared, self.task.known.filter("known").drop_nulls())
        pairs = [kept, *(part.select(*PAIR, confidence=1.0) for part in certain)]
        return pl.concat(pairs, how="vertical_relaxed").unique(PAIR, keep="last")

    @property
    def accepted(self) -> pl.DataFrame:
        return self._keyed(self.equivalences)

    @cached_property
    def barred(self) -> pl.DataFrame:
        """The pairs that the user or repair has ruled out."""
        lost = self.candidates.filter(pl.col("lost").is_in(["repair", "refused"]))
        refused = (self.task.known.filter(~pl.col("known")), lost)
        return pl.concat([part.select(PAIR) for part in refused], how="vertical_relaxed")

    @cached_property
    def free(self) -> pl.Series:
        """Classes, properties and rows with no equivalent, nor a known broader partner."""
        # An individual is neither broader nor narrower.
        general = (pl.col("kind") != "instance") | pl.col("detail").eq_missing("row")
        placed = self._keyed(self.task.subsumptions.filter(relation="<>"[self.number]))
        unmatched = ~pl.col("id").is_in(pl.concat([self.accepted["entity"], placed["entity"]]).implode())
        return self._graphs[0].entities.filter("matchable", general, unmatched)["id"]

    def options(self) -> pl.DataFrame:
        """The possible broader partners of each free entity, with their clues."""
        odds = pl.col("odds") if "odds" in self.candidates else pl.lit(None, pl.Float32)
        near = self._keyed(self.candidates.select(*PAIR, odds=odds).drop_nulls())
        lower, upper = self.task.indexes[self.number], self.task.indexes[1 - self.number]
        return self._allowed(clues(lower, upper, self.free, self.accepted, near))

    def _allowed(self, pairs: pl.DataFrame) -> pl.DataFrame:
        """The pairs of a like kind that are not barred."""
        own, other = (graph.entities[pairs[key]] for graph, key in zip(self._graphs, KEY, strict=True))
        alike = (own["kind"] == "property") == (other["kind"] == "property")
        general = (other["kind"] != "instance") | other["detail"].eq_missing("row")
        return pairs.filter(alike & general & other["matchable"]).join(
            self._keyed(self.barred), on=KEY, how="anti"
        )

    def placed(self) -> pl.DataFrame:
        """Rows of source, target, relation, confidence and evidence."""
        # A partner with a sure one beneath it cannot be the closest.
        closeness = _chance(CLOSEST) - (pl.col("beneath") >= LEAST_CONFIDENCE)
        confidence = pl.max_horizontal(_chance(BROADER), ALONE)
        broader = self._best(self.options().with_columns(confidence=confidence, closeness=closeness))
        rest = self.free.to_frame("entity").join(broader, on="entity", how="anti")
        down = parents(self._graphs[0]).select(node="next", next="node")
        narrower = self._allowed(nearest_matched(rest, down, self.accepted))
        narrower = self._best(narrower.with_columns(closeness=pl.col("confidence") - pl.col("steps")))
        below, above = "<>"[self.number], "><"[self.number]
        rows = [
            broader.select(*KEY, "confidence", relation=pl.lit(below), evidence=self._why(broader)),
            narrower.select(
                *KEY, "confidence", relation=pl.lit(above), evidence=self._through(narrower, "narrower")
            ),
        ]
        pairs = pl.concat(rows, how="vertical_relaxed").cast({"confidence": pl.Float32})
        named = pairs.rename({"entity": PAIR[self.number], "partner": PAIR[1 - self.number]})
        return named.select(*PAIR, pl.exclude(PAIR))

    def _best(self, options: pl.DataFrame) -> pl.DataFrame:
        """The closest partner of each entity. Equally close ones are all right, so their labels decide."""
        options = options.filter(pl.col("confidence") >= LEAST_CONFIDENCE)
        options = options.with_columns(label=self._graphs[1].labels.gather(options["partner"]))
        return options.sort(-pl.col("closeness").round(5), "label", "partner").unique("entity", keep="first")

    def _why(self, rows: pl.DataFrame) -> pl.Expr:
        own, other = PAIR[self.number], PAIR[1 - self.number]
        kin = {"children": "children", "siblings": "siblings", "fellows": "relatives"}
        nearest = pl.coalesce(pl.when(pl.col(clue) > 0).then(pl.lit(word)) for clue, word in kin.items())
        clauses = [
            pl.when(pl.col("named") > 0).then(pl.lit(f"similar names: the {own}'s narrows the {other}'s")),
            self._through(rows, "broader"),
            "neighbours: " + nearest + f" of the {own} have their partners under the {other}",
            pl.when(pl.col("cousins") + pl.col("namesakes") > 0).then(
                pl.lit(f"neighbours: the {other} has children that resemble the {own}")
            ),
        ]
        return pl.concat_str(clauses, separator="; ", ignore_nulls=True)

    def _through(self, rows: pl.DataFrame, direction: str) -> pl.Expr:
        label = pl.lit(self._graphs[0].labels.gather(rows["through"])).str.replace_all('"', "'")
        own, other = PAIR[self.number], PAIR[1 - self.number]
        return f"neighbours: the {own}'s {direction} \"" + label + f'" is matched to the {other}'
