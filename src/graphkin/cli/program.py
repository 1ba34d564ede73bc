"""The `graphkin` program. Each module of `commands` gives one command."""

import importlib
import os
import sys
from pathlib import Path
from typing import Any

import click

from graphkin.cli.console import printable
from graphkin.cli.startup import run_tuned
from graphkin.cli.stdout import set_up_stdout
from graphkin.errors import GraphkinError
from graphkin.formats.pipes import keeping_pipes

# What a shell reports for a program that SIGINT or SIGPIPE ended.
INTERRUPTED = 130
PIPE_CLOSED = 141


class Commands(click.Group):
    """Loads a command only when it is called for, and turns failures into one message and a status."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.stem for module in Path(__file__).with_name("commands").glob("[a-z]*.py"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = importlib.import_module(f"{__package__}.commands.{cmd_name}").command
        command.name = cmd_name
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with keeping_pipes():
                return super().invoke(ctx)
        except KeyboardInterrupt:
            click.echo("interrupted", err=True)
            ctx.exit(INTERRUPTED)
        except BrokenPipeError:
            # Python flushes once more as it exits, which would complain of the same pipe.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            ctx.exit(PIPE_CLOSED)
        except (GraphkinError, OSError) as error:
            message = str(error)
        except MemoryError:
            message = "out of memory. Match fewer kinds with --kind, or use a larger machine or --cluster."
        click.echo(f"error: {printable(message, lines=True)}", err=True)
        raise click.exceptions.Exit(1)


@click.group(
    "graphkin",
    cls=Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="graphkin", message="%(prog)s %(version)s")
def cli() -> None:
    """Find what two ontologies, thesauri, knowledge graphs or tables have in common.

    \b
    Examples:
      graphkin match ours.owl theirs.obo -o pairs.sssom.tsv
      graphkin match shop.csv catalogue.xlsx --keep price -o pairs.csv
      graphkin evaluate pairs.sssom.tsv reference.rdf

    \b
    Shell completion (for zsh or fish, put its name for bash):
      eval "$(_GRAPHKIN_COMPLETE=bash_source graphkin)"
    """


def main() -> None:
    """Run the command that the process was started with."""
    set_up_stdout()
    run_tuned(lambda: cli(prog_name="graphkin"))
