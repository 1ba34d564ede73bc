"""XML read safely: whole, with no external entity and no runaway internal one."""

from typing import Any

from lxml import etree

from graphkin.formats.graphs.triples import Unreadable

# libxml2's own limit.
MAX_XML_NESTING = 2048


class _Discard:
    """A parser target that builds nothing."""

    def close(self) -> None:
        return None


def parse_xml(data: bytes) -> Any:
    """The root element, with entities expanded and comments removed."""
    return _parse(data, remove_comments=True, remove_pis=True)


def check_xml(data: bytes) -> None:
    """Refuse what is not well-formed, without the memory that a tree takes."""
    _parse(data, target=_Discard())


def _parse(data: bytes, **options: Any) -> Any:
    options |= {"resolve_entities": "internal", "no_network": True, "huge_tree": True}
    parser = etree.XMLParser(**options)
    try:
        return etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        raise Unreadable(_cause(error, data)) from None


def _cause(error: Any, data: bytes) -> str:
    message = " ".join(str(error.msg).split())[:200]
    if "amplification" in message or "entity reference loop" in message or "entity nesting" in message:
        return "its XML entities expand past the limit of five times the file's size. Write them out."
    if "Excessive depth" in message:
        return f"it is nested deeper than the limit of {MAX_XML_NESTING:,} elements. Convert it to Turtle."
    if "not defined" in message and "Entity" in message:
        return f"not valid XML ({message}). Define the entity in the file: external ones are never loaded."
    if "ncoding" in message:
        return f"not in the encoding that it declares ({message}). Correct its first line, or save as UTF-8."
    if "Premature end" in message or not data.rstrip(b" \t\r\n\0").endswith(b">"):
        return f"the file is cut off ({message}). Download or copy it again."
    return f"not valid XML ({message}). Mend that place."
