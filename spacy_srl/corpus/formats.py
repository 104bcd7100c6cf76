"""Choosing the reader for a file or a folder, and the writer for an ending."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from pathlib import Path

from ..errors import InputError, SrlError
from ..records import Sentence
from .bracketed import holds_bracketed, read_bracketed, write_bracketed
from .conll import LAYOUT_NAMES, MASKED_WORD, read_columns
from .conll_writer import write_conll
from .faults import MALFORMED
from .foreign import refuse_foreign
from .jsonl import read_jsonl, write_jsonl
from .pointers import LINE_START, read_pointers
from .report import Report
from .selection import NOT_CHOSEN, document_filter
from .skeleton import read_skeleton_with_words
from .sources import document_name, ending, plain_name, read_lines
from .treebank import TREE_ENDINGS, Treebank

# Of a document's files in one folder, the one whose format comes first here is read.
ENDINGS = {
    "frames": (".frames",),
    "spacy": (".spacy",),
    "jsonl": (".jsonl", ".ndjson"),
    "gold_conll": (".gold_conll",),
    "conll2012": (".v4_gold_conll", ".v9_gold_conll", ".gold_conll", ".conll"),
    "conll2005": (".conll", ".props"),
    "gold_skel": (".gold_skel",),
    "prop": (".prop",),
}
COLUMN_FORMATS = tuple(LAYOUT_NAMES)
_SELF_EVIDENT_FORMATS = ("frames", "spacy", "jsonl")


def read_corpus(
    path: Path | str | Sequence[Path],
    report: Report | None = None,
    *,
    treebank: Path | str | None = None,
    format: str | None = None,
    documents: str | None = None,
    skip: Path | None = None,
) -> Iterator[Sentence]:
    """Yield the sentences of a corpus file, of all those in and below a folder, or of several.

    report: Gets a count of whatever is left out. Without one, malformed sentences give a warning.
    treebank: The folder of trees for pointers and skeletons. By default, each file's own folder.
    format: A key of `ENDINGS`. A file is read as that or refused. It picks a folder's files.
    documents: Globs and ranges of document names, such as "wsj_0001..0159".
    skip: A file to pass over in folders, such as the output of an earlier conversion.
    """
    paths = [Path(path)] if isinstance(path, (str, Path)) else path
    is_watched, report = report is not None, report or Report()
    if format is not None and format not in ENDINGS:
        raise SrlError(f"unknown format {format!r}: choose from {', '.join(ENDINGS)}")
    files: list[tuple[Path, str | None]] = []
    for each in paths:
        if not each.exists():
            raise InputError(each, None, "no such file or folder")
        files += _folder_files(each, format, skip, report) if each.is_dir() else [(each, format)]
    wanted, treebank_at = document_filter(documents), cache(Treebank)
    empty = True
    for file, known_format in files:
        kind = detect_format(file, known_format)
        trees = Path(treebank or file.parent)
        if kind == "spacy":
            # Late, so that the other formats need no spaCy.
            from .docbin import read_docbin

            sentences = read_docbin(file, report)
        elif kind == "frames":
            sentences = read_bracketed(file, report)
        elif kind == "jsonl":
            sentences = read_jsonl(file, report)
        elif kind == "prop":
            sentences = read_pointers(file, treebank_at(trees, bool(treebank)), report, wanted)
        elif kind == "gold_skel":
            sentences = read_skeleton_with_words(file, treebank_at(trees, bool(treebank)), report)
        else:
            sentences = read_columns(file, report, format)
        for sentence in sentences:
            if wanted(sentence.document):
                empty = False
                yield sentence
            else:
                report.drop("sentence", NOT_CHOSEN, sentence.document)
    if empty:
        cause = ". ".join(["gives no sentences", *report.lines()])
        raise InputError(", ".join(map(str, paths)), None, cause)
    if not is_watched:
        for line in report.lines(MALFORMED):
            warnings.warn(line, stacklevel=2)


def detect_format(path: Path, known: str | None = None) -> str:
    """The `known` format, or else the one that a file's name or its content tells.

    Raises InputError for CoNLL-U, CoNLL-2009 and NomBank.
    """
    kind = known or _likely_format(path)
    if kind not in _SELF_EVIDENT_FORMATS:
        refuse_foreign(path)
    return kind


def _likely_format(path: Path) -> str:
    if formats := _formats_by_name(path):
        return formats[0]
    first = next((line.strip() for _, line in read_lines(path) if line.strip()), "")
    if first.startswith(('{"', "[{")) or first in ("{", "[") or ending(path) == ".json":
        return "jsonl"
    if LINE_START.match(first):
        return "prop"
    if holds_bracketed(path):
        return "frames"
    return "gold_skel" if MASKED_WORD in first.split() else "conll2005"


def writer_for(path: Path) -> Callable[[Iterable[Sentence], Path], None]:
    """The function that writes the format of `path`'s ending."""
    if path.suffix == ".spacy":
        from .docbin import write_docbin

        return write_docbin
    if ending(path) == ".jsonl":
        return write_jsonl
    if ending(path) == ".frames":
        return write_bracketed
    if ending(path) in (".conll", ".props"):
        return partial(write_conll, props_only=ending(path) == ".props")
    raise SrlError(
        f"{path}: the output must end in .spacy, "
        "or in .frames, .jsonl, .conll or .props, with .gz or not"
    )


def _formats_by_name(path: Path) -> list[str]:
    if plain_name(path) == "prop.txt":
        return ["prop"]
    if ending(path) == ".txt" and holds_bracketed(path):
        return ["frames"]
    return [name for name, endings in ENDINGS.items() if ending(path) in endings]


def _folder_files(
    folder: Path, format: str | None, skip: Path | None, report: Report
) -> list[tuple[Path, str | None]]:
    candidates = []
    for file in sorted(folder.rglob("*")):
        hidden = any(part.startswith(".") for part in file.relative_to(folder).parts)
        if hidden or file.is_dir() or ending(file) in (*TREE_ENDINGS, ".words"):
            continue
        if skip and file.resolve() == skip.resolve():
            report.drop("file", "it is the output", file)
            continue
        formats = [name for name in _formats_by_name(file) if format in (None, name)]
        if formats:
            candidates.append((list(ENDINGS).index(formats[0]), file, formats[0]))
        else:
            report.drop("file", f"its ending is not that of {format or 'a corpus'}", file)
    chosen: dict[Path, tuple[Path, str | None]] = {}
    for _, file, name in sorted(candidates):
        if chosen.setdefault(file.parent / document_name(file), (file, name))[0] != file:
            report.drop("file", "a file of the same name in another format is read", file)
    return sorted(chosen.values())
