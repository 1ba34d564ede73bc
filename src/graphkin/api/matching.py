"""What the commands and the web call: reads the inputs, picks the method, and runs it."""

import dataclasses
import os
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from importlib import import_module
from itertools import takewhile
from pathlib import Path
from typing import Any

import polars as pl

from graphkin import pipeline
from graphkin.alignment import Alignment
from graphkin.api.arguments import check_arguments
from graphkin.api.batches import check_destination, named_as_before, saved, with_saved_fit
from graphkin.api.clusters import (
    MOST_WHOLE_CELLS,
    check_shareable,
    divided,
    may_be_divided,
    of_whole_task,
    on_whole_copies,
)
from graphkin.compare.fields.required import refusing
from graphkin.errors import GraphkinError
from graphkin.execution.cluster import check_reachable
from graphkin.execution.parts import Indivisible
from graphkin.formats import read
from graphkin.formats.alignments import GivenAlignment, known_alignments
from graphkin.formats.alignments.publishing import published
from graphkin.graph import Graph
from graphkin.imports import process_restored
from graphkin.index import Index, Task
from graphkin.index.known import with_known
from graphkin.index.naming import named_alike
from graphkin.index.prepared import File
from graphkin.index.rules import has_rules, indexed_by_rules
from graphkin.model.saved import check_fitted
from graphkin.progress import stage
from graphkin.results.clustering import find_clusters
from graphkin.results.kept_columns import check_columns
from graphkin.results.run import Run
from graphkin.settings import Settings

NEVER_DIVIDED = "only match, join and dedupe divide tables"
ROWS_WRITTEN = "it writes them"

Input = str | Path | Graph | pl.DataFrame | Any
"""A path, a Graph, or a pandas, Polars or Arrow frame or DuckDB relation."""
SAME_FILE = "Both inputs are one file, so each entity matches itself. To find its duplicates, use dedupe."


def match(source: Input, target: Input, *, keep: str | Sequence[str] = (), **options: Any) -> Alignment:
    """Find what two inputs have in common.

    `keep` names columns of the inputs to copy into the result; `prepare` lists the other options.

    >>> tools = pl.DataFrame({"name": ["Coping saw", "Spirit level"]})
    >>> stock = pl.DataFrame({"name": ["spirit levels", "Garden hose"]})
    >>> match(tools, stock).frame.select("source", "target").rows()
    [('Spirit level', 'spirit levels')]
    """
    check_arguments(keep=keep)
    keep = [keep] if isinstance(keep, str) else keep
    why_read = ROWS_WRITTEN
    if options.get("cluster") and not options.get("save_settings"):
        try:
            return _in_parts(source, target, keep, **options)
        except Indivisible as cause:
            why_read = str(cause)
    task = prepare(source, target, **options)
    check_columns(task, keep)
    return aligned(task, keep, why_read)[1]


def aligned(task: Task, keep: Sequence[str] = (), why_read: str = ROWS_WRITTEN) -> tuple[Run, Alignment]:
    """A run with its alignment. On a cluster, the summary says `why_read` if large tables were read here."""
    if not may_be_divided(task):
        done = run(task)
        return done, done.alignment(keep)
    with divided(task, why_read) as (done, executor):
        return of_whole_task(done, task), done.alignment(keep, executor)


def prepare(
    source: Input,
    target: Input,
    *,
    known: GivenAlignment | Sequence[GivenAlignment] | None = None,
    background: Input | Sequence[Input] = (),
    settings: Settings | str | Path | None = None,
    source_id: str | None = None,
    target_id: str | None = None,
    encoding: str | None = None,
    cluster: str | None = None,
    save_settings: str | Path | None = None,
    **overrides: Any,
) -> Task:
    """Read the inputs of a task. `overrides` are fields of `Settings`, and win over `settings`.

    Its run writes the settings to `save_settings`, with what it fitted.
    """
    check_arguments(source=source, target=target, background=background, settings=settings)
    check_arguments(source_id=source_id, target_id=target_id, encoding=encoding, cluster=cluster)
    check_arguments(save_settings=save_settings)
    read_from, settings = settings, resolve_settings(settings, **overrides)
    save_to = None if save_settings is None else check_destination(save_settings, settings, read_from)
    if cluster is not None:
        check_shareable(settings)
        check_reachable(cluster)
    stated = known_alignments(known, encoding)
    background = background if isinstance(background, list | tuple) else [background]
    source, target = _sides_of_folder(source, target)
    hint = [SAME_FILE] if is_one_file(source, target) else []
    inputs = [(source, source_id), (target, target_id), *((extra, None) for extra in background)]
    with stage("read"):
        go_on = settings.method == "auto" and cluster is None and not has_rules(settings)
        first, second, *others = _read_all(inputs, encoding, go_on)
        first, second = indexed_by_rules(settings, [first], [second])
        if settings.fitted:
            first = named_as_before(first, list(settings.fitted.source_names))
            second = named_as_before(second, list(settings.fitted.target_names))
        elif settings.method == "auto" and not settings.name:
            first, second = named_alike(first, second)
    task = with_known(Task(first, second, settings, tuple(others), cluster=cluster, save_to=save_to), stated)
    return dataclasses.replace(task, notes=(*task.notes, *hint))


