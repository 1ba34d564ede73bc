"""A real Dask scheduler with two worker processes, all on loopback."""

import pytest

from benchmarks.cluster import loopback_cluster


@pytest.fixture(scope="session")
def client():
    with loopback_cluster(2) as client:
        yield client


@pytest.fixture
def address(client):
    client.wait_for_workers(2, timeout=120)
    return client.scheduler.address
