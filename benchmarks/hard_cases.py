"""The share of hard cases that a model gets right: `python -m benchmarks.hard_cases FILE`.

`## kind` opens a group of cases, one a line. {word} is the predicate, [LABEL text] an argument that
it must have, and \\n a line break. Other arguments are free, and so is punctuation at a span's
edge. After ` # ` come more checks: `no=LABEL`, `lemma=WORD`, `negated=yes` or `negated=no`.
"""

from __future__ import annotations

import re
import string
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import typer
from spacy.language import Language

from spacy_srl.pipeline.loading import load_pipeline

_MARK = re.compile(r"\[(?P<label>(?:[RC]-)?ARG[\w-]+) (?P<text>[^\]]*)\]|\{(?P<word>[^}]*)\}")
_CHECKS = re.compile(r" # (\w+=\S+(?: \w+=\S+)*)$")


class Case(NamedTuple):
    kind: str
    text: str
    # The predicate's characters.
    predicate: range
    arguments: set[tuple[str, str]]
    checks: dict[str, str]


def read_cases(path: Path) -> Iterator[Case]:
    kind = None
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith("## "):
            kind = line.removeprefix("## ")
        elif line and kind:
            marked, *checks = _CHECKS.split(line.replace("\\n", "\n"))
            marks = list(_MARK.finditer(marked))
            predicate = next(mark for mark in marks if mark["word"])
            start = len(_unmarked(marked[: predicate.start()]))
            yield Case(
                kind,
                _unmarked(marked),
                range(start, start + len(predicate["word"])),
                {(mark["label"], _bare(mark["text"])) for mark in marks if mark["label"]},
                dict(check.split("=") for check in " ".join(checks).split()),
            )


def is_right(nlp: Language, case: Case) -> bool:
    frames = [frame for frame in nlp(case.text)._.srl if frame.predicate.idx in case.predicate]
    if len(frames) != 1:
        return False
    (frame,) = frames
    found = {(each.label.removesuffix("-DSP"), _bare(each.text)) for each in frame.arguments}
    facts = {
        "lemma": re.sub("[-_ ]", "", frame.lemma),
        "negated": "yes" if frame.is_negated else "no",
    }
    return (
        case.arguments <= found
        and case.checks.get("no") not in {label for label, _ in found}
        and all(case.checks.get(name, fact) == fact for name, fact in facts.items())
    )


def _unmarked(text: str) -> str:
    return _MARK.sub(lambda mark: mark["text"] or mark["word"], text)


def _bare(text: str) -> str:
    return " ".join(text.split()).strip(f"{string.punctuation} “”")


def main(cases: Path, model: Path | None = None) -> None:
    nlp = load_pipeline(model)
    results = defaultdict(list)
    for case in read_cases(cases):
        results[case.kind].append(is_right(nlp, case))
    results["all"] = [result for kind in results.values() for result in kind]
    for kind, found in results.items():
        print(f"{sum(found):4}/{len(found):<4}{sum(found) / len(found):5.0%}  {kind}")


if __name__ == "__main__":
    typer.run(main)
