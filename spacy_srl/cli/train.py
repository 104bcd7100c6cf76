"""`spacy-srl train`: from labeled corpora to a pipeline folder."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from ..corpus import Report, read_corpus
from ..recipe import Recipe
from ..util.files import check_replaceable, replacing
from . import options


def run(
    corpora: Annotated[list[Path], typer.Argument(help="Files or folders, in any corpus format.")],
    output: Annotated[Path, typer.Argument(help="The folder for the trained pipeline.")],
    config: Annotated[Path | None, typer.Option(help="A recipe, as in configs/.")] = None,
    dev: Annotated[Path | None, typer.Option(help="A corpus to calibrate scores on.")] = None,
    parser: Annotated[
        Path | None, typer.Option(help="An exported parser, instead of the bundled one.")
    ] = None,
    treebank: options.Treebank = None,
) -> None:
    """Fit a model, which spacy.load and the component's `model` setting both open."""
    from ..pipeline.loading import labeler_of, pipeline_from

    check_replaceable(output, is_folder=True, inputs=corpora)
    nlp, settings = pipeline_from(config)
    recipe = Recipe.from_config(settings.get("recipe") or {})
    report = Report()
    sentences = list(read_corpus(corpora, report, treebank=treebank))
    for line in report.lines():
        typer.echo(line, err=True)
    labeler = labeler_of(nlp)
    labeler.fit(sentences, recipe, parser=parser or settings.get("parser"), dev=dev, nlp=nlp)
    with replacing(output) as draft:
        nlp.to_disk(draft)
    typer.echo(f"Wrote {output}: {len(labeler.labels)} labels from {len(sentences):,} sentences")
