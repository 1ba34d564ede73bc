"""Lets the commands that take a source and a target work on duplicates."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from graphkin.cli.options import FILE, MatchOptions

if TYPE_CHECKING:
    from graphkin.index import Task


def duplicate_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add `dedupe` and `also` to a command."""
    among = "The pairs are duplicates among the inputs. One file as both inputs says so too."
    also = click.option("--also", type=FILE, metavar="FILE", multiple=True, help="A further input of dedupe.")
    return click.option("--dedupe", is_flag=True, help=among)(also(command))


def prepare_task(
    source: Path, target: Path, dedupe: bool, also: tuple[Path, ...], options: MatchOptions
) -> "Task":
    """The task of `match`, or that of `dedupe` if the arguments ask for it."""
    from graphkin.api.deduplicating import prepare_duplicates
    from graphkin.api.matching import is_one_file, prepare

    once = is_one_file(source, target) and options.target_id in (None, options.source_id)
    if not (once or dedupe or also):
        return prepare(source, target, **options.given(keep=False))
    given = {name: value for name, value in options.given(keep=False).items() if name != "target_id"}
    return prepare_duplicates(source, *[target] * (not once), *also, **given)[0]
