"""`spacy-srl label`: the frames of text, JSON Lines, CSV and DocBin files."""

from __future__ import annotations

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from ..batch.inputs import Inputs
from ..batch.job import Job
from ..batch.outputs import is_folder, output_format
from ..batch.runs import Run, Tally
from ..batch.writers import ENDING_OF_FORMAT, OutputStyle
from ..corpus.report import counted
from ..errors import SrlError
from ..util.files import check_replaceable
from . import options


def run(
    files: options.Files = None,
    output: Annotated[
        str | None,
        typer.Option("--output", "-o", help="A file, or a folder for shards, which can resume."),
    ] = None,
    format: Annotated[
        str | None,
        typer.Option("--format", "-f", help=f"The output's: {', '.join(ENDING_OF_FORMAT)}."),
    ] = None,
    model: options.Model = None,
    input_format: options.InputFormat = None,
    lines: options.Lines = False,
    line_breaks: options.LineBreaks = None,
    column: options.Column = None,
    id_column: Annotated[
        str | None, typer.Option(help='The column or field with the id, if not "id".')
    ] = None,
    encoding: options.Encoding = None,
    lemmas: options.Lemmas = None,
    rolesets: options.Rolesets = None,
    pos: options.Pos = None,
    min_score: options.MinScore = None,
    skip_empty: options.SkipEmpty = False,
    uncertain_first: Annotated[
        bool,
        typer.Option(
            "--uncertain-first", help="In the frames format, put the least certain sentences first."
        ),
    ] = False,
    shard_size: Annotated[
        int, typer.Option(min=1, help="About how many characters of text go in a shard.")
    ] = 1_000_000,
    jobs: Annotated[
        int, typer.Option("--jobs", "-j", min=0, help="How many processes; 0 for one a CPU.")
    ] = 1,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Label on this Dask scheduler's workers.")
    ] = None,
    quiet: options.Quiet = False,
) -> None:
    """Label text with its semantic roles."""
    if scheduler and jobs != 1:
        raise SrlError("give --jobs or --scheduler, not both: Dask's workers set their own number")
    output = None if output == "-" else output
    format = output_format(output, format or ("frames" if uncertain_first and not output else None))
    path = None if output is None else Path(output)
    is_sharded = output is not None and is_folder(output)
    if uncertain_first and (format != "frames" or is_sharded):
        raise SrlError("--uncertain-first sorts one .frames file: name one with --output")
    inputs = Inputs(
        files or [],
        format=input_format,
        lines=lines,
        line_breaks=line_breaks,
        column=column,
        id_column=id_column,
        encoding=encoding,
        output=path,
    )
    if path and not is_sharded:
        check_replaceable(path, is_folder=False)
    is_shown = output is None and sys.stdout.isatty()
    colour = is_shown and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    filters = options.filters(lemmas, rolesets, pos, min_score, skip_empty)
    job = Job(
        model and model.expanduser().absolute(),
        OutputStyle(format, colour, uncertain_first, filters),
        line_breaks=line_breaks,
    )
    if inputs.is_typed:
        typer.echo("Type a sentence and press Enter. Ctrl-D ends.", err=True)
    with Tally(inputs, quiet or is_shown or inputs.is_typed) as tally:
        labeling = Run(inputs, job, tally, 1 if inputs.is_typed else jobs, scheduler)
        if path and is_sharded:
            labeling.to_folder(path, shard_size)
        else:
            labeling.to_file(path)
        if output is not None and not quiet:
            done = f"{counted(tally.records, 'record')}, {counted(tally.words, 'token')}"
            tally.say(f"Wrote {output}: {done}")
