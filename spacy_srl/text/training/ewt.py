"""The English Web Treebank as it was typed, from the archive of Universal Dependencies."""

from __future__ import annotations

import re
import tarfile
from pathlib import Path, PurePosixPath
from typing import NamedTuple

_TEXT = re.compile(r"^# text = (.*)$", re.MULTILINE)
_FORM_AND_TAG = re.compile(r"^\d+\t([^\t]*)\t[^\t]*\t[^\t]*\t([^\t]*)", re.MULTILINE)


class Word(NamedTuple):
    """A run of characters between spaces, and the tag of its first word.

    The tag ends in `+V` where a verb is attached, as in "it's".
    """

    text: str
    tag: str


Words = list[Word]
Paragraph = list[Words]


def read_documents(archive: Path) -> dict[str, dict[str, list[Paragraph]]]:
    """The paragraphs of each document, by split ("train", "dev", "test") and document name."""
    with tarfile.open(archive) as tar:
        files = {
            PurePosixPath(member.name).name: file.read().decode()
            for member in tar
            if "/not-to-release/" in member.name and (file := tar.extractfile(member))
        }
    return {
        split: {
            name.removesuffix(".xml.conllu"): _paragraphs(files[name])
            for name in (PurePosixPath(line).name for line in files[f"files.{split}"].split())
        }
        for split in ("train", "dev", "test")
    }


def text_of(sentence: Words) -> str:
    """The sentence as it was typed."""
    return " ".join(word.text for word in sentence)


def _paragraphs(conllu: str) -> list[Paragraph]:
    paragraphs: list[Paragraph] = []
    for block in conllu.split("\n\n"):
        if text := _TEXT.search(block):
            if "# newpar" in block or not paragraphs:
                paragraphs.append([])
            paragraphs[-1].append(_words(text[1], _FORM_AND_TAG.findall(block)))
    return paragraphs


def _words(text: str, tokens: list[tuple[str, str]]) -> Words:
    tag_of_character = [tag for form, tag in tokens for _ in "".join(form.split())]
    words, start = [], 0
    for run in text.split():
        pairs = zip(run, tag_of_character[start : start + len(run)], strict=False)
        first, *others = [tag for character, tag in pairs if character.isalnum()] or [""]
        has_verb = others and others[-1] != first and others[-1].startswith(("VB", "MD"))
        words.append(Word(run, first + "+V" if has_verb else first))
        start += len(run)
    return words
