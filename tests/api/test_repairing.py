import pytest
from click.testing import CliRunner

from graphkin import Alignment, GraphkinError, read_alignment
from graphkin.api.repairing import repair
from graphkin.cli.commands.repair import command

OBO = "http://purl.obolibrary.org/obo/"
HEADER = "source\ttarget\trelation\tconfidence\tcurator\n"
ROWS = ["A_1 B_1 = 0.9 whale", "A_2 B_2 = 0.7 fish", "A_1 B_2 < 0.1 kind", "A_9 B_9 = 0.2 gone"]


def table(rows):
    return HEADER + "".join("{0}{1}\t{0}{2}\t{3}\t{4}\t{5}\n".format(OBO, *row.split()) for row in rows)


@pytest.fixture
def files(tmp_path):
    texts = {
        "source.obo": "[Term]\nid: A:1\nname: whale\nis_a: A:2\n\n[Term]\nid: A:2\nname: fish\n",
        "target.obo": "[Term]\nid: B:1\nname: whale\ndisjoint_from: B:2\n\n[Term]\nid: B:2\nname: fish\n",
        "theirs.tsv": table(ROWS),
    }
    for name, text in texts.items():
        (tmp_path / name).write_text(text)
    return [tmp_path / name for name in texts]


def test_only_the_conflicting_equivalence_goes(files, tmp_path):
    result = CliRunner().invoke(command, [*map(str, files), "-o", str(tmp_path / "out.tsv")])
    assert read_alignment(tmp_path / "out.tsv").frame["curator"].to_list() == ["whale", "kind", "gone"]
    assert 'Dropped "fish" = "fish": with "whale" = "whale"' in result.stderr
    assert "lack their ids: 1." in result.stderr


@pytest.mark.parametrize("relation", ["=", "<"])
def test_a_known_pair_is_never_dropped(files, relation):
    known = Alignment.of({"source": [OBO + "A_2"], "target": [OBO + "B_2"], "relation": [relation]})
    assert repair(*files, known=known).frame["curator"].to_list() == ["fish", "kind", "gone"]


def test_a_pair_goes_in_every_row_that_states_it_either_way_round(files):
    files[2].write_text(table([*ROWS, "B_2 A_2 = 0.8 again"]))
    assert repair(*files).frame["curator"].to_list() == ["whale", "kind", "gone"]


def test_an_empty_alignment_stays_empty(files):
    assert len(repair(*files[:2], Alignment.of())) == 0


def test_an_alignment_of_other_inputs_is_refused(files):
    files[2].write_text(table(ROWS[3:]))
    with pytest.raises(GraphkinError, match=r"theirs\.tsv: none of its pairs"):
        repair(*files)
