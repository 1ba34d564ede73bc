"""The whole review, in headless Chromium."""

import polars as pl
from playwright.sync_api import expect

from benchmarks.harness.threaded import serving
from graphkin import api
from graphkin.formats.alignments import read_alignment, write_alignment
from graphkin.model.signals import SIGNALS
from graphkin.web.review.server import review_app
from tests.web.review.browsing import choose, click, find, listed, press, shown, write


def test_a_review_from_the_first_pair_to_the_export(tab, files):
    before = files.alignment.read_bytes()
    assert set(listed(tab)[:4]) == {"harpsichord", "bass drum", "contrabass", "english horn"}
    write(tab, "/", "harpsi conductor")
    write(tab, "c", "Not a person")
    press(tab, "r")
    saved = read_alignment(files.decisions).frame
    assert saved.select("evidence", "justification").rows() == [("Not a person", "ManualMappingCuration")]
    expect(tab.locator(".empty")).to_be_visible()

    write(tab, "/", "bass drum")
    assert shown(find(tab, "percusion instrument")) == ["bass drum", "percussioninstrument"]
    press(tab, "<")
    assert ("09", "<", "PercussionInstrument") in files.saved()

    press(tab, "m")
    expect(tab.locator("#message")).to_contain_text("2 came in, 1 went out")
    with tab.expect_download() as download:
        press(press(tab, "e"), "Enter")
    assert download.value.suggested_filename == "pairs.reviewed.sssom.tsv"
    exported = files.saved(download.value.path())
    assert {("09", "<", "PercussionInstrument"), ("05", "=", "DoubleBass"), ("03", "=", "Violin")} <= exported
    assert not {"Conductor", "BassClarinet"} & {target for *_, target in exported}
    assert files.alignment.read_bytes() == before


def test_a_pair_shows_differences_hierarchy_evidence_and_rivals(tab):
    write(tab, "/", "violoncello")
    assert tab.locator(".cards mark").all_inner_texts() == ["violoncello"]
    expect(tab.locator(".cards .matched")).to_contain_text(["musical instruments", "stringed instrument"])
    expect(tab.locator(".said")).to_contain_text("cello", ignore_case=True)
    expect(tab.locator(".signal", has_text="exact")).to_contain_text(SIGNALS["exact"].meaning)
    rival = tab.locator(".rivals .pair").first.inner_text()
    assert shown(press(tab, "1")) == ["violoncello", rival.lower()]
    assert shown(press(tab, "Escape")) == ["violoncello", "cello"]


def test_keys_decide_successive_pairs_and_undo_survives_a_reload(tab, files):
    first, rejected = listed(tab), []
    for _ in range(3):
        rejected.append(shown(tab)[0])
        press(tab, "r")
    # Each decision teaches, so the rest may change places.
    assert sorted(listed(tab) + rejected) == sorted(first)
    assert len(files.saved()) == 3
    tab.reload()
    press(press(tab), "u", "u", "u")
    assert (listed(tab), shown(tab)[0], files.saved()) == (first, first[0], set())


def test_accepting_another_partner_replaces_the_old_one_and_is_undone_as_one(tab, files):
    find(write(tab, "/", "bass drum"), "timp")
    expect(tab.locator(".rivals")).to_contain_text("accepting replaces it")
    press(tab, "a")
    assert files.saved() == {("09", "=", "Timpani"), ("09", "!=", "BassClarinet")}
    press(tab, "u")
    assert files.saved() == set()
    press(find(tab, "timp"), "Shift+A")
    assert files.saved() == {("09", "=", "Timpani")}


def test_an_entity_with_no_match_can_be_left_so_and_later_given_a_partner(tab, files):
    assert set(listed(choose(tab, "source"))) == {"contrabass", "english horn"}
    press(write(tab, "/", "contrabass"), "n")
    assert files.saved() == {("05", "!=", None)}
    press(tab, "1", "a")
    assert files.saved() == {("05", "=", "DoubleBass")}


def test_lists_follow_decisions_reasons_and_relations(tab, files):
    press(write(tab, "/", "violin"), ">", "f", "f", "f")
    assert (tab.input_value("#show"), listed(tab)) == ("accepted", ["violin"])
    write(tab, "c", "On second thoughts")
    assert set(read_alignment(files.decisions).frame["evidence"]) == {"On second thoughts"}
    press(tab, "x")
    assert (listed(tab), files.saved()) == ([], set())


def test_the_threshold_moves_pairs_in_and_out(tab):
    choose(tab, "included")
    expect(tab.locator("#size")).to_have_text("8 pairs in")
    tab.locator("#threshold").fill("0.6")
    assert {"bass drum", "harpsichord", "contrabass"} & set(listed(press(tab))) == {"contrabass"}
    assert "violoncello" not in listed(press(tab, *"]]]]]]"))
    expect(tab.locator("#threshold-value")).to_have_text("0.75")
    assert "harpsichord" in listed(press(tab, "0"))


