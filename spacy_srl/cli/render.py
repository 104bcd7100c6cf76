"""`spacy-srl render`: frames as one HTML page."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import tee
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, cast

import typer

from ..batch.inputs import Inputs
from ..batch.job import RecordLabeler
from ..batch.messages import PARCEL_CHARACTERS, parcels_of
from ..batch.outputs import write_bytes
from ..batch.runs import Tally
from ..corpus import Report, read_corpus
from ..errors import SrlError
from ..util.files import check_replaceable
from . import options

if TYPE_CHECKING:
    from spacy.tokens import Doc

    from ..visualize import Layout


def run(
    files: options.Files = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="The page, instead of standard output.")
    ] = None,
    model: options.Model = None,
    input_format: options.InputFormat = None,
    lines: options.Lines = False,
    line_breaks: options.LineBreaks = None,
    column: options.Column = None,
    encoding: options.Encoding = None,
    lemmas: options.Lemmas = None,
    rolesets: options.Rolesets = None,
    pos: options.Pos = None,
    min_score: options.MinScore = None,
    skip_empty: options.SkipEmpty = False,
    layout: Annotated[
        str, typer.Option(help="prose, rows, or auto: rows for a sentence or two, and for --gold.")
    ] = "auto",
    gold: Annotated[
        bool,
        typer.Option("--gold", help="The files are a labeled corpus: draw both sets of frames."),
    ] = False,
    descriptions: Annotated[
        bool,
        typer.Option("--descriptions", help="In rows, put each role's description in its label."),
    ] = False,
    title: Annotated[str, typer.Option(help="The page's title.")] = "Semantic roles",
    quiet: options.Quiet = False,
) -> None:
    """Draw semantic roles as one HTML page. Docs that have frames already keep them."""
    from ..visualize import stream_page

    if output is not None:
        check_replaceable(output, is_folder=False)
    if gold and not files:
        raise SrlError("--gold needs the corpus's files or folders")
    # A corpus folder's files have endings of their own.
    format = "text" if gold else input_format
    inputs = Inputs(
        files or [],
        format=format,
        lines=lines,
        line_breaks=line_breaks,
        column=column,
        encoding=encoding,
        output=output,
    )
    if gold:
        # The corpus's reader gives its own account of what it skips.
        inputs.report = Report()
    labeler = RecordLabeler(model, line_breaks)
    with Tally(inputs, quiet) as tally:
        if gold:
            docs, references = _beside_gold(files or [], labeler, tally)
        else:
            docs, references = _labeled(inputs, labeler, tally), None
        page = stream_page(
            docs,
            layout=cast("Layout", layout),
            gold=references,
            descriptions=descriptions,
            title=title,
            **options.filters(lemmas, rolesets, pos, min_score, skip_empty),
        )
        write_bytes((part.encode() for part in page), output)


def _labeled(inputs: Inputs, labeler: RecordLabeler, tally: Tally) -> Iterator[Doc]:
    for parcel in parcels_of(inputs, PARCEL_CHARACTERS):
        with labeler.memory_zone():
            docs = labeler.docs(parcel.records)
            bare = [doc for doc in docs if not doc._.srl]
            labeler.component.set_annotations(bare, labeler.component.predict(bare))
            yield from docs
            tally.add(len(docs), sum(map(len, docs)), parcel.faults, tally.position())
    tally.check_any_good()


def _beside_gold(
    files: list[Path], labeler: RecordLabeler, tally: Tally
) -> tuple[Iterator[Doc], Iterator[Doc] | None]:
    """The model's Docs and the corpus's, which have the same tokens and sentences."""
    from ..corpus.docbin import sentences_to_docs

    def corpus() -> Iterator[Doc]:
        report = Report()
        yield from sentences_to_docs(labeler.nlp.vocab, read_corpus(files, report))
        for line in report.lines():
            tally.say(line)

    references, originals = tee(corpus())
    copies = labeler.nlp.pipe(doc.copy() for doc in originals)
    return labeler.component.pipe(copies), references
