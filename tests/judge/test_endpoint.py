"""The chat protocol, against a server on loopback."""

import itertools
import socket
import threading
import time
from contextlib import closing
from email.utils import formatdate

import pytest

from graphkin.errors import GraphkinError
from graphkin.judge.endpoint import BUSY_TRIES, Endpoint
from graphkin.judge.prompt import verdict

QUESTION = [{"role": "user", "content": "{}"}]


def ask(url):
    with closing(Endpoint(url)) as endpoint:
        return endpoint.complete(endpoint.only_model(), QUESTION)


def in_turn(*replies):
    turns = itertools.chain(replies, itertools.repeat(replies[-1]))
    return lambda pair: next(turns)


@pytest.mark.parametrize("path", ["", "/", "/v1", "/v1/", "/v1/chat/completions", "/v1?api-version=1"])
def test_the_url_may_be_the_servers_the_apis_or_that_of_its_completions(chat, path):
    chat.reply = in_turn("yes")
    assert ask(chat.url.removesuffix("/v1") + path) == "yes"
    ((headers, body),) = chat.requests
    assert (body["model"], body["temperature"], headers["Authorization"]) == ("small", 0, None)


def test_a_server_with_several_models_needs_one_named(chat):
    chat.models = ["small", "large"]
    with pytest.raises(GraphkinError, match=r"several models: large, small\. Name one with --judge-model"):
        ask(chat.url)


def test_a_server_that_refuses_the_options_is_asked_without(chat):
    chat.reply = in_turn((400, "temperature is not supported", {}), "no")
    assert ask(chat.url) == "no"
    assert set(chat.requests[-1][1]) == {"model", "messages"}


@pytest.mark.parametrize("as_date", [False, True])
def test_a_rate_limit_is_waited_out(chat, as_date):
    start = time.time()
    until = formatdate(start + 1.5, usegmt=True) if as_date else "0.5"
    chat.reply = in_turn((429, "slow down", {"Retry-After": until}), (503, "loading", {}), "yes")
    assert ask(chat.url) == "yes"
    assert time.time() - start >= 0.5


def test_a_server_that_stays_busy_is_given_up(chat):
    chat.reply = in_turn((429, "quota used up", {}))
    with pytest.raises(GraphkinError, match=r"keeps answering 429 \(quota used up\)\. Run again later"):
        ask(chat.url)
    assert len(chat.requests) == BUSY_TRIES


def test_a_silent_server_times_out(chat, monkeypatch):
    monkeypatch.setenv("GRAPHKIN_JUDGE_TIMEOUT", "0.5")
    released = threading.Event()
    chat.reply = lambda pair: str(released.wait())
    with pytest.raises(GraphkinError, match=r"no reply within 0\.5 seconds.*GRAPHKIN_JUDGE_TIMEOUT"):
        ask(chat.url)
    released.set()


def test_a_dead_server_is_named_without_the_secrets_in_its_url():
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        place = f"127.0.0.1:{silent.getsockname()[1]}/v1"
        with pytest.raises(GraphkinError, match=f"the judge at http://{place} cannot be reached") as error:
            ask(f"http://me:secret@{place}?key=secret")
    assert "secret" not in str(error.value)


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        ((401, "bad key sk-123", {}), "refused the key in GRAPHKIN_JUDGE_KEY"),
        ((404, "no model for sk-123", {}), r"answered 404 \(no model for …\)\. Check --judge-model"),
        ((200, "<html>", {}), "sent no chat completion"),
        ((307, "", {"Location": "/elsewhere"}), "answered 307"),
    ],
)
def test_a_refusal_is_a_message_that_never_holds_the_key(chat, monkeypatch, reply, message):
    monkeypatch.setenv("GRAPHKIN_JUDGE_KEY", "sk-123\n")
    chat.reply = in_turn(reply)
    with pytest.raises(GraphkinError, match=message) as error:
        ask(chat.url)
    assert "sk-123" not in str(error.value)
    assert [headers["Authorization"] for headers, _ in chat.requests] == ["Bearer sk-123"]


@pytest.mark.parametrize("url", ["", "localhost:11434", "llama3", "file:///tmp/judge"])
def test_what_is_no_url_is_refused(url):
    with pytest.raises(GraphkinError, match="must be a URL"):
        Endpoint(url)


@pytest.mark.parametrize(
    ("reply", "meant"),
    [
        ('```json\n{"same": "no"}\n```', 0),
        ('{"same": true}', 1),
        ("**Yes**.", 1),
        ('{"same": "unsure"}', None),
        ('[{"same": "yes"}, {"same": "no"}]', None),
        ('The first says {"same": "yes"}, but I doubt it', None),
        ("<think>yes, or", None),
        ("", None),
    ],
)
def test_a_reply_is_one_verdict_or_none(reply, meant):
    assert verdict(reply) == meant
