"""Saves what a run fitted, and readies a later task for it."""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from graphkin import atomic
from graphkin.alignment import PAIR
from graphkin.errors import GraphkinError
from graphkin.fitted import Fitted
from graphkin.index import Index, Task
from graphkin.index.rules import named_by, properties_of
from graphkin.model.saved import usable_fields
from graphkin.results.clustering import Clustering
from graphkin.results.fitted import fitted_by, name_columns
from graphkin.results.run import Run
from graphkin.settings import Settings

HEADING = "Saved by graphkin. Give this file as --settings, and later rows are decided as these were."


def check_destination(path: str | Path, settings: Settings, read_from: object) -> Path:
    """Where settings are to be saved. `read_from` is what was given as the settings."""
    path = Path(path)
    if settings.method != "auto":
        raise GraphkinError(f"{settings.method} fits nothing to save. Leave out --save-settings or --method.")
    if path.suffix.lower() != ".toml":
        raise GraphkinError(f"{path}: settings are saved as TOML. Give a name that ends in .toml.")
    atomic.check_destination(path)
    if isinstance(read_from, str | Path) and os.path.realpath(read_from) == os.path.realpath(path):
        raise GraphkinError(f"{path}: these are the settings that the run reads. Save under another name.")
    return path


def refuse_saving_with(pairs: object, options: Mapping[str, object]) -> None:
    """Given pairs take the place of a run, so no settings would be written."""
    if pairs is not None and options.get("save_settings") is not None:
        raise GraphkinError("with --pairs nothing is fitted. Leave out --pairs or --save-settings.")


def saved(task: Task, run: Run, path: Path) -> Run:
    """Write the task's settings with what its run fitted. The run comes back with a note on that."""
    fitted = task.settings.fitted or fitted_by(run.weighed if isinstance(run, Clustering) else run)
    atomic.write_atomically(path, replace(task.settings, fitted=fitted).to_toml([HEADING]))
    return replace(run, notes=(*run.notes, f"Wrote {path}."))


def named_as_before(index: Index, headers: list[str]) -> Index:
    """A few rows may not show which columns hold the names."""
    columns = index.graph.entities.filter(detail="column")["iri"]
    if not headers or not set(headers) <= set(columns) or name_columns(index) == headers:
        return index
    properties = [each for header in headers for each in properties_of(index.graph, header, 0)]
    return Index(named_by(index.graph, properties, "as in the saved settings"))


def with_saved_fit(task: Task, fitted: Fitted) -> Task:
    """The task, with a note on what of the saved fit applies to it."""
    if fitted.duplicates != task.within_one:
        made, given = ("dedupe", "a match") if fitted.duplicates else ("a match", "dedupe")
        raise GraphkinError(f"the settings were fitted by {made}, and do not serve {given}. Save new ones.")
    usable = usable_fields(task, fitted)
    unused = [
        " = ".join(dict.fromkeys(", ".join(getattr(each, side)) for side in PAIR))
        for number, each in enumerate(fitted.fields, 1)
        if number not in usable
    ]
    listed = "; ".join(dict.fromkeys(unused))
    if unused and not usable and all(index.counts.get("instance") for index in task.indexes):
        raise GraphkinError(
            f"{task.source.graph.origin} and {task.target.graph.origin} have none of the columns that the "
            f"settings were fitted to: {listed}. Give the inputs in the same order, or save new settings."
        )
    notes = [
        "Decided by the saved fit.",
        *[f"Its fields that are absent or empty here: {listed}."] * bool(unused),
    ]
    return replace(task, notes=(*task.notes, " ".join(notes)))
