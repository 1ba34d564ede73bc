from functools import partial

import pytest

from tests import matching


@pytest.fixture
def match(tmp_path):
    """`graphkin.match`, where a string is Turtle."""
    return partial(matching.match, tmp_path)
