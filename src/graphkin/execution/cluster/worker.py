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
class Ticket:
    """Tells a worker which task a job belongs to."""

    run: str
    variant: int
    """A run may go on with the same inputs and other fields, such as a translator."""
    inputs: tuple[tuple[str, File | None], ...]
    """The fingerprint and any file of the source, the target and each background."""


@dataclass(frozen=True)
class Lacking:
    """A worker's answer if it cannot get the inputs with these fingerprints by itself."""

    fingerprints: frozenset[str]


@dataclass(eq=False)
class Holding:
    """What one process keeps for one run."""

    indexes: dict[str, Index | None] = field(default_factory=dict)
    """By fingerprint; None where reading the file did not give it."""
    tasks: dict[int, Task] = field(default_factory=dict)
    expiry: threading.Timer | None = None


HOLDINGS: dict[str, Holding] = {}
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
    ticket: Ticket, fields: Mapping[str, Any], sent: Mapping[str, Graph], work: Callable[..., Any], *job: Any
) -> Any:
    """`work(task, *job)`, or `Lacking`. `sent` has inputs by fingerprint, `fields` the rest of the task."""
    with _BUSY:
        holding = HOLDINGS.setdefault(ticket.run, Holding())
        try:
            task = holding.tasks.get(ticket.variant) or _prepare(holding, ticket, fields, sent)
            return task if isinstance(task, Lacking) else work(task, *job)
        finally:
            if holding.expiry:
                holding.expiry.cancel()
            holding.expiry = threading.Timer(LONGEST_IDLE, forget, [ticket.run])
            holding.expiry.daemon = True
            holding.expiry.start()


def alone(job: Callable[..., Any], *arguments: Any) -> Any:
    """`job(*arguments)`, while this process does no other."""
    with _BUSY:
        return job(*arguments)


def forget(run: str) -> None:
    """Free what this process keeps for a run."""
    if (holding := HOLDINGS.pop(run, None)) and holding.expiry:
        holding.expiry.cancel()


def _prepare(
    holding: Holding, ticket: Ticket, fields: Mapping[str, Any], sent: Mapping[str, Graph]
) -> Task | Lacking:
    for mark, file in ticket.inputs:
        if mark in sent and not holding.indexes.get(mark):
            holding.indexes[mark] = Index(sent[mark])
        elif mark not in holding.indexes:
            holding.indexes[mark] = _read(file, mark)
    if lacking := frozenset(mark for mark, index in holding.indexes.items() if not index):
        return Lacking(lacking)
    source, target, *background = filter(None, (holding.indexes[mark] for mark, _ in ticket.inputs))
    holding.tasks = {ticket.variant: Task(source, target, background=tuple(background), **fields)}
    return holding.tasks[ticket.variant]


def _read(file: File | None, mark: str) -> Index | None:
    """The input, if this machine has it under the same path. Reading a pipe would never end."""
    with suppress(GraphkinError, OSError):
        if file and (file.path.is_file() or file.path.is_dir()):
            graph = read(file.path, id_column=file.id_column, encoding=file.encoding)
            if fingerprint(graph) == mark:
                return Index(graph)
    return None
