"""The two sorts of judge. Each gives the probability that some candidates of a run are the same."""

import hashlib
import json
import math
import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing, contextmanager
from numbers import Real
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import polars as pl
from platformdirs import user_cache_path

from graphkin.alignment import PAIR, Alignment
from graphkin.atomic import check_destination, write_atomically
from graphkin.errors import GraphkinError
from graphkin.judge import prompt
from graphkin.judge.endpoint import Endpoint
from graphkin.results.cards import Cards
from graphkin.results.run import Run
from graphkin.settings import Settings

CACHE_VARIABLE = "GRAPHKIN_JUDGE_CACHE"
# A budget: as many requests as local servers take at once by default.
PARALLEL = 4

Verdict = float | None


class Judge(Protocol):
    def ask(self, run: Run, pairs: pl.DataFrame) -> Iterator[tuple[int, Verdict]]:
        """The row number and verdict of each pair, as they come in."""

    def account(self) -> str:
        """What went where, for the summary."""


@contextmanager
def opened(settings: Settings) -> Iterator[Judge]:
    """The judge that the settings name."""
    if callable(settings.judge):
        yield FunctionJudge(settings.judge)
    else:
        with closing(Endpoint(str(settings.judge))) as endpoint:
            yield ChatJudge(endpoint, settings.judge_model or endpoint.only_model())


class FunctionJudge:
    """A function of a frame with the plain table's columns."""

    def __init__(self, function: Callable[[pl.DataFrame], Any]) -> None:
        self._function, self._asked = function, 0

    def ask(self, run: Run, pairs: pl.DataFrame) -> Iterator[tuple[int, Verdict]]:
        given = self._function(Alignment.of(run.correspondences(run.explained(pairs))).frame)
        verdicts = list(given) if isinstance(given, Iterable) else [None] * len(pairs) * (given is None)
        if len(verdicts) != len(pairs):
            raise GraphkinError(
                f"the judge got {len(pairs)} pairs and returned {len(verdicts)} values. Return one for each."
            )
        self._asked += len(pairs)
        return enumerate(map(_probability, verdicts))

    def account(self) -> str:
        return f"Put {self._asked:,} pairs to the judge, a function."


def _probability(given: Any) -> Verdict:
    if given is None or (isinstance(given, Real) and math.isnan(given)):
        return None
    if not (isinstance(given, Real | np.bool_) and 0 <= float(given) <= 1):
        raise GraphkinError(
            f"the judge returned {given!r}, but must return a probability or None for each row."
        )
    return float(given)


class ChatJudge:
    """A language model. Each verdict is kept in a file of its own, named by a hash of the question."""

    def __init__(self, endpoint: Endpoint, model: str | None) -> None:
        self._endpoint, self._model = endpoint, model
        self._cache = Path(os.environ.get(CACHE_VARIABLE) or user_cache_path("graphkin") / "judge")
        self._cards: list[Cards] = []
        self._sent = self._cached = 0
        try:
            self._cache.mkdir(parents=True, exist_ok=True)
            check_destination(self._cache / "verdict")
        except (OSError, GraphkinError) as error:
            raise GraphkinError(
                f"{self._cache}: cannot keep the judge's answers here. Name a folder in {CACHE_VARIABLE}."
            ) from error

    def ask(self, run: Run, pairs: pl.DataFrame) -> Iterator[tuple[int, Verdict]]:
        self._cards = self._cards or [Cards(index.graph) for index in run.task.indexes]
        # Pairs that read alike are one question.
        questions: dict[Path, list[dict[str, str]]] = {}
        rows: dict[Path, list[int]] = {}
        for row, (source, target) in enumerate(pairs.select(PAIR).rows()):
            messages = prompt.messages(self._cards[0].card(source), self._cards[1].card(target))
            asked = json.dumps([self._endpoint.name, self._model, messages])
            file = self._cache / hashlib.sha256(asked.encode()).hexdigest()
            if file.is_file():
                self._cached += 1
                yield row, prompt.verdict(file.read_text(errors="replace"))
            else:
                questions[file] = messages
                rows.setdefault(file, []).append(row)
        # One request is enough to learn that a server is down or refuses the key.
        alone = 0 if self._sent else 1
        for files in (list(questions)[:alone], list(questions)[alone:]):
            for file, verdict in self._send({file: questions[file] for file in files}):
                self._sent += 1
                yield from ((row, verdict) for row in rows[file])

    def account(self) -> str:
        model = f"{self._model} at " if self._model else ""
        return (
            f"Sent the names, values and neighbours of {self._sent:,} pairs to the judge, "
            f"{model}{self._endpoint.name}, and took {self._cached:,} earlier answers from {self._cache}."
        )

    def _send(self, questions: dict[Path, list[dict[str, str]]]) -> Iterator[tuple[Path, Verdict]]:
        # After an error or an interrupt, this waits for the replies that are under way, and keeps them.
        with ThreadPoolExecutor(PARALLEL) as threads:
            try:
                replies = {
                    threads.submit(self._answer, *question): question[0] for question in questions.items()
                }
                for reply in as_completed(replies):
                    yield replies[reply], reply.result()
            except BaseException:
                self._endpoint.stop()
                raise

    def _answer(self, file: Path, messages: list[dict[str, str]]) -> Verdict:
        verdict = prompt.verdict(self._endpoint.complete(self._model, messages))
        write_atomically(file, "unsure" if verdict is None else "yes" if verdict else "no")
        return verdict
