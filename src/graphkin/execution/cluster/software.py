"""What must be the same in every process of a cluster for a result to be that of one machine."""

import hashlib
import re
import sys
from collections.abc import Iterable
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, requires, version
from pathlib import Path

# Any other dependency may decide a result: by how it parses, stems, hashes or rounds, or by its data files.
ONLY_ON_THE_CLIENT = {"click", "jinja2", "loky", "rich", "tomli-w", "xlsxwriter"}
# What the extras encode with. A worker may do without them, but not have another version.
NEURAL = ("onnxruntime", "sentence-transformers", "torch", "transformers")

_PACKAGE = Path(__file__).parents[2]


def libraries() -> list[str]:
    """The names of the required libraries that decide a result."""
    required = (line for line in requires("graphkin") or () if "extra ==" not in line)
    return sorted({re.split(r"[^\w.-]", line)[0].lower() for line in required} - ONLY_ON_THE_CLIENT)


def software(names: Iterable[str]) -> dict[str, str]:
    """This process's versions of graphkin, of Python, and of those of these libraries that it has."""
    # A minor version of Python has its own Unicode tables.
    found = {"graphkin": _digest(), "Python": "{}.{}".format(*sys.version_info)}
    for name in names:
        with suppress(PackageNotFoundError):
            found[name] = version(name)
    return found


def difference(ours: dict[str, str], theirs: dict[str, str]) -> str | None:
    """What another process has that would change a result, in words.

    >>> difference({"polars": "2.1", "torch": "2.13"}, {"polars": "2.0"})
    'has polars 2.0, and this machine 2.1'
    """
    unlike = []
    for name, own in ours.items():
        if name in theirs and theirs[name] != own:
            unlike.append(f"has {name} {theirs[name]}, and this machine {own}")
        elif name not in theirs and name not in NEURAL:
            unlike.append(f"lacks {name}")
    return "; it ".join(unlike) or None


def _digest() -> str:
    """Clones share a version, so the code and the data files are hashed. Git may have changed line ends."""
    digest = hashlib.sha256()
    for path in sorted(_PACKAGE.rglob("[!.]*"), key=Path.as_posix):
        if path.is_file() and path.parent.name != "__pycache__":
            digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:8]
