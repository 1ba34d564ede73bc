"""Everything that a user may set, and the TOML file that holds it."""

import dataclasses
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from graphkin.errors import GraphkinError

KINDS = ("class", "property", "instance")
METHODS = ("auto", "domainea", "kgmatcher", "propmatch")
CARDINALITIES = ("auto", "1:1", "1:n", "n:1", "n:m")


@dataclass(frozen=True)
class Settings:
    """How to match. The defaults serve every input.

    >>> Settings(threshold=0.9).cardinality
    'auto'
    """

    kinds: tuple[str, ...] = ()
    """The kinds to report; empty for all that both sides have."""
    method: str = "auto"
    model: str = "auto"
    """The encoder of names: "auto", "none", or the name or folder of a sentence-transformers model."""
    threshold: float | None = None
    """The least confidence to keep; without one, the cut falls where the expected F1 peaks."""
    cardinality: str = "auto"
    top: int | None = None
    """Rank this many candidates for each source, in place of deciding."""
    broader: bool = False
    repair: bool = True
    seed: int = 0
    weights: Mapping[str, float] = field(default_factory=dict)
    """A factor on the weight of each signal named."""
    parameters: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """The parameters of each published method, by its name."""

    def __post_init__(self) -> None:
        for kind in self.kinds:
            _check_choice("kind", kind, KINDS)
        _check_choice("method", self.method, METHODS)
        _check_choice("cardinality", self.cardinality, CARDINALITIES)
        if self.threshold is not None and not 0 <= self.threshold <= 1:
            raise GraphkinError(f"threshold is {self.threshold}, but must lie between 0 and 1.")
        if self.top is not None and self.top < 1:
            raise GraphkinError(f"top is {self.top}, but must be at least 1.")

    @classmethod
    def load(cls, path: str | Path) -> Self:
        """Read settings from a TOML file."""
        try:
            fields = tomllib.loads(Path(path).read_text(encoding="utf-8-sig"))
            known = [field.name for field in dataclasses.fields(cls)]
            for name in fields:
                _check_choice("setting", name, tuple(known))
            return cls(**{**fields, "kinds": tuple(fields.get("kinds", ()))})
        except (OSError, ValueError, TypeError, GraphkinError) as error:
            raise GraphkinError(f"{path}: {error}") from error


def _check_choice(what: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise GraphkinError(f'unknown {what} "{value}". Choose from: {", ".join(choices)}.')
