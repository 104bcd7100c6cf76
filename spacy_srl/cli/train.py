"""`spacy-srl train`: from labeled corpora to a pipeline folder."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from ..corpus import Report, read_corpus
from ..errors import SrlError
from ..recipe import Recipe
from ..util.files import replacing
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

    _check_replaceable(output)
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


def _check_replaceable(output: Path) -> None:
    """Only an empty folder or an earlier result may be overwritten."""
    if not output.exists():
        return
    if output.is_dir():
        ours = {"config.cfg", "meta.json", "tokenizer", "vocab", "ner", "srl_svm"}
        names = {path.name for path in output.iterdir()}
        if not names or ("srl_svm" in names and names <= ours):
            return
    raise SrlError(f"{output} holds something other than an earlier model: name another folder")
