"""Standard output that delivers every byte, or fails aloud."""

import io
import select
import sys
from typing import Any

from graphkin.errors import GraphkinError


class Redirected(io.FileIO):
    """The file or pipe behind standard output. One write of the system may take only a part of the data."""

    def write(self, data: Any) -> int:
        whole = rest = memoryview(data).cast("B")
        try:
            while rest:
                written: int | None = super().write(rest)
                if written is None:  # The pipe is full, and its reader has made it non-blocking.
                    select.select([], [self], [])
                rest = rest[written or 0 :]
        except BrokenPipeError:
            raise
        except OSError as error:
            raise GraphkinError(
                f"standard output is cut off: {error.strerror}. Send it to a place with more room."
            ) from error
        return len(whole)


def set_up_stdout() -> None:
    """Called once, as the program starts."""
    if not isinstance(sys.stdout, io.TextIOWrapper):
        return
    if not sys.stdout.isatty():
        file = Redirected(sys.stdout.fileno(), "w", closefd=False)
        sys.stdout = io.TextIOWrapper(file, sys.stdout.encoding, write_through=True)
    sys.stdout.reconfigure(errors="backslashreplace")  # A terminal may lack the script of a name.
