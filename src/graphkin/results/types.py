"""Says which type each column or property was given."""

from graphkin.index import Index

# A graph may have hundreds of properties.
MOST_LISTED = 12


def listed_types(index: Index, *, plain: bool = True) -> str:
    """Such as "born (date), town (text)"; of a graph, the most used. Without `plain`, no text."""
    cells, titles = index.cells, index.graph.titles
    uses = dict(cells.sample["property"].value_counts().rows())
    typed = [each for each, type_ in cells.types.items() if plain or type_ != "text"]
    typed.sort(key=lambda each: (each, "") if index.is_table else (-uses[each], titles[each]))
    most = len(typed) if index.is_table and plain else MOST_LISTED
    listed = [f"{titles[each]} ({cells.types[each]})" for each in typed[:most]]
    return ", ".join(listed + [f"and {len(typed) - most:,} more"] * (len(typed) > most))
