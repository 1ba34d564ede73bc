"""/reconcile, as OpenRefine and a published client call it."""

import json
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from urllib.parse import quote

import lxml.html
import pandas as pd
import pytest
import reconciler
from hypothesis import given, settings
from hypothesis import strategies as st

EX = "https://example.org/music#"
SERVED = "https://example.org/music%23"
CLASS = {"id": "http://www.w3.org/2002/07/owl#Class", "name": "Class"}
MARKUP = "<script>alert(1)</script>"
MUSIC = f"""
@prefix : <{EX}> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
:Instrument a owl:Class . :Composer a owl:Class .
:Violin a owl:Class ; rdfs:subClassOf :Instrument ; rdfs:label "Violin" ;
    skos:altLabel "fiddle" ; skos:definition "It is bowed." .
:Viola a owl:Class ; rdfs:subClassOf :Instrument .
:BassViol a owl:Class ; rdfs:subClassOf :Instrument .
:father a :Composer ; rdfs:label "Johann Strauss" ; :born 1804 .
:son a :Composer ; rdfs:label "Johann Strauss" ; :born 1825 .
<javascript:alert(1)> a :Composer ; rdfs:label "{MARKUP}" ; :motto "</td>{MARKUP}" .
"""


@pytest.fixture(scope="module")
def client(start, tmp_path_factory):
    folder = tmp_path_factory.mktemp("music")
    (folder / "music.ttl").write_text(MUSIC)
    with start(folder, folder / "music.ttl") as client:
        yield client


@pytest.fixture(scope="module")
def manifest(client):
    return client.get("/reconcile").json()


def ask(client, queries):
    return client.post(
        "/reconcile", data={"queries": queries if isinstance(queries, str) else json.dumps(queries)}
    )


def test_the_manifest_has_what_the_protocol_requires(manifest):
    assert manifest["versions"] == ["0.2"]
    assert manifest["name"] == "music.ttl (graphkin)"
    assert all(":" in manifest[space] for space in ("identifierSpace", "schemaSpace"))
    assert CLASS in manifest["defaultTypes"]
    assert set(manifest["preview"]) == {"url", "width", "height"}


def test_a_published_client_reconciles_by_type_and_property(client, monkeypatch):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    table = pd.DataFrame({"name": ["strauss, johann"], "year": [1825]})
    url = f"{client.base_url}/reconcile"
    found = reconciler.reconcile(table["name"], EX + "Composer", 1, {EX + "born": table["year"]}, url)
    assert found[["id", "match"]].to_numpy().tolist() == [[SERVED + "son", True]]
    found = reconciler.reconcile(pd.Series(["Fiddles", "viola"]), reconciliation_endpoint=url)
    assert found["name"].tolist() == ["Violin", "Viola"]


def test_each_query_is_answered_under_its_key_by_post_or_get(client):
    queries = {"a": {"query": "violin", "limit": 1, "type": [CLASS["id"]]}, "b": {"query": ""}}
    reply = ask(client, queries).json()
    assert reply == client.get("/reconcile/", params={"queries": json.dumps(queries)}).json()
    [found] = reply["a"]["result"]
    assert 90 < found.pop("score") <= 100
    assert found == {
        "id": SERVED + "Violin",
        "name": "Violin",
        "description": "It is bowed.",
        "type": [CLASS],
        "match": True,
    }
    assert reply["b"] == {"result": []}


@pytest.mark.parametrize("value", [1804, 1804.0, "1804", [1700, 1804], {"id": "1804", "name": "year"}])
def test_a_value_may_have_any_form_of_the_protocol(client, value):
    reply = ask(client, {"q": {"query": "Johann Strauss", "properties": [{"pid": EX + "born", "v": value}]}})
    assert [found["id"] for found in reply.json()["q"]["result"] if found["match"]] == [SERVED + "father"]


@pytest.mark.parametrize(
    ("queries", "cause"),
    [
        ("{", "cannot be read as JSON"),
        ('{"q": {"query": "\\ud800"}}', "cannot be read as JSON"),
        ([], "must be an object"),
        ({"q": "violin"}, 'query "q": must be an object'),
        ({"q": {"query": "violin", "limit": "many"}}, "limit must be a number"),
        ({"q": {"query": ["a", "b"]}}, "one text"),
        ({"q": {"properties": [{"v": 1}]}}, "each property"),
        ({"q": {"properties": [{"pid": "p", "v": list(range(101))}]}}, "more than 100"),
    ],
)
def test_a_faulty_batch_is_refused_with_its_cause(client, queries, cause):
    reply = ask(client, queries)
    assert (reply.status_code, cause in reply.text) == (400, True)


def test_a_raw_json_body_is_told_to_use_the_form(client):
    assert "form-encoded" in client.post("/reconcile", json={"q": {"query": "violin"}}).text


def test_a_batch_past_the_stated_size_is_refused(client, manifest):
    batch = {str(n): {"query": "viola"} for n in range(manifest["batchSize"])}
    assert len(ask(client, batch).json()) == manifest["batchSize"]
    assert ask(client, batch | {"more": {"query": "viola"}}).status_code == 413


SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=6)
VALUES = st.recursive(
    SCALARS, lambda inner: st.lists(inner, max_size=2) | st.fixed_dictionaries({"id": inner})
)
PROPERTIES = st.lists(st.fixed_dictionaries({"pid": st.just(EX + "born"), "v": VALUES}), max_size=2)
FIELDS = {"type": VALUES, "limit": SCALARS, "properties": PROPERTIES | VALUES}


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.fixed_dictionaries({"query": SCALARS}, optional=FIELDS))
def test_no_query_breaks_the_server(client, query):
    assert ask(client, {"q": query}).status_code in (200, 400)


