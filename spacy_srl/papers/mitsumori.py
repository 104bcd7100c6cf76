"""The tables of Mitsumori et al. (2005), and both systems on the Wall Street Journal sample."""

from __future__ import annotations

from dataclasses import replace

from ..model.evaluation import evaluate
from ..model.srl_model import SrlModel
from ..records import Sentence
from ..scoring import Scores
from . import published
from .markdown import prf, table
from .material import Material


def overall(material: Material) -> str:
    """Table 2."""
    model = material.model(material.mitsumori, "train")
    names = {"dev": "Development", "test": "Test", "other": "Out of domain"}
    scores = {
        title: _score(model, material.parsed(name))
        for name, title in names.items()
        if name in material.corpora
    }
    totals = {title: score.overall for title, score in scores.items()}
    if "other" in material.corpora:
        totals["Both tests"] = totals["Test"] + totals["Out of domain"]
    rows = [
        [title, *prf(counts, figures)]
        for (title, counts), figures in zip(totals.items(), published.CHUNK_OVERALL, strict=False)
    ]
    rows.append(["Test, gold trees", *prf(_score(model, material.gold("test")).overall)])
    by_label = scores["Test"].by_label
    labels = [
        [label, *prf(by_label[label], figures)]
        for label, figures in published.CHUNK_BY_LABEL.items()
        if label in by_label
    ]
    labels.append(["V", *prf(scores["Test"].verb, published.CHUNK_VERB)])
    return "\n\n".join(
        [
            table("Table 2: overall, predicted trees", "Corpus, P, R, F1", rows),
            table("Table 2: the test set by label", "Label, P, R, F1", labels),
        ]
    )


def left_out_features(material: Material) -> str:
    """Table 3."""
    rows = []
    for names, figures in published.CHUNK_LEFT_OUT.items():
        features = [name for name in material.mitsumori.classification if name not in names.split()]
        model = material.model(replace(material.mitsumori, classification=features), "train")
        rows.append(
            [f"All but `{names}`", *prf(_score(model, material.parsed("dev")).overall, figures)]
        )
    note = "On the development set. Table 2 has the figures for all features."
    return table("Table 3: token depth and semantic class", "Features, P, R, F1", rows, note)


def wall_street_journal(material: Material) -> str:
    """Both recipes on a part of the papers' own corpus."""
    recipes = {"Pradhan et al.": material.pradhan, "Mitsumori et al.": material.mitsumori}
    rows = []
    for name, recipe in recipes.items():
        model = material.model(recipe, "wsj_train")
        rows.append([name, *prf(_score(model, material.gold("wsj_test")).overall)])
    train, test = (
        sum(len(sentence.propositions) for sentence in material.gold(name))
        for name in ("wsj_train", "wsj_test")
    )
    note = f"Gold trees; {train:,} predicates for training and {test:,} for testing."
    return table("Both tasks, all arguments", "Recipe, P, R, F1", rows, note)


def _score(model: SrlModel, sentences: list[Sentence]) -> Scores:
    """Score on the sentences' own trees, whoever made them."""
    return evaluate(model, sentences, gold_trees=True)
