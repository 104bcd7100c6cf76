"""Model-labelled frames for sentences of public texts, which are stored without their words.

A file of them is a JSON Lines corpus whose every letter is MASK. Each sentence's `document` says
where its letters start among its source's, which leave out white space, and gives their checksum.
"""

from __future__ import annotations

import csv
import io
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import accumulate, pairwise
from pathlib import Path
from zipfile import ZipFile
from zlib import crc32

from ..corpus import read_corpus
from ..corpus.sources import read_archive
from ..errors import InputError, SrlError
from ..records import Sentence
from ..text.normalize import normalize

MASK = "_"


def _files(pattern: str, archive: Path) -> list[bytes]:
    members = read_archive(archive, lambda name: name.match(pattern))
    return [content for _, content in sorted(members)]


def _texts(pattern: str, archive: Path) -> Iterator[str]:
    return (content.decode() for content in _files(pattern, archive))


def _qanom_sentences(archive: Path) -> Iterator[str]:
    for content in _files("qanom_dataset.zip", archive):
        with ZipFile(io.BytesIO(content)) as tables:
            for split in ("train", "dev", "test"):
                rows = csv.DictReader(io.StringIO(tables.read(f"annot.{split}.csv").decode()))
                yield from dict.fromkeys(row["sentence"] for row in rows)


# How to get the texts from each repository's archive.
SOURCES: dict[str, Callable[[Path], Iterator[str]]] = {
    "OneStopEnglishCorpus": partial(_texts, "Adv-Txt/*.txt"),
    "QANom": _qanom_sentences,
    "site-policy": partial(_texts, "Policies/*/*.md"),
}


def letters_of(texts: Iterable[str]) -> str:
    """The normalized texts without white space, so that no tokenizer has a say."""
    return "".join(
        part for text in texts for run in text.split() for part in normalize(run).split()
    )


def masked(sentence: Sentence, letters: str) -> Sentence:
    """A sentence that lies in `letters`, as it is stored."""
    own = "".join(sentence.words)
    place = f"{letters.index(own)} {crc32(own.encode())}"
    return replace(sentence, words=[MASK * len(word) for word in sentence.words], document=place)


def unmasked_sentences(labels: Path, archives: Path) -> Iterator[Sentence]:
    """The sentences of each NAME.jsonl.gz in `labels`, with the words of its NAME.tar.gz."""
    for name, read_texts in SOURCES.items():
        path, archive = labels / f"{name}.jsonl.gz", archives / f"{name}.tar.gz"
        if not archive.is_file():
            raise SrlError(f"{archive} is missing: run `spacy project assets --extra`")
        letters = letters_of(read_texts(archive))
        for line, sentence in enumerate(read_corpus(path), 1):
            start, checksum = map(int, sentence.document.split())
            edges = accumulate(map(len, sentence.words), initial=start)
            words = [letters[first:end] for first, end in pairwise(edges)]
            if crc32("".join(words).encode()) != checksum:
                cause = f"{archive} has other words here; download the commit in project.yml"
                raise InputError(path, line, cause)
            yield replace(sentence, words=words, document=name)
