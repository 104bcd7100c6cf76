"""The CoNLL-2005 scorer for `spacy evaluate` and `spacy train`."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from spacy.tokens import Doc
from spacy.training import Example

from ..frames import load_propositions
from ..records import Proposition
from ..scoring import Counts, score_propositions


def score_examples(examples: Iterable[Example]) -> dict[str, Any]:
    """End-to-end scores, as fractions. They are None where no reference has a frame."""
    pairs = [(_by_character(e.reference), _by_character(e.predicted)) for e in examples]
    scores = score_propositions((p[0] for p in pairs), (p[1] for p in pairs), end_to_end=True)
    found = {
        **{f"srl_{name}": value for name, value in _fractions(scores.overall).items()},
        "srl_per_type": {label: _fractions(counts) for label, counts in scores.by_label.items()},
        "srl_predicate_f": scores.predicates.f / 100,
        "srl_roleset_acc": scores.roleset_accuracy / 100,
    }
    return found if scores.propositions else dict.fromkeys(found)


def _fractions(counts: Counts) -> dict[str, float]:
    return {"p": counts.p / 100, "r": counts.r / 100, "f": counts.f / 100}


def _by_character(doc: Doc) -> list[Proposition]:
    """Character offsets compare Docs whose tokens differ."""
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
