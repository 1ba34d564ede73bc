"""The page neither loses nor invents a decision, whatever happens around it. In headless Chromium."""

import pytest
from playwright.sync_api import expect

from benchmarks.harness.threaded import serving
from graphkin.formats.alignments import read_alignment
from graphkin.web.review.server import review_app
from tests.web.review.browsing import choose, click, delaying, find, listed, press, shown, write


def refusal(tab):
    """The text of an error, all of which must be in view."""
    message = tab.locator("#message.error")
    expect(message).to_be_in_viewport(ratio=1)
    return message.inner_text()


def exported(tab, files):
    with tab.expect_download() as download:
        press(tab, "e", "Enter")
    return files.saved(download.value.path())


def reasons(files):
    return read_alignment(files.decisions).frame["evidence"].to_list()


def port(url):
    return int(url.rpartition(":")[2])


@pytest.fixture
def tabs(serve, visit):
    url = serve()
    return visit(url), visit(url)


@pytest.mark.parametrize("part", ["folder", "file"])
def test_decisions_that_were_moved_away_are_not_begun_anew(tab, files, part):
    path = files.decisions if part == "file" else files.decisions.parent
    press(tab, "r", "r")
    pair, moved = shown(tab), path.rename(path.with_name("renamed"))
    assert "was moved" in refusal(press(tab, "r"))
    assert (shown(tab), path.exists()) == (pair, False)
    moved.rename(path)
    press(tab, "r")
    assert len(files.saved()) == 3


def test_a_found_partner_is_gone_once_undone_even_after_matching_again(tab, files):
    press(find(write(tab, "/", "bass drum"), "oboe"), "Shift+A", "m")
    assert ("09", "=", "Oboe") in exported(tab, files)
    assert ("09", "=", "Oboe") not in exported(press(tab, "u"), files)
    expect(find(tab, "oboe").locator(".reasons")).to_contain_text("The matcher’s view")
    expect(tab.locator("#detail")).not_to_contain_text("known pair")


def test_a_clash_with_another_window_is_refused_in_view(tabs, files):
    one, other = tabs
    pair = shown(other)
    press(one, "a")
    saved = files.saved()
    message = refusal(press(other, "r")).lower()
    assert all(words in message for words in ("not rejected", *pair, "now accepted"))
    assert (shown(other), files.saved()) == (pair, saved)
    expect(other.locator(".status .badge")).to_have_text("Accepted")


def test_a_double_click_decides_one_pair_however_slow_it_is(tab, files):
    tab.get_by_role("button", name="Reject").dblclick()
    press(tab)
    assert len(files.saved()) == 1
    for count in (1, 2):
        tab.mouse.down(click_count=count)
        tab.mouse.up(click_count=count)
        press(tab)
    assert len(files.saved()) == 2


def test_keys_that_run_ahead_of_the_page_decide_nothing(tab, files):
    with delaying(tab, "decide"):
        tab.keyboard.type("rra")
    assert len(files.saved()) == 1
    expect(tab.locator("#message")).to_contain_text("was ignored")


def test_a_click_during_matching_again_decides_nothing(tab, files):
    with delaying(tab, "rematch"):
        tab.keyboard.press("m")
        tab.get_by_role("button", name="Reject").click()
    assert not files.decisions.exists()


def test_letters_in_a_dropdown_are_no_keys(tab, files):
    tab.focus("#show")
    assert press(tab, "r", "e", "j").input_value("#show") == "rejected"
    tab.focus("#order")
    press(choose(tab, "open"), "r", "a")
    assert not files.decisions.exists()


def test_a_reason_outlasts_a_move_a_reload_and_a_search(tab, files):
    write(write(tab, "/", "bass"), "c", "My reason")
    assert press(tab, "j").input_value("#comment") == ""
    assert press(tab, "k").input_value("#comment") == "My reason"
    tab.reload()
    press(find(write(tab, "/", "bass"), "timp"), "Shift+A")
    assert reasons(files) == ["My reason"]


