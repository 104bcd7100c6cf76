"""`spacy-srl convert-ewt`: from the two downloaded archives to train, dev and test DocBins."""

from __future__ import annotations

from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from ..corpus import Report
from ..corpus.ewt import read_ewt
from ..errors import InputError, SrlError
from ..files import replacing
from ..records import Sentence
from .convert import write_with_progress

ARCHIVES = ("propbank-release.tar.gz", "UD_English-EWT.tar.gz")
# Sentences, words and predicates at the pinned commits. GitHub doesn't promise stable checksums.
EXPECTED = {
    "train": (12_515, 204_096, 40_391),
    "dev": (1_940, 24_646, 4_913),
    "test": (2_058, 24_944, 4_795),
}


def run(
    assets: Annotated[Path, typer.Argument(help=f"The folder with {' and '.join(ARCHIVES)}.")],
    output: Annotated[Path, typer.Argument(help="The folder for the three .spacy files.")],
    check: Annotated[
        bool, typer.Option(help="Require the counts of the commits that project.yml pins.")
    ] = True,
) -> None:
    """Join the English Web Treebank's annotations with its words."""
    propbank, ud = (assets / name for name in ARCHIVES)
    for archive in (propbank, ud):
        if not archive.is_file():
            raise SrlError(f"{archive} is missing: run `spacy project assets`")
    report = Report()
    typer.echo(f"Reading {propbank} and {ud}", err=True)
    try:
        splits = read_ewt(propbank, ud, report)
    except InputError as error:
        raise SrlError(f"{error}. Delete the archive and run `spacy project assets`") from None
    if check:
        _check_counts(splits, assets)
    lines = report.lines()
    # All three files appear, or none.
    with ExitStack() as stack:
        for split, sentences in splits.items():
            path = output / f"{split}.spacy"
            summary = write_with_progress(sentences, stack.enter_context(replacing(path)))
            lines.append(f"Wrote {path}: {summary}")
    typer.echo("\n".join(lines))


def _check_counts(splits: dict[str, list[Sentence]], assets: Path) -> None:
    for split, sentences in splits.items():
        words = sum(len(sentence.words) for sentence in sentences)
        found = len(sentences), words, sum(len(sentence.propositions) for sentence in sentences)
        if found != EXPECTED[split]:
            raise SrlError(
                f"the archives in {assets} give {found} sentences, words and predicates for "
                f"{split}, not {EXPECTED[split]}. Delete them and run `spacy project assets`, "
                "or pass --no-check if you chose other commits"
            )
