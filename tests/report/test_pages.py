"""The reports, as the commands write them."""

import pytest
from click.testing import CliRunner
from lxml import html

from graphkin.cli import cli
from graphkin.report.charts import BOTTOM, LEFT, RIGHT, TOP

MARKUP = "<script>alert(1)</script>"


def report(folder, command, first, second, *options):
    paths = [folder / "first.csv", folder / "second.csv"]
    for path, text in zip(paths, (first, second), strict=True):
        path.write_text(text)
    result = CliRunner().invoke(cli, [command, *map(str, paths), "-o", str(folder / "report.html"), *options])
    assert result.exit_code == 0, result.output
    text = (folder / "report.html").read_text(encoding="utf-8")
    page = html.fromstring(text)
    assert not page.xpath("//script | //*[@src or @href]")
    assert str(folder) not in text
    return page


def tiles(page):
    return {tile[0].tail: tile[0].text for tile in page.find_class("tiles")[0]}


def section(page, title):
    return page.xpath("//section[contains(h2, $title)]", title=title)[0]


def test_a_match_report_counts_and_lists_what_was_left(tmp_path):
    first = f"name\nCoping saw\nSpirit level\nClaw hammer\n{MARKUP}\n"
    page = report(tmp_path, "match", first, "name\nspirit level\ncoping saw\n")
    assert tiles(page)["correspondences"] == tiles(page)["sources with no match"] == "2"
    assert [bar.tail.strip() for bar in page.iter("progress")] == ["50%", "100%"]
    assert MARKUP in section(page, "first.csv").text_content()
    assert len(page.xpath("//svg")) == 2
    assert section(page, "Size by threshold").find_class("label")[0].text == "2"


def test_a_match_report_lists_doubtful_pairs_least_sure_first(tmp_path):
    first, second = "name\nCoping saw\nClaw hammer\n", "name\nbow saw\nsledge hammer\n"
    page = report(tmp_path, "match", first, second, "--top", "2")
    confidences = [float(text) for text in section(page, "Doubtful").xpath(".//td[@class='number']/text()")]
    assert len(confidences) > 1
    assert confidences == sorted(confidences)


def test_a_report_of_no_matches_says_so(tmp_path):
    page = report(tmp_path, "match", "name\nCoping saw\nFile\n", "name\nPorridge\nJam\n")
    assert tiles(page)["correspondences"] == "0"


def test_an_evaluation_report_has_the_curve_and_the_errors(tmp_path):
    found = f"source,target,confidence\na,x,0.9\nb,y,0.8\nc,{MARKUP},0.5\n"
    page = report(tmp_path, "evaluate", found, "source,target\na,x\nb,y\nc,z\nd,w\n")
    assert tiles(page) == {"precision": "0.667", "recall": "0.500", "F1": "0.571"}
    curve = section(page, "Precision and recall")
    drawn = [map(float, point.split(",")) for point in curve.xpath(".//polyline/@points")[0].split()]
    points = {
        (round((x - LEFT) / (RIGHT - LEFT), 2), round((BOTTOM - y) / (BOTTOM - TOP), 2)) for x, y in drawn
    }
    assert points == {(0.25, 1), (0.5, 1), (0.5, 0.67)}
    assert [label.text for label in curve.find_class("label")] == ["0.80", "0.50", "0.90"]
    assert "F1 peaks at 0.667, with the threshold 0.800" in curve.text_content()
    assert MARKUP in section(page, "Wrong pairs").text_content()
    assert section(page, "Missed").xpath(".//tr/td[1]/text()") == ["c", "d"]


def test_scores_are_not_broken_down_where_only_one_kind_is_matched(tmp_path):
    page = report(tmp_path, "evaluate", "source,target,kind\na,x,instance\n", "source,target\na,x\nb,y\n")
    assert section(page, "Scores").xpath(".//tr/td[1]/text()") == ["all"]


@pytest.mark.parametrize(("name", "cause"), [("report.csv", "Use .html"), ("no/r.html", "does not exist")])
def test_a_report_that_cannot_be_written_is_refused_first(tmp_path, name, cause):
    result = CliRunner().invoke(cli, ["evaluate", "a.csv", "b.csv", "-o", str(tmp_path / name)])
    assert result.exit_code == 1
    assert cause in result.output
