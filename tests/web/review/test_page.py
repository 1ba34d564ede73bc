"""The whole review, from the keyboard, in headless Chromium."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from graphkin.formats.alignments import read_alignment

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
]
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on PATH")
# Only a failing test waits this long, so a busy machine may have its time.
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=OFFLINE)


@pytest.fixture
def visit(browser):
    """Opens a tab. The test fails if a script does, or if the page asks another server for anything."""
    faults = []

    def visit(url):
        tab = context.new_page()
        tab.on("pageerror", lambda error: faults.append(error))
        tab.on("request", lambda request: url in request.url or faults.append(request.url))
        tab.goto(url)
        return press(tab)

    with browser.new_context() as context:
        yield visit
    assert not faults


@pytest.fixture
def tab(serve, visit):
    return visit(serve())


def press(tab, *keys):
    for key in keys:
        tab.keyboard.press(key)
    tab.wait_for_selector("body[aria-busy=false]")
    return tab


def write(tab, key, text):
    press(tab, key).keyboard.insert_text(text)
    return press(tab, "Enter")


def find(tab, text):
    write(tab, "s", text).wait_for_selector("#search", state="hidden")
    return press(tab)


def shown(tab):
    return [name.lower() for name in tab.locator(".entity h2").all_inner_texts()]


def listed(tab):
    return [name.lower() for name in tab.locator("#queue .pair > :first-child").all_inner_texts()]


def choose(tab, name):
    tab.select_option("#show", name)
    return press(tab)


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
    expect(tab.locator(".signal").first).to_be_visible()
    rival = tab.locator(".rivals .pair").first.inner_text()
    assert shown(press(tab, "1")) == ["violoncello", rival.lower()]
    assert shown(press(tab, "Escape")) == ["violoncello", "cello"]


def test_quick_keys_decide_successive_pairs_and_undo_survives_a_reload(tab, files):
    first = listed(tab)
    press(tab, "r", "r", "r")
    # A refusal lowers the doubt of its rivals, so the rest may change places.
    assert sorted(listed(tab)) == sorted(first[3:])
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


def test_two_tabs_do_not_overwrite_each_other(serve, visit, files):
    url = serve()
    one, other = write(visit(url), "/", "oboe"), write(visit(url), "/", "oboe")
    press(one, "a")
    press(other, "r")
    expect(other.locator("#message.error")).to_contain_text("decided elsewhere")
    press(write(other, "/", "violin"), "a")
    assert files.saved() == {("07", "=", "Oboe"), ("03", "=", "Violin")}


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
