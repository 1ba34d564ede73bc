"""Everything that a user may set, and the TOML file that holds it."""

import dataclasses
import math
import re
import tomllib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Integral, Real
from pathlib import Path
from typing import Any, Self

from graphkin.atomic import write_atomically
from graphkin.errors import GraphkinError
from graphkin.fitted import Fitted

KINDS = ("class", "property", "instance")
METHODS = ("auto", "domainea", "kgmatcher", "propmatch")
STRATEGIES = ("auto", "thorough", "all", "naive", "subinternm", "sub-rw-fis", "sub-rw-fis-pairwise")
CARDINALITIES = ("auto", "1:1", "1:n", "n:1", "n:m")
VALUE_TYPES = (
    *("text", "person", "organisation", "address", "date", "number", "phone", "email", "code"),
    *("latitude", "longitude"),
)
# The settings that state what the user knows of the inputs.
RULES = ("ignore", "require", "name", "type", "source_within", "target_within")
# What may have a table under [parameters].
PARAMETER_TABLES = (*METHODS[1:], "sagan", "network")
# One signal decides alone long before its weight has this factor.
MOST_FACTOR = 100

# tomli_w gives each item of a list a line.
_LIST = re.compile(r' = \[\n((?: +[-\d"].*,\n)+)\]')
_COMMENTS = {
    "kinds": "The kinds of entity to report.",
    "method": "A published method in place of graphkin's own.",
    "model": "The encoder of names.",
    "threshold": "The least confidence to keep. Without it, the cut is fitted to each pair of inputs.",
    "cardinality": "How many partners an entity may have.",
    "top": "Rank this many candidates for each source, in place of deciding.",
    "broader": "Give entities with no equivalent their closest broader or narrower partner.",
    "repair": "Drop pairs that would make a class unsatisfiable.",
    "seed": "The start of every random step.",
    "ignore": "Columns or properties that are no evidence. A=B names one of each side.",
    "require": "Columns or properties that must agree where both entities have a value.",
    "name": "Columns or properties that hold the names.",
    "type": "The type of a column or property, as FIELD:TYPE.",
    "source_within": "Match only these namespaces or classes of the source.",
    "target_within": "Match only these namespaces or classes of the target.",
    "predicate": "Written in place of skos:exactMatch.",
    "metadata": "The header of an SSSOM file.",
    "weights": "Factors on the weight of each signal: 0 ignores it, 2 doubles it. One not listed has 1.",
    "parameters": "The parameters of the published methods.",
    "fitted": "What an earlier run fitted. Delete these tables to fit to each run's own inputs.",
}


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
    ignore: Sequence[str] = ()
    """Fields that are no evidence. A field is a column or a property, and "A=B" names one of each side."""
    require: Sequence[str] = ()
    """Fields that must agree where both entities have a value."""
    name: Sequence[str] = ()
    """Fields that hold the names."""
    type: Sequence[str] | Mapping[str, str] = ()
    """Each as "FIELD:TYPE"."""
    source_within: Sequence[str] = ()
    """Namespaces or classes. Only what lies in or below them is matched."""
    target_within: Sequence[str] = ()
    predicate: str | None = None
    """A CURIE or an IRI to write in place of skos:exactMatch."""
    metadata: str | Path | Mapping[str, Any] = field(default_factory=dict)
    """The header of an SSSOM file: its entries, or a YAML file of them."""
    judge: str | Callable[..., Any] | None = field(default=None, repr=False)
    """The URL of a chat API, or a function, to ask about doubtful pairs. It is never saved."""
    judge_model: str | None = None
    questions: int = 100
    """The most pairs to put to the judge."""
    fitted: Fitted | None = None
    """What an earlier run fitted, to use in place of a fit to the inputs."""

    def __post_init__(self) -> None:
        if not isinstance(self.fitted, Fitted | None):
            object.__setattr__(self, "fitted", Fitted.of(self.fitted))
        kinds = (self.kinds,) if isinstance(self.kinds, str) else self.kinds
        _require(isinstance(kinds, list | tuple | set), "kinds", kinds, 'a list, such as ["class"]')
        object.__setattr__(self, "kinds", tuple(kinds))
        for kind in self.kinds:
            _check_choice("kind", kind, KINDS)
        for name in RULES:
            object.__setattr__(self, name, _rules(name, getattr(self, name)))
        _require(isinstance(self.predicate, str | None), "predicate", self.predicate, "a CURIE")
        _require(
            isinstance(self.metadata, str | Path | Mapping), "metadata", self.metadata, "a file or a table"
        )
        if isinstance(self.metadata, Path):
            object.__setattr__(self, "metadata", str(self.metadata))
        _check_choice("method", self.method, METHODS)
        _check_choice("cardinality", self.cardinality, CARDINALITIES)
        _require(
            isinstance(self.model, str | Path) and self.model != "", "model", self.model, "a name or folder"
        )
        object.__setattr__(self, "model", str(self.model))
        if self.threshold is not None:
            _require(_within(self.threshold, Real, 0, 1), "threshold", self.threshold, "a number from 0 to 1")
        if self.top is not None:
            _require(_within(self.top, Integral, 1), "top", self.top, "a whole number of at least 1")
        _require(
            _within(self.seed, Integral, 0, 2**32 - 1), "seed", self.seed, "a whole number from 0 to 2³² - 1"
        )
        self._check_judge()
        for name in ("broader", "repair"):
            _require(isinstance(getattr(self, name), bool), name, getattr(self, name), "true or false")
        for name in ("weights", "parameters"):
            _require(
                isinstance(getattr(self, name), Mapping), name, getattr(self, name), f"a table, [{name}]"
            )
        for name, factor in self.weights.items():
            if name in _COMMENTS:
                raise GraphkinError(f"{name} is a setting, not a signal. Move it above [weights].")
            _require(
                _within(factor, Real, 0, MOST_FACTOR),
                f"weights.{name}",
                factor,
                f"a number from 0 to {MOST_FACTOR}",
            )
        for name, table in self.parameters.items():
            _require(isinstance(table, Mapping), f"parameters.{name}", table, "a table of names and values")
            _check_choice("table of parameters", name, PARAMETER_TABLES)

    def _check_judge(self) -> None:
        judge = self.judge
        _require(isinstance(judge, str | None) or callable(judge), "judge", judge, "a URL or a function")
        _require(isinstance(self.judge_model, str | None), "judge_model", self.judge_model, "a name")
        _require(_within(self.questions, Integral, 0), "questions", self.questions, "a whole number")
        if judge is not None and self.method != "auto":
            raise GraphkinError(f"{self.method} takes no judge. Leave out --judge, or use --method auto.")

    def threshold_of(self, pool: str) -> float | None:
        """The user's threshold, or else the one that was saved for this pool."""
        return self.fitted.thresholds.get(pool) if self.threshold is None and self.fitted else self.threshold

    @classmethod
    def load(cls, path: str | Path) -> Self:
        """Read settings from a TOML file."""
        try:
            fields = tomllib.loads(Path(path).read_text(encoding="utf-8-sig"))
            for name in fields:
                _check_choice("setting", name, tuple(field.name for field in dataclasses.fields(cls)))
            if isinstance(fields.get("metadata"), str):
                fields["metadata"] = Path(path).parent / fields["metadata"]
            return cls(**fields)
        except OSError as error:
            raise GraphkinError(f"{path}: cannot read the settings: {error.strerror}.") from error
        except ValueError as error:
            raise GraphkinError(f"{path}: {error}. Settings are TOML, saved as UTF-8.") from error
        except GraphkinError as error:
            raise GraphkinError(f"{path}: {error}") from error

    def to_toml(self, comments: Iterable[str] = ()) -> str:
        """The settings that differ from the defaults, each explained, under these lines of comment.

        >>> print(Settings(cardinality="1:n").to_toml(), end="")
        # How many partners an entity may have.
        cardinality = "1:n"
        """
        import tomli_w

        # A line break or control character in a file's name would end the comment.
        lines = ("".join(each if each.isprintable() else " " for each in line) for line in comments)
        blocks, default = ["".join(f"# {line}\n" for line in lines)], Settings()
        for name, comment in _COMMENTS.items():
            if (value := getattr(self, name)) != getattr(default, name):
                table = tomli_w.dumps({name: value.table() if isinstance(value, Fitted) else value})
                blocks.append(f"# {comment}\n{_LIST.sub(_on_one_line, table)}")
        return "\n".join(filter(None, blocks))

    def save(self, path: str | Path) -> None:
        """Write a TOML file that `load` reads back."""
        write_atomically(path, self.to_toml())


