"""KGMatcher on its paper's classes and on generated, skewed graphs."""

from pathlib import Path
from typing import Any

from benchmarks.harness import Case, cost_cells, print_table, read_track, score_cells, time_match
from benchmarks.methods.skewed import skewed_graphs

# The paper undersamples every class above the mean; by default, classes as small as the track's are spared.
ABLATIONS: dict[str, dict[str, Any]] = {
    "undersampled, k = 5": {"least_majority": 1, "top_words": 5},
    "undersampled, k = 10": {"least_majority": 1},
    "undersampled, k = 20": {"least_majority": 1, "top_words": 20},
    "dense net": {"classifier": "dense"},
    "no exact-name filter": {"exact_filter": False},
    "fine-tuned transformer": {"fine_tune": True},
    "names only": {"classifier": "none"},
}
SMALL, MILLION = 20_000, 1_000_000
# Few of the generated names tell their class, so the winners of the votes fall below the paper's threshold.
LENIENT = {"classifier": "dense", "threshold": 0.05}
SKEWED_ABLATIONS: dict[str, dict[str, Any]] = {
    "dense net": {"classifier": "dense"},
    "dense net, threshold 0.05": LENIENT,
    "the same, no undersampling": {**LENIENT, "undersample": False, "most_instances": SMALL},
    "names only": {"classifier": "none"},
}


def report(tracks: Path, work: Path, million: bool) -> None:
    (case,) = read_track(tracks, "kg-classes")
    rows = [_process(case, "auto"), _process(case, "kgmatcher"), *_ablations(case, ABLATIONS)]
    print_table(rows, "KGMatcher on kg-classes")
    case = skewed_graphs(work, SMALL)
    rows = [_process(case, "auto"), *_ablations(case, SKEWED_ABLATIONS)]
    print_table(rows, f"KGMatcher on skewed graphs of {SMALL:,} instances each")
    if million:
        rows = [_process(skewed_graphs(work, MILLION), "kgmatcher")]
        print_table(rows, f"KGMatcher on skewed graphs of {MILLION:,} instances each")


def _process(case: Case, method: str) -> dict[str, object]:
    cost, scores = time_match(case, "--method", method, "--kind", "class")
    return {
        "run": "default method" if method == "auto" else method,
        **score_cells(scores),
        **cost_cells(cost),
    }


def _ablations(case: Case, ablations: dict[str, dict[str, Any]]) -> list[dict[str, object]]:
    found = {
        name: case.match(method="kgmatcher", parameters={"kgmatcher": table})
        for name, table in ablations.items()
    }
    return [{"run": name, **score_cells(case.score(alignment))} for name, alignment in found.items()]
