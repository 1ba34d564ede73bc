"""POST /match, as MELT calls it."""

import gzip
import json
import os
import re
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import httpx
import pytest

from graphkin.alignment import Alignment
from graphkin.api import match
from graphkin.formats.alignments import alignment_bytes, alignment_xml

EXAMPLES = Path(__file__).parents[3] / "examples"
SOURCE, TARGET = EXAMPLES / "orchestra.ttl", EXAMPLES / "instruments.obo"
UPLOADS = {"source": ("source", SOURCE.read_bytes()), "target": ("target", TARGET.read_bytes())}
ORCHESTRA, INS = "https://example.org/orchestra#", "https://example.org/instruments/INS_"
VIOLINS = (ORCHESTRA + "Violin", INS + "03")


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("matcher")
    for name in ("scratch", "allowed", "allowed-not"):
        (root / name).mkdir()
    (root / "allowed/my orchestra.ttl").write_bytes(SOURCE.read_bytes())
    (root / "allowed/instruments.obo").write_bytes(TARGET.read_bytes())
    (root / "allowed-not/private.ttl").write_bytes(SOURCE.read_bytes())
    (root / "allowed/link.ttl").symlink_to(root / "allowed-not/private.ttl")
    return root


@pytest.fixture(scope="module")
def client(start, root):
    with start(root / "scratch", allowed=root / "allowed") as client:
        yield client


def pairs(xml):
    return set(alignment_xml.read(xml, "reply").frame.select("source", "target").rows())


def post(client, **files):
    return client.post("/match", files=UPLOADS | files)


def test_uploads_without_suffixes_give_what_match_gives_and_leave_nothing_behind(client, root):
    before = set((root / "scratch").iterdir())
    reply = post(client)
    assert reply.headers["content-type"] == "application/xml"
    assert (
        VIOLINS in pairs(reply.content) == set(match(SOURCE, TARGET).frame.select("source", "target").rows())
    )
    assert set((root / "scratch").iterdir()) == before


def test_an_upload_may_be_chunked_and_compressed(client):
    files = UPLOADS | {"target": ("target", gzip.compress(TARGET.read_bytes()))}
    whole = client.build_request("POST", "/match", files=files)
    body = whole.read()
    chunks = (body[start : start + 100] for start in range(0, len(body), 100))
    reply = client.post("/match", content=chunks, headers={"content-type": whole.headers["content-type"]})
    assert reply.request.headers["transfer-encoding"] == "chunked"
    assert VIOLINS in pairs(reply.content)


def test_a_table_is_told_by_its_suffix(client):
    reply = post(client, source=("C:\\lists\\my stock.csv", b"id,name\n7,Violins\n8,Kazoo\n"))
    assert pairs(reply.content) == {("7", INS + "03")}


def test_the_input_alignment_is_kept_and_may_be_empty(client):
    known = Alignment.of({"source": [ORCHESTRA + "Timpani"], "target": [INS + "10"]})
    assert known.frame.row(0)[:2] in pairs(
        post(client, inputAlignment=alignment_bytes(known, ".rdf")).content
    )
    for empty in (alignment_bytes(Alignment.of(), ".rdf"), b""):
        assert VIOLINS in pairs(post(client, inputAlignment=empty).content)


@pytest.mark.parametrize(
    "parameters",
    [
        b'{\n\t"kinds": ["property"]\n}',
        b"kinds: property\ncardinality: 1:1\n",
        b'{"http://oaei.ontologymatching.org/matchingClasses": false, "http://example.org/other": 1}',
    ],
)
def test_parameters_choose_settings(client, parameters):
    assert pairs(post(client, parameters=parameters).content) == set()


SORTS = """@prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix : <http://{}.example/> .
:Composer a owl:Class . :Sibelius a :Composer . :birthYear a owl:DatatypeProperty .
:studiedWith a owl:ObjectProperty . :homepage a <http://www.w3.org/1999/02/22-rdf-syntax-ns#Property> ."""
SWITCHED = {
    "Classes": "Composer",
    "Instances": "Sibelius",
    "DataProperties": "birthYear",
    "ObjectProperties": "studiedWith",
    "RDFProperties": "homepage",
}


@pytest.mark.parametrize(
    "off", [[], *([name] for name in SWITCHED), list(SWITCHED)[:4], list(SWITCHED)], ids=str
)
def test_each_switch_of_melt_is_true_unless_it_is_false(client, off):
    files = {side: SORTS.format(side).encode() for side in ("source", "target")}
    switches = {f"http://oaei.ontologymatching.org/matching{name}": False for name in off}
    found = pairs(post(client, **files, parameters=json.dumps(switches)).content)
    assert {source.rpartition("/")[2] for source, _ in found} == {
        SWITCHED[on] for on in SWITCHED if on not in off
    }


@pytest.mark.parametrize(
    ("parameters", "cause"),
    [
        *(
            (f"{name}: x", f'unknown parameter "{name}"')
            for name in ("model", "cluster", "known", "settings")
        ),
        ("background: [x]", 'unknown parameter "background"'),
        ("parameters: {propmatch: {model: x}}", 'unknown parameter "parameters"'),
        ("method: os", 'unknown method "os"'),
        ("threshold: high", "must be a number from 0 to 1"),
        ("a: &a [1]\nb: *a", "aliases"),
        ("a: !!python/name:int", "cannot be read"),
        ("[" * 9000, "cannot be read"),
        ("[1]", "names with values"),
        ("#" * 70_000, "limit of 64 KB"),
    ],
    ids=lambda text: text[:20],
)
def test_other_parameters_are_refused(client, parameters, cause):
    reply = post(client, parameters=parameters.encode())
    assert (reply.status_code, cause in reply.text) == (400, True)


