from dataclasses import dataclass
from typing import Literal

import pytest

from graphkin.errors import GraphkinError
from graphkin.methods.parameters import Count, Share, read_parameters
from graphkin.settings import Settings


@dataclass(frozen=True)
class Example:
    passes: Count = 2
    cut: Share | None = None
    form: Literal["plain", "printed"] = "plain"
    columns: tuple[str, ...] = ()
    filter: bool = True


def read(table):
    return read_parameters(Example, Settings(parameters={"propmatch": table}), "propmatch")


def test_a_settings_file_replaces_only_the_defaults_it_names(tmp_path):
    path = tmp_path / "settings.toml"
    path.write_text('[parameters.propmatch]\ncut = 1\ncolumns = ["a", "b"]\n')
    assert read_parameters(Example, Settings.load(path), "propmatch") == Example(cut=1, columns=("a", "b"))
    assert read_parameters(Example, Settings.load(path), "kgmatcher") == Example()


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"pases": 1}, 'unknown parameter "pases". Choose from: passes, cut'),
        ({"passes": 0}, "a whole number of at least 1"),
        ({"passes": True}, "a whole number"),
        ({"passes": 1.5}, "a whole number"),
        ({"cut": float("nan")}, "a number from 0 to 1"),
        ({"form": "other"}, "one of: plain, printed"),
        ({"columns": "a"}, "a list, each item text"),
        ({"filter": "no"}, "true or false"),
        (3, "must be a table"),
    ],
)
def test_a_wrong_parameter_is_told_what_is_allowed(table, message):
    with pytest.raises(GraphkinError, match=message):
        read(table)
