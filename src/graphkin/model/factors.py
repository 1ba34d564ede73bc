"""A pair is right if it is plausible, and if each of its entities either prefers it or takes several.

Each of these three chances is a logistic regression. More flexible models learn the accidents of the tracks,
and do worse on those that are left out.
"""

from collections.abc import Mapping
from math import prod
from typing import Any

# The terms of each factor, and whether more of each raises it (1), lowers it (-1), or may do either (0).
# A term is an input of `Standing`, a signal, or the product of two. Near misses that are left over pair off
# just as loose matches do, so a full overlap counts for less where a signal objects, or few pairs show it.
TERMS = {
    "plausible": {
        "odds": 1,
        "belief": 1,
        "excess": 1,
        "overlap": 1,
        "small": 0,
        **dict.fromkeys(
            (
                f"overlap*{name}"
                for name in ("small", "conflict", "contradiction", "disagreement", "near_miss")
            ),
            -1,
        ),
        **dict.fromkeys((f"small*{name}" for name in ("conflict", "contradiction", "disagreement")), -1),
    },
    "preferred": {
        "odds": 1,
        "lead": 1,
        "wins": 1,
        "free": 1,
        "crowd": -1,
        "margin": 1,
        "first": 1,
        "overlap*first": 1,
        "outnamed*curated": -1,
        "overlap*small": -1,
    },
    "several": {
        "odds": 1,
        "surplus": 1,
        "ties": 1,
        "repeats": 1,
        "instance": 0,
        "has_values": 0,
        "surplus*has_values": 0,
        "ties*has_values": 0,
        "linked": 0,
        "curated": -1,
        "small*curated": -1,
        "outnamed*curated": -1,
    },
}
CONSTANT = "constant"
INPUTS = {"exact"} | {name for terms in TERMS.values() for term in terms for name in term.split("*")}


def term(name: str, inputs: Mapping[str, Any]) -> Any:
    """An input that is not given is zero."""
    return 1.0 if name == CONSTANT else prod(inputs.get(each, 0.0) for each in name.split("*"))


def combined(plausible: Any, preferred: Any, several: Any) -> Any:
    """The chance of a pair. The last two have a row for each side. In training the arrays are torch's."""
    admitted = preferred + several - preferred * several
    return plausible * admitted[0] * admitted[1]
