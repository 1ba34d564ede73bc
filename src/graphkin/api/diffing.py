"""`graphkin.diff`."""

import polars as pl

from graphkin.api.arguments import check_arguments
from graphkin.api.matching import Input
from graphkin.formats import read
from graphkin.formats.alignments import GivenAlignment, named_alignment
from graphkin.results.diff import differences


def diff(
    old: GivenAlignment,
    new: GivenAlignment,
    *,
    source: Input | None = None,
    target: Input | None = None,
    encoding: str | None = None,
) -> pl.DataFrame:
    """The plain table of the pairs whose `change` is "added", "removed" or "changed".

    The inputs, if given, supply the labels that neither alignment has.

    >>> diff([("a", "x"), ("b", "y")], [("a", "x", "<"), ("c", "z")]).select("change", "source").rows()
    [('added', 'c'), ('changed', 'a'), ('removed', 'b')]
    """
    inputs = {side: given for side, given in (("source", source), ("target", target)) if given is not None}
    check_arguments(encoding=encoding, **inputs)
    before, after = (named_alignment(each, name, encoding)[1] for each, name in ((old, "old"), (new, "new")))
    return differences(
        before, after, {side: read(given, encoding=encoding) for side, given in inputs.items()}
    )
