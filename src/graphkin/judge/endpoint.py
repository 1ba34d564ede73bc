"""A server that speaks the OpenAI-compatible chat protocol."""

import os
import threading
import time
from email.utils import mktime_tz, parsedate_tz
from typing import Any

import httpx

from graphkin.errors import GraphkinError
from graphkin.hosts import is_loopback
from graphkin.judge.prompt import REPLY_SCHEMA

KEY_VARIABLE, TIMEOUT_VARIABLE = "GRAPHKIN_JUDGE_KEY", "GRAPHKIN_JUDGE_TIMEOUT"
# Budgets, in seconds: for a reply, for a connection, before the first retry, and for a rate limit to pass.
TIMEOUT, CONNECT_TIMEOUT, FIRST_WAIT, LONGEST_WAIT = 120.0, 10.0, 0.5, 600.0
# Budgets: the tries of one request that get no reply, and those that are told to come back later.
SILENT_TRIES, BUSY_TRIES = 2, 7
BUSY = (408, 429, 500, 502, 503, 504, 529)
# Servers that refuse one of these are asked without any. A model that reasons first needs this many tokens.
OPTIONS = {
    "temperature": 0,
    "max_tokens": 2048,
    "response_format": {
        "type": "json_schema",
        "json_schema": {"name": "verdict", "strict": True, "schema": REPLY_SCHEMA},
    },
}


class Endpoint:
    """Threads may share it. A rate limit that one of them meets holds back all."""

    def __init__(self, url: str) -> None:
        self._url = _base_url(url)
        self.name = str(self._url.copy_with(userinfo=b"", query=None, fragment=None))
        """The URL without the parts that might hold a secret."""
        self._key, self._timeout = _key(), _timeout()
        self._client = httpx.Client(
            headers={"Authorization": f"Bearer {self._key}"} if self._key else {},
            timeout=httpx.Timeout(self._timeout, connect=min(CONNECT_TIMEOUT, self._timeout)),
            # What is meant for this machine must not go to a proxy.
            trust_env=not is_loopback(self._url.host),
        )
        self._options, self._not_before, self._stopped = OPTIONS, 0.0, threading.Event()

    def only_model(self) -> str | None:
        """The model of a server that has one, or None if it does not list its models."""
        reply = self._request("GET", "models")
        try:
            names = sorted(str(model["id"]) for model in reply.json()["data"])
        except (ValueError, LookupError, TypeError):
            return None
        if len(names) > 1:
            listed = ", ".join(names[:8]) + ", …" * (len(names) > 8)
            raise self._error(f"has several models: {listed}. Name one with --judge-model.")
        return next(iter(names), None)

    def complete(self, model: str | None, messages: list[dict[str, str]]) -> str:
        """The text of the model's reply."""
        body = {"messages": messages} | ({"model": model} if model else {})
        options = self._options
        reply = self._request("POST", "chat/completions", body | options)
        if reply.status_code in (400, 422) and options:
            self._options = {}
            reply = self._request("POST", "chat/completions", body)
        remedy = "Check --judge-model, and that --judge is the URL of the API, which mostly ends in /v1."
        if not reply.is_success:
            raise self._error(f"answered {self._said(reply)}. {remedy}")
        try:
            content = reply.json()["choices"][0]["message"].get("content")
        except (ValueError, LookupError, TypeError, AttributeError):
            raise self._error(f"sent no chat completion. {remedy}") from None
        return content if isinstance(content, str) else ""

    def stop(self) -> None:
        """Send nothing more, and wake the threads that wait."""
        self._stopped.set()

    def close(self) -> None:
        self._client.close()

    def _request(self, method: str, path: str, body: Any = None) -> httpx.Response:
        url = self._url.copy_with(path=f"{self._url.path.rstrip('/')}/{path}")
        silent = busy = 0
        while not self._stopped.wait(max(self._not_before - time.monotonic(), 0)):
            if time.monotonic() < self._not_before:
                continue
            try:
                reply = self._client.request(method, url, json=body)
            except httpx.RequestError as error:
                if (silent := silent + 1) == SILENT_TRIES:
                    raise self._unanswered(error) from None
                self._hold_back(FIRST_WAIT)
                continue
            if reply.status_code in (401, 403):
                cause = (
                    f"refused the key in {KEY_VARIABLE}" if self._key else f"wants a key in {KEY_VARIABLE}"
                )
                raise self._error(
                    f"{cause}: it answered {reply.status_code}. Set that variable to a valid key."
                )
            if reply.status_code not in BUSY:
                return reply
            wait = max(_retry_after(reply), FIRST_WAIT * 2**busy)
            if (busy := busy + 1) == BUSY_TRIES or wait > LONGEST_WAIT:
                raise self._error(
                    f"keeps answering {self._said(reply)}. Run again later: the answers so far are kept."
                )
            self._hold_back(wait)
        raise self._error("is asked no more.")

    def _hold_back(self, seconds: float) -> None:
        self._not_before = max(self._not_before, time.monotonic() + seconds)

    def _unanswered(self, error: httpx.RequestError) -> GraphkinError:
        if isinstance(error, httpx.ReadTimeout):
            return self._error(
                f"gave no reply within {self._timeout:g} seconds. Allow more with {TIMEOUT_VARIABLE}."
            )
        return self._error(f"cannot be reached: {error}. Start it, or correct --judge.")

    def _said(self, reply: httpx.Response) -> str:
        """The status, and the start of the server's own words. Some repeat the key."""
        text = " ".join(self._without_key(reply.text).split())[:200]
        return f"{reply.status_code} ({text or reply.reason_phrase})"

    def _without_key(self, text: str) -> str:
        return text.replace(self._key, "…") if self._key else text

    def _error(self, text: str) -> GraphkinError:
        return GraphkinError(f"the judge at {self.name} {text}")


def _base_url(given: str) -> httpx.URL:
    """The root of the API, from that, from the URL of its completions, or from the server's address.

    >>> str(_base_url("http://localhost:11434")), str(_base_url("http://localhost/api/chat/completions"))
    ('http://localhost:11434/v1', 'http://localhost/api')
    """
    try:
        url = httpx.URL(given.strip())
    except httpx.InvalidURL:
        url = httpx.URL()
    if url.scheme not in ("http", "https") or not url.host or (url.port or 0) > 65535:
        raise GraphkinError("the judge must be a URL, such as http://localhost:11434/v1.")
    path = url.path.rstrip("/")
    return url.copy_with(path=path.removesuffix("/chat/completions") if path else "/v1")


def _key() -> str:
    key = os.environ.get(KEY_VARIABLE, "").strip()
    if not (key.isascii() and key.isprintable()):
        raise GraphkinError(f"{KEY_VARIABLE} holds a character that no key has. Set it to the key alone.")
    return key


def _timeout() -> float:
    given = os.environ.get(TIMEOUT_VARIABLE) or str(TIMEOUT)
    if not (given.replace(".", "", 1).isdecimal() and 0 < float(given) < threading.TIMEOUT_MAX):
        raise GraphkinError(f'{TIMEOUT_VARIABLE} is "{given}", but must be a number of seconds above 0.')
    return float(given)


def _retry_after(reply: httpx.Response) -> float:
    """The header holds seconds or a date."""
    given = reply.headers.get("retry-after", "")
    if given.replace(".", "", 1).isdecimal():
        return float(given)
    return mktime_tz(date) - time.time() if (date := parsedate_tz(given)) else 0
