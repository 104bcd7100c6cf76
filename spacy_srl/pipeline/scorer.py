"""The CoNLL-2005 scorer for `spacy evaluate` and `spacy train`."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry

from ..frames import load_propositions
from ..records import Proposition
from ..scoring import Counts, score_propositions

SCORER = "spacy_srl.srl_scorer.v1"


@registry.scorers(SCORER)
def make_scorer() -> Callable[..., dict[str, Any]]:
    """The default for the component's `scorer` setting."""
    return score_examples


def score_examples(examples: Iterable[Example], **options: Any) -> dict[str, Any]:
    """End-to-end scores, as fractions. They are None where no reference has a frame."""
    examples = list(examples)
    gold = (by_character(example.reference) for example in examples)
    predicted = (by_character(example.predicted) for example in examples)
    scores = score_propositions(gold, predicted, end_to_end=True)
    found = {
        **{f"srl_{name}": value for name, value in _fractions(scores.overall).items()},
        "srl_per_type": {label: _fractions(counts) for label, counts in scores.by_label.items()},
        "srl_predicate_f": scores.predicates.f / 100,
        "srl_roleset_acc": scores.roleset_accuracy / 100,
    }
    return found if scores.propositions else dict.fromkeys(found)


def _fractions(counts: Counts) -> dict[str, float]:
    return {"p": counts.p / 100, "r": counts.r / 100, "f": counts.f / 100}


def by_character(doc: Doc) -> list[Proposition]:
    """The Doc's propositions with character offsets, which compare Docs whose tokens differ."""
    return [
        proposition._replace(
            predicate=doc[proposition.predicate].idx,
            particles=(),
            roles=tuple(
                role._replace(start=doc[role.start].idx, end=doc[role.start : role.end].end_char)
                for role in proposition.roles
            ),
        )
        for proposition in load_propositions(doc)
    ]
