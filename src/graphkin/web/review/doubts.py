"""The order of the list: by the errors that a decision should remove, given what those so far teach."""

import numpy as np
import polars as pl

from graphkin.alignment import PAIR
from graphkin.model.answers import Learner, by_content, further_partners, log_odds, shifted
from graphkin.model.competition import CERTAIN
from graphkin.model.kinds import described
from graphkin.resolve.questions import risk, worth
from graphkin.results.run import Run
from graphkin.web.review.pairs import ids

# A budget: decisions teach among this many of the most doubtful pairs, so that the page answers at once.
MOST_TAUGHT = 3000


class Doubts:
    """For the pairs of one run, as `pairs.gather` gives them."""

    def __init__(self, run: Run, pairs: pl.DataFrame) -> None:
        task, chances = run.task, pairs["chance"].fill_null(0).to_numpy()
        rows = ids(task, pairs).with_columns(pairs["relation"], chance=chances).with_row_index("row")
        rows = rows[by_content(pairs, np.abs(log_odds(chances)))].filter(relation="=").drop("relation")
        # The run has learnt from the pairs that it was told of.
        untold = run.candidates.join(task.known, on=PAIR, how="anti")
        rows = rows.join(untold, on=PAIR, maintain_order="left").head(MOST_TAUGHT)
        rows = described(task, rows.with_columns(confidence="chance"), run.fit.columns if run.fit else None)
        self._rows, self._learner = rows["row"].to_numpy(), Learner(rows)
        self._several = further_partners(task, pairs.filter("listed", relation="="))

    def of(self, judged: pl.DataFrame) -> pl.Series:
        """The `doubt` of the same pairs and any later ones, as `pairs.judge` gives them."""
        signs = (judged["verdict"] == "=").cast(pl.Float64) * 2 - 1
        lesson = self._learner.learn(signs.fill_null(0).to_numpy()[self._rows] * CERTAIN)
        before, included = judged["chance"].fill_null(0).to_numpy(), judged["included"].to_numpy()
        chances = before.copy()
        chances[self._rows] = shifted(before[self._rows], lesson.corrections())
        # Matching again will move a pair that the decisions have turned, so it needs none of its own.
        turned = risk(chances, included) > risk(before, included).clip(0.5)
        pairs = judged.select(*PAIR, "source_label", "target_label", "open", included=included ^ turned)
        return pl.Series("doubt", worth(pairs, chances, lesson.among(self._rows, len(pairs)), self._several))
