"""`spacy-srl evaluate`: a model's scores on a gold corpus, by CoNLL-2005 rules."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Annotated

import typer

from ..corpus import Report, read_corpus
from ..errors import SrlError
from ..scoring import score_propositions
from ..util.files import check_replaceable, replacing
from . import options


def run(
    corpora: Annotated[list[Path], typer.Argument(help="Files or folders, in any corpus format.")],
    model: options.Model = None,
    end_to_end: Annotated[bool, typer.Option(help="Let the model find the predicates.")] = False,
    gold_trees: Annotated[bool, typer.Option(help="Use the corpus's trees and tags.")] = False,
    oracle_senses: Annotated[bool, typer.Option(help="Use the corpus's rolesets.")] = False,
    verbs: Annotated[bool, typer.Option(help="Score verbs only.")] = False,
    treebank: options.Treebank = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    output: Annotated[Path | None, typer.Option(help="Also write the JSON here.")] = None,
) -> None:
    """Score a model on gold tokens and sentences, by default with the predicates given."""
    from ..model.evaluation import calibration_error, predictions
    from ..pipeline.entities import add_entities
    from ..pipeline.loading import labeler_of, load_pipeline

    if output:
        # An earlier result may lie in a corpus's folder.
        below = (file for path in corpora for file in path.rglob("*") if file.suffix != ".json")
        check_replaceable(output, is_folder=False, inputs=[*corpora, *below])
    report = Report()
    sentences = list(read_corpus(corpora, report, treebank=treebank))
    for line in report.lines():
        typer.echo(line, err=True)
    if not any(sentence.propositions for sentence in sentences):
        raise SrlError(f"{', '.join(map(str, corpora))}: no sentence has a frame to score against")
    if gold_trees and (lacking := sum(sentence.tree is None for sentence in sentences)):
        raise SrlError(f"--gold-trees needs trees, and {lacking:,} sentences have none")
    nlp = load_pipeline(model)
    loaded = labeler_of(nlp).srl_model
    add_entities(sentences, loaded.recipe, nlp)
    gold, found = predictions(
        loaded,
        sentences,
        end_to_end=end_to_end,
        gold_trees=gold_trees,
        oracle_senses=oracle_senses,
        verbs=verbs,
    )
    scores = score_propositions(gold, found, end_to_end=end_to_end)
    error = calibration_error(gold, found)
    text = json.dumps(scores.to_dict() | {"calibration_error": error}, indent=2)
    if output:
        with replacing(output) as draft:
            draft.write_text(text + "\n", encoding="utf-8")
    lines = [scores.table(), f"Calibration error      : {error:.3f}"]
    if scores.rolesets_compared:
        lines.append(f"Roleset accuracy       : {scores.roleset_accuracy:.2f}")
    if end_to_end:
        lines.append(f"Predicate F1           : {scores.predicates.f:.2f}")
    typer.echo(text if as_json else "\n".join(lines))
