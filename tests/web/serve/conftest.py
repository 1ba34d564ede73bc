"""Real servers on loopback."""

from contextlib import contextmanager

import httpx
import pytest

from benchmarks.harness.threaded import serving
from graphkin.web.serve import create_app


@pytest.fixture(scope="session")
def start():
    @contextmanager
    def start(*arguments, max_body=1 << 20, **options):
        app = create_app(*arguments, max_body=max_body, **options)
        with serving(app) as url, httpx.Client(base_url=url, trust_env=False, timeout=120) as client:
            yield client

    return start