def _read_all(inputs: Sequence[tuple[Input, str | None]], encoding: str | None, go_on: bool) -> list[Index]:
    """An index of each input with its id column. With `go_on`, it is prepared while others are still read."""

    def indexed(item: Input, id_column: str | None) -> Index:
        file = File(Path(item).absolute(), id_column, encoding) if isinstance(item, str | Path) else None
        return Index(read(item, id_column=id_column, encoding=encoding), file=file)

    def meanwhile(index: Future[Index]) -> None:
        if len(index.result().graph.values) > MOST_WHOLE_CELLS / 2:
            return
        for compute in takewhile(lambda _: not all(each.done() for each in reading), index.result().parts()):
            compute()

    threads = ThreadPoolExecutor(2 * len(inputs))
    reading = [threads.submit(indexed, *given) for given in inputs]
    for index in reading[:2] if go_on else ():
        threads.submit(meanwhile, index)
    threads.shutdown(wait=False)  # A part that is under way is awaited by whoever needs it.
    return [index.result() for index in reading]


def _in_parts(
    source: Input,
    target: Input,
    keep: Sequence[str],
    *,
    cluster: str,
    known: GivenAlignment | Sequence[GivenAlignment] | None = None,
    background: Input | Sequence[Input] = (),
    source_id: str | None = None,
    target_id: str | None = None,
    encoding: str | None = None,
    **options: Any,
) -> Alignment:
    """The alignment of two tables that only the workers read. Raises `Indivisible` if they cannot."""
    from graphkin.execution.cluster.partitioned import match_in_parts

    settings = resolve_settings(**options)
    check_shareable(settings)
    if has_rules(settings):
        raise Indivisible("rules about fields or classes, such as --ignore, are applied here")
    if settings.fitted:
        raise Indivisible("saved settings are applied here")
    if not isinstance(background, list | tuple) or background:
        raise Indivisible("--background needs them")
    if not isinstance(source, str | Path) or not isinstance(target, str | Path):
        raise Indivisible("an input was given in memory, not as a Parquet file")
    files = File(Path(source), source_id), File(Path(target), target_id)
    return match_in_parts(cluster, files, settings, known_alignments(known, encoding), keep)


def is_one_file(source: Input, target: Input) -> bool:
    """Whether two inputs are one file, or one sheet of it, by whatever paths."""
    paths = [os.path.realpath(each) for each in (source, target) if isinstance(each, str | Path)]
    return len(paths) == 2 and paths[0] == paths[1] and not Path(paths[0]).is_dir()


def _sides_of_folder(source: Input, target: Input) -> tuple[Input, Input]:
    """A benchmark folder that is given as both inputs stands for its two graphs."""
    if (
        isinstance(source, str | Path)
        and isinstance(target, str | Path)
        and Path(source) == Path(target)
        and Path(source).is_dir()
    ):
        from graphkin.formats.graphs.benchmark import sides

        if len(both := sides(Path(source).iterdir())) == 2:
            return both[0], both[1]
    return source, target


def resolve_settings(settings: Settings | str | Path | None = None, **overrides: Any) -> Settings:
    """Settings from an object, a TOML file or the defaults, with some fields replaced."""
    base = Settings.load(settings) if isinstance(settings, str | Path) else settings or Settings()
    chosen = dataclasses.replace(base, **overrides)
    if chosen.fitted:
        try:
            check_fitted(chosen.fitted)
        except GraphkinError as error:
            raise GraphkinError(
                f"{settings if isinstance(settings, str | Path) else 'settings'}: {error}"
            ) from error
    # Read and tried now, so that a fault in them is found before any long work.
    header = published(Alignment.of(), chosen.metadata, chosen.predicate).metadata
    return dataclasses.replace(chosen, metadata=header)


def run(task: Task) -> Run:
    """Run the method that the task's settings name. A cluster is connected only meanwhile."""
    if task.settings.fitted and task.settings.method == "auto":
        task = with_saved_fit(task, task.settings.fitted)
    done = find_clusters(task, _run_within) if task.within_one else _run(task)
    return done if task.save_to is None else saved(task, done, task.save_to)


def _run_within(task: Task) -> Run:
    if may_be_divided(task):
        with divided(task, ROWS_WRITTEN) as (done, _):
            done = of_whole_task(done, task)
    else:
        done = _run(task)
    # A clustering has the user's task, which lacks the note on who held the rows.
    return dataclasses.replace(done, notes=(*done.task.notes[len(task.notes) :], *done.notes))


def _run(task: Task, why_whole: str = NEVER_DIVIDED) -> Run:
    if task.settings.judge is not None:
        from graphkin.judge import consult

        return consult(task, lambda unjudged: _run(unjudged, "--judge needs them"))
    if task.cluster is not None:
        saving = task.settings.fitted or task.save_to
        return on_whole_copies(task, "saved settings need them" if saving else why_whole)
    if task.settings.method == "auto":
        return pipeline.run(task)
    # torch goes on importing its parts while it trains.
    with process_restored():
        done: Run = import_module(f"graphkin.methods.{task.settings.method}").run(task)
    return dataclasses.replace(done, candidates=refusing(task, done.candidates))