def test_eight_clients_at_once_get_the_same_answers_as_one(client):
    names = ["violins", "viol", "bass", "J. Strauss", "composers", "kazoo", "fiddle", "viola da gamba"]
    batches = [{name: {"query": name} for name in [*names[n:], f"{names[n]} {n}"]} for n in range(8)]
    with ThreadPoolExecutor(8) as threads:
        at_once = list(threads.map(lambda batch: ask(client, batch).json(), batches))
    assert at_once == [ask(client, batch).json() for batch in batches]


@pytest.mark.parametrize(
    ("what", "asked", "names"),
    [
        ("entity", {"prefix": "VIO"}, ["Viola", "Violin", "BassViol"]),
        ("entity", {"prefix": "vio", "cursor": 2}, ["BassViol"]),
        ("entity", {"prefix": "fid"}, ["Violin"]),
        ("entity", {"prefix": EX + "Viola"}, ["Viola"]),
        ("entity", {"prefix": SERVED + "Viola"}, ["Viola"]),
        ("entity", {"prefix": "(.*"}, []),
        ("type", {"prefix": "inst"}, ["Instance", "Instrument"]),
        ("type", {"prefix": "viol"}, []),
        ("property", {"prefix": "bo"}, ["born"]),
    ],
)
def test_suggestions_complete_a_name(client, manifest, what, asked, names):
    service = manifest["suggest"][what]
    reply = client.get(service["service_url"] + service["service_path"], params=asked).json()
    assert [found["name"] for found in reply["result"]] == names


def page(client, service, iri):
    return client.get(service["url"].replace("{{id}}", quote(iri, safe="")))


@pytest.mark.parametrize("service", ["preview", "view"])
def test_an_entity_has_a_page(client, manifest, service):
    shown = lxml.html.fromstring(page(client, manifest[service], EX + "Violin").text)
    assert shown.xpath("//td/text()") == ["It is bowed.", "fiddle", "Instrument"]
    assert shown.xpath("//a/@href") == [EX + "Violin"]
    assert page(client, manifest[service], EX + "Kazoo").status_code == 404


def test_the_targets_text_stays_text_in_a_page(client, manifest):
    shown = lxml.html.fromstring(page(client, manifest["preview"], "javascript:alert(1)").text)
    assert shown.xpath("//h1/text()") == [MARKUP]
    assert "</td>" + MARKUP in shown.xpath("//td/text()")
    assert shown.xpath("//script | //a") == []


@pytest.mark.parametrize("path", ["", "?queries={", "/suggest/entity?prefix=v", "/entity?id=x"])
def test_any_site_may_read_the_replies(client, path):
    reply = client.get("/reconcile" + path, headers={"Origin": "http://127.0.0.1:3333"})
    assert reply.headers["Access-Control-Allow-Origin"] == "*"


def test_a_table_is_served_by_the_chosen_id_column(start, tmp_path):
    (tmp_path / "stock.csv").write_text("name,sku\nCopper pot,007/a\nGarden hose,008/b\n")
    with start(tmp_path, tmp_path / "stock.csv", {"target_id": "sku"}) as client:
        found = ask(client, {"q": {"query": "copper pots"}}).json()["q"]["result"][0]
        assert (found["id"], found["match"]) == ("007/a", True)
        assert "Copper pot" in page(client, client.get("/reconcile").json()["view"], "007/a").text


def encode_uri(text):
    """As JavaScript does."""
    return quote(text, safe=";,/?:@&=+$-_.!~*'()#")


def test_every_id_leads_to_its_page_however_a_client_fills_the_template(start, tmp_path):
    ids = ["a#1", "a%231", "R&D", "c++", "c  ", "x?y=1", "50%", "a%20b", "a b", "é/ü", *map(str, range(20))]
    pd.DataFrame({"id": ids, "name": [f"Pot {n}" for n in range(len(ids))]}).to_csv(
        tmp_path / "t.csv", index=False
    )
    with start(tmp_path, tmp_path / "t.csv") as client:
        template = client.get("/reconcile").json()["preview"]["url"]
        first = client.get("/reconcile/suggest/entity", params={"prefix": "pot"}).json()
        rest = client.get(
            "/reconcile/suggest/entity", params={"prefix": "pot", "cursor": first["cursor"]}
        ).json()
        assert (len(first["result"] + rest["result"]), "cursor" in rest) == (len(ids), False)
        for found in first["result"] + rest["result"]:
            for fill in (encode_uri, partial(quote, safe="")):
                assert (
                    f"<h1>{found['name']}</h1>"
                    in client.get(template.replace("{{id}}", fill(found["id"]))).text
                )


def test_a_served_id_is_taken_back_as_a_query_a_type_and_a_link(client, manifest):
    reply = ask(client, {"q": {"query": SERVED + "son", "type": SERVED + "Composer"}}).json()
    assert [found["id"] for found in reply["q"]["result"] if found["match"]] == [SERVED + "son"]
    # A middle click on a suggestion fills the template with the id as it is.
    assert "<h1>Viola</h1>" in client.get(manifest["view"]["url"].replace("{{id}}", SERVED + "Viola")).text
