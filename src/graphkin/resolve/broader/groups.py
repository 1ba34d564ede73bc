"""The hierarchy of a classification: in its links, or in a table's column of parents, groups or codes."""

import re
from collections.abc import Iterator

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from graphkin.execution.threads import once
from graphkin.formats.tables.sheet import header_words
from graphkin.index import Index
from graphkin.index.hierarchy import adjacency, reach
from graphkin.index.vectors import Ids, Scores
from graphkin.resolve.broader.clues import MOST_STEPS, parents

# Whatever levels a classification has, each entity gets the smallest of its groups with so many members.
LEVELS = (2, 12, 50)
PARENT_HEADER = re.compile("parent|broader|super|subclass ?of|is a$")
GROUP_HEADER = re.compile("group|categor|class|section|division|chapter|heading|family|sector|branch")
CODE = r"^[A-Za-z0-9][\w.:/ -]{0,19}$"
# Shuffles from which a permutation test takes the mean and the spread that chance gives.
SHUFFLES = 20
# A grouping counts if its members are alike by so many standard deviations more than chance.
SIGNIFICANT = 4.0


class Groups:
    """What one input says about which of its entities belong together."""

    def __init__(self, index: Index, vectors: Scores | csr_array) -> None:
        """`vectors` has a row for each entity's name. A column is a grouping if it joins like names."""
        self._graph, self._vectors, self._is_table = index.graph, vectors, index.is_table
        self._rows = index.graph.entities.filter(detail="row").select(entity="id", text="iri")

    @once
    def parents(self) -> pl.DataFrame:
        """Each `node` and the one `next` above it: by a link, a column of parents, or a shorter code."""
        found = [parents(self._graph), *map(self._named_parents, self._parent_columns)]
        found += [self._shorter_codes(codes) for codes in self._codes]
        return pl.concat(found).filter(pl.col("node") != pl.col("next")).unique()

    @once
    def headings(self) -> pl.Series:
        """By id, the names of what lies directly above an entity."""
        up = self.parents.select(entity="node", text=self._graph.labels.gather(self.parents["next"]))
        worded = (cells for cells in self._group_columns if cells["text"].str.contains(r"\p{L}{3}").all())
        finest = max(worded, key=lambda cells: cells["text"].n_unique(), default=up.clear())
        texts = pl.concat([up, finest.join(up, on="entity", how="anti")])
        texts = texts.group_by("entity").agg(pl.col("text").sort().str.join("; "))
        return pl.repeat("", len(self._graph), eager=True).scatter(texts["entity"], texts["text"])

    @once
    def levels(self) -> list[Ids]:
        """For each of `LEVELS`, by id the number of an entity's group. Without one, it is a group alone."""
        size = len(self._graph)
        up = adjacency(self.parents.select(subject="node", object="next"), size)
        lower, upper = reach(up, up, MOST_STEPS).nonzero()
        kin = pl.DataFrame({"entity": np.r_[lower, upper], "text": np.r_[upper, upper]}).unique()
        kin = kin.select(
            pl.col("entity").cast(pl.UInt32), text=self._graph.entities["iri"].gather(kin["text"])
        )
        prefixes = (cells for codes in self._codes for cells in _prefixes(codes) if self._joins_alike(cells))
        members = pl.concat(
            cells.select("entity", group=pl.format(f"{number} {{}}", "text"))
            for number, cells in enumerate([kin, *self._group_columns, *prefixes])
        )
        members = members.with_columns(size=pl.len().over("group"), number=pl.col("group").rank("dense"))
        members = members.filter(pl.col("size") < self._graph.entities["matchable"].sum() * 3 / 4)
        found: list[Ids] = []
        for least in LEVELS:
            # Where no group is large enough, the largest will do.
            order = pl.when(pl.col("size") >= least).then("size").otherwise(2 * size - pl.col("size"))
            best = members.sort(order, "group").unique("entity", keep="first")
            groups = np.arange(size)
            groups[best["entity"].to_numpy()] = size + best["number"].to_numpy()
            found.append(np.unique(groups, return_inverse=True)[1])
        return found

    @property
    def exist(self) -> bool:
        return bool(self.levels[-1].max(initial=0) + 1 < len(self._graph))

    @once
    def _columns(self) -> list[tuple[str, pl.DataFrame]]:
        """The words of each header, and the `entity` and `text` of its cells."""
        if not self._is_table:
            return []
        cells = self._graph.values.with_columns(pl.col("text").str.strip_chars())
        columns = cells.partition_by("property", as_dict=True)
        headed = ((self._graph.entities["iri"][number], each) for (number,), each in columns.items())
        return [
            (" ".join(header_words(header)), each.select("entity", "text"))
            for header, each in sorted(headed, key=lambda column: column[0])
        ]

    @once
    def _parent_columns(self) -> list[pl.DataFrame]:
        """Those under such a header, and those that nearly always name another row which is like theirs."""
        return [
            cells
            for header, cells in self._columns
            if PARENT_HEADER.search(header)
            or (
                2 * len(self._named_parents(cells)) > len(cells)
                and (GROUP_HEADER.search(header) or self._joins_alike(cells))
            )
        ]

    @once
    def _group_columns(self) -> list[pl.DataFrame]:
        return [
            cells
            for header, cells in self._columns
            if PARENT_HEADER.search(header)
            or GROUP_HEADER.search(header)
            or (2 * cells["text"].n_unique() < len(cells) and self._joins_alike(cells))
        ]

    @once
    def _codes(self) -> list[pl.DataFrame]:
        """The ids and the columns of codes that grow longer down a hierarchy, without their punctuation."""
        found = []
        for cells in (self._rows, *(cells for header, cells in self._columns if "code" in header)):
            text = cells["text"]
            coded = (text.str.contains(CODE) & text.str.contains(r"\d")).sum()
            if 2 * coded > len(cells) == text.n_unique() and not _is_running(text):
                # "1.1" is no prefix of "1.10", though "1" is one of both.
                dotted = text.str.contains(r"\.\d\.").any() and text.str.contains(r"\.\d\d(?:\.|$)").any()
                digits = text.str.replace_all(r"\b(\d)\b", "0$1") if dotted else text
                codes = cells.with_columns(text=digits.str.replace_all(r"[\W_]", ""))
                nested = 2 * len(self._shorter_codes(codes)) > len(codes)
                if nested or any(map(self._joins_alike, _prefixes(codes))):
                    found.append(codes)
        return found

    def _named_parents(self, cells: pl.DataFrame) -> pl.DataFrame:
        """Where a cell holds another row's id, or the name that only one row has."""
        names = self._rows.with_columns(text=self._graph.labels.gather(self._rows["entity"]))
        rows = pl.concat([self._rows, names.filter(pl.col("text").is_unique())]).unique("text", keep="first")
        steps = cells.join(rows, on="text").select(node="entity", next="entity_right")
        return steps.filter(pl.col("node") != pl.col("next"))

    @staticmethod
    def _shorter_codes(codes: pl.DataFrame) -> pl.DataFrame:
        """Each row under the one whose code is the longest start of its own."""
        starts = pl.concat([codes.clear(), *_prefixes(codes)]).join(codes, on="text")
        starts = starts.sort(pl.col("text").str.len_chars(), "entity_right").unique("entity", keep="last")
        return starts.select(node="entity", next="entity_right")

    def _joins_alike(self, cells: pl.DataFrame) -> bool:
        """A permutation test of whether the rows that share a cell's text have like names."""
        cells = cells.sort(self._graph.labels.gather(cells["entity"]), "text")
        groups, vectors = cells["text"].rank("dense").to_numpy(), self._vectors[cells["entity"].to_numpy()]
        if not 1 < groups.max(initial=0) < len(groups):
            return False

        def likeness(groups: Ids) -> float:
            sums = membership(groups).T @ vectors
            return float(((sums * sums).sum(axis=1) / np.bincount(groups).clip(1)).sum())

        shuffle = np.random.default_rng(0).permutation
        chance = np.array([likeness(shuffle(groups)) for _ in range(SHUFFLES)])
        return bool(likeness(groups) > chance.mean() + SIGNIFICANT * chance.std() + 1e-3)


def membership(groups: Ids) -> csr_array:
    """A one in each entity's row, in the column of its group."""
    return csr_array((np.ones(len(groups), np.float32), groups, np.arange(len(groups) + 1)))


def _prefixes(codes: pl.DataFrame) -> Iterator[pl.DataFrame]:
    """For each length, the starts of the codes that are longer."""
    lengths = codes["text"].str.len_chars()
    for length in range(1, int(lengths.to_numpy().max(initial=0))):
        yield codes.filter(lengths > length).with_columns(pl.col("text").str.head(length))


def _is_running(ids: pl.Series) -> bool:
    """Whether the ids count the rows, and so tell nothing but their order."""
    numbers = ids.str.extract(r"^\D*(\d+)$").cast(pl.Int64, strict=False).to_numpy()
    return len(set(numbers)) == len(ids) and bool(np.ptp(numbers) < 2 * len(ids))
