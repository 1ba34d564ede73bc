"""The options of `match`, shared by every command that must see the same run."""

import functools
from collections.abc import Callable
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import click

from graphkin.errors import GraphkinError
from graphkin.settings import CARDINALITIES, KINDS, METHODS, VALUE_TYPES, Settings

# Unchecked here: a missing file is bad input, which the readers explain, rather than bad usage.
FILE = click.Path(path_type=Path, readable=False)


def output_as(formats: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """The option -o, for which "-" is standard output."""
    return click.option(
        "-o",
        "--output",
        type=FILE,
        metavar="FILE",
        callback=lambda context, option, path: None if path == Path("-") else path,
        help=f"Write here. The suffix picks the format: {formats}.",
    )


output_option = output_as(".tsv, .csv, .parquet, .xlsx, .sssom.tsv, .rdf, .xml, .ttl, .owl")
encoding_option = click.option(
    "--encoding", metavar="NAME", help="The encoding of text that is not UTF-8, such as cp1252."
)
known_option = click.option(
    "--known",
    type=FILE,
    metavar="FILE",
    multiple=True,
    help="Pairs that are settled, and always kept. The relation != refuses a pair. Repeatable.",
)
metadata_option = click.option(
    "--metadata",
    type=FILE,
    metavar="FILE",
    help="The header of an SSSOM file, as YAML: licence, authors, title.",
)
predicate_option = click.option(
    "--predicate", metavar="CURIE", help="Write this in place of skos:exactMatch."
)


@dataclass(frozen=True)
class MatchOptions:
    """What the user gave, under the names that `graphkin.api.match` takes. The rest is None or empty."""

    known: tuple[Path, ...]
    background: tuple[Path, ...]
    settings: Path | None
    save_settings: Path | None
    source_id: str | None
    target_id: str | None
    encoding: str | None
    keep: tuple[str, ...]
    cluster: str | None
    kinds: tuple[str, ...]
    method: str | None
    model: str | None
    threshold: float | None
    cardinality: str | None
    top: int | None
    broader: bool | None
    ignore: tuple[str, ...]
    require: tuple[str, ...]
    name: tuple[str, ...]
    type: tuple[str, ...]
    source_within: tuple[str, ...]
    target_within: tuple[str, ...]
    metadata: Path | None
    predicate: str | None
    judge: str | None
    judge_model: str | None
    questions: int | None

    def given(self, *, keep: bool = True) -> dict[str, Any]:
        """The keyword arguments for `match`: only those given, so that they override a settings file.

        Without `keep`, they are those for `prepare`.
        """
        given = {name: value for name, value in vars(self).items() if value is not None and value != ()}
        return {name: value for name, value in given.items() if keep or name != "keep"}

    def refuse_saving(self, command: str) -> None:
        """For a command that makes many runs."""
        if self.save_settings:
            raise GraphkinError(f"{command} has no single fit to save. Use --save-settings with match.")

    @property
    def files(self) -> list[Path | None]:
        """The files that these options read."""
        return [*self.known, self.settings, self.metadata, *self.background]


_RULES = {
    "--ignore": ("FIELD", "This column or property is no evidence. A=B names one of each side."),
    "--require": ("FIELD", "Where both entities have a value of it, it must agree."),
    "--name": ("FIELD", "It holds the names."),
    "--type": ("FIELD:TYPE", f"Read it as one of: {', '.join(VALUE_TYPES)}."),
    "--source-within": ("X", "Of the source, match only a namespace, or a class and what lies below it."),
    "--target-within": ("X", "The same for the target."),
}
_OPTIONS = (
    known_option,
    click.option(
        "--background",
        type=FILE,
        metavar="FILE",
        multiple=True,
        help="An ontology whose synonyms and cross-references bridge the inputs. Repeatable.",
    ),
    click.option(
        "--kind",
        "kinds",
        type=click.Choice(KINDS),
        multiple=True,
        help="Report only this kind. Repeatable. Default: all that both inputs have.",
    ),
    click.option(
        "--method", type=click.Choice(METHODS), help="A published method in place of graphkin's own (auto)."
    ),
    click.option("--model", metavar="NAME|DIR|none", help="The model that encodes the meaning of names."),
    click.option(
        "--threshold",
        type=click.FloatRange(0, 1),
        metavar="X",
        help="The least confidence to keep. Default: fitted to the inputs.",
    ),
    click.option(
        "--cardinality",
        type=click.Choice(CARDINALITIES),
        help="How many partners an entity may have. Default: inferred.",
    ),
    click.option(
        "--settings", type=FILE, metavar="FILE", help="A TOML file of settings. Options override it."
    ),
    click.option(
        "--save-settings",
        type=FILE,
        metavar="FILE",
        help="Write what was fitted to a .toml file. With that as --settings, later rows are decided alike.",
    ),
    click.option(
        "--top",
        type=click.IntRange(min=1),
        metavar="K",
        help="Rank the K best candidates of each source. Those not chosen have the relation ?.",
    ),
    click.option(
        "--broader",
        is_flag=True,
        default=None,
        help="Give entities with no equivalent their closest broader or narrower partner.",
    ),
    *(
        click.option(name, metavar=metavar, multiple=True, help=f"{text} Repeatable.")
        for name, (metavar, text) in _RULES.items()
    ),
    click.option("--source-id", metavar="COLUMN", help="The id column of a source table."),
    click.option("--target-id", metavar="COLUMN", help="The id column of a target table."),
    encoding_option,
    click.option(
        "--keep",
        metavar="COLUMN",
        multiple=True,
        help="Copy this column of the tables into the output. Repeatable.",
    ),
    metadata_option,
    predicate_option,
    click.option(
        "--judge",
        metavar="URL",
        help="Send the doubtful pairs to a language model with this OpenAI-compatible API. "
        "Its key, if any, goes in GRAPHKIN_JUDGE_KEY.",
    ),
    click.option("--judge-model", metavar="NAME", help="The judge's model, if its server has several."),
    click.option(
        "--questions",
        type=click.IntRange(min=0),
        metavar="N",
        help=f"Ask the judge about at most N pairs. Default: {Settings.questions}.",
    ),
    click.option("--cluster", metavar="ADDRESS", help="Run on the Dask scheduler at this address."),
)


def match_options(function: Callable[..., None]) -> Callable[..., None]:
    """Add the options of `match` to a command, which receives them as one argument, `options`."""

    @functools.wraps(function)
    def gathered(**arguments: Any) -> None:
        options = MatchOptions(**{field.name: arguments.pop(field.name) for field in fields(MatchOptions)})
        function(options=options, **arguments)

    for option in reversed(_OPTIONS):
        option(gathered)
    return gathered
