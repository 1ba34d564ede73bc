"""Decisions, and the rules that keep a change from overwriting one that its author has not seen."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import polars as pl

from graphkin.alignment import PAIR
from graphkin.errors import GraphkinError

_PARTICIPLES = {"=": "accepted", "!=": "rejected", "<": "marked as narrower", ">": "marked as broader"}


class ConflictError(GraphkinError):
    """A change clashes with a decision that its author had not seen."""


@dataclass(frozen=True)
class Decision:
    """The relation of a pair (`!=` rejects it), and the curator's reason."""

    relation: str
    comment: str | None = None
    implied: bool = False
    """Whether it only follows from accepting another partner, and is not the curator's own judgement."""

    def __post_init__(self) -> None:
        # As SSSOM holds it, so that a decision equals itself once read back.
        line = re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", " ", self.comment or "")
        object.__setattr__(self, "comment", " ".join(line.split()) or None)
        object.__setattr__(self, "implied", bool(self.implied) and self.relation == "!=")


@dataclass(frozen=True)
class Change:
    """One pair going from the decision that its author saw to a new one. None is undecided.

    A rejection with one side None says that the other has no partner.
    """

    source: str | None
    target: str | None
    before: Decision | None
    after: Decision | None
    several: bool = False
    """Whether the author means an entity to have this partner beside another accepted one."""


def decision_on(decisions: pl.DataFrame, source: str | None, target: str | None) -> Decision | None:
    """What `DecisionFile.read` says of one pair."""
    found = decisions.filter(is_pair(source, target))
    return Decision(*found.select("decision", "comment", "implied").row(0)) if len(found) else None


def is_pair(source: str | int | None, target: str | int | None) -> pl.Expr:
    return pl.col("source").eq_missing(pl.lit(source)) & pl.col("target").eq_missing(pl.lit(target))


def named(row: dict[str, str | None]) -> str:
    """A pair, or an entity on its own, as messages name it."""
    return " ⇄ ".join(f"“{row.get(f'{side}_label') or row[side]}”" for side in PAIR if row[side] is not None)


def outstanding(change: Change, decisions: pl.DataFrame, name: str) -> Change | None:
    """The change as it applies to the saved decisions, or None if they already say as much."""
    saved, wanted = decision_on(decisions, change.source, change.target), change.after
    if saved == wanted:
        return None
    if saved == change.before:
        return change
    if saved and wanted and saved.relation == wanted.relation:
        if wanted.implied or not (wanted.comment or saved.implied):
            return None
        if saved.implied or not saved.comment:
            return replace(change, before=saved)
    now = _PARTICIPLES[saved.relation] if saved else "undecided"
    reason = f", with the reason “{saved.comment}”" if saved and saved.comment else ""
    raise ConflictError(
        f"Not {_PARTICIPLES[wanted.relation] if wanted else 'cleared'}: {name} was decided elsewhere "
        f"meanwhile, and is now {now}{reason}."
    )


def inverse(change: Change, decisions: pl.DataFrame) -> Change:
    """What takes a change back. `decisions` are those before it."""
    several = len(_other_partners(decisions.filter(decision="="), change, PAIR)) > 0
    return Change(change.source, change.target, change.after, change.before, several)


def check_partners(rows: pl.DataFrame, changes: Sequence[Change], single: Sequence[str]) -> None:
    """Refuse changes after which the file's `rows` would give an entity too many partners.

    Entities of the `single` sides have one each.
    """
    accepted = rows.filter(relation="=")
    for change in changes:
        was_accepted = change.before and change.before.relation == "="
        if change.after and change.after.relation == "=" and not (was_accepted or change.several):
            for other in _other_partners(accepted, change, single).to_dicts():
                this = accepted.filter(is_pair(change.source, change.target)).row(0, named=True)
                raise ConflictError(
                    f"Not accepted: {named(this)}, since {named(other)} is accepted already, and entities "
                    "have one partner each. Replace that pair, or keep both."
                )
    for side, other_side in (PAIR, PAIR[::-1]):
        changed = pl.Series([getattr(change, side) for change in changes], dtype=pl.String)
        alone = rows.filter(pl.col(other_side).is_null(), pl.col(side).is_in(changed.implode()))
        for row in accepted.join(alone, on=side, how="semi").to_dicts():
            this_one, that_one = (row[f"{each}_label"] or row[each] for each in (side, other_side))
            raise ConflictError(
                f"Not saved: “{this_one}” cannot both have no partner and equal “{that_one}”. "
                "Clear the earlier decision first."
            )


def _other_partners(accepted: pl.DataFrame, change: Change, sides: Sequence[str]) -> pl.DataFrame:
    shares = (pl.col(side) == pl.lit(getattr(change, side), pl.String) for side in sides)
    return accepted.filter(pl.any_horizontal(False, *shares), ~is_pair(change.source, change.target))
