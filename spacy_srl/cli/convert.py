"""`spacy-srl convert`: from any corpus format to a DocBin, JSON Lines or CoNLL columns."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated

import typer
from tqdm import tqdm

from ..corpus import Report, read_corpus
from ..corpus.formats import ENDINGS, writer_for
from ..corpus.report import counted
from ..errors import SrlError
from ..records import Sentence
from . import options


def run(
    inputs: Annotated[list[Path], typer.Argument(help="Corpus files or folders.")],
    output: Annotated[Path, typer.Argument(help="A .spacy, .jsonl, .conll or .props file.")],
    treebank: options.Treebank = None,
    format: Annotated[
        str | None, typer.Option(help=f"The inputs' format: {', '.join(ENDINGS)}.")
    ] = None,
    documents: Annotated[
        str | None, typer.Option(help="Only these: globs and ranges such as wsj_0001..0159.")
    ] = None,
) -> None:
    """Convert labelled corpora, and say what was dropped and why."""
    target = output.resolve()
    if output.is_dir() or any(target == path.resolve() for path in inputs):
        raise SrlError(f"{output} is a folder or an input: name another output file")
    report = Report()
    sentences = read_corpus(
        inputs, report, treebank=treebank, format=format, documents=documents, skip=output
    )
    summary = write_with_progress(sentences, output)
    typer.echo("\n".join([*report.lines(), f"Wrote {output}: {summary}"]))


def write_with_progress(sentences: Iterable[Sentence], output: Path) -> str:
    """Write in the format of `output`'s ending, and say how much."""
    write = writer_for(output)
    totals = {"sentence": 0, "word": 0, "predicate": 0}

    def tallied() -> Iterator[Sentence]:
        # `disable=None` shows the bar on a terminal only.
        with tqdm(sentences, output.name, unit=" sentences", leave=False, disable=None) as bar:
            for sentence in bar:
                totals["sentence"] += 1
                totals["word"] += len(sentence.words)
                totals["predicate"] += len(sentence.propositions)
                yield sentence

    write(tallied(), output)
    return ", ".join(counted(count, unit) for unit, count in totals.items())
