"""POST /match: the protocol by which MELT and the OAEI call a matcher."""

import re
import shutil
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from urllib.request import url2pathname
from uuid import uuid4

import anyio
from anyio import to_process, to_thread
from starlette.datastructures import FormData, UploadFile
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response

from graphkin.errors import GraphkinError
from graphkin.web.serve.parameters import MAX_BYTES, read_parameters
from graphkin.web.serve.switches import SWITCHES, Switches

REQUIRED = ("source", "target")
FIELDS = (*REQUIRED, "inputAlignment", "parameters")
# One match uses every core. A second lane lets small ones pass a long one; more would only take memory.
AT_ONCE = 2
# What is left of a longer name fits any file system, and still ends in its suffix.
NAME_LENGTH = 100
STOPPED = b"The match was stopped.\n"


class Matcher:
    """Runs each match in a worker process, so that a long or dying one costs other requests nothing.

    `options` are those of `graphkin.match`. Uploads and results are kept under `scratch`. A request may
    name the local files inside `allowed`.
    """

    def __init__(self, options: Mapping[str, Any], scratch: Path, allowed: Path | None) -> None:
        self._options, self._scratch = dict(options), scratch
        self._allowed = allowed and allowed.resolve()
        self._lanes = anyio.CapacityLimiter(AT_ONCE)

    async def answer(self, request: Request) -> Response:
        """The alignment for uploads; for URLs, the URL of a file that holds it."""
        by_url = not request.headers.get("content-type", "").lower().startswith("multipart/")
        try:
            with tempfile.TemporaryDirectory(dir=self._scratch) as folder:
                async with request.form(max_files=len(FIELDS)) as form:
                    files = await to_thread.run_sync(self._files, form, Path(folder), by_url)
                reply = await self._match(request, files, Path(folder))
        except (ClientDisconnect, anyio.get_cancelled_exc_class()):  # The client left, or the server stops.
            return PlainTextResponse(STOPPED, 500)
        if not by_url or reply.status_code != 200:
            return reply
        result = self._scratch / f"{uuid4().hex}.rdf"
        await anyio.Path(result).write_bytes(reply.body)
        return PlainTextResponse(result.as_uri())

    def _files(self, form: FormData, folder: Path, by_url: bool) -> dict[str, Path]:
        given = {field: form[field] for field in FIELDS if form.get(field)}
        for field in REQUIRED:
            if field not in given:
                raise GraphkinError(
                    f'the field "{field}" is missing. Upload source and target as multipart/form-data.'
                )
        if by_url:
            return {field: self._local_file(field, str(url)) for field, url in given.items()}
        return {field: _saved(upload, folder / field) for field, upload in given.items()}

    def _local_file(self, field: str, url: str) -> Path:
        if not self._allowed:
            raise GraphkinError(
                "this server opens no URLs. Upload the files as multipart/form-data, "
                "or start it with --allow FOLDER to name files in that folder."
            )
        with suppress(ValueError, OSError, RuntimeError):  # RuntimeError is a loop of links.
            address = urlsplit(url.strip())
            if address.scheme == "file" and address.netloc in ("", "localhost"):
                path = Path(url2pathname(address.path)).resolve()
                if path.is_relative_to(self._allowed) and path.is_file():
                    return path
        # One message for every cause, which tells nothing about the files outside.
        raise GraphkinError(
            f"{field}: {url} is not the file: URL of a file inside the allowed folder. "
            "Nothing else is opened or fetched: move the file there, or upload it."
        )

    async def _match(self, request: Request, files: dict[str, Path], folder: Path) -> Response:
        status, body = 500, STOPPED
        async with anyio.create_task_group() as group:
            group.start_soon(_cancel_on_disconnect, request, group.cancel_scope)
            try:
                status, body = await to_process.run_sync(
                    _run, files, self._options, folder, cancellable=True, limiter=self._lanes
                )
            except (anyio.BrokenWorkerProcess, MemoryError):
                status, body = 500, b"The match was ended, most likely for lack of memory.\n"
            group.cancel_scope.cancel()
        media_type = "application/xml" if status == 200 else "text/plain"
        return Response(body, status, {"X-Content-Type-Options": "nosniff"}, media_type)


async def _cancel_on_disconnect(request: Request, scope: anyio.CancelScope) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass
    scope.cancel()


def _saved(upload: UploadFile | str, folder: Path) -> Path:
    """Imports are looked for only beside a file, so each upload lies alone in a folder."""
    name = "" if isinstance(upload, str) else re.split(r"[/\\]", upload.filename or "")[-1]
    # Without a hyphen, no upload can pass for an XML catalog, which may point anywhere.
    path = folder / (re.sub(r"[^A-Za-z0-9.]", "_", name)[-NAME_LENGTH:].strip(".") or folder.name)
    folder.mkdir()
    with path.open("wb") as file:
        if isinstance(upload, str):
            file.write(upload.encode())
        else:
            shutil.copyfileobj(upload.file, file)
    return path


def _run(files: dict[str, Path], options: dict[str, Any], folder: Path) -> tuple[int, bytes]:
    """The status and body of the reply, neither of which names the temporary `folder`."""
    from graphkin.api import match
    from graphkin.formats.alignments import alignment_bytes

    inputs, switches = (files["source"], files["target"]), Switches()
    try:
        if "parameters" in files:
            with files["parameters"].open("rb") as file:
                settings, switches = read_parameters(file.read(MAX_BYTES + 1))
            options = options | settings
            if len(switches.kinds) < len(SWITCHES) and not options.get("kinds"):
                options["kinds"] = switches.kinds
        if "inputAlignment" in files and files["inputAlignment"].stat().st_size:
            options = options | {"known": files["inputAlignment"]}
        found = switches.wanted(match(*inputs, **options), inputs, options.get("encoding"))
        body = alignment_bytes(found, ".rdf")
    except GraphkinError as error:
        return 400, f"{error}\n".replace(str(folder / "_")[:-1], "").encode(errors="replace")
    except KeyboardInterrupt:  # Ctrl-C in a terminal reaches the workers too.
        return 500, STOPPED
    # A document without a base has IRIs under its own path.
    return 200, body.replace(folder.as_uri().encode(), b"file://")
