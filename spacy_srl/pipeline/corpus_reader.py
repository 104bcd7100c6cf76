"""A corpus reader for `spacy train`. The stock one retokenizes, and can drop user data."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..corpus.formats import read_corpus
from ..corpus.report import Report
from ..errors import SrlError


def create_reader(
    path: Path | None, treebank: Path | None = None
) -> Callable[[Language], Iterator[Example]]:
    """Read any supported file or folder as Examples with gold tokens and sentence starts."""
    return partial(_examples, path, treebank)


def _examples(path: Path | None, treebank: Path | None, nlp: Language) -> Iterator[Example]:
    from ..corpus.docbin import sentences_to_docs

    if path is None:
        raise SrlError("the corpus has no path: set --paths.train and --paths.dev")
    report = Report()
    for reference in sentences_to_docs(nlp.vocab, read_corpus(path, report, treebank=treebank)):
        predicted = Doc(
            nlp.vocab,
            [token.text for token in reference],
            [bool(token.whitespace_) for token in reference],
            sent_starts=[token.is_sent_start for token in reference],
        )
        yield Example(predicted, reference)
    for line in report.lines():
        warnings.warn(line, stacklevel=2)
