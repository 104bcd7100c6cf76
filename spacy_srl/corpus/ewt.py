"""The English Web Treebank, from PropBank's skeletons and Universal Dependencies' words."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path, PurePosixPath

from ..errors import InputError
from ..records import Sentence
from .conll import read_skeleton
from .foreign import CONLLU_COLUMNS
from .report import Report
from .sources import NumberedLines, read_archive

SPLITS = ("train", "dev", "test")
_SPLIT_OF_LIST = {f"ewt.{split}.txt": split for split in SPLITS}


def read_ewt(
    propbank_archive: Path, ud_archive: Path, report: Report | None = None
) -> dict[str, list[Sentence]]:
    """Join the two GitHub archives into the train, dev and test sentences.

    Documents are matched by name and sentences by position. Where the counts of
    sentences or of tokens differ, the document or the sentence is dropped.
    """
    report = report or Report()
    skeletons: dict[str, list[Sentence]] = {}
    listed: dict[str, list[str]] = {}
    for name, content in read_archive(propbank_archive, _is_propbank_file):
        source = f"{propbank_archive}:{name}"
        lines = _lines(source, content)
        if name.name in _SPLIT_OF_LIST:
            names = [_document(line.strip()) for _, line in lines if line.strip()]
            listed[_SPLIT_OF_LIST[name.name]] = list(dict.fromkeys(names))
        else:
            skeletons[_document(name.name)] = [
                each for _, _, each in read_skeleton(source, lines, report)
            ]
    if not skeletons or len(listed) < len(SPLITS):
        raise InputError(propbank_archive, None, "lacks EWT's skeletons or its split lists")

    texts = {}
    for name, content in read_archive(ud_archive, _is_ud_file):
        source = f"{ud_archive}:{name}"
        texts[_document(name.name)] = list(_ud_sentences(source, _lines(source, content)))
    if not texts:
        raise InputError(ud_archive, None, "lacks the files of not-to-release/sources")

    for document in sorted(texts.keys() - skeletons.keys()):
        report.drop("document", "PropBank has no skeleton for it", document)
    for document in sorted(skeletons.keys() - texts.keys()):
        report.drop("document", "Universal Dependencies has no words for it", document)
    matched = skeletons.keys() & texts.keys()
    for document in sorted(matched.difference(*listed.values())):
        report.drop("document", "it is in no split", document)
    return {
        split: [
            sentence
            for document in listed[split]
            if document in matched
            for sentence in _join(document, skeletons[document], texts[document], report)
        ]
        for split in SPLITS
    }


def _is_propbank_file(name: PurePosixPath) -> bool:
    if name.suffix == ".gold_skel":
        return "/data/google/ewt/" in f"/{name}"
    return name.name in _SPLIT_OF_LIST and name.parent.name == "evaluation"


def _is_ud_file(name: PurePosixPath) -> bool:
    return name.suffix == ".conllu" and "/not-to-release/sources/" in f"/{name}"


def _document(name: str) -> str:
    name = name.rpartition("/")[2]
    return name.removesuffix(".conllu").removesuffix(".gold_skel").removesuffix(".xml")


def _lines(source: str, content: bytes) -> NumberedLines:
    try:
        return enumerate(content.decode("utf-8-sig").split("\n"), 1)
    except UnicodeDecodeError:
        raise InputError(source, None, "not UTF-8 text") from None


def _ud_sentences(source: str, lines: NumberedLines) -> Iterator[Sentence]:
    """The words, spaces and lemmas of a CoNLL-U file."""
    words: list[tuple[str, bool, str]] = []
    # A multi-word token such as "don't" has no space inside, and its own line tells what follows.
    token_end, token_space = 0, True
    for number, line in [*lines, (0, "")]:
        if not line.strip():
            if words:
                forms, spaces, lemmas = zip(*words, strict=True)
                yield Sentence(list(forms), list(spaces), lemmas=list(lemmas))
            words, token_end = [], 0
        elif not line.startswith("#"):
            fields = line.rstrip("\r").split("\t")
            if len(fields) != CONLLU_COLUMNS:
                cause = f"{len(fields)} columns, where CoNLL-U has {CONLLU_COLUMNS}"
                raise InputError(source, number, cause)
            position, form, lemma, *_, miscellany = fields
            space = "SpaceAfter=No" not in miscellany.split("|")
            if (last := position.partition("-")[2]).isdecimal():
                token_end, token_space = int(last), space
            elif position.isdecimal():
                if int(position) <= token_end:
                    space = int(position) == token_end and token_space
                words.append((form, space, form if lemma == "_" else lemma))


def _join(
    document: str, skeletons: list[Sentence], texts: list[Sentence], report: Report
) -> Iterator[Sentence]:
    if len(skeletons) != len(texts):
        reason = "the two sources split the document into different sentences"
        report.drop("sentence", reason, document, len(skeletons))
        return
    for number, (skeleton, text) in enumerate(zip(skeletons, texts, strict=True)):
        if len(skeleton.words) == len(text.words):
            yield replace(
                text, propositions=skeleton.propositions, tree=skeleton.tree, document=document
            )
        else:
            reason = "the two sources split the sentence into different tokens"
            report.drop("sentence", reason, f"{document}, sentence {number}")
