"""`graphkin serve`."""

import signal
import tempfile
from pathlib import Path

import click

from graphkin.cli.console import print_summary, showing_progress
from graphkin.cli.options import FILE, MatchOptions, match_options
from graphkin.errors import GraphkinError, needs_extra

# Where MELT looks for a matcher.
PORT = 8080
# Several times a pair of large biomedical ontologies, and still far from filling a disk.
MAX_UPLOAD_MB = 512


@click.command()
@click.argument("target", type=FILE, required=False)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=PORT,
    metavar="N",
    help=f"Default: {PORT}. 0 takes any free one.",
)
@click.option(
    "--host",
    default="127.0.0.1",
    metavar="ADDRESS",
    help="Listen here, such as 0.0.0.0 in a container. There is no login. Default: this machine only.",
)
@click.option(
    "--allow", type=FILE, metavar="FOLDER", help="Let requests name files in this folder by file: URL."
)
@click.option(
    "--max-upload",
    type=click.IntRange(min=1),
    default=MAX_UPLOAD_MB,
    metavar="MB",
    help=f"Refuse larger requests. Default: {MAX_UPLOAD_MB}.",
)
@match_options
def command(
    target: Path | None, port: int, host: str, allow: Path | None, max_upload: int, options: MatchOptions
) -> None:
    """Match over HTTP, for MELT and OpenRefine.

    POST /match takes two files and returns their alignment. With a TARGET, which is an ontology, graph or
    table, /reconcile looks up names in it. Ctrl-C stops the server.

    \b
    Examples:
      graphkin serve
      curl -F source=@ours.owl -F target=@theirs.obo http://127.0.0.1:8080/match
      graphkin serve theirs.obo --port 8000
    """
    with needs_extra("web", "graphkin serve"):
        import python_multipart  # noqa: F401 (Starlette would miss it only at the first upload)

        from graphkin.web.local import address, listen, serve
        from graphkin.web.serve import create_app, endpoints

    if allow and not allow.is_dir():
        raise GraphkinError(f"{allow}: no such folder. Give --allow the folder that holds the inputs.")
    options.refuse_saving("serve")
    for path in filter(None, options.files):
        if not path.exists():
            raise GraphkinError(f"{path}: no such file. Check the path.")
    # Service managers stop a server this way, and its temporary files must go then too.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with listen(port, host) as listener, tempfile.TemporaryDirectory(prefix="graphkin-") as scratch:
        with showing_progress():
            app = create_app(
                Path(scratch), target, options.given(), max_body=max_upload << 20, allowed=allow, host=host
            )
        print_summary([*app.state.notes, *endpoints(address(listener), bool(target))])
        serve(app, listener)
