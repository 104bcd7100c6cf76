"""The model card's figures: `python -m benchmarks.accuracy corpus`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from spacy_srl.corpus import read_corpus
from spacy_srl.model.evaluation import BySentence, calibration_error, evaluate, predictions
from spacy_srl.model.preparation import prepared
from spacy_srl.model.srl_model import SrlModel
from spacy_srl.pipeline.loading import labeler_of, load_pipeline
from spacy_srl.records import Proposition, Sentence, Tree
from spacy_srl.scoring import Counts, score_propositions
from spacy_srl.syntax.spans import MAX_WORDS


def main(
    corpus: Annotated[Path, typer.Argument(help="The project's corpus folder.")],
    model: Path | None = None,
) -> None:
    labeler = labeler_of(load_pipeline(model)).srl_model
    train, dev, test = (list(read_corpus(corpus / f"{n}.spacy")) for n in ("train", "dev", "test"))
    gold, found = predictions(labeler, test)
    scores = score_propositions(gold, found)
    print(scores.table())
    print(f"Roleset accuracy {scores.roleset_accuracy:.1f}")
    print(f"Calibration error {calibration_error(gold, found):.3f}")
    seen = {p.roleset for sentence in train for p in sentence.propositions}
    groups: dict[str, Callable[[Proposition], bool]] = {
        "Verbs": lambda p: p.tag.startswith("V"),
        "Nouns": lambda p: p.tag.startswith("N"),
        "Adjectives": lambda p: p.tag.startswith("J"),
        "Rolesets unseen in training": lambda p: p.roleset not in seen,
    }
    for name, belongs in groups.items():
        # The scorer ignores predictions for predicates that the gold side lacks.
        part = score_propositions([list(filter(belongs, each)) for each in gold], found)
        show(f"{name} ({part.propositions}, rolesets {part.roleset_accuracy:.1f})", part.overall)
    end_to_end = evaluate(labeler, test, end_to_end=True)
    show("End to end", end_to_end.overall)
    show("Predicates", end_to_end.predicates)
    show("Gold trees", evaluate(labeler, test, gold_trees=True).overall)
    parser_scores(labeler, test)
    for name in ("masc", "news"):
        gold, found = predictions(labeler, read_corpus(corpus / "evaluation" / f"{name}.spacy"))
        show(name, score_propositions(gold, found).overall)
        nouns = [list(filter(groups["Nouns"], each)) for each in gold]
        show(f"{name}, nouns", score_propositions(nouns, found).overall)
        print(f"{name}, calibration error {calibration_error(gold, found):.3f}")
    error_analysis(labeler, dev)


def show(name: str, counts: Counts) -> None:
    print(f"{name}: P {counts.p:.1f}, R {counts.r:.1f}, F1 {counts.f:.1f}")


def parse(model: SrlModel, sentences: list[Sentence]) -> list[Tree]:
    plain = prepared(sentences, trees=False, verbs=False)
    return model.parser.read([replace(s, words=s.words[:MAX_WORDS]) for s in plain]).forest.trees()


def parser_scores(model: SrlModel, sentences: list[Sentence]) -> None:
    """BySentence brackets, with punctuation counted."""
    brackets, tags = Counts(), Counts()
    for sentence, tree in zip(sentences, parse(model, sentences), strict=True):
        assert sentence.tree
        brackets += compare(Counter(sentence.tree.brackets), Counter(tree.brackets))
        tags += compare(Counter(enumerate(sentence.tree.tags)), Counter(enumerate(tree.tags)))
    show("Brackets", brackets)
    show("Tags", tags)


def compare(gold: Counter, found: Counter) -> Counts:
    return Counts((gold & found).total(), (found - gold).total(), (gold - found).total())


def error_analysis(model: SrlModel, sentences: list[Sentence]) -> None:
    gold, found = predictions(model, sentences, end_to_end=True)
    fates = Counter(_fates(gold, found, parse(model, sentences)))
    for fate, count in fates.most_common():
        print(f"Development, end to end: {fate} {100 * count / fates.total():.1f}%")


def _fates(gold: BySentence, found: BySentence, trees: list[Tree]) -> Iterator[str]:
    for wanted, predicted, tree in zip(gold, found, trees, strict=True):
        frames = {proposition.predicate: proposition.roles for proposition in predicted}
        nodes = {bracket[1:] for bracket in tree.brackets}
        for proposition in wanted:
            roles = frames.get(proposition.predicate)
            for label, start, end, *_ in proposition.roles:
                if roles is None:
                    yield "missed predicate"
                elif same := [role for role in roles if role[1:3] == (start, end)]:
                    yield "right" if same[0].label == label else "wrong label"
                elif end - start > 1 and (start, end) not in nodes:
                    yield "not a node"
                elif any(role.start < end and start < role.end for role in roles):
                    yield "wrong boundary"
                else:
                    yield "missed argument"


if __name__ == "__main__":
    typer.run(main)
