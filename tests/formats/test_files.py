import bz2
import gzip
import io
import lzma
import zipfile

import pytest

from graphkin.errors import GraphkinError
from graphkin.formats.files import FREE_BYTES, read_bytes

TEXT = b"".join(b"line %d\n" % number for number in range(1000))


def zipped(data, *names):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in names or ["folder/terms.obo"]:
            archive.writestr(name, data)
    return packed.getvalue()


COMPRESSORS = [gzip.compress, bz2.compress, lzma.compress, zipped]


def reading(tmp_path, data):
    path = tmp_path / "input"
    path.write_bytes(data)
    return read_bytes(path)


@pytest.mark.parametrize("compress", [bytes, *COMPRESSORS])
def test_compression_is_told_from_the_content(tmp_path, compress):
    assert reading(tmp_path, compress(TEXT)) == TEXT


@pytest.mark.parametrize("compress", COMPRESSORS)
def test_a_cut_off_archive_is_refused(tmp_path, compress):
    with pytest.raises(GraphkinError, match=r"input.*cut off"):
        reading(tmp_path, compress(TEXT)[:-30])


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b"\xef\xbb\xbf \n", "is empty"),
        (gzip.compress(b""), "is empty"),
        (b"version https://git-lfs.github.com/spec/v1\n", "LFS"),
        (zipped(TEXT, "a", "b"), "holds 2 files"),
        (gzip.compress(bytes(1 << 20)) * 5000, "limit of 128 MB"),
    ],
    ids=["nothing", "blank", "packed nothing", "pointer", "several", "bomb"],
)
def test_a_file_without_usable_content_is_refused(tmp_path, data, cause):
    with pytest.raises(GraphkinError, match=f"input.*{cause}"):
        reading(tmp_path, data)


def test_a_zip_bomb_is_refused(tmp_path):
    with pytest.raises(GraphkinError, match="limit of 128 MB"):
        reading(tmp_path, zipped(bytes(FREE_BYTES + 1)))


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(GraphkinError, match=r"gone\.owl: no such file"):
        read_bytes(tmp_path / "gone.owl")
