"""Pairs the columns of two inputs, by their headers, their types, their values and the anchors."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

import polars as pl

from graphkin.compare.fields import categories, contained
from graphkin.compare.fields.agreement import PROPERTIES, agreements, in_common, overlaps
from graphkin.compare.fields.columns import Column, column_of, columns_of, format_as, repeats, whole_address
from graphkin.compare.fields.field import Field, read
from graphkin.compare.fields.headers import HINTED, NARROWER, OPPOSED, SAME, SYNONYMOUS, header_likeness
from graphkin.compare.values import LOOSE, TYPES, Format
from graphkin.execution.executor import LOCAL, Executor
from graphkin.index import Index, Task

# A budget: every field costs a comparison of every candidate.
MOST_FIELDS = 64
# On Landis and Koch's scale for kappa, slight and moderate agreement. Overlaps count alike.
SLIGHT, MODERATE = 0.1, 0.4
# A table has one column of these at most, as a rule, so the type alone pairs them.
_SOLE_TYPES = {"email", "phone", "coordinates", "address", "person"}
# Headers of keys that each input may have made up for itself.
_OWN_KEY = r"\b(?:ids?|identifier|key|ref|reference|code|sku|no|nr|number|url|uri|link)$"

Indexes = tuple[Index, Index]


@dataclass(frozen=True)
class _Pairing:
    """Two columns, and what speaks for their holding the same thing."""

    ours: Column
    theirs: Column
    header: float
    overlap: float
    agreement: float
    inside: tuple[float, float]
    """How far the source's values contain the target's, and the reverse."""
    common: float = 0
    """How far beyond chance they have the same values, in whichever rows."""

    @property
    def columns(self) -> tuple[Column, Column]:
        return self.ours, self.theirs

    @property
    def holds_names(self) -> bool:
        return self.ours.holds_names and self.theirs.holds_names

    @property
    def order(self) -> tuple[float, list[str]]:
        """Anchors count most, since headers may mislead. Ties do not depend on the sides."""
        alike = self.overlap + self.common + (self.ours.type == self.theirs.type)
        score = 2 * self.agreement + self.header + alike / 4
        return -score, sorted(column.header for column in self.columns)


def task_fields(task: Task, anchors: pl.DataFrame, executor: Executor = LOCAL) -> list[Field]:
    """The fields of two inputs, in the order of their headers.

    The anchors (source, target, confidence) may be wrong, and there may be none.
    """
    indexes = source, target = task.indexes
    if any(index.cells.sample.is_empty() for index in indexes):
        return []
    if source is target:
        pairings = [_Pairing(each, each, SAME, 1, 0, (0, 0)) for each in columns_of(source.cells)]
    else:
        pairings = list(_pairings(indexes, agreements(task, anchors, executor)))
        pairings = sorted(_with_names_paired(indexes, pairings), key=lambda each: each.order)
    spare = [list(columns_of(index.cells)) for index in indexes]
    chosen: list[tuple[_Pairing, str]] = []
    for accepts in _is_stated, _looks_alike:
        open_ = [each for each in pairings if _is_spare(each, spare) and accepts(each)]
        open_ = [each for each in open_ if not _is_ingredient(indexes, each, pairings)]
        if accepts is _looks_alike:
            open_ = _without_rivals([each for each in open_ if not _is_part(indexes, each)])
        for pairing in open_:
            if len(chosen) < MOST_FIELDS and _is_spare(pairing, spare) and (type_ := _type(indexes, pairing)):
                chosen.append((pairing, type_))
                _take(pairing, spare)
    found = [
        (_with_whole_addresses(pairing, spare) if type_ == "address" else pairing, type_)
        for pairing, type_ in _without_repeats(indexes, _without_readings(chosen))
    ]
    found.sort(key=lambda each: each[0].order[1])
    fields = [field for pairing, type_ in found for field in _fields(indexes, pairing, type_)]
    fields = [categories.with_categories(task, field, anchors, executor) for field in fields]
    return fields + list(_contained(indexes, pairings, spare))[: MOST_FIELDS - len(chosen)]


def stated_fields(source: Index, target: Index, ours: int, theirs: int) -> list[Field]:
    """The fields of two properties that the user has paired. A latitude or a longitude stands for both."""
    indexes = source, target
    one, other = column_of(source.cells, ours), column_of(target.cells, theirs)
    if one is None or other is None:
        return []
    pairing = _Pairing(one, other, SAME, 1, 1, (0, 0))
    return list(_fields(indexes, pairing, _type(indexes, pairing) or "text"))


def _pairings(indexes: Indexes, agreed: pl.DataFrame) -> Iterator[_Pairing]:
    columns = [columns_of(index.cells) for index in indexes]
    measures = ["overlap", "agreement", "inside_source", "inside_target"]
    facts = pl.concat([overlaps(*indexes), agreed], how="diagonal")
    for name, side in zip(PROPERTIES, columns, strict=True):
        places = {each: place for place, column in enumerate(side) for each in column.properties}
        facts = facts.with_columns(pl.col(name).replace_strict(places, default=None)).drop_nulls(name)
    best = facts.group_by(PROPERTIES).agg(pl.col(measures).max().fill_null(0))
    measured = {(ours, theirs): rest for ours, theirs, *rest in best.rows()}
    for at, ours in enumerate(columns[0]):
        for place, theirs in enumerate(columns[1]):
            if _is_door_of(ours, theirs) or _is_door_of(theirs, ours):
                continue
            overlap, agreement, *inside = measured.get((at, place), [0.0] * len(measures))
            header = header_likeness(ours.header, theirs.header)
            akin = ours.type == theirs.type != "text" or ours.holds_names or theirs.holds_names
            if header > 0 or akin or max(overlap, *inside) >= SLIGHT:
                common = in_common(*indexes, ours, theirs) if overlap >= SLIGHT and header > OPPOSED else 0
                yield _Pairing(ours, theirs, header, overlap, agreement, (inside[0], inside[1]), common)


def _with_names_paired(indexes: Indexes, pairings: list[_Pairing]) -> list[_Pairing]:
    """The columns of names count as equal headers.

    Each input's were chosen without a look at the other, so not if they have no word in common, if one is a
    mere part of the other, or if another column has far more of their words.
    """

    def stands(names: _Pairing) -> bool:
        unlike = names.ours.type == names.theirs.type == "text" and names.overlap == names.agreement == 0
        if unlike or (not _one_size(names) and _is_part(indexes, names)):
            return False
        rivals = (each for each in pairings if each.ours == names.ours or each.theirs == names.theirs)
        return all(each.overlap < max(MODERATE, 2 * names.overlap) for each in rivals)

    return [replace(each, header=SAME) if each.holds_names and stands(each) else each for each in pairings]


def _is_door_of(column: Column, other: Column) -> bool:
    """A house or flat agrees with a whole address, but is compared together with its street."""
    is_door = column.type == "number" or bool(column.format & {"part=house", "part=letter", "part=flat"})
    return is_door and other.type == "address"


def _is_spare(pairing: _Pairing, spare: list[list[Column]]) -> bool:
    return pairing.ours in spare[0] and pairing.theirs in spare[1]


def _take(pairing: _Pairing, spare: list[list[Column]]) -> None:
    for side, column in zip(spare, pairing.columns, strict=True):
        side[:] = [each for each in side if not set(each.properties) & set(column.properties)]


def _one_size(pairing: _Pairing) -> bool:
    """Whether neither column's values are a small part of the other's."""
    fewer, more = sorted(column.words for column in pairing.columns)
    return more <= 2.5 * fewer or pairing.ours.type == pairing.theirs.type not in ("text", "organisation")


def _is_stated(pairing: _Pairing) -> bool:
    """Whether the headers or the anchors pair the columns."""
    akin = pairing.ours.type == pairing.theirs.type and _one_size(pairing)
    return (
        pairing.header >= SYNONYMOUS
        or (pairing.header >= NARROWER and akin)
        or (pairing.header >= HINTED and akin and pairing.overlap >= MODERATE)
        or (pairing.agreement >= SLIGHT and _one_size(pairing))
        or pairing.common >= MODERATE
    )


def _looks_alike(pairing: _Pairing) -> bool:
    """Whether the values alone pair the columns. Any two columns of small numbers share values."""
    types = {column.type for column in pairing.columns}
    if "number" in types and "date" not in types:
        return pairing.overlap >= MODERATE and all("units" in column.format for column in pairing.columns)
    if len(types) == 1 and types <= _SOLE_TYPES:
        return True
    least = SLIGHT if "date" in types else MODERATE
    return pairing.header > OPPOSED and pairing.overlap >= least and _one_size(pairing)


def _without_rivals(pairings: list[_Pairing]) -> list[_Pairing]:
    ours, theirs = (Counter(each.columns[side] for each in pairings) for side in (0, 1))
    return [each for each in pairings if ours[each.ours] == theirs[each.theirs] == 1]


def _type(indexes: Indexes, pairing: _Pairing) -> str | None:
    """The first of the two columns' types that both can be read as."""
    types = {column.type for column in pairing.columns}
    for type_ in (name for name in TYPES if name in types or name == "text"):
        sides = zip(indexes, pairing.columns, strict=True)
        if all(format_as(index.cells, column, type_) is not None for index, column in sides):
            comparable = type_ in types and (len(types) == 1 or type_ != "text")
            return type_ if comparable or pairing.header == SAME or pairing.agreement >= SLIGHT else None
    return None


