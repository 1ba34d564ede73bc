"""How a candidate stands among its rivals and in its pool, which the scorer turns into a probability."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from graphkin.index.pairs import in_places
from graphkin.index.vectors import Ids, Scores
from graphkin.model.competition import Competition, Floats, spare_share
from graphkin.model.scorer import Columns, chance, compressed

# A budget: candidates with lower log odds than this do not compete. It is also the log odds of no rival.
HOPELESS = -9.0
# The log odds at which the pool's candidates are counted.
LEVELS = np.arange(HOPELESS, -2 * HOPELESS)
# Priors: imagined entities without a partner on each side, and the size at which a pool is half small.
UNPAIRED, FEW = 3, 40

_NEARBY = np.exp(-((LEVELS - LEVELS[:, None]) ** 2) / 2)


@dataclass(frozen=True)
class Figures:
    """What the candidates of a pool show about it. Two numbers are for the sources and the targets."""

    matches: float
    """About how many pairs are right."""
    small: float
    """The pool's `smallness`."""
    overlap: float
    """What a pair's log odds gain where few other entities are left without a partner."""
    surplus: list[float]
    """Further partners for each first one, that have no better choice."""
    ties: list[float]
    """Further partners for each first one, that are likely by their own signals."""
    excess: list[float]
    """For each of `LEVELS`, the log ratio of the pairs that lead both entities to the wrong ones expected."""
    source_repeats: list[float]
    """The same for the pairs that lead only their target, and so would be a source's further partner."""
    target_repeats: list[float]


class Standing:
    """The candidates of one pool with their log `odds`.

    `several` tells for each side whether the user allows several partners; None leaves it to the candidates.
    """

    def __init__(self, ends: tuple[Ids, Ids], odds: Scores, several: tuple[bool | None, bool | None]) -> None:
        self._odds, self._competition, self._several = odds, Competition(*ends), several
        self._best, self._leads, self._crowds = zip(*map(self._rivals, self._competition.ends), strict=True)
        # Softly, so that rounding cannot decide a tie.
        source, target = self._wins = [chance(4 * lead) for lead in self._leads]
        self._alone = (1 - source) * target, source * (1 - target)

    def figures(self, sizes: tuple[int, int]) -> Figures:
        """For a pool of so many sources and targets.

        A right pair seldom loses an entity to a better one. A wrong pair loses each of its two by chance, so
        those that lose tell how many wrong ones lead, as in capture and recapture (Lincoln, 1930).
        """
        odds, (source, target) = self._odds, self._wins
        leading = _by_level(odds, source * target)
        both, neither = _NEARBY @ leading, _NEARBY @ _by_level(odds, (1 - source) * (1 - target))
        alone = [_NEARBY @ _by_level(odds, each) for each in self._alone]
        taken = list(map(_taken, self._best, sizes))
        # The odds that a wrong pair loses each entity. Two imagined pairs lose as often as the sizes suggest.
        losing = [(neither + 2 * taken[at]) / (alone[1 - at] + 2 * (1 - taken[at])) for at in (0, 1)]
        wrong = np.sqrt((alone[0] + 0.3) * (alone[1] + 0.3) / (losing[0] * losing[1]))
        excess = (both + 1) / (wrong + 1)
        # Entities with many candidates lose more often, which feigns a slight excess. A large one counts.
        right = leading @ chance(LEVELS + 2 * np.log(excess).clip(0))
        repeats = [(alone[at] + 1) / ((neither + 0.5) * (1 / taken[1 - at] - 1) + 1) for at in (0, 1)]
        likelies = (np.bincount(side, chance(odds)) for side in self._competition.ends)
        return Figures(
            matches=float(right),
            small=smallness(sizes),
            overlap=float(-np.log1p(-(right / np.add(sizes, UNPAIRED)).clip(max=0.99)).sum()),
            surplus=self._competition.surplus(odds),
            ties=[float((each - 1).clip(0).sum() / (each.clip(max=1).sum() + 1)) for each in likelies],
            excess=np.log(excess).tolist(),
            source_repeats=np.log(repeats[0]).tolist(),
            target_repeats=np.log(repeats[1]).tolist(),
        )

    def availability(self, figures: Figures) -> Floats:
        """For each candidate, the log chance that its source is free for it, and that its target is."""
        spare = [
            share if allowed is None else float(allowed)
            for allowed, share in zip(self._several, spare_share(figures.surplus), strict=True)
        ]
        return np.log(self._competition.messages(self._odds + figures.overlap, spare), dtype=np.float32)

    def further(self) -> list[Scores | None]:
        """For each side that the user has spoken of, the chance that an entity takes a pair beside others.

        It takes those that are likely by their own signals, or about as good as its best.
        """
        return [
            None if allowed is None else allowed * (2 * chance(np.maximum(lead, self._odds))).clip(max=1)
            for allowed, lead in zip(self._several, self._leads, strict=True)
        ]

    def inputs(
        self, figures: Figures, given: Mapping[str, Scores | float], curated: tuple[bool, bool]
    ) -> tuple[Columns, Columns]:
        """The inputs of the scorer's factors, as the sources see them and as the targets do.

        A `curated` side is meant to have each thing once, which a list of rows is not.
        """
        odds, free = self._odds, self.availability(figures)
        of_pair: Columns = {
            **given,
            "odds": _scaled(odds),
            "belief": _scaled(odds + np.float32(figures.overlap) + free[0] + free[1]),
            "excess": _at_levels(odds, figures.excess),
            "overlap": figures.overlap / 3,
            "small": figures.small,
        }
        # A rival that has a better partner elsewhere hardly counts.
        margins = [
            _lead(entities, claims, *in_places(entities, claims, (0, 1)))
            for entities, claims in zip(self._competition.ends, odds + free[::-1], strict=True)
        ]
        sides: list[Columns] = [
            {
                **of_pair,
                "lead": _scaled(self._leads[side]),
                "wins": self._wins[side],
                "margin": _scaled(margins[side]),
                "first": chance(4 * margins[side]),
                "free": _scaled(free[side]),
                "crowd": _scaled(self._crowds[side]),
                "outnamed": _outnamed(self._competition.ends[side], given.get("exact", 0.0)),
                "curated": float(curated[1 - side]),
                "repeats": _at_levels(odds, repeats) * self._alone[side],
                "surplus": float(np.sqrt(spare_share(figures.surplus)[side])),
                "ties": float(np.sqrt(spare_share(figures.ties)[side])),
            }
            for side, repeats in enumerate((figures.source_repeats, figures.target_repeats))
        ]
        return sides[0], sides[1]

    def _rivals(self, entities: Ids) -> tuple[Scores, Scores, Scores]:
        """Each entity's best log odds; each candidate's lead over its rivals, and those of the next few."""
        best, second, *others = np.maximum(in_places(entities, self._odds, (0, 1, 2, 3)), HOPELESS)
        return best, _lead(entities, self._odds, best, second), np.mean(others, axis=0)[entities]


