"""`spacy-srl train`: from labeled corpora to a pipeline folder."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from ..corpus import Report, read_corpus
from ..recipe import Recipe
from ..util.checkpoints import checkpoint_for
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
    tune: Annotated[
        bool,
        typer.Option(
            "--tune", help="Tune the network on the labels first. Needs the benepar extra."
        ),
    ] = False,
    keep_other_frames: Annotated[
        bool | None,
        typer.Option(
            help="Also give the frames that your labels say nothing of.",
            show_default="yes for PropBank's labels, and no for your own",
        ),
    ] = None,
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
    if keep_other_frames is None:
        keep_other_frames = settings.get("keep_other_frames")
    labeler.fit(
        sentences,
        recipe,
        parser=parser or settings.get("parser"),
        dev=dev,
        nlp=nlp,
        keep_other_frames=keep_other_frames,
        checkpoint=checkpoint_for(output) if tune or settings.get("tune") else None,
    )
    with replacing(output) as draft:
        nlp.to_disk(draft)
    typer.echo(f"Wrote {output}: {len(labeler.labels)} labels from {len(sentences):,} sentences")