def test_bad_input_is_named_without_the_servers_folders(client, root):
    reply = post(client, target=("page.owl", b"<!doctype html><html></html>"))
    assert reply.status_code == 400
    assert reply.text.startswith("target/page.owl: this is an HTML page")
    assert '"target" is missing' in client.post("/match", files={"source": b"x"}).text
    assert (
        client.post("/match", content=b"x", headers={"content-type": "multipart/form-data"}).status_code
        == 400
    )


def test_a_large_upload_is_refused_and_leaves_nothing_behind(client, root):
    before = set((root / "scratch").iterdir())
    assert post(client, source=b"#" * (1 << 20)).status_code == 413
    assert set((root / "scratch").iterdir()) == before


def test_another_site_cannot_start_a_match(client):
    assert client.post("/match", files=UPLOADS, headers={"Origin": "http://example.org"}).status_code == 403


@pytest.mark.parametrize("name", ["shell.rdf", "catalog-v001.xml", "../../../allowed/shell.rdf"])
def test_the_imports_of_an_upload_read_no_local_file(client, root, name):
    local = (root / "allowed/my orchestra.ttl").as_uri()
    shell = f"""<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
        xmlns:owl="http://www.w3.org/2002/07/owl#" xmlns="urn:oasis:names:tc:entity:xmlns:xml:catalog">
      <owl:Ontology rdf:about="https://example.org/shell">
        <owl:imports rdf:resource="{local}"/><owl:imports rdf:resource="urn:listed"/>
        <owl:imports rdf:resource="../../../allowed/my%20orchestra.ttl"/>
        <note rdf:parseType="Literal"><uri name="urn:listed" uri="{local}"/></note>
      </owl:Ontology>
      <owl:Class rdf:about="#Oboe"/>
    </rdf:RDF>"""
    [(source, target)] = pairs(post(client, source=(name, shell.encode())).content)
    assert target == INS + "07"
    assert re.fullmatch(r"file:///source/[\w.]+#Oboe", source)
    assert not (root / "allowed/shell.rdf").exists()


def by_url(client, root, source):
    return client.post("/match", data={"source": source, "target": f"file:{root}/allowed/instruments.obo"})


def test_files_in_the_allowed_folder_give_the_url_of_the_result(client, root):
    reply = by_url(client, root, (root / "allowed/my orchestra.ttl").as_uri())
    assert reply.headers["content-type"].startswith("text/plain")
    assert VIOLINS in pairs(Path(url2pathname(urlsplit(reply.text).path)).read_bytes())


@pytest.mark.parametrize(
    "url",
    [
        "file:{root}/allowed-not/private.ttl",
        "file:{root}/allowed/../allowed-not/private.ttl",
        "file:{root}/allowed/%2e%2e/allowed-not/private.ttl",
        "file:{root}/allowed/link.ttl",
        "file:{root}/allowed",
        "file:{root}/allowed/absent.ttl",
        "file:{root}/allowed/%00",
        "{server}{root}/allowed/instruments.obo",
    ],
)
def test_no_other_url_is_opened(client, root, url):
    reply = by_url(client, root, url.format(root=root, server=client.base_url))
    assert (reply.status_code, "inside the allowed folder" in reply.text) == (400, True)


def test_urls_are_off_unless_a_folder_is_allowed(start, root):
    with start(root / "scratch") as client:
        reply = by_url(client, root, (root / "allowed/instruments.obo").as_uri())
    assert (reply.status_code, "--allow FOLDER" in reply.text) == (400, True)


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.fixture
def stalled(start, tmp_path):
    """A server whose matches wait for their known pairs to come down a pipe."""
    scratch, pipe = tmp_path / "scratch", tmp_path / "known.tsv"
    scratch.mkdir()
    os.mkfifo(pipe)
    with start(scratch, TARGET, {"known": pipe}) as client:
        yield client, scratch, pipe


def test_a_long_match_blocks_neither_queries_nor_another_match(stalled):
    client, _, pipe = stalled
    with ThreadPoolExecutor() as threads:
        waiting = threads.submit(post, client)
        with pipe.open("w") as known:  # Opens only once the match is under way.
            assert client.get("/reconcile", params={"queries": '{"q": {"query": "oboe"}}'}).json()["q"][
                "result"
            ]
            assert VIOLINS in pairs(
                post(client, inputAlignment=alignment_bytes(Alignment.of(), ".rdf")).content
            )
            assert not waiting.done()
            known.write("source\ttarget\n" + "\t".join(VIOLINS))
        assert VIOLINS in pairs(waiting.result().content)


def test_a_match_ends_when_its_client_leaves(stalled):
    client, scratch, _ = stalled
    with pytest.raises(httpx.ReadTimeout):
        client.post("/match", files=UPLOADS, timeout=1)
    wait_until(lambda: not any(scratch.iterdir()))


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_the_command_serves_with_the_options_of_match_and_cleans_up(root, tmp_path, stop):
    arguments = ["serve", TARGET, "--port", "0", "--allow", root / "allowed", "--kind", "property"]
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    command = [sys.executable, "-m", "graphkin", *arguments]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as process:
        try:
            addresses = (re.search(r"http://127\.0\.0\.1:\d+", line) for line in process.stderr)
            url = next(filter(None, addresses))[0]
            with httpx.Client(base_url=url, trust_env=False, timeout=120) as client:
                assert f"{url}/reconcile" in client.get("/").text
                assert by_url(client, root, (root / "allowed/my orchestra.ttl").as_uri()).status_code == 200
            [result] = tmp_path.rglob("*.rdf")
            assert pairs(result.read_bytes()) == set()
        finally:
            process.send_signal(stop)
        assert "Traceback" not in process.stderr.read()
    assert not any(tmp_path.iterdir())
