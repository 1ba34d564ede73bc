"""The settings that a request may choose. None of them names a file, a model or a cluster."""

import json
from dataclasses import dataclass
from typing import Annotated, Any

import yaml

from graphkin.errors import GraphkinError
from graphkin.methods.parameters import Between, Share, filled
from graphkin.settings import Settings
from graphkin.web.serve.switches import Switches

# Real parameters are a few lines, and YAML is slow to parse.
MAX_BYTES = 64 << 10
# YAML 1.1 takes an unquoted 1:1 for a number in base 60.
ONE_TO_ONE = 61


@dataclass(frozen=True)
class Permitted:
    """Fields of `Settings`, which checks their choices."""

    kinds: tuple[str, ...] = ()
    method: str = Settings.method
    threshold: Share | None = None
    cardinality: str = Settings.cardinality
    top: Annotated[int, Between(1, 100)] | None = None
    broader: bool = Settings.broader
    repair: bool = Settings.repair


def read_parameters(data: bytes) -> tuple[dict[str, Any], Switches]:
    """The settings that a JSON or YAML document gives, and MELT's switches, which have IRIs as names.

    >>> read_parameters(b"{threshold: 0.9, cardinality: 1:1, kinds: class}")[0]
    {'threshold': 0.9, 'cardinality': '1:1', 'kinds': ('class',)}
    """
    document = _parse(data)
    given = {name: value for name, value in document.items() if "://" not in str(name)}
    if given.get("cardinality") == ONE_TO_ONE:
        given["cardinality"] = "1:1"
    if isinstance(given.get("kinds"), str):
        given["kinds"] = [given["kinds"]]
    checked = filled(Permitted, given, "parameters")
    return {name: getattr(checked, name) for name in given}, Switches.of(document)


def _parse(data: bytes) -> dict[Any, Any]:
    if len(data) > MAX_BYTES:
        raise GraphkinError(f"parameters: larger than the limit of {MAX_BYTES >> 10} KB. Is it another file?")
    try:
        document = _json_or_yaml(data)
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise GraphkinError(f"parameters: cannot be read as JSON or YAML: {error}") from None
    if not isinstance(document, dict | None):
        raise GraphkinError('parameters: must be names with values, such as {"threshold": 0.9}.')
    return document or {}


def _json_or_yaml(data: bytes) -> Any:
    try:
        return json.loads(data)
    except ValueError:
        # A few nested aliases stand for gigabytes.
        if any(isinstance(event, yaml.AliasEvent) for event in yaml.parse(data, yaml.SafeLoader)):
            raise ValueError("aliases are not allowed. Write each value out.") from None
        return yaml.safe_load(data)
