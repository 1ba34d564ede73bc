import pytest

from graphkin.errors import GraphkinError
from graphkin.formats import read
from tests.formats.graphs.reading import HEADER


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return write


@pytest.fixture
def turtle(write):
    return lambda text: read(write("zoo.ttl", HEADER + text))


@pytest.fixture
def refusal():
    def refusal(path):
        with pytest.raises(GraphkinError) as caught:
            read(path)
        assert path.name in str(caught.value)
        return str(caught.value).replace(str(path), "")

    return refusal