def test_a_second_tab_never_erases_a_reason(tabs, files):
    one, other = (write(choose(tab, "all"), "/", "oboe") for tab in tabs)
    press(write(one, "c", "Double reed"), "a")
    press(other, "a", "a")
    assert reasons(files) == ["Double reed"]
    write(one, "c", "Conical bore")
    assert "Conical bore" in refusal(write(other, "c", "Woodwind"))
    click(other, "Save the reason")
    assert reasons(files) == ["Conical bore; Woodwind"]


def test_what_an_acceptance_rejects_is_named_in_view_and_is_not_the_curators_judgement(tab, files):
    find(write(choose(tab, "source"), "/", "english horn"), "oboe")
    expect(tab.locator("#consequences")).to_contain_text("Accepting also rejects “oboe” ⇄ “Oboe”")
    expect(tab.locator("#consequences")).to_be_in_viewport(ratio=1)
    expect(press(tab, "a").locator("#message")).to_contain_text("That rejects “oboe” ⇄ “Oboe”")
    assert read_alignment(files.decisions).frame.select("relation", "justification").rows() == [
        ("=", "ManualMappingCuration"),
        ("!=", "LogicalReasoning"),
    ]
    press(choose(tab, "accepted"), "x")
    assert files.saved() == set()


def test_an_undo_that_met_no_server_is_still_the_next(visit, files):
    app = review_app(files.review())
    with serving(app) as url:
        tab = press(visit(url), "r")
        first = files.saved()
        press(tab, "r")
    assert "does not answer" in refusal(press(tab, "u"))
    with serving(review_app(files.review()), port(url)):
        press(tab, "u")
    assert files.saved() == first


def test_a_tab_writes_nothing_into_another_project_on_its_port(visit, files, tmp_path):
    with serving(review_app(files.review())) as url:
        tab = press(visit(url), "r")
        press(choose(tab, "rejected"), "x")
    other = type(files)(tmp_path)
    with serving(review_app(other.review()), port(url)):
        assert "another review" in refusal(press(tab, "u"))
        assert "another review" in refusal(press(tab, "a"))
        tab.reload()
        expect(press(tab, "u").locator("#message")).to_contain_text("nothing to undo")
    assert not other.decisions.exists()


def test_no_undo_takes_back_what_another_tab_decided(tabs, files):
    one, other = tabs
    press(write(other, "/", "violin"), "r")
    for tab in tabs:
        write(tab, "/", "oboe")
    press(one, "a")
    press(other, "a", "u")
    assert files.saved() == {("07", "=", "Oboe"), ("03", "!=", "Violin")}
    assert "another tab" in refusal(press(one, "u"))
    press(other, "u")
    assert files.saved() == {("07", "=", "Oboe")}


def test_a_duplicated_tab_has_no_action_to_undo(tab, files):
    with press(tab, "r").expect_popup() as popup:
        tab.evaluate("void open(location)")
    expect(press(popup.value, "u").locator("#message")).to_contain_text("nothing to undo")
    assert len(files.saved()) == 1


@pytest.mark.parametrize(("button", "partners"), [("Replace", 1), ("Keep both", 2)])
def test_the_second_partner_of_an_entity_is_refused_until_the_curator_chooses(tabs, files, button, partners):
    one, other = (write(choose(tab, "source"), "/", "contrabass") for tab in tabs)
    find(other, "timp")
    press(find(one, "double"), "a")
    assert "“contrabass” ⇄ “double" in refusal(press(other, "a")).lower()
    assert files.saved() == {("05", "=", "DoubleBass")}
    click(other, button)
    assert ("05", "=", "Timpani") in files.saved()
    assert sum(relation == "=" for _, relation, _ in files.saved()) == partners
    press(other, "u")
    assert files.saved() == {("05", "=", "DoubleBass")}


def test_the_threshold_stays_through_the_arrow_keys_and_a_reload(tab, files):
    tab.locator("#threshold").fill("0.95")
    before, second = exported(press(tab), files), listed(tab)[1]
    tab.focus("#threshold")
    assert shown(press(tab, "ArrowDown"))[0] == second
    tab.reload()
    expect(press(tab).locator("#threshold-value")).to_have_text("0.95")
    assert exported(tab, files) == before
    assert ("04", "=", "Cello") not in before
