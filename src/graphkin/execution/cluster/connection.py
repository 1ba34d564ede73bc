"""The one way to a Dask scheduler, and what is said when it or its workers fail."""

import socket
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, Future, wait
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from threading import Thread
from typing import Any
from urllib.parse import urlsplit

from graphkin.errors import GraphkinError, needs_extra
from graphkin.execution.cluster.software import NEURAL, difference, libraries, software

# Seconds. A host that is up accepts at once, but a busy scheduler may be slow to say who it is.
ACCEPT_TIMEOUT, HANDSHAKE_TIMEOUT = 5, 15
# Seconds without any worker before a run gives up: enough for a killed one to be started again.
WORKER_TIMEOUT = 30.0
# Seconds between two looks at whether any worker is left.
POLL = 0.5


@dataclass(frozen=True, eq=False)
class Connection(Executor):
    """An open Dask client. Waiting for a job fails once the workers are gone; Dask would wait for ever."""

    client: Any
    address: str

    def workers(self) -> list[str]:
        """The addresses of the workers, as soon as there is one."""
        deadline = time.monotonic() + WORKER_TIMEOUT
        while not (threads := self.client.nthreads()):
            if time.monotonic() > deadline:
                raise GraphkinError(
                    f"{self.address}: the scheduler has had no worker for {WORKER_TIMEOUT:g} seconds. "
                    f'Start some with "dask worker {self.address}".'
                )
            time.sleep(POLL)
        return sorted(threads)

    def submit(self, job: Callable[..., Any], /, *arguments: Any, **options: Any) -> Any:
        """Start a job. `options` are those of Dask's `Client.submit`."""
        return Pending(self, self.client.submit(job, *arguments, pure=False, **options))

    def send(self, value: object) -> Any:
        """A future for a value that the scheduler keeps, and that workers pass on to each other."""
        return self.submit(partial(_same, value)).future


@dataclass(frozen=True, eq=False)
class Pending:
    """A job that has been started."""

    connection: Connection
    future: Any

    def result(self) -> Any:
        # A timeout of Dask's own would also end the transfer of a large result, and start it anew.
        outcome: Future[Any] = Future()
        Thread(target=self._fetch, args=[outcome], daemon=True).start()
        while wait([outcome], POLL).not_done:
            self.connection.workers()
        return outcome.result()

    def _fetch(self, outcome: Future[Any]) -> None:
        try:
            outcome.set_result(self.future.result())
        except BaseException as error:
            outcome.set_exception(error)


def check_reachable(address: str) -> None:
    """Refuse at once an address where nothing listens. Dask itself would go on trying."""
    with needs_extra("cluster", "--cluster"):
        if not find_spec("distributed"):
            raise ModuleNotFoundError("distributed")
    try:
        parts = urlsplit(address if "://" in address else f"tcp://{address}")
        if parts.scheme not in ("tcp", "tls") or not parts.hostname or not parts.port:
            raise ValueError(address)
        socket.create_connection((parts.hostname, parts.port), ACCEPT_TIMEOUT).close()
    except ValueError as error:
        raise GraphkinError(
            f'"{address}" is not the address of a Dask scheduler. Write it as tcp://HOST:PORT or tls://HOST:PORT.'
        ) from error
    except OSError as error:
        raise _unreachable(address, error.strerror or str(error)) from error


@contextmanager
def connect(address: str) -> Iterator[Connection]:
    """A connection to a scheduler that has workers, all of which would compute what this process would."""
    check_reachable(address)
    import dask
    from distributed import Client, KilledWorker
    from distributed.comm import CommClosedError

    try:
        client = Client(address, timeout=HANDSHAKE_TIMEOUT, set_as_default=False)
    except (OSError, TypeError) as error:  # A TypeError stands for TLS without certificates.
        raise _unreachable(address, str(error)) from error
    # Data goes inside jobs on purpose: scattered data would be lost with the worker that holds it.
    with client, dask.config.set({"distributed.admin.large-graph-warning-threshold": "1 PB"}):
        try:
            connection = Connection(client, address)
            _check_software(connection)
            yield connection
        except KilledWorker as error:
            raise GraphkinError(
                f"{address}: one job ended several workers in turn, most likely for lack of memory. "
                "Start fewer workers on each machine, with a higher --memory-limit."
            ) from error
        except Exception as error:
            if isinstance(error, CancelledError | CommClosedError) or client.status != "running":
                raise _unreachable(address, "it went away during the run") from error
            raise


def _check_software(connection: Connection) -> None:
    connection.workers()
    names = [*libraries(), *NEURAL]
    ours, remedy = software(names), "Install the same graphkin and libraries on every machine."
    try:
        connection.client.run_on_scheduler(software, ())  # It unpickles every job, but computes none.
        answers = connection.client.run(software, names, on_error="return")
    except ImportError as error:
        answers = {connection.address: error}
    for address, theirs in answers.items():
        if isinstance(theirs, OSError):  # It has just died.
            continue
        if isinstance(theirs, Exception):
            raise GraphkinError(f"{address} cannot load graphkin ({theirs}). {remedy}")
        if unlike := difference(ours, theirs):
            raise GraphkinError(f"{address} {unlike}. {remedy}")


def _same(value: object) -> object:
    return value


def _unreachable(address: str, cause: str) -> GraphkinError:
    return GraphkinError(
        f"{address}: cannot reach a Dask scheduler ({cause}). "
        'Give the address that "dask scheduler" prints, or leave out --cluster.'
    )
