"""The YAML of a mapping set's header, read and written so that each value keeps its text and its type."""

from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import polars as pl

from graphkin.errors import GraphkinError
from graphkin.formats.alignments.curies import BUILT_IN, expand
from graphkin.formats.alignments.slots import REFERENCE_LISTS, REFERENCES
from graphkin.formats.alignments.terms import SSSOM

# A real header nests three deep.
MAX_DEPTH = 10
NO_LICENCE = f"{SSSOM}license/unspecified"
# The namespace of the ids that are made for a set without one.
MADE_IDS = f"{SSSOM}mappings/"


class Unquoted(str):
    """A value that stood without quotes. Written so again, 0.8 is still a number and 1.10 is not 1.1."""


def parse(text: str, origin: str | Path, what: str) -> dict[str, Any]:
    """The entries of a header, with every value as text. `what` names the YAML in a message."""
    import yaml

    try:
        depth = 0
        for event in yaml.parse(text, yaml.CBaseLoader):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_DEPTH or isinstance(event, yaml.AliasEvent):
                raise yaml.YAMLError(f"SSSOM has no aliases and no nesting deeper than {MAX_DEPTH}")
        header = _plain_data(yaml.compose(text, yaml.CBaseLoader))
    except yaml.YAMLError as error:
        cause = " ".join(str(error).split())
        raise GraphkinError(f"{origin}: {what} not valid YAML: {cause}.") from error
    if not isinstance(header, dict):
        return {}
    prefixes = header.get("curie_map") or {}
    if not isinstance(prefixes, dict) or not all(isinstance(each, str) for each in prefixes.values()):
        raise GraphkinError(f'{origin}: curie_map must hold one "prefix: IRI" on each line.')
    return header | {"curie_map": {prefix: str(iri) for prefix, iri in prefixes.items()}}


def _plain_data(node: Any) -> Any:
    if node is None:
        return None
    if node.id == "mapping":
        return {str(_plain_data(key)): _plain_data(value) for key, value in node.value}
    if node.id == "sequence":
        return [_plain_data(item) for item in node.value]
    return node.value if node.style else Unquoted(node.value)


def lines(header: Mapping[str, Any]) -> str:
    """The block above the table."""
    import yaml

    text = yaml.dump(dict(header), Dumper=_dumper(), allow_unicode=True, sort_keys=False, width=2**30)
    return "".join(f"#{line}\n" for line in text.splitlines())


@cache
def _dumper() -> Any:
    import yaml

    class Dumper(yaml.SafeDumper):
        def ignore_aliases(self, data: Any) -> bool:
            return True

        def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
            super().increase_indent(flow, False)

    def scalar(dumper: Any, text: str) -> Any:
        bare = isinstance(text, Unquoted)
        tag = dumper.resolve(yaml.ScalarNode, text, (bare, not bare))
        # In double quotes a line break is an escape, so readers that drop empty lines keep it.
        return dumper.represent_scalar(tag, str(text), style=None if text.isprintable() else '"')

    Dumper.add_representer(str, scalar)
    Dumper.add_representer(Unquoted, scalar)
    return Dumper


def prefixes_of(header: Mapping[str, Any]) -> dict[str, str]:
    return {**header.get("curie_map", {}), **BUILT_IN}


def with_references(header: Mapping[str, Any], change: Callable[[str], str]) -> dict[str, Any]:
    """The header with `change` applied to each CURIE or IRI that names an entity."""

    def changed(value: Any) -> Any:
        if isinstance(value, list):
            return [changed(each) for each in value]
        return change(value) if isinstance(value, str) and value else value

    slots = (*REFERENCES, *REFERENCE_LISTS)
    return {name: changed(value) if name in slots else value for name, value in header.items()}


def references(header: Mapping[str, Any]) -> list[str]:
    """The CURIEs and IRIs by which the header names entities."""
    values = [header[slot] for slot in (*REFERENCES, *REFERENCE_LISTS) if header.get(slot)]
    return [str(each) for value in values for each in (value if isinstance(value, list) else [value])]


def expanded(header: Mapping[str, Any]) -> dict[str, Any]:
    """The header with IRIs in place of CURIEs."""
    prefixes = prefixes_of(header)
    return with_references(header, lambda curie: str(expand(pl.Series([curie]), prefixes)[0]))


def as_cell(value: Any) -> str | None:
    """A value of the header as a row would hold it."""
    return ("|".join(map(str, value)) if isinstance(value, list) else str(value or "")) or None


def is_placeholder(value: Any) -> bool:
    """Whether a licence or a set's id only stands in for one that nobody gave."""
    return isinstance(value, str) and (value == NO_LICENCE or value.startswith(MADE_IDS))
