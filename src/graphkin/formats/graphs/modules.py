"""The documents that make up one input: a folder or archive of modules, and the imports at hand."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote, urljoin, urlsplit

import polars as pl

from graphkin.errors import GraphkinError
from graphkin.formats.files import HEAD_BYTES, format_suffix, peek_bytes, read_bytes, read_files
from graphkin.formats.graphs import syntax
from graphkin.formats.output import refuse_reserved
from graphkin.formats.vocabulary import OWL, TYPE

SUFFIXES = {".rdf", ".rdfs", ".owl", ".skos", ".ttl", ".n3", ".trig", ".nt", ".nq", ".jsonld"}
SUFFIXES |= {".owx", ".ofn", ".omn", ".obo", ".xml", ".json"}
CATALOG = "catalog-v001.xml"
# What comes before an ontology's own IRI, in each syntax.
INTRODUCTION = (
    rb"""(?:(?:about|base|ontologyIRI|"@id")\s*[=:]?|ersionIRI[^"'<]{0,20}|Ontology[(:]|\n|\A)\s*["'<]"""
)


@dataclass
class Documents:
    """The parsed documents of one input."""

    encoding: str | None
    whole: bool = False
    frames: dict[Path, pl.DataFrame] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    """The imports that were not loaded."""
    iri: str | None = None
    """The ontology of the file that was named, which its imports may import in turn."""
    has_root: bool = True
    """Whether one document stands for them all: the file that was named, or one that imports the others."""

    def add(self, files: dict[Path, bytes]) -> None:
        """Parse one file, or those of an archive's files that are modules."""
        for path, data in sorted(files.items()):
            if len(files) == 1:
                self.frames[path] = syntax.parse(path, data, self.encoding, self.whole)
            elif is_module(path):
                self.add_module(path, data)

    def add_module(self, path: Path, data: bytes) -> None:
        """Parse a file among others, unless it is of another kind."""
        try:
            self.frames[path] = syntax.parse(path, data, self.encoding, self.whole)
        except syntax.NotAGraph:
            if format_suffix(path) not in (".xml", ".json"):
                raise
            self.notes.append(f"{path.name} is no ontology, and was skipped.")

    def add_imports(self, folder: Path) -> None:
        """Load what the documents import from files in this folder, and note what is not there."""
        found: dict[str, bool] = {}
        declared: set[str] = set()
        searched = 0
        while new := list(self.frames.values())[searched:]:
            searched += len(new)
            declared.update(*map(_names, new))
            imports = {iri for frame in new for iri in _objects(frame, OWL + "imports")}
            for iri in sorted(imports - set(found)):
                found[iri] = _bare(iri) in declared or self._load(iri, folder)
        self.missing = [iri for iri in found if not found[iri] and _bare(iri) not in declared]
        if self.missing:
            self.notes.append(
                f"Imports that were not loaded: {', '.join(sorted(self.missing))}. "
                f"To include them, put their files beside the input or list them in {CATALOG}."
            )

    def _load(self, iri: str, folder: Path) -> bool:
        loaded = {_normal(path) for path in self.frames}
        for path, is_certain in _candidates(iri, _normal(folder)):
            if path in loaded:
                if is_certain:
                    return True
                continue
            try:
                frame = syntax.parse(path, peek_bytes(path), self.encoding, self.whole)
            except GraphkinError:
                if is_certain:
                    raise
                continue
            names = _names(frame)
            if is_certain or _bare(iri) in names or (_is_namesake(path, iri) and not names):
                refuse_reserved(path)
                self.frames[path] = frame
                return True
        return False

    def triples(self) -> pl.DataFrame:
        """All triples, with the blank nodes of each document kept apart."""
        first, *others = self.frames.values()
        return pl.concat([first, *(_with_own_blanks(frame, number) for number, frame in enumerate(others))])


def is_module(path: Path) -> bool:
    """Whether a file among others is to be read."""
    return format_suffix(path) in SUFFIXES and not path.name.startswith((".", "catalog-v"))


def read_documents(path: Path, encoding: str | None, whole: bool = False) -> Documents:
    """Parse a file, an archive or a folder with its subfolders, and the imports that lie there."""
    documents = Documents(encoding, whole)
    if path.is_dir():
        for file in sorted(path.rglob("*")):
            hidden = any(part.startswith(".") for part in file.relative_to(path).parts)
            if is_module(file) and not hidden and file.is_file():
                documents.add_module(file, read_bytes(file))
    else:
        documents.add(read_files(path))
    if not documents.frames:
        raise GraphkinError(
            f"{path}: holds no ontology or graph. Name a file, or give the modules a suffix such as .owl."
        )
    if len(documents.frames) == 1:
        documents.iri = min(_ontologies(documents.triples()), default=None)
    else:
        imported = {_bare(iri) for iri in _objects(documents.triples(), OWL + "imports")}
        documents.has_root = sum(not _names(frame) & imported for frame in documents.frames.values()) == 1
    documents.add_imports(path if path.is_dir() else path.parent)
    return documents


def _objects(frame: pl.DataFrame, predicate: str) -> list[str]:
    return frame.filter(predicate=predicate)["object"].drop_nulls().to_list()


def _ontologies(frame: pl.DataFrame) -> set[str]:
    """The document's own ontology, apart from those that it says it imports."""
    declared = set(frame.filter(predicate=TYPE, object=OWL + "Ontology")["subject"])
    return {iri for iri in declared - set(_objects(frame, OWL + "imports")) if not iri.startswith("_:")}


def _names(frame: pl.DataFrame) -> set[str]:
    """The public addresses of a document."""
    iris = [*_ontologies(frame), *_objects(frame, OWL + "versionIRI")]
    return {_bare(iri) for iri in iris if not iri.startswith("file:")}


def _bare(iri: str) -> str:
    """Without what differs between the addresses of one ontology."""
    return re.sub(r"^https?:|(\.(owl|obo|rdf|ttl))?[#/]*$", "", iri)


def _candidates(iri: str, folder: Path) -> list[tuple[Path, bool]]:
    """Files that may hold an import, each with whether the input or its catalog names that very file."""
    if listed := _listed(iri, folder):
        return [(listed, True)]
    iri = iri.rstrip("#/")
    address = _local_file(iri, folder)
    # A document may come from anyone, so it cannot name a file outside its own folder.
    if address and address.is_relative_to(folder) and is_module(address):
        return [(address, True)]
    beside = [path for path in sorted(folder.glob("*")) if is_module(path) and path.is_file()]
    namesakes = [path for path in beside if _is_namesake(path, iri)]
    others = [path for path in beside if path not in namesakes and _introduces(path, iri)]
    return [(path, False) for path in namesakes + others]


def _normal(path: Path) -> Path:
    """Absolute and without "..", but with symbolic links as they are."""
    return Path(os.path.normpath(path.absolute()))


def _is_namesake(path: Path, iri: str) -> bool:
    return path.name.split(".")[0] == unquote(iri.rstrip("#/").rpartition("/")[2]).split(".")[0]


def _introduces(path: Path, iri: str) -> bool:
    with suppress(OSError), path.open("rb") as file:
        head, name = file.read(HEAD_BYTES), iri.encode()
        return name in head and bool(re.search(INTRODUCTION + re.escape(name) + rb"""[#/]?["'>]""", head))
    return False


def _local_file(reference: str, folder: Path, base: str = "") -> Path | None:
    with suppress(ValueError, OSError):
        address = urlsplit(urljoin(urljoin(folder.as_uri() + "/", base), reference))
        if address.scheme == "file" and not address.netloc:
            # On Windows, a slash comes before the drive letter.
            path = _normal(Path(unquote(re.sub(r"^/(?=[A-Za-z]:)", "", address.path))))
            return path if path.is_file() else None
    return None


def _listed(iri: str, folder: Path) -> Path | None:
    """The file that the folder's XML catalog gives for an IRI."""
    from graphkin.formats.graphs.xml import parse_xml

    path = folder / CATALOG
    if not path.is_file():
        return None
    with syntax.blamed_on(path):
        entries = [entry for entry in parse_xml(read_bytes(path)).iter("{*}uri") if entry.get("name") == iri]
    files = (_local_file(entry.get("uri", ""), folder, entry.base or "") for entry in entries)
    return next(filter(None, files), None)


def _with_own_blanks(frame: pl.DataFrame, number: int) -> pl.DataFrame:
    ends = pl.col("subject", "object").cast(pl.String).str.replace("^_:", f"_:{number} ")
    return frame.with_columns(ends.cast(frame["subject"].dtype))
