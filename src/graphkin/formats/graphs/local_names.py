"""The names that IRIs carry at their ends."""

import polars as pl

# A number with at most a prefix and a check letter; a UUID or hash; letters and digits mixed at random.
CODE = (
    r"^(?:[A-Za-z_.:-]*\d[\d_.:-]*[A-Za-z]?"
    r"|(?:.*[^0-9A-Za-z])?[0-9a-fA-F]{8}(?:-?[0-9a-fA-F]{4}){2,}.*"
    r"|_?[0-9a-f]{8,}"
    r"|[A-Za-z_-]*(?:\d+[A-Za-z]+){2,}\d*"
    r"|[A-Za-z_.:-]*\d{4,}[A-Za-z0-9_.:-]{0,4})$"
)
# Words change case at their starts only; random letters do so everywhere.
SCRAMBLED = r"^[A-Za-z0-9]*(?:[a-z]\d+[a-z]|[a-z][A-Z]{1,2}[a-z]?[A-Z0-9]|[a-z]\d+[A-Z][A-Z0-9])[A-Za-z0-9]*$"
# Longer than any year or model number.
RUNNING_NUMBER = r"\d{5}"
# A path that is this much rarer than the namespace above it is part of a title, as in "AC/DC".
TITLE_RARITY = 4


def local_names(entities: pl.DataFrame) -> pl.DataFrame:
    """The `entity` and `text` of each local name, from `entity`, `iri`, `kind` and `labelled`.

    Whether an ending is a name or an opaque code is judged among the entities of one kind and namespace.
    """
    iri, text = pl.col("iri"), pl.col("text")
    # Titles of instances may hold colons, unless the IRI has no path to separate them from.
    by_colon = pl.col("kind").ne("instance") | ~iri.str.contains("/", literal=True)
    tail = iri.str.split("/").list.last().str.split("#").list.last()
    frame = entities.with_columns(iri.str.strip_chars_end("/#")).with_columns(text=tail)
    frame = frame.with_columns(text=pl.when(by_colon).then(text.str.split(":").list.last()).otherwise(text))
    frame = _with_whole_titles(frame.with_columns(namespace=iri.str.strip_suffix(text)))
    frame = frame.with_columns(percent_decoded(frame["text"]))
    # Some words look scrambled too, as "hasURL" does, so an entity's only name needs a digit to be doubted.
    scrambled = text.str.contains(SCRAMBLED) & (pl.col("labelled") | text.str.contains("[0-9]"))
    frame = frame.with_columns(code=text.str.contains(CODE), scrambled=scrambled)
    code = pl.col("code") | pl.col("scrambled")
    opaque = code.mean().over("namespace", "kind") > 0.5
    numbered = pl.col("labelled") & pl.col("code") & text.str.contains(RUNNING_NUMBER)
    is_name = pl.when(opaque).then(~code & ~pl.col("labelled")).otherwise(~numbered)
    return frame.filter(is_name, text != "", ~pl.col("namespace").str.ends_with("//")).select(
        "entity", "text"
    )


def _with_whole_titles(frame: pl.DataFrame) -> pl.DataFrame:
    namespace, instance = pl.col("namespace"), pl.col("kind") == "instance"
    sizes = frame.filter(instance, namespace.str.ends_with("/")).group_by("namespace").len()
    if sizes.height < 2:
        return frame
    above = [namespace.str.replace(f"(?:[^/]*/){{{steps}}}$", "") for steps in (1, 2, 3)]
    moves = (
        sizes.with_columns(above=pl.concat_list(above))
        .explode("above")
        .join(sizes, left_on="above", right_on="namespace")
        .filter(pl.col("len_right") >= TITLE_RARITY * pl.col("len"), ~pl.col("above").str.ends_with("//"))
        .group_by("namespace")
        .agg(pl.col("above").min())
    )
    # A number below a path is a record's key, not the end of a title.
    moved = instance & pl.col("above").is_not_null()
    moved &= pl.col("text").str.contains(r"^\d{1,2}$") | ~pl.col("text").str.contains(CODE)
    return frame.join(moves, on="namespace", how="left").with_columns(
        namespace=pl.when(moved).then("above").otherwise(namespace),
        text=pl.when(moved).then(pl.col("iri").str.strip_prefix(pl.col("above"))).otherwise("text"),
    )


def percent_decoded(texts: pl.Series) -> pl.Series:
    """Decode all texts in one call, by writing their percent escapes as Python's.

    >>> percent_decoded(pl.Series(["Br%C3%BCcke", "100%"])).to_list()
    ['Brücke', '100%']
    """
    at = texts.str.contains("%", literal=True).arg_true()
    if at.is_empty():
        return texts
    escaped = (
        texts.gather(at)
        .str.replace_all("\\", "\\\\", literal=True)
        .str.replace_all(r"%[01][0-9A-Fa-f]|\n", " ")
        .str.replace_all(r"%([0-9A-Fa-f]{2})", r"\x$1")
    )
    raw = escaped.str.join("\n").item().encode().decode("unicode_escape").encode("latin-1")
    return texts.clone().scatter(at, raw.decode(errors="replace").split("\n"))
