"""Running a command line."""

from __future__ import annotations

import os
import signal
import sys

import typer

from ..errors import SrlError

_STOP_SIGNALS = ("SIGTERM", "SIGHUP")
# A shell reports an end by a signal as this plus the signal's number.
_SIGNALLED = 128


def run_app(app: typer.Typer) -> None:
    """Run a command, with one line for an error and none for a closed pipe."""
    # Exiting by an exception, as after Ctrl-C, removes unfinished drafts.
    for name in _STOP_SIGNALS:
        number = getattr(signal, name, None)
        # `nohup` has asked that a signal be ignored.
        if number and signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, lambda number, _: sys.exit(_SIGNALLED + number))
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
        cause = str(error)
        if isinstance(error, OSError) and error.filename and error.strerror:
            cause = f"{error.filename}: {error.strerror}"
        sys.exit(f"error: {' '.join(cause.splitlines())}")
