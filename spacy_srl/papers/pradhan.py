"""The tables of Pradhan et al. (2004)."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from ..features import extract
from ..scoring import Counts
from ..util.progress import progress
from . import published
from .markdown import beside, prf, significant, table
from .material import Material
from .tasks import CLASSES, Bench, Split, System

BASELINE = "predicate path phrase_type position voice head_word subcategorization".split()
_ADDED_FEATURES_HEADER = "Features, Class. accuracy, Id. P, Id. R, Id. F1"
_SYMBOL_BITS = np.uint64(32)


class PradhanTables:
    """Each public method gives one or more tables as Markdown. They share what they fit."""

    def __init__(self, material: Material) -> None:
        self.material = material
        self.recipe = material.pradhan

    @cached_property
    def bench(self) -> Bench:
        """The training set."""
        return Bench(self.material.groundwork("train"))

    @cached_property
    def test(self) -> Split:
        """The test set, on gold trees."""
        return self.bench.split(self.material.gold("test"))

    @cached_property
    def _oracle_test(self) -> Split:
        return self.bench.split(self.material.gold("test"), oracle_senses=True)

    @cached_property
    def _out_of_domain(self) -> Split | None:
        if "other" not in self.material.corpora:
            return None
        return self.bench.split(self.material.parsed("other"))

    @cached_property
    def _baseline(self) -> System:
        return System(self.bench, BASELINE)

    @cached_property
    def _baseline_found(self) -> Counts:
        return self._baseline.identification(self.test)

    @cached_property
    def _baseline_labeled(self) -> Counts:
        return self._baseline.classification(self.test)

    @cached_property
    def _best(self) -> System:
        return System(self.bench, self.recipe.classification, self.recipe.identification)

    def baseline(self) -> str:
        """Tables 1 and 2."""
        tasks = _three_tasks(published.BASELINE, self._baseline, self.test, "independent")
        title = "Table 2: disallowing overlaps"
        return f"{tasks}\n\n{self._decoders(title, self._baseline, published.OVERLAPS, 'All')}"

    def added_features(self) -> str:
        """Table 4."""
        rows = []
        for added, accuracy, figures in progress(published.ADDED_FEATURES, "Table 4"):
            name = f"+ `{added}`" if added else "Baseline"
            system = System(self.bench, [*BASELINE, *added.split()]) if added else self._baseline
            if added == "sense":
                oracle = self._gains(system, self._oracle_test, accuracy, figures)
                rows.append([f"{name}, oracle", *oracle])
                rows.append([f"{name}, predicted", *self._gains(system, self.test, None, ())])
            else:
                rows.append([name, *self._gains(system, self.test, accuracy, figures)])
        return table("Table 4: each feature added to the baseline", _ADDED_FEATURES_HEADER, rows)

    def best_on_gold_trees(self) -> str:
        """Tables 5 and 6."""
        decoder = self.recipe.decoder
        title = "Table 5: sequence models, core arguments"
        oracle = ["Gold trees", *prf(self._best.both_tasks(self._oracle_test, decoder))]
        return "\n\n".join(
            [
                self._decoders(title, self._best, published.SEQUENCES, "Core"),
                _three_tasks(published.GOLD_TREES, self._best, self.test, decoder),
                table("The best system with oracle senses", "Both tasks, P, R, F1", [oracle]),
            ]
        )

    def best_on_predicted_trees(self) -> str:
        """Tables 7 and 15."""
        tests = [(published.PREDICTED_TREES, self.bench.split(self.material.parsed("test")))]
        if self._out_of_domain:
            tests.append((published.OUT_OF_DOMAIN, self._out_of_domain))
        return "\n\n".join(
            _three_tasks(paper, self._best, test, self.recipe.decoder) for paper, test in tests
        )

    def left_out_features(self) -> str:
        """Tables 9 and 10."""
        choices = [
            (f"All but {name}", _without(self.recipe.classification, names), accuracy)
            for name, names, accuracy in published.LEFT_OUT
        ]
        choices += [(f"Only `{names}`", names.split(), a) for names, a in published.ALONE.items()]
        rows = [
            [name, beside(System(self.bench, features).classification(self.test).p, accuracy)]
            for name, features, accuracy in progress(choices, "Table 9")
        ]
        note = "Table 6 has the figure for all features."
        labeling = table("Table 9: features in classification", "Features, Accuracy", rows, note)
        rows = []
        for name, names, figures in published.LEFT_OUT_OF_IDENTIFICATION:
            system = System(self.bench, _without(self.recipe.identification, names))
            rows.append([f"All but {name}", *prf(system.identification(self.test), figures)])
        finding = table("Table 10: features in identification", "Features, P, R, F1", rows, note)
        return f"{labeling}\n\n{finding}"

    def coverage(self) -> str:
        """Tables 16 and 17."""
        tests = [self.test, self._out_of_domain] if self._out_of_domain else [self.test]
        rows = []
        for names, figures in published.COVERAGE.items():
            values, is_argument = _values(names.split(), self.bench.train)
            seen = np.unique(values[is_argument])
            shares = []
            for test in tests:
                values, is_argument = _values(names.split(), test)
                covered = np.isin(values, seen)
                shares += [100 * covered[part].mean() for part in (is_argument, ~is_argument)]
            rows.append([f"`{names}`", *map(beside, shares, figures)])
        header = ["Features, Test: arguments, other nodes", "Out of domain: arguments, other nodes"]
        note = "The share of nodes whose feature values were seen on an argument in training."
        return table(
            "Tables 16 and 17: feature coverage", ", ".join(header[: len(tests)]), rows, note
        )

    def _decoders(
        self, title: str, system: System, paper: Mapping[str, published.Triple], arguments: str
    ) -> str:
        scores = {name: system.both_tasks(self.test, name, CLASSES[arguments]) for name in paper}
        first = next(iter(scores.values()))
        rows = [
            [f"`{name}`", *prf(counts, paper[name], significant(counts, first))]
            for name, counts in scores.items()
        ]
        return table(title, "Decoder, P, R, F1", rows)

    def _gains(
        self, system: System, test: Split, accuracy: float | None, figures: Sequence[float] | None
    ) -> list[str]:
        """A row of table 4. `figures` is None for a feature that only classification uses."""
        labeled = system.classification(test)
        star = significant(labeled, self._baseline_labeled)
        cell = beside(labeled.p, accuracy, star)
        if figures is None:
            return [cell, "", "", ""]
        found = system.identification(test)
        star = significant(found, self._baseline_found)
        return [cell, *prf(found, figures, star)]


def _three_tasks(paper: published.ThreeTasks, system: System, test: Split, decoder: str) -> str:
    rows = []
    for name, keep in CLASSES.items():
        finding, accuracy, both = paper.by_class[name]
        labeled = system.classification(test, keep)
        rows += [
            [f"{name}: identification", *prf(system.identification(test, keep), finding), ""],
            [f"{name}: classification", "", "", "", beside(labeled.p, accuracy)],
            [f"{name}: both", *prf(system.both_tasks(test, decoder, keep), both), ""],
        ]
    return table(paper.title, "Arguments and task, P, R, F1, Accuracy", rows)


def _without(features: Sequence[str], names: str) -> list[str]:
    return [feature for feature in features if feature not in names.split()]


def _values(features: Sequence[str], split: Split) -> tuple[np.ndarray, np.ndarray]:
    """The first and last of one or two features as one number a node, and which are arguments."""
    symbols = np.concatenate([extract(features, batch).symbols for batch in split.batches])
    values = (symbols[:, 0].astype(np.uint64) << _SYMBOL_BITS) | symbols[:, -1]
    return values, np.concatenate(split.arguments(bool))
