"""An application served from a thread of this process."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from starlette.types import ASGIApp

from graphkin.web.local import address, listen, server_of


@contextmanager
def serving(app: ASGIApp, port: int = 0) -> Iterator[str]:
    """Answer requests on a loopback port, by default a free one, while the block runs. Gives its URL."""
    server = server_of(app)
    with listen(port) as listener:
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield address(listener)
        finally:
            server.should_exit = True
            thread.join()
