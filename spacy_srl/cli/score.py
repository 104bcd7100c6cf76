"""`spacy-srl score`: compare two labelled files, as `srl-eval.pl` does."""

from __future__ import annotations

import json
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path
from typing import Annotated, NamedTuple

import typer

from ..corpus import Report, read_corpus
from ..corpus.columns import find_targets, parse_roles, read_blocks
from ..corpus.conll import has_positions, split_at_targets
from ..corpus.formats import COLUMN_FORMATS, detect_format
from ..corpus.report import counted
from ..corpus.sources import read_lines
from ..errors import InputError, located
from ..scoring import Targets, score_targets, targets_of


class SentenceTargets(NamedTuple):
    """A sentence as the scorer needs it. Only CoNLL-2005 files give a line and lemmas."""

    line: int | None
    length: int
    targets: Targets
    lemmas: dict[int, str]


def run(
    gold: Annotated[Path, typer.Argument(help="CoNLL-2005 props, or any other corpus format.")],
    predicted: Annotated[Path, typer.Argument(help="The same sentences, as a system labelled.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, not a table.")] = False,
    end_to_end: Annotated[
        bool, typer.Option("--end-to-end", help="Count extra predicates' arguments as excess.")
    ] = False,
) -> None:
    """Score predicted roles against gold ones, by the rules of CoNLL-2005."""
    report = Report()
    scores = score_targets(_aligned(gold, predicted, report), end_to_end=end_to_end)
    if not scores.sentences:
        raise InputError(gold, None, "gives no sentences")
    notes = report.lines()
    if scores.predicates.excess and not end_to_end:
        notes.append(
            f"Ignored {counted(scores.predicates.excess, 'predicate')} that the gold lacks"
        )
    for note in notes:
        typer.echo(note, err=True)
    typer.echo(
        json.dumps(scores.to_dict(), indent=2) if as_json else scores.table(short_labels=True)
    )


def _aligned(gold: Path, predicted: Path, report: Report) -> Iterator[tuple[Targets, Targets]]:
    pairs = zip_longest(_read(gold, report), _read(predicted, report))
    for number, (wanted, found) in enumerate(pairs, 1):
        if wanted is None or found is None:
            short, long = (gold, predicted) if wanted is None else (predicted, gold)
            cause = f"ends after {counted(number - 1, 'sentence')}, and {long} has more"
            raise InputError(short, None, cause)
        if wanted.length != found.length:
            cause = f"sentence {number} has {found.length} words, but {wanted.length} in {gold}"
            raise InputError(predicted, found.line, cause)
        targets = dict(found.targets)
        for row, lemma in found.lemmas.items():
            if wanted.lemmas.get(row, lemma) != lemma:
                reason = "its lemma is not the gold one, so its arguments count as missed"
                report.drop("predicate", reason, f"{predicted}, line {(found.line or 0) + row}")
                del targets[row]
        yield wanted.targets, targets


def _read(path: Path, report: Report) -> Iterator[SentenceTargets]:
    if not _is_conll2005(path):
        for sentence in read_corpus(path, report):
            yield SentenceTargets(None, len(sentence.words), targets_of(sentence.propositions), {})
        return
    for block in read_blocks(path, read_lines(path)):
        with located(path, block.line):
            _, marks, columns = split_at_targets(block)
            rows = find_targets(marks, len(columns))
            targets = {row: parse_roles(column) for row, column in zip(rows, columns, strict=True)}
        yield SentenceTargets(block.line, len(marks), targets, {row: marks[row] for row in rows})


def _is_conll2005(path: Path) -> bool:
    if not path.is_file() or detect_format(path) not in COLUMN_FORMATS:
        return False
    first = next(read_blocks(path, read_lines(path)), None)
    return first is None or not has_positions(first)
