"""`graphkin.dedupe`."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import polars as pl

from graphkin.alignment import PAIR, Alignment
from graphkin.api.arguments import check_arguments
from graphkin.api.matching import Input, prepare, resolve_settings, run
from graphkin.errors import GraphkinError
from graphkin.execution.threads import parallel_map
from graphkin.formats.alignments import known_alignments
from graphkin.formats.frames.cluster_tables import added_column, read_cells
from graphkin.formats.frames.records import Records, read_records
from graphkin.formats.input_names import input_names
from graphkin.formats.tables.sheet import header_words
from graphkin.graph import Graph
from graphkin.index import Task
from graphkin.index.known import with_known
from graphkin.index.stacking import restricted, stack
from graphkin.progress import stage
from graphkin.results.clustering import Clustering
from graphkin.results.columns import plain_pairs
from graphkin.results.duplicates import Duplicates, Inputs

# A budget: the rows of each table that are matched to tell which of their columns correspond.
ALIGNING_ROWS = 2_000
# Options that only have a meaning between two inputs, and the values with which they do nothing.
TWO_SIDED = {"top": None, "broader": False, "cardinality": "auto", "method": "auto"}


def dedupe(*inputs: Input, golden: bool = False, **options: Any) -> Any:
    """Every row once, as it was, with its `cluster` and a `confidence`; with `golden`, one for each cluster.

    The result is a frame of the first input's kind, or else of Polars. `find_duplicates` has the options.

    >>> tools = pl.DataFrame({"id": [1, 2, 3], "name": ["Coping saw", "Spirit level", "coping saw"]})
    >>> dedupe(tools)["cluster"].to_list()
    [1, 2, 1]
    """
    check_arguments(golden=golden)
    found = find_duplicates(*inputs, **options)
    return found.golden() if golden else found.rows()


def find_duplicates(*inputs: Input, previous: Input | None = None, **options: Any) -> Duplicates:
    """The duplicates in one input or several, from which come the `rows`, the `golden` rows and the `pairs`.

    Inputs may also be given as one list, or as a dict by name. `previous` is an earlier result, whose
    cluster ids are kept. The other options are those of `match`; `source_id` serves every input.

    >>> tools = pl.DataFrame({"id": [1, 2, 3], "name": ["Coping saw", "Spirit level", "Coping saw"]})
    >>> find_duplicates(tools).pairs().frame.select("source", "target", "evidence").rows()
    [('1', '3', 'identical')]
    """
    check_arguments(previous=previous)
    sheet = None if previous is None else read_cells(previous, "previous", options.get("encoding"))
    task, read = prepare_duplicates(*inputs, **options)
    earlier = None if sheet is None else (read.earlier_clusters(sheet), sheet)
    clustering = run(task)
    assert isinstance(clustering, Clustering)
    return Duplicates(read, clustering, earlier)


def prepare_duplicates(
    *inputs: Input, source_id: str | None = None, known: Any = None, **options: Any
) -> tuple[Task, Inputs]:
    """Read the inputs into a task whose source is its target."""
    check_arguments(source_id=source_id, **options)
    if unused := sorted({"keep", "target_id"}.intersection(options)):
        raise GraphkinError(f"dedupe has no use for {unused[0]}. Leave it out.")
    named = _named(inputs)
    read = partial(read_records, id_column=source_id, encoding=options.get("encoding"), repeated_ids=True)
    with stage("read"):
        records = dict(zip(named, parallel_map(partial(read, each) for each in named.values()), strict=True))
        graphs = {name: _without_earlier_result(each) for name, each in records.items()}
        headers = _common_headers(graphs)
        graph, ids = stack(graphs, headers)
    stated = [
        (name, _with_inputs(each, graph)) for name, each in known_alignments(known, options.get("encoding"))
    ]
    task = with_known(prepare(graph, graph, **options | _common_rules(options, headers)), stated)
    for name, idle in TWO_SIDED.items():
        if getattr(task.settings, name) != idle:
            raise GraphkinError(f"{name} has no meaning for duplicates. Leave it out.")
    entities = pl.concat([own.gather(each.entities) for own, each in zip(ids, records.values(), strict=True)])
    return replace(task, target=task.source), Inputs(records, entities, headers)


def _named(inputs: Sequence[Any]) -> dict[str, Input]:
    given = inputs[0] if len(inputs) == 1 and isinstance(inputs[0], list | tuple | Mapping) else inputs
    listed = list(given.values() if isinstance(given, Mapping) else given)
    check_arguments(inputs=listed)
    if not listed:
        raise GraphkinError("there are no inputs. Give a path or a frame.")
    paths = [os.fspath(each) if isinstance(each, str | os.PathLike) else None for each in listed]
    real = [os.path.realpath(path) for path in paths if path]
    if twice := [path for path in real if real.count(path) > 1]:
        raise GraphkinError(f"{twice[0]}: this input is given twice. Name it once to find its duplicates.")
    numbers = [None if path else str(number) for number, path in enumerate(paths, 1)]
    names = input_names(
        [path or "" for path in paths], list(map(str, given)) if isinstance(given, Mapping) else numbers
    )
    return dict(zip(names, listed, strict=True))


def _without_earlier_result(records: Records) -> Graph:
    """The columns that an earlier run added to a table are no evidence: they would only repeat that run."""
    graph, headers = records.graph, list(records.table.columns)
    added = [added_column(name, headers) for name in ("cluster", "confidence", "input")]
    if None in added[:2]:
        return graph
    columns = graph.entities.filter(pl.col("detail") == "column", pl.col("iri").is_in(added))["id"]
    return replace(graph, values=graph.values.filter(~pl.col("property").is_in(columns.implode())))


def _common_headers(graphs: Mapping[str, Graph]) -> list[dict[str, str]]:
    """For each table, the columns that hold what an earlier one has under another header."""
    found: list[dict[str, str]] = []
    earlier: dict[str, str] = {}
    for graph in graphs.values():
        own = graph.entities.filter(detail="column")["iri"].to_list()
        headers = {name: earlier[key] for name in own if (key := "".join(header_words(name))) in earlier}
        headers = {name: common for name, common in headers.items() if name == common or common not in own}
        spare = set(earlier.values()).difference(headers.values(), own)
        if spare and len(headers) < len(own):
            before = stack(dict(list(graphs.items())[: len(found)]), found)[0]
            for name, common in _column_pairs(graph, before):
                if name not in headers and common in spare:
                    headers[name] = common
                    spare.remove(common)
        # No two columns of one table become one.
        headers = {
            name: common for common, name in {common: name for name, common in headers.items()}.items()
        }
        earlier |= {key: name for name in own if name not in headers and (key := "".join(header_words(name)))}
        found.append({name: common for name, common in headers.items() if name != common})
    return found


def _column_pairs(graph: Graph, other: Graph) -> list[tuple[str, str]]:
    """The headers of the columns that match, and then of those that were compared one to one."""
    done = run(prepare(_some_rows(graph), _some_rows(other), kinds="property"))
    matched = done.alignment().frame.select(PAIR).rows()
    return [*matched, *plain_pairs(done.task, done.fields)]


def _common_rules(options: Mapping[str, Any], headers: Sequence[Mapping[str, str]]) -> dict[str, Any]:
    """A rule may name a column by any of its headers."""
    common = {name: header for each in headers for name, header in each.items()}
    given = {name: options[name] for name in ("ignore", "require", "name", "type") if name in options}
    settings = resolve_settings(options.get("settings"), **given)
    rules = {
        name: [common.get(each, each) for each in getattr(settings, name)]
        for name in ("ignore", "require", "name")
    }
    typed = (each.rpartition(":") for each in settings.type)
    return rules | {"type": [f"{common.get(field, field)}:{type_}" for field, _, type_ in typed]}


def _some_rows(graph: Graph) -> Graph:
    """Chosen by a hash of their names, so that two tables tend to keep the same things."""
    is_row = (graph.entities["detail"] == "row").fill_null(False)
    named = graph.labels.str.to_lowercase().zip_with(graph.labels != "", graph.entities["iri"])
    return restricted(graph, ~is_row | (named.hash().rank("ordinal") <= ALIGNING_ROWS))


def _with_inputs(known: Alignment, graph: Graph) -> Alignment:
    """Pairs may name each row's table in `source_input` and `target_input`, as those of a network do."""
    frame = known.frame
    for side in PAIR:
        if f"{side}_input" in frame:
            qualified = (frame[f"{side}_input"] + ":" + frame[side]).alias(side)
            frame = frame.with_columns(qualified.zip_with(graph.ids(qualified).is_not_null(), frame[side]))
    return replace(known, frame=frame)
