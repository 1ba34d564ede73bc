"""Opening and decompressing files, within limits."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
import zlib
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Callable
from pathlib import Path, PurePosixPath
from typing import Any

from graphkin.errors import GraphkinError
from graphkin.formats.output import refuse_reserved
from graphkin.formats.pipes import is_pipe, read_pipe, shown

# Twice the largest ontologies in use, such as the NCBI taxonomy.
MAX_BYTES = 4 << 30
# Real files shrink to a hundredth at best; a decompression bomb shrinks to a thousandth or less.
MAX_RATIO = 300
# Any file may grow to this size, since small repetitive ones compress unusually well.
FREE_BYTES = 128 << 20
BLOCK_BYTES = 4 << 20
# Enough for any licence text and list of namespaces that come before the content.
HEAD_BYTES = 1 << 18
UTF16_MARKS = {BOM_UTF16_LE: "utf-16-le", BOM_UTF16_BE: "utf-16-be"}

COMPRESSED_SUFFIXES = (".gz", ".bz2", ".xz", ".zip")
ZIP = b"PK\x03\x04"
DECOMPRESSORS: dict[bytes, Callable[[io.BytesIO], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"\xfd7zXZ\x00": lzma.open,
    **{b"BZh%d1AY&SY" % level: bz2.open for level in range(1, 10)},
}
DAMAGE = (EOFError, OSError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)


def format_suffix(path: Path) -> str:
    """The lower-case suffix that names the format, behind that of any compression.

    >>> format_suffix(Path("Terms.OBO.gz"))
    '.obo'
    """
    suffix = path.suffix.lower()
    return format_suffix(path.with_suffix("")) if suffix in COMPRESSED_SUFFIXES else suffix


def read_bytes(path: Path) -> bytes:
    """The content of a file, decompressed. A zip archive must hold one file, or be a workbook."""
    refuse_reserved(path)
    return peek_bytes(path)


def peek_bytes(path: Path) -> bytes:
    """`read_bytes`, for a file that may turn out to be no input of the run."""
    files = _contents(path)
    if len(files) > 1:
        raise GraphkinError(f"{path}: the archive holds {len(files)} files. Unpack it and name one of them.")
    [(name, data)] = files.items()
    return checked(data, name)


def read_files(path: Path) -> dict[Path, bytes]:
    """The decompressed content of a file, or of each file in a zip archive, under `path / member`."""
    refuse_reserved(path)
    return _contents(path)


def _contents(path: Path) -> dict[Path, bytes]:
    try:
        data = read_pipe(path, MAX_BYTES) if is_pipe(path) else None
        if (path.stat().st_size if data is None else len(data)) > MAX_BYTES:
            raise _too_large(path, MAX_BYTES)
        data = path.read_bytes() if data is None else data
    except FileNotFoundError:
        raise GraphkinError(f"{path}: no such file. Check the path.") from None
    except OSError as error:
        raise GraphkinError(f"{path}: cannot be read ({error.strerror}). Name a readable file.") from None
    try:
        if data.startswith(ZIP):
            return _unzip(data, path)
        return {path: _decompress(data, path)}
    except DAMAGE as error:
        raise GraphkinError(
            f"{path}: the compressed file is cut off or damaged ({error}). Download or copy it again."
        ) from None


def checked(data: bytes, path: Path) -> bytes:
    """The data, unless it is what a failed download leaves behind."""
    if re.fullmatch(rb"(\xef\xbb\xbf)?\s*+|(\xff\xfe|\xfe\xff)[\s\0]*+", data):
        raise GraphkinError(f"{shown(path)}: the file is empty. Download or export it again.")
    if data.startswith(b"version https://git-lfs"):
        raise GraphkinError(f"{path}: this is a Git LFS pointer, not the data. Run git lfs pull.")
    return data


def as_utf8(data: bytes, origin: str | Path, encoding: str | None = None) -> bytes:
    """Text as UTF-8 without a byte order mark.

    One `encoding` serves every file of a run, so it applies only to those that are not UTF-8 already, and
    do not declare UTF-16 by their mark.
    """
    encoding = UTF16_MARKS.get(data[:2], encoding)
    try:
        # UTF-16 without a mark may pass for UTF-8, but for its NULs.
        if encoding and (b"\0" in data or data.decode(errors="ignore").encode() != data):
            data = data.decode(encoding).encode()
        elif not data.isascii():
            data.decode()
    except LookupError as error:
        raise GraphkinError(f'unknown encoding "{encoding}". Try utf-8, utf-16 or cp1252.') from error
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise GraphkinError(
            f"{origin}: line {line} is not {encoding or 'UTF-8'} text. Save the file as UTF-8, "
            "or name its encoding with --encoding, such as cp1252 or utf-16."
            + " Or it may be cut off there."
            * ("end of data" in str(error))
        ) from error
    return data.removeprefix(BOM_UTF8)


def head_and_tail(data: bytes) -> tuple[str, str]:
    """The two ends of a text, by which its format is told. A short one is all head."""
    ends = data[:HEAD_BYTES], data[max(HEAD_BYTES, len(data) // 2 * 2 - HEAD_BYTES) :]
    head, tail = (end.decode(UTF16_MARKS.get(data[:2], "utf-8"), "replace") for end in ends)
    return head.removeprefix("\ufeff"), tail


def _limit(compressed: int) -> int:
    return min(MAX_BYTES, max(FREE_BYTES, MAX_RATIO * compressed))


def _decompress(data: bytes, path: Path) -> bytes:
    decompressor = next((opener for magic, opener in DECOMPRESSORS.items() if data.startswith(magic)), None)
    if decompressor is None:
        return data
    source, content = io.BytesIO(data), io.BytesIO()
    with decompressor(source) as stream:
        while block := stream.read(BLOCK_BYTES):
            # Against what was consumed so far, so that a large bomb is refused as early as a small one.
            if content.tell() + len(block) > (limit := _limit(source.tell())):
                raise _too_large(path, limit)
            content.write(block)
    return content.getvalue()


def _unzip(data: bytes, path: Path) -> dict[Path, bytes]:
    limit = _limit(len(data))
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = [member for member in archive.infolist() if _is_content(member)]
        if sum(member.file_size for member in members) > limit:
            raise _too_large(path, limit)
        if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
            return {path: data}  # An office document, which its reader unpacks.
        files, total = {}, 0
        for member in members:
            name = path / member.filename.lstrip("/")
            try:
                with archive.open(member) as stream:
                    content = stream.read(member.file_size)
            except RuntimeError as error:  # A password, or a method that Python lacks.
                raise GraphkinError(f"{name}: cannot be unpacked ({error}). Unpack it first.") from None
            files[name] = _decompress(content, name)
            if (total := total + len(files[name])) > limit:
                raise _too_large(path, limit)
    return files or {path: b""}


def _is_content(member: zipfile.ZipInfo) -> bool:
    """Not a folder, nor one of the hidden files that macOS packs beside each real one."""
    return not member.filename.endswith("/") and not PurePosixPath(member.filename).name.startswith(".")


def _too_large(path: Path, limit: int) -> GraphkinError:
    remedy = "Split it." if limit == MAX_BYTES else "If it is genuine, unpack it first."
    return GraphkinError(f"{path}: its content is larger than the limit of {limit >> 20:,} MB. {remedy}")
