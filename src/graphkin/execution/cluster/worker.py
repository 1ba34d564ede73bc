"""What runs in a worker process: it gets a task's inputs once, and keeps them for the jobs that follow."""

import hashlib
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from graphkin.errors import GraphkinError
from graphkin.formats import read
from graphkin.graph import Graph
from graphkin.index import Index, Task
from graphkin.index.prepared import File

# A client that was killed never says that its run is over. Forgetting too soon only costs preparing again.
LONGEST_IDLE = 1800


@dataclass(frozen=True)
class TaskKey:
    """Tells a worker which task a job belongs to."""

    run: str
    variant: int
    """A run may go on with the same inputs and other fields, such as a translator."""
    inputs: tuple[tuple[str, File | None], ...]
    """The fingerprint and any file of the source, the target and each background."""


@dataclass(frozen=True)
class MissingInputs:
    """A worker's answer if it cannot get the inputs with these fingerprints by itself."""

    fingerprints: frozenset[str]


@dataclass(eq=False)
class RunCache:
    """What one process keeps for one run."""

    indexes: dict[str, Index | None] = field(default_factory=dict)
    """By fingerprint; None where reading the file did not give it."""
    tasks: dict[int, Task] = field(default_factory=dict)
    expiry: threading.Timer | None = None


CACHES: dict[str, RunCache] = {}
# Indexes fill their caches and sort their matrices in place, so a process does one job at a time. A job
# uses all cores by itself.
_BUSY = threading.Lock()


def fingerprint(graph: Graph) -> str:
    """Equal for two graphs only if they have the same content under the same ids."""
    digest = hashlib.sha256(bytes(graph.local_ids))
    for frame in (graph.entities, graph.names, graph.values, graph.links):
        digest.update(len(frame).to_bytes(8))
        digest.update(frame.hash_rows().to_numpy().tobytes())
    return digest.hexdigest()


def do(
    key: TaskKey, fields: Mapping[str, Any], sent: Mapping[str, Graph], work: Callable[..., Any], *job: Any
) -> Any:
    """`work(task, *job)`, or `MissingInputs`. `sent` has inputs by fingerprint, and `fields` the rest."""
    with _BUSY:
        cache = CACHES.setdefault(key.run, RunCache())
        try:
            task = cache.tasks.get(key.variant) or _prepare(cache, key, fields, sent)
            return task if isinstance(task, MissingInputs) else work(task, *job)
        finally:
            if cache.expiry:
                cache.expiry.cancel()
            cache.expiry = threading.Timer(LONGEST_IDLE, forget, [key.run])
            cache.expiry.daemon = True
            cache.expiry.start()


def alone(job: Callable[..., Any], *arguments: Any) -> Any:
    """`job(*arguments)`, while this process does no other."""
    with _BUSY:
        return job(*arguments)


def forget(run: str) -> None:
    """Free what this process keeps for a run."""
    if (cache := CACHES.pop(run, None)) and cache.expiry:
        cache.expiry.cancel()


def _prepare(
    cache: RunCache, key: TaskKey, fields: Mapping[str, Any], sent: Mapping[str, Graph]
) -> Task | MissingInputs:
    for mark, file in key.inputs:
        if mark in sent and not cache.indexes.get(mark):
            cache.indexes[mark] = Index(sent[mark])
        elif mark not in cache.indexes:
            cache.indexes[mark] = _read(file, mark)
    if missing := frozenset(mark for mark, index in cache.indexes.items() if not index):
        return MissingInputs(missing)
    source, target, *background = filter(None, (cache.indexes[mark] for mark, _ in key.inputs))
    cache.tasks = {key.variant: Task(source, target, background=tuple(background), **fields)}
    return cache.tasks[key.variant]


def _read(file: File | None, mark: str) -> Index | None:
    """The input, if this machine has it under the same path. Reading a pipe would never end."""
    with suppress(GraphkinError, OSError):
        if file and (file.path.is_file() or file.path.is_dir()):
            graph = read(file.path, id_column=file.id_column, encoding=file.encoding)
            if fingerprint(graph) == mark:
                return Index(graph)
    return None
