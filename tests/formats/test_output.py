"""A file is written whole or not at all."""

import subprocess
import sys

import pytest

from graphkin.errors import GraphkinError
from graphkin.formats.output import write_atomically

FULL_DISK = """
import resource, sys
from graphkin.formats.output import write_atomically
resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
write_atomically(sys.argv[1], "x" * 5000)
"""


def test_a_write_that_fails_halfway_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "pairs.tsv"
    path.write_text("old")
    done = subprocess.run([sys.executable, "-c", FULL_DISK, path], capture_output=True, text=True)
    assert "pairs.tsv: cannot write the file" in done.stderr
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


def test_a_link_is_followed_and_permissions_are_kept(tmp_path):
    real, link = tmp_path / "real.tsv", tmp_path / "link.tsv"
    real.touch(mode=0o600)
    link.symlink_to(real)
    write_atomically(link, "new")
    assert (link.is_symlink(), real.read_text(), real.stat().st_mode & 0o777) == (True, "new", 0o600)


@pytest.mark.parametrize(("name", "cause"), [(".", "is a folder"), ("absent/a.tsv", "does not exist")])
def test_a_path_that_cannot_be_written_is_explained(tmp_path, name, cause):
    with pytest.raises(GraphkinError, match=cause):
        write_atomically(tmp_path / name, "new")