def smallness(sizes: tuple[int, int]) -> float:
    """Near 1 for a pool that a person takes in at a glance, and near 0 for one of hundreds."""
    return 1 / (1 + (max(sizes) / FEW) ** 2)


def _lead(entities: Ids, claims: Floats, best: Floats, second: Floats) -> Scores:
    """How far each claim is ahead of the best other one on its entity."""
    rival = np.where(claims >= best[entities], second[entities], best[entities])
    return np.asarray(claims - np.maximum(rival, HOPELESS))


def _outnamed(entities: Ids, exact: Scores | float) -> Scores:
    """1 where a rival has an equal name of more weight, such as a label against a synonym."""
    exact = np.broadcast_to(np.float32(exact), len(entities))
    return np.asarray(exact < in_places(entities, exact, (0,))[0][entities], np.float32)


def _taken(best: Scores, size: int) -> Floats:
    """For each level, the share of so many entities whose `best` candidate is better."""
    counts = _by_level(best, np.ones(len(best)))
    return np.asarray((counts[::-1].cumsum()[::-1] - counts / 2 + 0.5) / (max(size, len(best)) + 1))


def _by_level(odds: Scores, amounts: Floats) -> Floats:
    """Each amount shared between the two levels around its log odds."""
    place = (odds - HOPELESS).clip(0, len(LEVELS) - 1)
    below = place.astype(np.intp)
    above = amounts * (place - below)
    counts = np.bincount(below, amounts - above, len(LEVELS) + 1) + np.bincount(
        below + 1, above, len(LEVELS) + 1
    )
    return np.asarray(counts[:-1])


def _at_levels(odds: Scores, log_ratios: list[float]) -> Scores:
    return np.asarray(np.interp(odds, LEVELS, np.arcsinh(np.divide(log_ratios, 1.5))), np.float32)


def _scaled(log_odds: Floats) -> Scores:
    return compressed(np.asarray(log_odds / 3, np.float32))
