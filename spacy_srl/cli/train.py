"""`spacy-srl train`: from labeled corpora to a pipeline folder."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..corpus import Report, read_corpus
from ..errors import InputError, SrlError
from ..files import replacing
from ..recipe import Recipe

if TYPE_CHECKING:
    from spacy.language import Language


def run(
    corpora: Annotated[list[Path], typer.Argument(help="Files or folders, in any corpus format.")],
    output: Annotated[Path, typer.Argument(help="The folder for the trained pipeline.")],
    config: Annotated[Path | None, typer.Option(help="A recipe, as in configs/.")] = None,
    parser: Annotated[
        Path | None, typer.Option(help="An exported parser, instead of the bundled one.")
    ] = None,
    treebank: Annotated[
        Path | None, typer.Option(help="The folder of trees for pointers and skeletons.")
    ] = None,
) -> None:
    """Fit a model, which spacy.load and the component's `model` setting both open."""
    from ..pipelines import labeler_of

    _check_replaceable(output)
    nlp, settings = pipeline_from(config)
    recipe = Recipe.from_config(settings.get("recipe") or {})
    report = Report()
    sentences = list(read_corpus(corpora, report, treebank=treebank))
    for line in report.lines():
        typer.echo(line, err=True)
    labeler = labeler_of(nlp)
    labeler.fit(sentences, recipe, parser=parser or settings.get("parser"), nlp=nlp)
    with replacing(output) as draft:
        nlp.to_disk(draft)
    typer.echo(f"Wrote {output}: {len(labeler.labels)} labels from {len(sentences):,} sentences")


def pipeline_from(config: Path | None) -> tuple[Language, dict[str, Any]]:
    """The pipeline that a config describes, and the settings for fitting its labeler."""
    from confection import ConfigValidationError
    from spacy import util

    from ..pipelines import labeler_of, load_pipeline

    if config is None:
        return load_pipeline(), {}
    try:
        nlp = util.load_model_from_config(util.load_config(config), auto_fill=True)
    except ConfigValidationError as error:
        raise InputError(config, None, " ".join(str(error).split())) from None
    if "srl_svm" not in nlp.pipe_factories.values():
        raise InputError(config, None, "has no srl_svm component")
    return nlp, nlp.config.interpolate()["initialize"]["components"].get(labeler_of(nlp).name, {})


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
