"""E-mail addresses."""

import polars as pl

from graphkin.compare.values.base import (
    CLOSE,
    EDITS,
    FAINT,
    LEFT,
    PARTIAL,
    RIGHT,
    VARIANT,
    Format,
    Levels,
    ValueType,
    graded,
    having,
    most,
    with_edits,
)
from graphkin.text.edits import amended

_ADDRESS = r"[a-z0-9._%+'-]+@[a-z0-9-]+(?:\.[a-z0-9-]+)+"
# Mailboxes that any organisation has (RFC 2142, and custom).
_COMMON = "^(?:info|sales|support|marketing|admin|office|contact|mail|hello|webmaster|postmaster)$"


def _canonical(texts: pl.Series, _: Format) -> pl.Series:
    """Without "mailto:" or a display name."""
    dressed = ~texts.str.contains(f"^{_ADDRESS}$")
    return amended(texts, dressed, lambda some: some.str.extract(_ADDRESS, 0))


def _mailbox(addresses: pl.Series) -> pl.Series:
    """Without dots or a tag after a plus, which many providers disregard."""
    return addresses.str.extract("^[^@+]*", 0).str.replace_all(".", "", literal=True)


def _levels(left: pl.Series, right: pl.Series, _: Format) -> Levels:
    ours, theirs = (side.str.split_exact("@", 1).struct[1] for side in (left, right))
    mailbox = _mailbox(left)
    pairs = with_edits(left, right).with_columns(
        mailbox=mailbox == _mailbox(right), domain=ours == theirs, common=mailbox.str.contains(_COMMON)
    )
    same_digits = LEFT.str.replace_all("[^0-9]+", "") == RIGHT.str.replace_all("[^0-9]+", "")
    return graded(
        pairs,
        (pl.col("mailbox") & pl.col("domain"), VARIANT),
        (pl.col("mailbox") & ~pl.col("common") | (EDITS == 1) & same_digits, CLOSE),
        (EDITS == 1, PARTIAL),
        (pl.col("domain"), FAINT),
    )


EMAIL = ValueType(
    "email",
    lambda sample: having(sample, most(f"(?:mailto:|[^<]*<)?{_ADDRESS}>?(?:[,; ]+{_ADDRESS})*")),
    _canonical,
    _levels,
    blocks=lambda addresses, _: [_mailbox(addresses)],
    separator="[,;|]",
)
