"""Match ontologies, thesauri, knowledge graphs and tables."""

from typing import TYPE_CHECKING, Any

from graphkin.imports import import_cleanly

if TYPE_CHECKING:
    from graphkin.alignment import Alignment
    from graphkin.api import match
    from graphkin.api.deduplicating import dedupe, find_duplicates
    from graphkin.api.diffing import diff
    from graphkin.api.evaluating import evaluate
    from graphkin.api.joining import join
    from graphkin.api.merging import merge
    from graphkin.api.networks import match_network
    from graphkin.api.repairing import repair
    from graphkin.api.tuning import tune
    from graphkin.api.updating import update
    from graphkin.errors import GraphkinError
    from graphkin.formats import read
    from graphkin.formats.alignments import read_alignment, write_alignment
    from graphkin.graph import Graph
    from graphkin.network.result import NetworkAlignment
    from graphkin.settings import Settings

__all__ = [
    "Alignment",
    "Graph",
    "GraphkinError",
    "NetworkAlignment",
    "Settings",
    "dedupe",
    "diff",
    "evaluate",
    "find_duplicates",
    "join",
    "match",
    "match_network",
    "merge",
    "read",
    "read_alignment",
    "repair",
    "tune",
    "update",
    "write_alignment",
]

# Imported on first use, so that `graphkin --help` loads no numerical library.
_HOMES = {
    "Alignment": "alignment",
    "Graph": "graph",
    "GraphkinError": "errors",
    "NetworkAlignment": "network.result",
    "Settings": "settings",
    "dedupe": "api.deduplicating",
    "diff": "api.diffing",
    "evaluate": "api.evaluating",
    "find_duplicates": "api.deduplicating",
    "join": "api.joining",
    "match": "api",
    "match_network": "api.networks",
    "merge": "api.merging",
    "read": "formats",
    "read_alignment": "formats.alignments",
    "repair": "api.repairing",
    "tune": "api.tuning",
    "update": "api.updating",
    "write_alignment": "formats.alignments",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'graphkin' has no attribute {name!r}")
    return getattr(import_cleanly(f"graphkin.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
