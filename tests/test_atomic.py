"""A file is written whole or not at all."""

import os
import signal
import subprocess
import sys

import pytest

from graphkin.atomic import write_atomically
from graphkin.errors import GraphkinError

FULL_DISK = """
import resource, sys
from graphkin.atomic import write_atomically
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


ENDED = """
import os, signal, sys
from graphkin.atomic import write_atomically
os.fsync = lambda descriptor: signal.raise_signal(int(sys.argv[2]))
signal.signal(signal.SIGHUP, signal.SIG_DFL)
write_atomically(sys.argv[1], "new")
"""


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_signal_during_writing_ends_the_process_and_leaves_only_the_old_file(tmp_path, number):
    path = tmp_path / "pairs.tsv"
    path.write_text("old")
    assert subprocess.run([sys.executable, "-c", ENDED, path, str(int(number))]).returncode == -number
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


def test_the_handlers_of_signals_are_as_before(tmp_path):
    before = signal.getsignal(signal.SIGTERM)
    write_atomically(tmp_path / "pairs.tsv", "new")
    assert signal.getsignal(signal.SIGTERM) is before


def test_a_named_pipe_is_written_to_and_not_replaced(tmp_path):
    path = tmp_path / "pairs.tsv"
    os.mkfifo(path)
    with os.fdopen(os.open(path, os.O_RDONLY | os.O_NONBLOCK)) as reader:
        write_atomically(path, "new")
        assert (reader.read(), path.is_fifo()) == ("new", True)