def _without_readings(chosen: list[tuple[_Pairing, str]]) -> list[tuple[_Pairing, str]]:
    """Without numbers that were taken anew, such as marks, of which several would outweigh any name.

    The anchors agree in another field, and in these only by chance.
    """
    best = max((pairing.agreement for pairing, type_ in chosen if type_ != "number"), default=0)
    readings = [
        (pairing, type_)
        for pairing, type_ in chosen
        if type_ == "number" and pairing.agreement < SLIGHT * best and "units" not in pairing.ours.format
    ]
    return [each for each in chosen if each not in readings] if len(readings) > 2 else chosen


def _without_repeats(indexes: Indexes, chosen: list[tuple[_Pairing, str]]) -> list[tuple[_Pairing, str]]:
    """Without the fields that on either side only repeat another."""
    kept = list(chosen)
    for each in reversed(chosen):
        pairing, type_ = each
        others = (other for other, its_type in kept if other is not pairing and its_type == type_ != "number")
        if not pairing.ours.holds_names and any(
            all(
                one.distinct <= another.distinct and repeats(index.cells, one, another)
                for index, one, another in zip(indexes, pairing.columns, other.columns, strict=True)
            )
            for other in others
        ):
            kept.remove(each)
    return kept


def _with_whole_addresses(pairing: _Pairing, spare: list[list[Column]]) -> _Pairing:
    ours, theirs = (whole_address(column, side) for column, side in zip(pairing.columns, spare, strict=True))
    pairing = replace(pairing, ours=ours, theirs=theirs)
    _take(pairing, spare)
    return pairing


