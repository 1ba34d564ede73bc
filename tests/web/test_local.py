"""The door of every local server, tried over a real port."""

import httpx
import pytest
from starlette.responses import PlainTextResponse
from starlette.routing import Route

from benchmarks.harness.threaded import serving
from graphkin.errors import GraphkinError
from graphkin.web.local import listen, local_app


async def echo(request):
    body = await request.body()
    if body == b"bad":
        raise GraphkinError("the cause")
    return PlainTextResponse(body)


ROUTES = [Route(path, echo, methods=["GET", "POST"]) for path in ("/", "/open")]


@pytest.fixture(scope="module")
def client():
    app = local_app(ROUTES, max_body=10, open_paths=["/open"])
    with serving(app) as url, httpx.Client(base_url=url, trust_env=False) as client:
        yield client


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Host": "localhost:9", "Origin": "http://localhost:9", "Sec-Fetch-Site": "same-origin"}, 200),
        ({"Host": "[::1]:9"}, 200),
        ({"Host": "example.org"}, 403),
        ({"Origin": "http://example.org"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "localhost:9", "Origin": "http://localhost:8"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}, 403),
    ],
)
def test_only_programs_and_its_own_pages_may_post(client, headers, status):
    assert client.post("/", headers=headers).status_code == status


@pytest.mark.parametrize(("use", "status"), [("document", 200), ("script", 403), ("iframe", 403)])
def test_another_site_may_link_to_a_page_but_not_embed_it(client, use, status):
    headers = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": use}
    assert client.get("/", headers=headers).status_code == status


def test_any_site_may_call_an_open_path_and_read_its_errors(client):
    reply = client.post("/open", content="bad", headers={"Origin": "http://example.org"})
    assert (reply.status_code, reply.text) == (400, "the cause\n")
    assert reply.headers["Access-Control-Allow-Origin"] == "*"


def test_a_large_body_is_refused_with_or_without_a_stated_length(client):
    assert client.post("/", content="x" * 11).status_code == 413
    assert client.post("/", content=iter([b"x" * 6] * 2)).status_code == 413


def test_a_server_meant_for_the_network_answers_under_any_name():
    with serving(local_app(ROUTES, max_body=10, host="0.0.0.0")) as url:
        assert httpx.get(url, headers={"Host": "example.org"}, trust_env=False).status_code == 200


def test_a_port_in_use_is_named():
    with listen() as first, pytest.raises(GraphkinError, match="Choose another with --port"):
        listen(first.getsockname()[1])