def _on_one_line(found: re.Match[str]) -> str:
    items = " ".join(line.strip() for line in found[1].split("\n"))
    return f" = [{items.rstrip(', ')}]"


def _rules(name: str, given: Any) -> tuple[str, ...]:
    """One text or several; types may also be a table of fields."""
    rules = [given] if isinstance(given, str) else given
    if name == "type" and isinstance(given, Mapping):
        rules = [f"{field}:{type_}" for field, type_ in given.items()]
    listed = isinstance(rules, list | tuple) and all(isinstance(each, str) and each.strip() for each in rules)
    _require(listed, name, given, "a name or a list of names")
    for rule in rules if name == "type" else ():
        _require(bool(rule.rpartition(":")[0]), name, rule, "FIELD:TYPE, such as born:date")
        _check_choice("type", rule.rpartition(":")[2], VALUE_TYPES)
    return tuple(rules)


def _within(value: Any, sort: type, low: float, high: float = math.inf) -> bool:
    """Python counts true as a number, and users do not."""
    fits = isinstance(value, sort) and not isinstance(value, bool)
    return bool(fits and low <= value <= high)


def _require(holds: bool, name: str, value: object, wanted: str) -> None:
    if not holds:
        raise GraphkinError(f"{name} is {value!r}, but must be {wanted}.")


def _check_choice(what: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise GraphkinError(f'unknown {what} "{value}". Choose from: {", ".join(choices)}.')
