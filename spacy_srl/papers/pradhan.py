"""The tables of Pradhan et al. (2004)."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ..features import extract
from ..labeling.constituent_labeler import ConstituentLabeler
from ..model.training import untrained_model
from ..scoring import Counts
from ..syntax.parser import read_parser_folder
from ..util.bundled import BUNDLED
from ..util.progress import progress
from . import published
from .markdown import beside, prf, significant, table
from .material import Material
from .tasks import CLASSES, Bench, Split, both_tasks

BASELINE = "predicate path phrase_type position voice head_word subcategorization".split()
_TITLES = {
    1: "the baseline features, gold trees",
    6: "the best system, gold trees",
    7: "the best system, predicted trees",
    15: "the best system out of domain, predicted trees",
}


class PradhanTables:
    """Each public method gives one or more tables as Markdown."""

    def __init__(self, material: Material) -> None:
        self.material = material
        self.recipe = material.pradhan

    @cached_property
    def bench(self) -> Bench:
        train = self.material.gold("train")
        return Bench(
            untrained_model(train, self.recipe, read_parser_folder(BUNDLED / "parser")), train
        )

    @cached_property
    def test(self) -> Split:
        return self.bench.split(self.material.gold("test"))

    @cached_property
    def oracle_test(self) -> Split:
        return self.bench.split(self.material.gold("test"), oracle_senses=True)

    @cached_property
    def parsed_tests(self) -> dict[int, Split]:
        names = {7: "test", 15: "other"}
        return {
            number: self.bench.split(self.material.parsed(name))
            for number, name in names.items()
            if name in self.material.paths
        }

    def baseline(self) -> str:
        system = self.bench.system(BASELINE, BASELINE)
        scores = {name: both_tasks(system, self.test, name) for name in published.OVERLAPS}
        rows = [
            [
                f"`{name}`",
                *prf(scores[name], figures, significant(scores[name], scores["independent"])),
            ]
            for name, figures in published.OVERLAPS.items()
        ]
        overlaps = table("Table 2: disallowing overlaps", "Decoder, P, R, F1", rows)
        return "\n\n".join([*self._three_tasks(system, "independent", {1: self.test}), overlaps])

    def added_features(self) -> str:
        rows: list[list[str]] = []
        first: dict[str, Counts] = {}
        for added, accuracy, figures in progress(published.ADDED_FEATURES, "Table 4"):
            features = [*BASELINE, *added.split()]
            tests = {"": self.test}
            if added == "sense":
                tests = {", oracle": self.oracle_test, ", predicted": self.test}
            splits = list(tests.values())
            labeled = self.bench.classification(features, splits)
            found = self.bench.identification(features, splits) if figures else []
            first = first or {"labeled": labeled[0], "found": found[0]}
            for place, kind in enumerate(tests):
                star = significant(labeled[place], first["labeled"])
                row = [f"+ `{added}`{kind}" if added else "Baseline"]
                row.append(beside(labeled[place].p, None if place else accuracy, star))
                if figures:
                    star = significant(found[place], first["found"])
                    row += prf(found[place], () if place else figures, star)
                rows.append(row + [""] * (5 - len(row)))
        header = "Features, Class. accuracy, Id. P, Id. R, Id. F1"
        return table("Table 4: each feature added to the baseline", header, rows)

    def best_system(self) -> str:
        system = self.bench.system(self.recipe.identification, self.recipe.classification)
        core = {
            name: both_tasks(system, self.test, name, CLASSES["Core"])
            for name in published.SEQUENCES
        }
        rows = [
            [f"`{name}`", *prf(core[name], figures, significant(core[name], core["no_overlaps"]))]
            for name, figures in published.SEQUENCES.items()
        ]
        sequences = table("Table 5: sequence models, core arguments", "Decoder, P, R, F1", rows)
        others = {
            "Gold trees and oracle senses": self.oracle_test,
            "The bundled parser's trees": self.bench.split(
                self.material.parsed("test", bundled=True)
            ),
        }
        decoder = self.recipe.decoder
        rows = [[name, *prf(both_tasks(system, test, decoder))] for name, test in others.items()]
        extra = table("The best system in two more settings", "Both tasks, P, R, F1", rows)
        tasks = self._three_tasks(system, decoder, {6: self.test, **self.parsed_tests})
        return "\n\n".join([sequences, *tasks, extra])

    def left_out_features(self) -> str:
        choices = [
            (f"All but {name}", _without(self.recipe.classification, names), accuracy)
            for name, names, accuracy in published.LEFT_OUT
        ]
        choices += [(f"Only `{names}`", names.split(), a) for names, a in published.ALONE.items()]
        rows = [
            [name, beside(self.bench.classification(features, [self.test])[0].p, accuracy)]
            for name, features, accuracy in progress(choices, "Table 9")
        ]
        note = "Table 6 has the figure for all features."
        labeling = table("Table 9: features in classification", "Features, Accuracy", rows, note)
        rows = []
        for name, names, figures in published.LEFT_OUT_OF_IDENTIFICATION:
            features = _without(self.recipe.identification, names)
            rows.append(
                [
                    f"All but {name}",
                    *prf(self.bench.identification(features, [self.test])[0], figures),
                ]
            )
        finding = table("Table 10: features in identification", "Features, P, R, F1", rows, note)
        return f"{labeling}\n\n{finding}"

    def coverage(self) -> str:
        tests = [self.test, *([self.parsed_tests[15]] if 15 in self.parsed_tests else [])]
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

    def _three_tasks(
        self, system: ConstituentLabeler, decoder: str, tests: dict[int, Split]
    ) -> list[str]:
        rows: dict[int, list[list[str]]] = {number: [] for number in tests}
        splits = list(tests.values())
        for name, keep in CLASSES.items():
            found = self.bench.identification(system.recipe.identification, splits, keep)
            labeled = self.bench.classification(system.recipe.classification, splits, keep)
            for place, (number, test) in enumerate(tests.items()):
                finding, accuracy, both = published.THREE_TASKS[number][name]
                rows[number] += [
                    [f"{name}: identification", *prf(found[place], finding), ""],
                    [f"{name}: classification", "", "", "", beside(labeled[place].p, accuracy)],
                    [f"{name}: both", *prf(both_tasks(system, test, decoder, keep), both), ""],
                ]
        header = "Arguments and task, P, R, F1, Accuracy"
        return [table(f"Table {n}: {_TITLES[n]}", header, lines) for n, lines in rows.items()]


def _without(features: Sequence[str], names: str) -> list[str]:
    return [feature for feature in features if feature not in names.split()]


def _values(features: Sequence[str], split: Split) -> tuple[np.ndarray, np.ndarray]:
    """The first and last of one or two features as one number a node, and which are arguments."""
    symbols = np.concatenate([extract(features, batch).symbols for batch in split.batches])
    values = (symbols[:, 0].astype(np.uint64) << np.uint64(32)) | symbols[:, -1]
    return values, np.concatenate(split.arguments(bool))