def test_matching_again_shows_what_came_and_what_went(tab):
    press(tab, "m")
    expect(tab.locator("#came")).to_contain_text("contrabass")
    expect(tab.locator("#went")).to_contain_text("harpsichord")
    tab.locator("#went").get_by_text("harpsichord").click()
    assert shown(press(tab)) == ["harpsichord", "conductor"]
    expect(click(tab, "Close").locator("#moved")).to_be_hidden()
    expect(choose(tab, "changed").locator("#queue li", has_text="harpsichord")).to_contain_text("went")


def test_the_mouse_alone_reaches_every_action_and_leaves_every_dialog(tab, files):
    first, second = listed(tab)[:2]
    assert shown(click(tab, "Next pair"))[0] == second
    assert shown(click(tab, "Previous pair"))[0] == first
    for opener in ("Export", "Keys", "Search S", "Search ⇧S"):
        expect(click(tab, opener).locator("dialog[open]")).to_be_visible()
        expect(click(tab, "Close").locator("dialog[open]")).to_have_count(0)
    write(tab, "/", "oboe")
    choose(tab, "all")
    for button, row in [("No partner N", ("07", "!=", None)), ("No partner ⇧N", (None, "!=", "Oboe"))]:
        click(tab, button)
        assert files.saved() == {row}
        click(tab, "Undo")
    tab.locator(".rivals li").first.click()
    assert shown(click(press(tab), "Back to the list")) == ["oboe", "oboe"]
    click(click(tab, "Reject"), "Clear")
    assert files.saved() == set()


def test_a_search_that_finds_nothing_says_so(tab):
    press(tab, "s").keyboard.insert_text("qqqq")
    expect(tab.locator("#no-hits")).to_have_text("No target has a name or id like “qqqq”.")


def test_rows_are_shown_field_by_field_and_exported_with_one_column_a_side(visit, files, tmp_path):
    tools = ["Coping saw", "Spirit level", "Claw hammer", "Hand drill", "Wood chisel", "Pipe wrench"]
    makers, story = (
        ["Bahco", "Stabila", "Estwing", "Schroeder", "Narex", "Ridgid"],
        "so very long " * 200 + "END",
    )
    files.source, files.target = tmp_path / "shop.csv", tmp_path / "stock.csv"
    shop = {
        "id": range(6),
        "name": tools,
        "maker": makers,
        "price": range(10, 16),
        "story": [story] + [None] * 5,
    }
    stock = {"id": range(6), "price": range(20, 26), "brand": makers, "name": [*tools[:5], "Stillson"]}
    pl.DataFrame(shop).write_csv(files.source)
    pl.DataFrame(stock).write_csv(files.target)
    found = api.match(files.source, files.target, keep="price", model="none")
    write_alignment(type(found)(found.frame.filter(pl.col("source") != "5")), files.alignment)
    for keep in (["price"], []):
        with serving(review_app(files.review(), keep)) as url:
            tab = write(choose(visit(url), "included"), "/", "coping")
            expect(tab.locator(".field", has_text="maker")).to_contain_text("brand")
            assert tab.locator(".field.differs mark").all_inner_texts() == ["10", "20"]
            expect(tab.locator(".field", has_text="story")).to_contain_text("END")
            press(find(write(choose(tab, "source"), "/", "pipe"), "stillson"), "a")
            with tab.expect_download() as download:
                click(press(tab, "e"), ".csv")
            exported = pl.read_csv(download.value.path()).select("^.*price.*$")
            assert exported.columns == ["source_price", "target_price"]
            assert sorted(exported.rows()) == [(10 + row, 20 + row) for row in range(6)]
            files.decisions.unlink()


def test_labels_and_definitions_are_text(serve, visit, files):
    markup = "<img src=x onerror=alert(1)>oboe"
    files.source.write_text(
        files.source.read_text().replace("name: oboe", f'name: {markup}\ndef: "<b>reed</b>" []')
    )
    tab = write(visit(serve()), "/", "onerror")
    assert (shown(tab)[0], listed(tab)[0]) == (markup, markup)
    expect(tab.locator(".cards")).to_contain_text("<b>reed</b>")
    press(tab, "Shift+S").keyboard.type("img")
    expect(tab.locator("#hits")).to_contain_text(markup)
    assert tab.locator("img").count() == 0


def test_a_long_list_is_drawn_a_page_at_a_time(serve, visit, files):
    rows = "".join(f"\ngone{number},lost{number},0.5" for number in range(100_000))
    files.alignment.write_text(files.alignment.read_text() + rows)
    tab = press(visit(serve()), "PageDown", "j")
    expect(tab.locator("#place")).to_contain_text("52 of 100,0")
    assert (len(listed(tab)), shown(tab)) == (50, ["not in this input"] * 2)
