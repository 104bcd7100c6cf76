"""Running a model on a gold corpus, in the settings that papers report."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from operator import itemgetter

import numpy as np

from ..labeling.labeler import calibrated
from ..records import Proposition, Sentence
from ..scoring import Scores, score_propositions
from ..svm.odds import log_odds
from ..util.progress import progress
from .preparation import prepared
from .srl_model import SrlModel

_STEP = 1000
HEAD_SHARES = (0.0, 0.5, 0.8)
# The slope and shift of a sigmoid that leaves scores as they are.
_UNCHANGED = np.array([1.0, 0.0])
# The propositions of each sentence.
BySentence = list[list[Proposition]]


def predictions(
    model: SrlModel,
    sentences: Iterable[Sentence],
    *,
    end_to_end: bool = False,
    gold_trees: bool = False,
    oracle_senses: bool = False,
    verbs: bool = False,
) -> tuple[BySentence, BySentence]:
    """The gold and the predicted propositions of each sentence.

    By default the model gets gold tokens, sentences and predicate positions, and nothing else.
    """
    gold = prepared(sentences, trees=gold_trees, verbs=verbs)
    asked = [
        replace(
            sentence,
            propositions=[
                Proposition(p.predicate, p.roleset if oracle_senses else "")
                for p in sentence.propositions
            ],
        )
        for sentence in gold
    ]
    found: BySentence = []
    for first in progress(range(0, len(asked), _STEP), "Labeling"):
        found += model.label(asked[first : first + _STEP], given=not end_to_end)
    if verbs and end_to_end:
        found = [[p for p in each if p.tag.startswith("V")] for each in found]
    return [sentence.propositions for sentence in gold], found


def evaluate(model: SrlModel, sentences: Iterable[Sentence], **setting: bool) -> Scores:
    """Score `predictions` in the same setting."""
    gold, found = predictions(model, sentences, **setting)
    return score_propositions(gold, found, end_to_end=setting.get("end_to_end", False))


def calibration_error(gold: BySentence, found: BySentence, bins: int = 10) -> float:
    """The mean gap between score and precision, over equal-width bins of predicted spans."""
    scores, hits = _scores_and_hits(gold, found)
    gaps = np.bincount(np.minimum(scores * bins, bins - 1).astype(np.int64), scores - hits)
    return float(np.abs(gaps).sum() / max(len(scores), 1))


def calibrate(
    model: SrlModel,
    dev: Iterable[Sentence],
    *,
    shares: Sequence[float] = HEAD_SHARES,
    doubt: float = 0.0,
) -> None:
    """Correct the model's scores on sentences that neither it nor its parser has learned from.

    Platt scaling holds out part of the training set, but a parser is surer there than elsewhere.
    For the same reason the SVMs may be wrong to overrule the role head, so `dev` also chooses how
    much say the head has.

    Args:
        shares: The head's shares of the say to choose from.
        doubt: Lowers every score by this share, for a model that will read other text than `dev`.
    """
    from ..svm.calibration import fit_curve, fit_sigmoid

    tables, dev = model.labeler.tables, list(dev)
    tables.pop("sigmoid", None)
    tables.pop("curve", None)
    trials = []
    for share in shares if model.labeler.uses_proposals else [0.0]:
        share_with_head(model, share)
        gold, found = predictions(model, dev, verbs=model.recipe.predicates == "verbs")
        trials.append((score_propositions(gold, found).overall.f, share, found))
    _, share, found = max(trials, key=itemgetter(0))
    share_with_head(model, share)
    scores, hits = _scores_and_hits(gold, found)
    tables["sigmoid"] = fit_sigmoid(log_odds(scores), hits, _UNCHANGED).round(4).tolist()
    given, hit_rates = fit_curve(calibrated(scores, tables), hits)
    tables["curve"] = np.round([given, (1 - doubt) * hit_rates], 4).tolist()


def share_with_head(model: SrlModel, share: float) -> None:
    """Give the role head this much say beside the SVMs, if it knows all of the model's labels."""
    model.labeler.tables.pop("head", None)
    if share and model.labeler.uses_proposals and set(model.labels) <= set(model.parser.roles):
        columns = list(map(model.parser.roles.index, model.labels))
        model.labeler.tables["head"] = {"share": share, "columns": columns}


def _scores_and_hits(gold: BySentence, found: BySentence) -> tuple[np.ndarray, np.ndarray]:
    scores, hits = [], []
    for wanted, predicted in zip(gold, found, strict=True):
        right = {(p.predicate, *role[:3]) for p in wanted for role in p.roles}
        for proposition in predicted:
            scores += [role.score for role in proposition.roles]
            hits += [(proposition.predicate, *role[:3]) in right for role in proposition.roles]
    return np.array(scores, dtype=np.float64), np.array(hits, dtype=np.float64)
