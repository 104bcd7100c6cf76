"""Sentences as spaCy Docs with gold annotation, and DocBin files of them."""

from __future__ import annotations

import zlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, groupby
from pathlib import Path
from typing import Any

from spacy.tokens import Doc, DocBin, Span
from spacy.vocab import Vocab

from ..doc.storage import load_propositions, store_propositions
from ..errors import InputError, Malformed, SrlError
from ..records import Bracket, Proposition, Sentence, Tree
from ..util.files import replacing
from .report import Report
from .splitting import split_sentence

# doc.user_data[KEY] = (VERSION, document, ((start, checksum, has_spaces, tree), ...))
KEY = "spacy_srl.sentences"
VERSION = 1
MAX_DOC_WORDS = 5_000
MAX_UNPACKED_BYTES = 2_000_000_000
_UNPACKING_STEP = 65_536
# What spaCy, msgpack and zlib raise on bytes that they didn't write.
_DAMAGE = (ValueError, LookupError, TypeError, AttributeError, OverflowError, zlib.error)
_DAMAGED = "not a DocBin, or a damaged one"
_ATTRIBUTES = ("SENT_START", "TAG", "LEMMA", "ENT_IOB", "ENT_TYPE")


def sentences_to_doc(vocab: Vocab, sentences: Iterable[Sentence]) -> Doc:
    """One Doc with the sentences' tokens, boundaries, tags, lemmas, entities, trees and frames."""
    sentences = [sentence for sentence in sentences if sentence.words]
    words: list[str] = []
    spaces: list[bool] = []
    firsts: list[Any] = []
    tags: list[str] = []
    lemmas: list[str] = []
    entities: list[Any] = []
    propositions: list[Proposition] = []
    stored = []
    for sentence in sentences:
        start, length, tree = len(words), len(sentence.words), sentence.tree
        words += sentence.words
        spaces += sentence.spaces or [True] * length
        firsts += [True] + [False] * (length - 1)
        tags += tree.tags if tree else [""] * length
        lemmas += sentence.lemmas or [""] * length
        entities += [None] * length if sentence.entities is None else sentence.entities
        propositions += (proposition.shifted(start) for proposition in sentence.propositions)
        plain = None if tree is None else (list(tree.tags), [[*each] for each in tree.brackets])
        stored.append((start, _checksum(sentence.words), sentence.spaces is not None, plain))
    doc = Doc(vocab, words, spaces, tags=tags, lemmas=lemmas, sent_starts=firsts)
    if any(entity is not None for entity in entities):
        _set_entities(doc, entities, firsts)
    store_propositions(doc, propositions)
    doc.user_data[KEY] = (VERSION, sentences[0].document if sentences else "", tuple(stored))
    return doc


def gold_sentences(doc: Doc, report: Report | None = None) -> list[Sentence]:
    """The sentences of any Doc, with its frames, and with trees where it still has their words.

    Sentences that a proposition reaches across are given as one.
    """
    report = report or Report()
    version, *content = doc.user_data.get(KEY, (VERSION, "", ()))
    if version != VERSION:
        raise SrlError(
            f"the trees are stored in format {version}, but this spacy_srl reads format "
            f"{VERSION}: upgrade spacy_srl, or convert the corpus again"
        )
    document, stored = content
    whole = Sentence(
        [token.text for token in doc],
        [bool(token.whitespace_) for token in doc],
        load_propositions(doc),
        lemmas=[token.lemma_ for token in doc] if doc.has_annotation("LEMMA") else None,
        entities=[token.ent_type_ for token in doc] if doc.has_annotation("ENT_IOB") else None,
        document=document,
    )
    sentences = split_sentence(whole, (token.i for token in doc if token.is_sent_start))
    stored_at = {start: rest for start, *rest in stored}
    start = 0
    for sentence in sentences:
        checksum, has_spaces, tree = stored_at.get(start, (None, True, None))
        if checksum == _checksum(sentence.words):
            del stored_at[start]
            sentence.tree = tree and _load_tree(tree, len(sentence.words))
            sentence.spaces = sentence.spaces if has_spaces else None
        if sentence.lemmas and not any(sentence.lemmas):
            sentence.lemmas = None
        if not doc[start].ent_iob and not any(sentence.entities or ()):
            sentence.entities = None
        start += len(sentence.words)
    lost = sum(tree is not None for _, _, tree in stored_at.values())
    report.drop("tree", "the Doc's tokens or sentences have changed", document, lost)
    return sentences


