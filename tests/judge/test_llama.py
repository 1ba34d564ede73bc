"""The protocol against llama.cpp. It needs `llama-server` on PATH, and a chat model in GRAPHKIN_TEST_GGUF."""

import os
import shutil
import socket
import subprocess
import time
from contextlib import suppress

import httpx
import pytest

import graphkin
from graphkin.errors import GraphkinError
from tests.matching import summary

SERVER, MODEL = shutil.which("llama-server"), os.environ.get("GRAPHKIN_TEST_GGUF")
pytestmark = pytest.mark.skipif(not (SERVER and MODEL), reason="needs llama-server and GRAPHKIN_TEST_GGUF")


@pytest.fixture
def url():
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = f"--host 127.0.0.1 --port {port} --offline --api-key sk-test --alias small -c 4096 -t 1"
    with subprocess.Popen([SERVER, "-m", MODEL, *options.split()]) as server:
        try:
            while server.poll() is None:
                with suppress(httpx.TransportError):
                    if httpx.get(f"http://127.0.0.1:{port}/health", trust_env=False).is_success:
                        break
                time.sleep(0.5)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.kill()


def test_a_real_server_refuses_a_wrong_key_and_answers_the_right_one(lists, url, cache, monkeypatch):
    monkeypatch.setenv("GRAPHKIN_JUDGE_KEY", "sk-wrong")
    with pytest.raises(GraphkinError, match="refused the key"):
        graphkin.match(lists.source, lists.target, judge=url, questions=16)
    monkeypatch.setenv("GRAPHKIN_JUDGE_KEY", "sk-test")
    told = summary(graphkin.match(lists.source, lists.target, judge=url, questions=16))
    verdicts = [file.read_text() for file in cache.iterdir()]
    assert f"of {len(verdicts)} pairs to the judge, small at {url}/v1" in told
    assert {"yes", "no"} & set(verdicts), told
