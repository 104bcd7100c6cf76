"""Scoring by the rules of `srl-eval.pl`, the scorer of the CoNLL-2005 shared task."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from itertools import zip_longest
from typing import Any, TypeVar

from .errors import SrlError
from .labels import has_sense, join_continuations, short_label, verb_roles
from .records import Proposition, Role

Item = TypeVar("Item")
# One sentence: for each predicate, its spans with `V` among them.
Targets = Mapping[Any, Sequence[Role]]


@dataclass(frozen=True)
class Counts:
    """Matches, false alarms and misses. Precision, recall and F1 are in percent."""

    correct: int = 0
    excess: int = 0
    missed: int = 0

    @property
    def p(self) -> float:
        """Precision."""
        return _percent(self.correct, self.correct + self.excess)

    @property
    def r(self) -> float:
        """Recall."""
        return _percent(self.correct, self.correct + self.missed)

    @property
    def f(self) -> float:
        """F1, their harmonic mean."""
        return 2 * self.p * self.r / (self.p + self.r) if self.correct else 0.0

    def __add__(self, other: Counts) -> Counts:
        return Counts(
            self.correct + other.correct, self.excess + other.excess, self.missed + other.missed
        )

    def to_dict(self) -> dict[str, float]:
        """The three counts, with `p`, `r` and `f`."""
        return {**asdict(self), "p": self.p, "r": self.r, "f": self.f}


@dataclass
class Scores:
    """`V` is scored apart, as `verb`, and is in neither `by_label` nor `overall`."""

    by_label: dict[str, Counts] = field(default_factory=dict)
    verb: Counts = Counts()
    predicates: Counts = Counts()
    sentences: int = 0
    perfect_propositions: int = 0
    # Among predicates that were found and have a gold roleset.
    rolesets_compared: int = 0
    rolesets_correct: int = 0

    @property
    def overall(self) -> Counts:
        """The sum over all labels but `V`."""
        return sum(self.by_label.values(), Counts())

    @property
    def propositions(self) -> int:
        """The number of gold propositions."""
        return self.predicates.correct + self.predicates.missed

    @property
    def perfect(self) -> float:
        """The percentage of gold propositions with no excess and no missed argument."""
        return _percent(self.perfect_propositions, self.propositions)

    @property
    def roleset_accuracy(self) -> float:
        """In percent."""
        return _percent(self.rolesets_correct, self.rolesets_compared)

    def to_dict(self) -> dict[str, Any]:
        """The scores as plain data for JSON."""
        return {
            "overall": self.overall.to_dict(),
            "by_label": {label: counts.to_dict() for label, counts in self.by_label.items()},
            "verb": self.verb.to_dict(),
            "predicates": self.predicates.to_dict(),
            "roleset_accuracy": self.roleset_accuracy if self.rolesets_compared else None,
            "sentences": self.sentences,
            "propositions": self.propositions,
            "perfect": self.perfect,
        }

    def table(self, *, short_labels: bool = False) -> str:
        """The table of `srl-eval.pl`. `short_labels` spells `ARG0` as `A0`, like its corpus."""
        rule = "-" * 60
        spell = short_label if short_labels else str
        by_label = {spell(label): counts for label, counts in self.by_label.items()}
        return "\n".join(
            [
                f"Number of Sentences    :      {self.sentences:6d}",
                f"Number of Propositions :      {self.propositions:6d}",
                f"Percentage of perfect props : {self.perfect:6.2f}",
                "",
                "              corr.  excess  missed    prec.    rec.      F1",
                rule,
                _row("Overall", self.overall),
                "-" * 10,
                *(_row(label, by_label[label]) for label in sorted(by_label)),
                rule,
                _row("V", self.verb),
                rule,
            ]
        )


def score_propositions(
    gold: Iterable[Sequence[Proposition]],
    predicted: Iterable[Sequence[Proposition]],
    *,
    end_to_end: bool = False,
) -> Scores:
    """Score one sequence of propositions a sentence. Predicates are matched by position.

    An argument is correct if its label and all its pieces match. A missed predicate's
    arguments are all missed. An extra predicate's count as excess only if `end_to_end`.
    """
    senses: Counter[bool] = Counter()

    def targets() -> Iterator[tuple[Targets, Targets]]:
        for wanted, found in _paired(gold, predicted):
            rolesets = {each.predicate: each.roleset for each in found}
            senses.update(
                each.roleset == rolesets[each.predicate]
                for each in wanted
                if each.predicate in rolesets and has_sense(each)
            )
            yield targets_of(wanted), targets_of(found)

    scores = score_targets(targets(), end_to_end=end_to_end)
    scores.rolesets_compared, scores.rolesets_correct = senses.total(), senses[True]
    return scores


def score_targets(
    sentences: Iterable[tuple[Targets, Targets]], *, end_to_end: bool = False
) -> Scores:
    """Score pairs of gold and predicted sentences, whose predicates are matched by key."""
    scores = Scores()
    tallies: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for gold, predicted in sentences:
        scores.sentences += 1
        extra = predicted.keys() - gold.keys()
        found = len(predicted) - len(extra)
        scores.predicates += Counts(found, len(extra), len(gold) - found)
        for target in (*gold, *extra) if end_to_end else gold:
            wanted, given = _arguments(gold, target), _arguments(predicted, target)
            excess, missed = given - wanted, wanted - given
            outcomes = {"correct": wanted & given, "excess": excess, "missed": missed}
            for outcome, arguments in outcomes.items():
                for label, _ in arguments.elements():
                    tallies[label][outcome] += 1
            if target in gold and all(label == "V" for label, _ in (*excess, *missed)):
                scores.perfect_propositions += 1
    scores.verb = Counts(**tallies.pop("V", Counter()))
    scores.by_label = {label: Counts(**tallies[label]) for label in sorted(tallies)}
    return scores


def targets_of(propositions: Sequence[Proposition]) -> Targets:
    """One sentence's propositions, as `score_targets` takes them."""
    return {each.predicate: (*each.roles, *verb_roles(each)) for each in propositions}


def _arguments(sentence: Targets, target: Hashable) -> Counter[tuple[str, Hashable]]:
    wholes = join_continuations(sentence.get(target, ()))
    return Counter((whole.label, whole.spans) for whole in wholes)


def _paired(gold: Iterable[Item], predicted: Iterable[Item]) -> Iterator[tuple[Item, Item]]:
    for count, (wanted, found) in enumerate(zip_longest(gold, predicted)):
        if wanted is None or found is None:
            shorter = "gold" if wanted is None else "predicted"
            raise SrlError(f"the {shorter} side ends after {count} sentences, before the other")
        yield wanted, found


def _percent(part: int, whole: int) -> float:
    return 100 * part / whole if whole else 0.0


def _row(label: str, counts: Counts) -> str:
    return (
        f"{label:>10}   {counts.correct:6d}  {counts.excess:6d}  {counts.missed:6d}"
        f"   {counts.p:6.2f}  {counts.r:6.2f}  {counts.f:6.2f}"
    )
