"""`spacy-srl convert-splits`: from the downloaded archives, or your corpus, to three DocBins."""

from __future__ import annotations

from contextlib import ExitStack, suppress
from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

from ..corpus import Report, read_corpus
from ..corpus.ewt import read_ewt
from ..errors import InputError, Malformed, SrlError
from ..records import Sentence
from ..util.files import check_replaceable, replacing
from .convert import write_with_progress

ARCHIVES = ("propbank-release.tar.gz", "UD_English-EWT.tar.gz")
# Sentences, words and predicates at the pinned commits. GitHub doesn't promise stable checksums.
EXPECTED = {
    "train": (12_515, 204_096, 40_391),
    "dev": (1_940, 24_646, 4_913),
    "test": (2_058, 24_944, 4_795),
}


def run(
    source: Annotated[
        Path,
        typer.Argument(
            help="The folder with the English Web Treebank's two archives, or with "
            "your own files or folders named train, dev and test."
        ),
    ],
    output: Annotated[Path, typer.Argument(help="The folder for the three .spacy files.")],
    treebank: Annotated[str, typer.Option(help="The trees for pointers and skeletons.")] = "",
    check: Annotated[
        bool, typer.Option(help="Require the counts of the commits that project.yml pins.")
    ] = True,
) -> None:
    """Write train.spacy, dev.spacy and test.spacy."""
    report = Report()
    own = {
        split: [
            path for path in sorted(source.glob(f"{split}*")) if path.name.split(".")[0] == split
        ]
        for split in EXPECTED
    }
    for split, paths in own.items():
        _check_output(output / f"{split}.spacy", paths)
    if not any(own.values()):
        splits = _join_ewt(source, report, check)
    elif output.resolve() == source.resolve():
        raise SrlError(f"{output} is the source: name another output folder")
    elif lacking := [split for split, paths in own.items() if not paths]:
        raise SrlError(f"{source} has no file or folder named {lacking[0]}")
    else:
        trees = Path(treebank) if treebank else None
        splits = {
            name: list(read_corpus(paths, report, treebank=trees)) for name, paths in own.items()
        }
    lines = report.lines()
    # All three files appear, or none.
    with ExitStack() as stack:
        for split, sentences in splits.items():
            path = output / f"{split}.spacy"
            summary = write_with_progress(sentences, stack.enter_context(replacing(path)))
            lines.append(f"Wrote {path}: {summary}")
    typer.echo("\n".join(lines))


def _check_output(path: Path, inputs: list[Path]) -> None:
    """The user has named only the folder, so a file there must be an earlier conversion."""
    from ..corpus.docbin import KEY, unpack_docs

    check_replaceable(path, is_folder=False, inputs=inputs)
    if path.is_file():
        with suppress(Malformed):
            if all(KEY in doc.user_data for doc in islice(unpack_docs(path.read_bytes()), 1)):
                return
        raise SrlError(f"{path} is not a corpus that spacy_srl converted: name another folder")


def _join_ewt(assets: Path, report: Report, check: bool) -> dict[str, list[Sentence]]:
    propbank, ud = (assets / name for name in ARCHIVES)
    for archive in (propbank, ud):
        if not archive.is_file():
            raise SrlError(f"{archive} is missing: run `spacy project assets`")
    typer.echo(f"Reading {propbank} and {ud}", err=True)
    try:
        splits = read_ewt(propbank, ud, report)
    except InputError as error:
        raise SrlError(f"{error}. Delete the archive and run `spacy project assets`") from None
    if check:
        _check_counts(splits, assets)
    return splits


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
