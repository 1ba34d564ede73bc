"""What tuning found, in figures and in words."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from graphkin.atomic import write_atomically
from graphkin.methods.sagan import f_measure
from graphkin.results.evaluation import Scores
from graphkin.settings import Settings

MEASURES = {0.5: "F1", 0.8: "F0.5", 0.2: "F2"}


@dataclass(frozen=True, eq=False)
class Tuning:
    """The settings to use, and the grounds for them."""

    settings: Settings
    """The tuned settings if `improved`, else the default ones."""
    improved: bool
    default: Mapping[str, Scores]
    """The scores of a real run on the "training" pairs, the "held-out" ones if any, and "all"."""
    tuned: Mapping[str, Scores]
    """The same for the best settings that the search found, whether or not they were kept."""
    balance: float
    history: tuple[float, ...]
    """The best measure on the training pairs after each evaluation."""
    notes: tuple[str, ...]

    @property
    def measure(self) -> str:
        """The name of what was maximised."""
        return MEASURES.get(self.balance, f"F(α={self.balance:g})")

    def table(self) -> list[tuple[str, ...]]:
        """A header, and the scores of the default and the tuned settings on each part of the pairs."""
        rows = [("pairs", "count", "settings", "precision", "recall", self.measure)]
        for part in self.default:
            for name, scores in (("default", self.default[part]), ("tuned", self.tuned[part])):
                figures = (scores.precision, scores.recall, f_measure(scores, self.balance))
                precision, recall, merit = (f"{figure:.3f}" for figure in figures)
                rows.append((part, f"{scores.expected:,}", name, precision, recall, merit))
        return list(rows)

    def save(self, path: str | Path) -> None:
        """Write the settings as TOML, under a comment on where they come from."""
        figures = (
            f"{self.measure} on {part} pairs ({scores.expected:,}): {f_measure(scores, self.balance):.3f} "
            f"by default, {f_measure(self.tuned[part], self.balance):.3f} tuned."
            for part, scores in self.default.items()
        )
        comments = ["Written by graphkin tune, for graphkin match --settings.", *self.notes, *figures]
        write_atomically(path, self.settings.to_toml(comments))