def _fields(indexes: Indexes, pairing: _Pairing, type_: str) -> Iterator[Field]:
    """One field, or one for each aspect of the type that both columns have."""
    ours, theirs = (
        format_as(index.cells, column, type_) or frozenset()
        for index, column in zip(indexes, pairing.columns, strict=True)
    )

    def texts(side: int, format_: Format) -> pl.Series:
        properties = pairing.columns[side].properties
        return read(indexes[side].cells, properties, type_, format_, sampled=True)["text"]

    def shared(formats: tuple[Format, Format]) -> int:
        return len(set(texts(0, formats[0])) & set(texts(1, formats[1])))

    readings = TYPES[type_].reconciled(ours, theirs)
    formats = max(readings, key=shared) if len(readings) > 1 else readings[0]
    if formats != readings[0]:
        # Read in another way, the columns have values in common that their words did not show.
        pairing = replace(pairing, overlap=max(pairing.overlap, shared(formats) / pairing.ours.distinct))
    field = Field(
        pairing.ours.properties,
        pairing.theirs.properties,
        type_,
        firm=_is_firm(pairing, type_, formats),
        holds_names=pairing.holds_names,
        formats=formats,
    )
    aspects = TYPES[type_].aspects
    if aspects is None:
        yield field
    for aspect, part in (aspects or {}).items():
        if all(part(texts(side, formats[side])).count() for side in (0, 1)):
            yield replace(field, aspect=aspect)


