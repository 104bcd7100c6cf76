"""`spacy-srl download-frames`: fetch PropBank's frame files, which describe the roles."""

from __future__ import annotations

import tempfile
from http.client import HTTPException
from pathlib import Path
from typing import Annotated
from urllib.request import urlopen

import typer

from ..errors import InputError, SrlError
from ..rolesets.installed import SETTING, frame_folder, install_archive
from ..util.files import check_replaceable
from ..util.progress import progress

COMMIT = "c66e0ccf28b53f00051b187db83e937b5bee2e32"
URL = f"https://github.com/propbank/propbank-frames/archive/{COMMIT}.tar.gz"
MAX_BYTES = 500_000_000
_BLOCK_BYTES = 1 << 16
_PATIENCE_SECONDS = 60


def run(
    source: Annotated[
        str,
        typer.Argument(
            help="A propbank-frames .tar.gz archive, as a URL or a file.",
            show_default=f"commit {COMMIT[:7]} on GitHub",
        ),
    ] = URL,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            help="The folder to fill.",
            show_default=f"${SETTING}, or your data folder",
        ),
    ] = None,
) -> None:
    """Download PropBank's frame files (CC BY-SA 4.0), for descriptions of numbered roles."""
    folder = output or frame_folder()
    check_replaceable(folder, is_folder=True)
    if source.startswith(("https://", "http://")):
        with tempfile.TemporaryDirectory() as scratch:
            archive = Path(scratch) / "frames.tar.gz"
            download(source, archive)
            try:
                count = install_archive(archive, folder)
            except InputError as error:
                raise InputError(source, None, error.cause) from None
    else:
        count = install_archive(Path(source), folder)
    typer.echo(f"Installed {count:,} rolesets in {folder}")
    if folder.resolve() != frame_folder().resolve():
        typer.echo(f"To use them, set {SETTING} to that folder.")


def download(url: str, path: Path) -> None:
    """Save `url` as `path`, or say how to do without the network."""
    try:
        with urlopen(url, timeout=_PATIENCE_SECONDS) as response, path.open("wb") as file:
            total = response.length
            with progress(None, "Downloading", total=total, unit="B", unit_scale=True) as bar:
                while block := response.read(_BLOCK_BYTES):
                    file.write(block)
                    bar.update(len(block))
                    if file.tell() > MAX_BYTES:
                        raise OSError(f"it is over {MAX_BYTES:,} bytes long")
            if response.length:
                raise OSError("the connection closed early")
    except (OSError, HTTPException, ValueError) as error:
        raise SrlError(
            f"can't download {url} ({error}). Fetch it another way, then run "
            "`spacy-srl download-frames FILE`"
        ) from None
