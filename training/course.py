"""The whole of training: record runs of the scorer so far, fit a better one, and do so once more."""

import zlib
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

import click
import loky
import numpy as np

from graphkin.execution.processes import WORKER_ENVIRONMENT
from graphkin.model.scorer import Scorer
from training.cases import FILES, read_cases
from training.derived import orphaned, variants
from training.examples import Example, read_examples, track_names
from training.fitting import STEPS, fit, untrained
from training.generated import generate
from training.kinds import KINDS
from training.recording import Round, record

# Budgets: the small tasks that are cut from each track, and the generated ones of each kind.
SMALL_TASKS, GENERATED_TASKS = 10, 36
# A budget: the rough scorer gets this share of those, from one task of each track, and of the steps.
ROUGH = 0.2


def recorded(tracks: Path, seed: int) -> list[Round]:
    """The rounds to train on. Signals of context depend on the scorer, so a rough one is trained first."""
    rough = fit(record_all(tracks, untrained(), seed + 1, rough=True), seed, round(ROUGH * STEPS))
    return record_all(tracks, rough, seed, rough=False)


def record_all(tracks: Path, scorer: Scorer, seed: int, rough: bool) -> list[Round]:
    names = [*track_names(tracks), *KINDS, *FILES]
    with loky.ProcessPoolExecutor(env=WORKER_ENVIRONMENT) as pool:
        jobs = [pool.submit(record_track, tracks, name, scorer, seed, rough) for name in names]
        with click.progressbar(jobs, label="Recording") as waits:
            return list(chain.from_iterable(job.result() for job in waits))


def record_track(tracks: Path, track: str, scorer: Scorer, seed: int, rough: bool) -> list[Round]:
    examples = examples_of(tracks, track, seed, rough)
    return list(chain.from_iterable(record(example, scorer) for example in examples))


def examples_of(tracks: Path, track: str, seed: int, rough: bool) -> Iterator[Example]:
    """If `rough`, only a few small ones."""
    rng, share = np.random.default_rng([seed, zlib.crc32(track.encode())]), ROUGH if rough else 1
    if track in KINDS:
        yield from (generate(rng, track, number) for number in range(round(share * GENERATED_TASKS)))
        return
    if track in FILES:
        for case in islice(read_cases(rng, track), 0, None, round(1 / share)):
            yield from (case, replace(orphaned(rng, case), name=f"{case.name}/orphans"))
        return
    examples = list(islice(read_examples(tracks, track), 1 if rough else None))
    counts = np.bincount(np.arange(round(share * SMALL_TASKS)) % len(examples), minlength=len(examples))
    for example, count in zip(examples, rng.permutation(counts), strict=True):
        yield from (each for each in variants(rng, example, count) if not rough or each.variant == "small")
