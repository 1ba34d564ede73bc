"""Finds the benchmarks."""

import pkgutil
from importlib import import_module
from typing import Any

import click

import benchmarks
from graphkin.errors import GraphkinError


class Benchmarks(click.Group):
    """The modules of the package that define a `command`, each imported only when it is asked for."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for name in _modules() if self.get_command(ctx, name)]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _modules():
            return None
        command: click.Command | None = getattr(import_module(f"benchmarks.{cmd_name}"), "command", None)
        if command:
            command.name = cmd_name
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except GraphkinError as error:
            raise click.ClickException(str(error)) from error


def _modules() -> list[str]:
    return sorted(
        module.name for module in pkgutil.iter_modules(benchmarks.__path__) if module.name[0] != "_"
    )
