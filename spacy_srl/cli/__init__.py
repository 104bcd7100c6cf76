"""The `spacy-srl` command. Each subcommand is the function `run` of its own module."""

from __future__ import annotations

import sys
from importlib import import_module

import typer

from ..util.command import run_app

COMMANDS = (
    "label",
    "render",
    "convert",
    "convert-splits",
    "train",
    "evaluate",
    "score",
    "download-frames",
)


def build_app(names: tuple[str, ...] = COMMANDS) -> typer.Typer:
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback(help="Semantic role labeling: who did what to whom, when and where.")(lambda: None)
    for name in names:
        app.command(name)(import_module(f"{__name__}.{name.replace('-', '_')}").run)
    return app


def main() -> None:
    # Importing only the command that was asked for keeps start-up short.
    asked = tuple(name for name in COMMANDS if name in sys.argv[1:2])
    run_app(build_app(asked or COMMANDS))
