"""Running a command line."""

from __future__ import annotations

import os
import sys

import typer

from ..errors import SrlError


def run_app(app: typer.Typer) -> None:
    """Run a command, with one line for an error and none for a closed pipe."""
    try:
        try:
            app()
        finally:
            sys.stdout.flush()
    except BrokenPipeError:
        # Python flushes again at exit, which would print the same error.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except (SrlError, OSError) as error:
        sys.exit(f"error: {' '.join(str(error).splitlines())}")