def sentences_to_docs(vocab: Vocab, sentences: Iterable[Sentence]) -> Iterator[Doc]:
    """One Doc a document, or several for a long one. A sentence with no document stands alone."""
    group: list[Sentence] = []
    words = 0
    for sentence in sentences:
        words += len(sentence.words)
        if group and (
            not sentence.document or sentence.document != group[0].document or words > MAX_DOC_WORDS
        ):
            yield sentences_to_doc(vocab, group)
            group, words = [], len(sentence.words)
        group.append(sentence)
    if group:
        yield sentences_to_doc(vocab, group)


def write_docbin(sentences: Iterable[Sentence], path: Path) -> None:
    """Write the Docs of `sentences_to_docs`, with their user data."""
    docs = sentences_to_docs(Vocab(), sentences)
    docbin = DocBin(_ATTRIBUTES, store_user_data=True, docs=docs)
    with replacing(path) as draft:
        docbin.to_disk(draft)


def read_docbin(path: Path, report: Report | None = None) -> Iterator[Sentence]:
    """Yield the sentences of a DocBin that was saved with its user data."""
    try:
        for doc in unpack_docs(path.read_bytes(), needs_user_data=True):
            yield from gold_sentences(doc, report)
    except (Malformed, SrlError) as error:
        raise InputError(path, None, str(error)) from None
    except _DAMAGE:
        raise InputError(path, None, _DAMAGED) from None


def unpack_docs(content: bytes, *, needs_user_data: bool = False) -> Iterator[Doc]:
    """Yield the Docs of a DocBin's bytes. Raises Malformed if it is damaged or too large."""
    try:
        _check_size(content)
        docbin = DocBin().from_bytes(content)
        if needs_user_data and len(docbin) and not any(docbin.user_data):
            raise SrlError("holds no frames: save it with DocBin(store_user_data=True)")
        yield from docbin.get_docs(Vocab())
    except SrlError as error:
        raise Malformed(str(error)) from None
    except _DAMAGE:
        raise Malformed(_DAMAGED) from None


def _check_size(content: bytes) -> None:
    """Refuse a DocBin that would fill the memory, without keeping what it unpacks to."""
    unpacker, size = zlib.decompressobj(), 0
    for start in range(0, len(content), _UNPACKING_STEP):
        size += len(unpacker.decompress(content[start : start + _UNPACKING_STEP]))
        if size > MAX_UNPACKED_BYTES:
            raise SrlError(f"unpacks to over {MAX_UNPACKED_BYTES:,} bytes: use a folder of DocBins")


def _load_tree(stored: Any, length: int) -> Tree:
    tags, phrases = stored
    brackets = tuple(Bracket(str(label), int(start), int(end)) for label, start, end in phrases)
    tree = Tree(tuple(map(str, tags)), brackets)
    if len(tree.tags) != length or not all(0 <= a < b <= length for _, a, b in tree.brackets):
        raise SrlError("a stored tree is damaged: convert the corpus again")
    return tree


def _checksum(words: Sequence[str]) -> int:
    return zlib.crc32("\0".join(words).encode())


def _set_entities(doc: Doc, types: Sequence[str | None], firsts: Sequence[bool]) -> None:
    entities, outside = [], []
    start = 0
    for (label, _), run in groupby(zip(types, accumulate(firsts), strict=True)):
        end = start + len(list(run))
        if label:
            entities.append(Span(doc, start, end, label))
        elif label is not None:
            outside.append(doc[start:end])
        start = end
    doc.set_ents(entities, outside=outside, default="missing")
