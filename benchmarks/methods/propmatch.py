"""PropMatch on the Conference ontologies, beside its paper, its ablations and the default method."""

from functools import cache
from pathlib import Path
from typing import Any

from benchmarks.harness import print_table, read_track, score_cells, total
from graphkin import api
from graphkin.formats import read
from graphkin.index import Index, Task
from graphkin.settings import Settings

PAPER = {"correct": 24, "found": 29, "P": 0.83, "R": 0.52, "F1": 0.64}
PAPERS_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
ABLATIONS: dict[str, dict[str, Any]] = {
    "whole labels in place of core words": {"core_words": False},
    "the mean in place of the minimum": {"combine": "mean"},
    "no word vectors for domains": {"word_vectors": False},
    "one pass, so no confidence map": {"passes": 1},
    "no inverses": {"inverses": False},
    "equal words only": {"word_threshold": 1},
    "no sentence fallback": {"sentences": False},
    "no trimming": {"trim": False},
    "the paper's gate of 0.9": {"gate": 0.9},
    "plain cosines of word vectors": {"word_floor": 0},
    "the code's limit of one core word": {"longest_core": 1},
    "the code's sentence threshold of 0.8": {"sentence_threshold": 0.8},
    "the last three together": {"word_floor": 0, "longest_core": 1, "sentence_threshold": 0.8},
}


def report(tracks: Path) -> None:
    cases = read_track(tracks, "conference-properties")
    index = cache(lambda path: Index(read(path)))
    variants = {"default method": Settings(), "PropMatch": Settings(method="propmatch")}
    variants["PropMatch with all-MiniLM-L6-v2"] = Settings(method="propmatch", model=PAPERS_MODEL)
    for name, table in ABLATIONS.items():
        variants[name] = Settings(method="propmatch", parameters={"propmatch": table})
    rows: list[dict[str, object]] = [{"variant": "the paper", **PAPER}]
    for name, settings in variants.items():
        runs = (api.run(Task(index(case.source), index(case.target), settings)) for case in cases)
        scores = total(case.score(run.alignment()) for case, run in zip(cases, runs, strict=True))
        rows.append(
            {"variant": name, "correct": scores.correct, "found": scores.judged, **score_cells(scores)}
        )
    print_table(rows, "PropMatch on conference-properties")
