"""MELT's parameters that say what a track wants matched. Each is true unless it is given as false."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import polars as pl

from graphkin.alignment import PAIR, Alignment
from graphkin.formats.vocabulary import OWL, TYPE

OAEI = "http://oaei.ontologymatching.org/"
# A property that is declared as neither of these is an RDF property.
OWL_PROPERTIES = {
    OWL + "DatatypeProperty": "matchingDataProperties",
    OWL + "ObjectProperty": "matchingObjectProperties",
}
RDF_PROPERTIES = "matchingRDFProperties"
SWITCHES = {
    "class": {"matchingClasses"},
    "property": {*OWL_PROPERTIES.values(), RDF_PROPERTIES},
    "instance": {"matchingInstances"},
}


@dataclass(frozen=True)
class Switches:
    """The names of those that are `off`."""

    off: frozenset[str] = frozenset()

    @classmethod
    def of(cls, parameters: dict[Any, Any]) -> Self:
        names = (name for some in SWITCHES.values() for name in some)
        return cls(frozenset(name for name in names if str(parameters.get(OAEI + name)).lower() == "false"))

    @property
    def kinds(self) -> tuple[str, ...]:
        """The kinds of which anything is wanted.

        >>> Switches.of({OAEI + "matchingClasses": False, OAEI + "matchingDataProperties": False}).kinds
        ('property', 'instance')
        """
        return tuple(kind for kind, names in SWITCHES.items() if names - self.off)

    def wanted(self, alignment: Alignment, inputs: tuple[Path, Path], encoding: str | None) -> Alignment:
        """Without the pairs in which either entity is of a sort that is off."""
        frame = alignment.frame.filter(pl.col("kind").is_in(self.kinds).fill_null(bool(self.kinds)))
        if self.off & SWITCHES["property"] and (frame["kind"] == "property").any():
            for side, path in zip(PAIR, inputs, strict=True):
                switch = pl.col(side).replace_strict(_declared(path, encoding), default=RDF_PROPERTIES)
                frame = frame.filter(pl.col("kind").ne_missing("property") | ~switch.is_in(list(self.off)))
        return replace(alignment, frame=frame)


def _declared(path: Path, encoding: str | None) -> dict[str, str]:
    """The switch of each OWL property. A Graph tells their sorts by use, where MELT goes by declaration."""
    from graphkin.formats.graphs.modules import read_documents
    from graphkin.formats.tables import is_table

    if is_table(path):
        return {}
    types = read_documents(path, encoding).triples().filter(predicate=TYPE).select("subject", "object")
    declared = types.cast(pl.String).filter(pl.col("object").is_in(list(OWL_PROPERTIES))).sort("object")
    return {iri: OWL_PROPERTIES[kind] for iri, kind in declared.iter_rows()}
