"""`spacy-srl convert`: from any corpus format to a DocBin, JSON Lines or CoNLL columns."""

from __future__ import annotations

import gzip
import zlib
from collections.abc import Iterable, Iterator
from itertools import zip_longest
from pathlib import Path
from typing import Annotated

import typer

from ..corpus import Report, read_corpus
from ..corpus.formats import ENDINGS, writer_for
from ..corpus.report import counted
from ..corpus.sources import ending
from ..errors import SrlError
from ..records import Sentence
from ..util.files import check_replaceable, replacing
from ..util.progress import progress
from . import options


def run(
    inputs: Annotated[list[Path], typer.Argument(help="Corpus files or folders.")],
    output: Annotated[
        Path, typer.Argument(help="A .spacy, .frames, .jsonl, .conll or .props file.")
    ],
    treebank: options.Treebank = None,
    format: Annotated[
        str | None, typer.Option(help=f"The inputs' format: {', '.join(ENDINGS)}.")
    ] = None,
    documents: Annotated[
        str | None, typer.Option(help="Only these: globs and ranges such as wsj_0001..0159.")
    ] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Overwrite an output that could be a forgotten input.")
    ] = False,
) -> None:
    """Convert labelled corpora, and say what was dropped and why."""
    check_replaceable(output, is_folder=False, inputs=inputs)
    writer_for(output)
    report = Report()
    sentences = read_corpus(
        inputs, report, treebank=treebank, format=format, documents=documents, skip=output
    )
    with replacing(output) as draft:
        summary = write_with_progress(sentences, draft)
        if not force and _could_be_input(output, inputs) and not _is_same(output, draft):
            raise SrlError(
                f"{output} exists, and looks like one of the inputs: name the output last, "
                "or give --force to overwrite this file"
            )
    typer.echo("\n".join([*report.lines(), f"Wrote {output}: {summary}"]))


def _could_be_input(output: Path, inputs: list[Path]) -> bool:
    """Whether it is among the files that the inputs' folders, `*.ending` or `*` stand for."""
    if not output.is_file() or not output.stat().st_size:
        return False
    folders = (output.parent.resolve() / output.name).parents
    endings = {ending(path) for path in inputs}
    is_inside = any(path.resolve() in folders for path in inputs)
    return is_inside or ending(output) in endings or len(endings) > 1


def _is_same(old: Path, new: Path) -> bool:
    """Unpacked, since a gzip file holds the time of its writing."""
    opener = gzip.open if old.suffix == ".gz" else open
    with opener(old, "rb") as first, opener(new, "rb") as second:
        try:
            return all(a == b for a, b in zip_longest(first, second))
        except (OSError, EOFError, zlib.error):
            return False


def write_with_progress(sentences: Iterable[Sentence], output: Path) -> str:
    """Write in the format of `output`'s ending, and say how much."""
    write = writer_for(output)
    totals = {"sentence": 0, "word": 0, "predicate": 0}

    def tallied() -> Iterator[Sentence]:
        with progress(sentences, output.name, unit=" sentences") as bar:
            for sentence in bar:
                totals["sentence"] += 1
                totals["word"] += len(sentence.words)
                totals["predicate"] += len(sentence.propositions)
                yield sentence

    write(tallied(), output)
    return ", ".join(counted(count, unit) for unit, count in totals.items())
