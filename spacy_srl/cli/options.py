"""The options that several commands share."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

Files = Annotated[
    list[Path] | None,
    typer.Argument(help="Files or folders, gzipped or not. Without any, standard input."),
]
Model = Annotated[Path | None, typer.Option(help="Your model or pipeline, not the bundled one.")]
InputFormat = Annotated[
    str | None, typer.Option(help="text, jsonl, csv or docbin. By default, by the file's ending.")
]
Lines = Annotated[
    bool, typer.Option("--lines", help="In text, each line is a record, not each paragraph.")
]
Column = Annotated[
    str | None, typer.Option(help='The CSV column or JSON field with the text, if not "text".')
]
Encoding = Annotated[
    str | None, typer.Option(help="The inputs', if not UTF-8, UTF-16 or Windows-1252.")
]
Treebank = Annotated[
    Path | None, typer.Option(help="The folder of trees for pointers and skeletons.")
]
Quiet = Annotated[bool, typer.Option("--quiet", "-q", help="Show no progress.")]