def _is_firm(pairing: _Pairing, type_: str, formats: tuple[Format, Format]) -> bool:
    """Whether the type allows no other value, and the columns surely hold the same thing, written alike."""
    either = formats[0] | formats[1]
    if LOOSE in either:
        return type_ == "text" and _are_repeated_names(pairing)
    if max(pairing.agreement, pairing.common) >= MODERATE:
        return True
    if pairing.overlap == 0 and type_ in ("text", "code", "number"):
        coded_otherwise = abs(pairing.ours.digits - pairing.theirs.digits) > 0.5 or "shortened" in either
        own_keys = "public" not in either and any(
            re.search(_OWN_KEY, each.header) for each in pairing.columns
        )
        if coded_otherwise or own_keys:
            return False
    if pairing.header >= HINTED:
        return True
    by_values = "birth" in either if type_ == "date" else type_ in _SOLE_TYPES or pairing.overlap >= MODERATE
    return by_values and pairing.header > OPPOSED


def _are_repeated_names(pairing: _Pairing) -> bool:
    """Short names that many rows bear, as the branches of a chain do, are not worded freely."""
    repeated = all(2 * each.distinct <= each.count and _is_short(each) for each in pairing.columns)
    return repeated and pairing.overlap >= MODERATE and any(each.holds_names for each in pairing.columns)


def _is_short(column: Column) -> bool:
    return column.words <= contained.MOST_WORDS


def _fits_into(column: Column, container: Column) -> bool:
    single = len(container.properties) == len(column.properties) == 1
    fits = TYPES[container.type].wordy and _is_short(column) and column.words <= container.words
    return single and fits and "web" not in column.format


def _is_part(indexes: Indexes, pairing: _Pairing, longs: tuple[int, ...] = (0, 1)) -> bool:
    """Whether most values of one column stand in the longer texts of the other, which is on one of `longs`.

    That needs no anchors, which are mere guesses among variants and in short tables.
    """
    for long in longs:
        container, column = pairing.columns[long], pairing.columns[1 - long]
        is_title = (container.holds_names or indexes[long].is_table) and container.words >= column.words + 1
        ends = indexes[long].cells, container.properties[0], indexes[1 - long].cells, column.properties[0]
        if is_title and _fits_into(column, container) and contained.mostly_inside(*ends):
            return True
    return False


def _is_ingredient(indexes: Indexes, pairing: _Pairing, pairings: list[_Pairing]) -> bool:
    """Whether one column is a text that is put together from the other and more, as a title is."""
    for long in 0, 1:
        container, column = pairing.columns[long], pairing.columns[1 - long]
        if indexes[long].is_table and container.type == "text" and _is_part(indexes, pairing, (long,)):
            others = (each for each in pairings if each.columns[long] == container and each is not pairing)
            return column.type == "person" or any(_is_part(indexes, each, (long,)) for each in others)
    return False


def _contained(indexes: Indexes, pairings: list[_Pairing], spare: list[list[Column]]) -> Iterator[Field]:
    """The columns without a partner that stand inside a longer column of the other side."""
    found = []
    for pairing in pairings:
        for long, short in (0, 1), (1, 0):
            container, column = pairing.columns[long], pairing.columns[short]
            if column not in spare[short] or not _fits_into(column, container):
                continue
            if pairing.inside[long] >= SLIGHT or _is_part(indexes, pairing, (long,)):
                found.append((-pairing.inside[long], column.header, container.header, long, pairing))
    taken = set()
    for *_, long, pairing in sorted(found, key=lambda each: each[:3]):
        column = pairing.columns[1 - long]
        if (long, column) not in taken:
            taken.add((long, column))
            repeated = 2 * column.distinct <= column.count
            vocabulary = contained.vocabulary(indexes[1 - long], column.properties[0]) if repeated else ()
            ends = pairing.ours.properties, pairing.theirs.properties
            firm = _is_part(indexes, pairing, (long,))
            regular = column.type == "code" and not repeated
            shape = contained.shape(indexes[1 - long].cells, column.properties[0]) if regular else frozenset()
            firm |= bool(shape)
            yield Field(*ends, column.type, firm, False, (shape, shape), "", long, vocabulary)
