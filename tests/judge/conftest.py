"""A chat server on loopback, and two lists that leave some pairs in doubt."""

import json
import random
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import polars as pl
import pytest


class Lists:
    """Firms of three words. Forty are copied. Twenty come in twos that only a lost last word tells apart."""

    def __init__(self):
        rng = random.Random(0)

        def word():
            return "".join(rng.choice("bdfgklmnprst") + rng.choice("aeiou") for _ in range(3)).title()

        twins = [f"{word()} {word()}" for _ in range(10)] * 2
        copies = [f"{word()} {word()} {word()}" for _ in range(40)]
        names = [[f"{stem} {word()}" for stem in twins] + copies for _ in "st"]
        self.source, self.target = (
            pl.DataFrame({"id": [f"{side}{row}" for row in range(len(own))], "name": own})
            for side, own in zip("st", names, strict=True)
        )
        self.answers = set(zip(self.source["id"], self.target["id"], strict=True))
        self.named = set(zip(*names, strict=True))

    def oracle(self, pairs):
        return [pair in self.answers for pair in pairs.select("source", "target").rows()]

    def errors(self, alignment):
        return len(self.answers ^ set(alignment.frame.select("source", "target").rows()))


class Chat(ThreadingHTTPServer):
    """Keeps the `requests`. `reply` gives the text for a pair, or a status, body and headers."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.requests, self.models, self.reply = [], ["small"], lambda pair: '{"same": "yes"}'

    def pairs(self):
        return [json.loads(body["messages"][-1]["content"]) for _, body in self.requests]

    def handle_error(self, request, client_address):
        """A client that has timed out is gone before its reply."""


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self._send(200, json.dumps({"data": [{"id": name} for name in self.server.models]}), {})

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path.partition("?")[0] != "/v1/chat/completions":
            return self._send(404, "no such page", {})
        self.server.requests.append((self.headers, body))
        reply = self.server.reply(json.loads(body["messages"][-1]["content"]))
        if isinstance(reply, str):
            reply = 200, json.dumps({"choices": [{"message": {"role": "assistant", "content": reply}}]}), {}
        return self._send(*reply)

    def _send(self, status, text, headers):
        self.send_response(status)
        for name, value in {"Content-Length": len(text.encode()), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("GRAPHKIN_JUDGE_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("GRAPHKIN_JUDGE_KEY", raising=False)
    monkeypatch.setattr("graphkin.judge.endpoint.FIRST_WAIT", 0.001)
    return tmp_path / "cache"


@pytest.fixture
def lists():
    return Lists()


@pytest.fixture
def chat(lists):
    """It answers rightly on the `lists`."""
    with Chat() as server:
        server.reply = lambda pair: json.dumps(
            {"same": "yes" if (pair["first"]["name"], pair["second"]["name"]) in lists.named else "no"}
        )
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        yield server
        server.shutdown()
        thread.join()
