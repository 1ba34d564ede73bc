"""How a candidate stands among its rivals and in its pool, which the scorer turns into a probability."""

from dataclasses import dataclass

import numpy as np

from graphkin.index.pairs import in_places
from graphkin.index.vectors import Ids, Scores
from graphkin.model.competition import Competition, Floats, spare_share
from graphkin.model.scorer import Columns, chance

# A budget: candidates with lower log odds than this do not compete. It is also the log odds of no rival.
HOPELESS = -9.0
# The log odds at which the pool's candidates are counted.
LEVELS = np.arange(HOPELESS, -2 * HOPELESS)

# Whether more of each input speaks for a pair (1), against it (-1), or either (0). One about a side is given
# twice: for the side that looks, and with "other_" for the other.
OF_PAIR = {"odds": 1, "belief": 1, "rarely_loses": 1, "spared": 1, "rank": 1, "matches": 0}
OF_SIDE = {"lead": 1, "wins": 1, "free": 1, "crowd": -1, "matched": 1, "surplus": 0, "ties": 0}


@dataclass(frozen=True)
class Figures:
    """What the candidates of a pool show about it. Two numbers are for the sources and the targets."""

    matches: float
    """The expected number of right pairs."""
    matched: list[float]
    """The share of the entities that have a partner."""
    surplus: list[float]
    """Further partners for each first one, that have no better choice."""
    ties: list[float]
    """Further partners for each first one, that are likely by their own signals."""
    rarely_loses: list[float]
    """For each of `LEVELS`, the log ratio of pairs that lead both entities to those that come second."""
    spared: list[float]
    """For each of `LEVELS`, the log ratio of the losses that wrong pairs would have to those that occur."""
    rank: list[float]
    """For each of `LEVELS`, the share of the right pairs that are no better."""


class Standing:
    """The candidates of one pool with their log `odds`.

    `several` tells for each side whether the user allows several partners; None leaves it to the candidates.
    """

    def __init__(self, ends: tuple[Ids, Ids], odds: Scores, several: tuple[bool | None, bool | None]) -> None:
        # An entity that may have any number of partners is as good as a new one in each of its pairs.
        own = [np.arange(len(odds)) if free else side for side, free in zip(ends, several, strict=True)]
        self._odds, self._competition = odds, Competition(*own)
        self._open = [free is None for free in several]
        self._leads, self._crowds = zip(*map(self._rivals, self._competition.ends), strict=True)

    def figures(self, sizes: tuple[int, int]) -> Figures:
        """For a pool of so many sources and targets."""
        odds, competition = self._odds, self._competition
        surplus = np.multiply(competition.surplus(odds), self._open).tolist()
        right, likely = competition.probabilities(odds, spare_share(surplus)), chance(odds)
        partnered = [np.bincount(side, right).clip(max=1).sum() for side in competition.ends]
        likelies = (np.bincount(side, likely) for side in competition.ends)
        ties = [(each - 1).clip(0).sum() / (each.clip(max=1).sum() + 1) for each in likelies]
        # Softly, so that rounding cannot decide a tie.
        source_leads, target_leads = map(chance, (4 * lead for lead in self._leads))
        first, second = source_leads * target_leads, (1 - source_leads) * (1 - target_leads)
        second += (1 - first - second) / 2
        nearby = np.exp(-np.abs(LEVELS - LEVELS[:, None]))
        leading, losing = (nearby @ _by_level(odds, each) + 1 for each in (first, second))
        # A wrong pair loses if either of its entities, as good as drawn at random, has a better one.
        unbeaten = np.ones(len(LEVELS))
        for side, size in zip(competition.ends, sizes, strict=True):
            best = _by_level(in_places(side, odds, (0,))[0], np.ones(side.max(initial=-1) + 1))
            unbeaten *= 1 - (best[::-1].cumsum()[::-1] - best / 2) / max(size, best.sum(), 1)
        due, lost = _by_level(odds, np.ones(len(odds))) * (1 - unbeaten), _by_level(odds, 1 - first)
        close = nearby**2
        return Figures(
            matches=float(right.sum()),
            matched=np.minimum(np.add(partnered, 0.5) / np.add(sizes, 1), 1).tolist(),
            surplus=surplus,
            ties=np.multiply(ties, self._open).tolist(),
            rarely_loses=np.maximum.accumulate(np.log(leading / losing) - 99 * (leading + losing < 3))
            .clip(-9)
            .tolist(),
            spared=np.log((close @ due + 2) / (close @ lost + 2)).tolist(),
            rank=((_by_level(odds, right).cumsum() + 0.5) / (right.sum() + 1)).tolist(),
        )

    def inputs(self, figures: Figures, pool: str) -> tuple[Columns, Columns]:
        """The scorer's inputs as the sources see them, and as the targets do. All are within a few units."""
        odds = self._odds
        free = np.log(self._competition.messages(odds, spare_share(figures.surplus)), dtype=np.float32)
        of_pair: Columns = {
            pool: 1.0,
            "odds": _drawn_in(odds),
            "belief": _drawn_in(odds + free[0] + free[1]),
            "rarely_loses": _drawn_in(np.interp(odds, LEVELS, figures.rarely_loses)),
            "spared": _drawn_in(6 * np.interp(odds, LEVELS, figures.spared)),
            "rank": _drawn_in(np.interp(odds, LEVELS, np.log(figures.rank))),
            "matches": float(np.log1p(min(figures.matches, 1000)) / 4),
        }
        source, target = (
            {
                "lead": _drawn_in(self._leads[side]),
                "wins": np.tanh(2 * self._leads[side]),
                "free": _drawn_in(free[side]),
                "crowd": _drawn_in(self._crowds[side]),
                "matched": float(_drawn_in(np.log(figures.matched[side] / (1.01 - figures.matched[side])))),
                "surplus": float(np.sqrt(spare_share(figures.surplus)[side])),
                "ties": float(np.sqrt(spare_share(figures.ties)[side])),
            }
            for side in (0, 1)
        )
        return (
            of_pair | source | {f"other_{name}": value for name, value in target.items()},
            of_pair | target | {f"other_{name}": value for name, value in source.items()},
        )

    def _rivals(self, entities: Ids) -> tuple[Scores, Scores]:
        """Each candidate's lead over the best other of its entity, and the log odds of the next few."""
        best, second, *others = np.maximum(in_places(entities, self._odds, (0, 1, 2, 3)), HOPELESS)
        rival = np.where(self._odds >= best[entities], second[entities], best[entities])
        return self._odds - rival, np.mean(others, axis=0)[entities]


def _by_level(odds: Scores, amounts: Floats) -> Floats:
    """Each amount shared between the two levels around its log odds."""
    place = (odds - HOPELESS).clip(0, len(LEVELS) - 1)
    below = place.astype(np.intp)
    above = amounts * (place - below)
    counts = np.bincount(below, amounts - above, len(LEVELS) + 1) + np.bincount(
        below + 1, above, len(LEVELS) + 1
    )
    return np.asarray(counts[:-1])


def _drawn_in(log_odds: Floats) -> Scores:
    return np.arcsinh(log_odds / 3, dtype=np.float32)
