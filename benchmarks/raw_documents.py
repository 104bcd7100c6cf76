"""What raw text costs: `python -m benchmarks.raw_documents corpus assets/UD_English-EWT.tar.gz`.

Each document of the English Web Treebank is labeled as it was typed, with its sentences joined by
a space and its paragraphs by a blank line. Everything is matched by character offsets.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated, NamedTuple

import typer
from spacy.language import Language

from spacy_srl.corpus import read_corpus
from spacy_srl.model.evaluation import evaluate
from spacy_srl.pipeline.loading import labeler_of, load_pipeline
from spacy_srl.pipeline.scorer import by_character
from spacy_srl.records import Proposition, Role, Sentence
from spacy_srl.scoring import Counts, score_propositions
from spacy_srl.text.training.ewt import Paragraph, read_documents, text_of


class Document(NamedTuple):
    """A text, where its sentences lie, and those that PropBank labeled, with their propositions."""

    text: str
    sentences: list[range]
    labeled: list[range]
    propositions: list[Proposition]


def main(
    corpus: Annotated[Path, typer.Argument(help="The folder of train, dev and test.spacy.")],
    archive: Annotated[Path, typer.Argument(help="UD_English-EWT.tar.gz")],
    split: str = "test",
    model: Path | None = None,
) -> None:
    """Print the F1 from raw documents, beside that from gold tokens and sentences."""
    nlp = load_pipeline(model)
    gold = list(read_corpus(corpus / f"{split}.spacy"))
    roles, sentences = score_documents(nlp, list(documents(archive, split, gold)))
    given = evaluate(labeler_of(nlp).srl_model, gold, end_to_end=True).overall
    print(f"Gold tokens and sentences: F1 {given.f:.2f}")
    print(f"Raw documents: F1 {roles.f:.2f}, which loses {given.f - roles.f:.2f}")
    print(f"Their sentences: P {sentences.p:.1f}, R {sentences.r:.1f}, F1 {sentences.f:.1f}")


def documents(archive: Path, split: str, gold: Iterable[Sentence]) -> Iterator[Document]:
    """The split's documents that have any of the gold sentences."""
    labeled = defaultdict(list)
    for sentence in gold:
        labeled[sentence.document].append(sentence)
    for name, paragraphs in read_documents(archive)[split].items():
        if name in labeled:
            yield _document(paragraphs, labeled[name])


def score_documents(nlp: Language, documents: list[Document]) -> tuple[Counts, Counts]:
    """The counts of arguments, and of sentences with both ends right."""
    predicted, sentences = [], Counts()
    for document, doc in zip(documents, nlp.pipe(each.text for each in documents), strict=True):
        predicted.append(
            [p for p in by_character(doc) if any(p.predicate in each for each in document.labeled)]
        )
        wanted = set(document.sentences)
        found = {range(s.start_char, s.start_char + len(s.text.rstrip())) for s in doc.sents}
        sentences += Counts(len(wanted & found), len(found - wanted), len(wanted - found))
    gold = (document.propositions for document in documents)
    return score_propositions(gold, predicted, end_to_end=True).overall, sentences


def _document(paragraphs: list[Paragraph], gold: list[Sentence]) -> Document:
    text, sentences, labeled, propositions = "", [], [], []
    waiting = gold[::-1]
    for paragraph in paragraphs:
        for number, typed in enumerate(map(text_of, paragraph)):
            text += (" " if number else "\n\n") if text else ""
            sentences.append(range(len(text), len(text) + len(typed)))
            # The corpus lacks the few sentences whose tokens its two sources disagree on.
            if waiting and _letters(typed) == _letters("".join(waiting[-1].words)):
                labeled.append(sentences[-1])
                propositions += _with_offsets(waiting.pop(), typed, len(text))
            text += typed
    if waiting:
        raise ValueError(f"{waiting[-1].document} lacks the sentence {waiting[-1].words}")
    return Document(text, sentences, labeled, propositions)


def _letters(text: str) -> str:
    return "".join(text.split())


def _with_offsets(sentence: Sentence, typed: str, origin: int) -> list[Proposition]:
    starts, ends = [], [origin]
    for word in sentence.words:
        starts.append(origin + typed.index(word.split()[0], ends[-1] - origin))
        ends.append(starts[-1] + len(word))
    return [
        Proposition(
            starts[each.predicate],
            each.roleset,
            tuple(Role(role.label, starts[role.start], ends[role.end]) for role in each.roles),
        )
        for each in sentence.propositions
    ]


if __name__ == "__main__":
    typer.run(main)
