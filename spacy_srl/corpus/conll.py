"""Reading the column formats: `.gold_conll`, `.gold_skel`, CoNLL-2012 and CoNLL-2005.

Their endings overlap (OntoNotes and PropBank both use `.gold_conll`), so the columns decide.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path

from ..errors import InputError, Malformed, located, quoted
from ..labels import UNKNOWN_SENSE, build_proposition
from ..records import Bracket, Proposition, Sentence, Tree
from .columns import Block, find_targets, holds_spans, parse_roles, parse_spans, read_blocks
from .report import Report
from .sources import NumberedLines, document_name, read_lines
from .treebank import escape_word, plain_tree, unescape_word

Column = Sequence[str]
OnBadColumn = Callable[[Malformed], None]

MASKED_WORD = "[WORD]"
_SENSE = re.compile(rf"-|[0-9]+|LV|{UNKNOWN_SENSE}")
_ENTITY_TYPES_2005 = {"PER", "LOC", "ORG", "MISC"}


def read_columns(path: Path) -> Iterator[Sentence]:
    """Yield the sentences of a column file that has its words, or a `.words` file beside it."""
    blocks = read_blocks(path, read_lines(path))
    if words := _words_file(path):
        blocks = _pasted(words, path, blocks)
    for block in blocks:
        with located(path, block.line):
            if not has_positions(block):
                sentence = replace(_conll2005_sentence(block), document=document_name(path))
            elif _is_conll2012(block):
                sentence = _conll2012_sentence(block)
            else:
                sentence = _propbank_sentence(block)
            if set(sentence.words) == {MASKED_WORD}:
                raise Malformed(
                    f"the words are masked as {MASKED_WORD}: for PropBank's skeletons use "
                    "--format gold_skel, and fill in CoNLL-2012's with its own skeleton2conll"
                )
        yield sentence


def read_skeleton(
    path: Path | str, lines: NumberedLines, report: Report
) -> Iterator[tuple[int, int, Sentence]]:
    """Yield each sentence of a `.gold_skel` file after its line and its number in the document.

    Published skeletons have a few malformed argument columns. Those propositions are dropped.
    """
    for block in read_blocks(path, lines):

        def drop(fault: Malformed, line: int = block.line) -> None:
            place = f"{path}, line {line + fault.offset}: {fault}"
            report.drop("proposition", "its argument column is malformed", place)

        with located(path, block.line):
            if not has_positions(block) or _is_conll2012(block):
                raise Malformed("not the columns of a PropBank skeleton")
            sentence = _propbank_sentence(block, drop)
        yield block.line, int(block.columns[1][0]), sentence


def has_positions(block: Block) -> bool:
    """Whether lines start with document, sentence and position, as in all but CoNLL-2005."""
    numbers = [column[0] for column in block.columns[1:3]]
    return len(numbers) == 2 and all(re.fullmatch("[0-9]{1,9}", number) for number in numbers)


def split_at_targets(block: Block) -> tuple[Sequence[Column], Column, Sequence[Column]]:
    """CoNLL-2005 columns as those before the targets, the targets, and the arguments."""
    index = len(block.columns) - 1
    while index and holds_spans(block.columns[index]):
        index -= 1
    return block.columns[:index], block.columns[index], block.columns[index + 1 :]


def _is_conll2012(block: Block) -> bool:
    return len(block.columns) >= 12 and not holds_spans(block.columns[8])


def _propbank_sentence(block: Block, on_bad_column: OnBadColumn | None = None) -> Sentence:
    """Columns: document, sentence, position, word, tag, tree, frame file, roleset, arguments."""
    if len(block.columns) < 8:
        raise Malformed(f"{len(block.columns)} columns, where PropBank's format has 8 or more")
    documents, _, positions, words, tags, parse, _, rolesets, *arguments = block.columns
    _check_positions(positions)
    return Sentence(
        [unescape_word(word) for word in words],
        propositions=_propositions(rolesets, arguments, tags, on_bad_column),
        tree=_tree(tags, parse),
        document=documents[0],
    )


def _conll2012_sentence(block: Block) -> Sentence:
    documents, _, positions, words, tags, parse, lemmas, senses, _, _, names = block.columns[:11]
    _check_positions(positions)
    # A lemma without a frameset belongs to a word sense, not to a predicate.
    rolesets = ["-" if b == "-" else f"{a}.{b}" for a, b in zip(lemmas, senses, strict=True)]
    names = tuple(name if "*" in name else name.replace(")", "*)", 1) for name in names)
    return Sentence(
        [unescape_word(word) for word in words],
        propositions=_propositions(rolesets, block.columns[11:-1], tags),
        tree=_tree(tags, parse),
        entities=None if set(names) == {"-"} else _entities(parse_spans(names), len(words)),
        document=documents[0],
    )


def _conll2005_sentence(block: Block) -> Sentence:
    """Words first, then any of tags, chunks, clauses, tree, entities and senses, then props."""
    before, targets, arguments = split_at_targets(block)
    if not before:
        raise Malformed(
            "no words: a CoNLL-2005 props file needs its .words file, beside it or in ../words"
        )
    words, *layers = before
    senses: Column = ["-"] * len(words)
    if layers and all(_SENSE.fullmatch(cell) for cell in layers[-1]):
        senses = layers.pop()
    rolesets = [
        "-" if target == "-" else f"{target}.{UNKNOWN_SENSE if sense == '-' else sense}"
        for target, sense in zip(targets, senses, strict=True)
    ]
    sentence = Sentence([unescape_word(word) for word in words])
    tags: Column = [""] * len(words)
    after_chunks = False
    for layer in layers:
        if not holds_spans(layer):
            tags = [escape_word(tag) for tag in layer]
            continue
        spans = parse_spans(layer)
        labels = {span.label for span in spans}
        if labels <= _ENTITY_TYPES_2005:
            sentence.entities = _entities(spans, len(words))
        elif tags[0] and _covers(spans, words) and not (after_chunks and labels == {"S"}):
            sentence.tree = plain_tree(tags, spans)
        else:
            after_chunks = True
    sentence.propositions = _propositions(rolesets, arguments, tags)
    return sentence


def _check_positions(positions: Column) -> None:
    for row, position in enumerate(positions):
        if position != str(row):
            raise Malformed(
                f"word number {quoted(position)} where {row} is due: "
                "a line is missing, or a blank line is missing or misplaced",
                row,
            )


def _covers(spans: Sequence[Bracket], words: Column) -> bool:
    return bool(spans) and (spans[0].start, spans[0].end) == (0, len(words))


def _tree(tags: Column, parse: Column) -> Tree | None:
    # OntoNotes tags the sentences that it didn't parse with XX, under one flat bracket.
    if set(parse) <= {"-", "*"} or (set(tags) == {"XX"} and parse[0].count("(") == 1):
        return None
    spans = parse_spans(parse)
    if not _covers(spans, tags):
        raise Malformed("the tree doesn't cover the sentence")
    return plain_tree(tags, spans)


def _entities(spans: Sequence[Bracket], length: int) -> list[str]:
    types = [""] * length
    for label, start, end in reversed(spans):
        types[start:end] = [label] * (end - start)
    return types


def _propositions(
    rolesets: Column,
    arguments: Sequence[Column],
    tags: Column,
    on_bad_column: OnBadColumn | None = None,
) -> list[Proposition]:
    propositions = []
    for row, column in zip(find_targets(rolesets, len(arguments)), arguments, strict=True):
        try:
            spans = parse_roles(column)
        except Malformed as fault:
            if on_bad_column is None:
                raise
            on_bad_column(fault)
        else:
            propositions.append(build_proposition(row, rolesets[row], spans, tags[row]))
    return propositions


def _words_file(path: Path) -> Path | None:
    """The shared task keeps `props/train.02.props.gz` apart from `words/train.02.words.gz`."""
    name = re.sub(r"\.props(\.gz)?$", ".words", path.name)
    folders = (path.parent, path.parent / ".." / "words") if name != path.name else ()
    places = (folder / f"{name}{suffix}" for folder in folders for suffix in ("", ".gz"))
    return next((place for place in places if place.is_file()), None)


def _pasted(words: Path, props: Path, blocks: Iterator[Block]) -> Iterator[Block]:
    for left, right in zip_longest(read_blocks(words, read_lines(words)), blocks):
        if left is None or right is None or len(left.columns[0]) != len(right.columns[0]):
            raise InputError(props, right and right.line, f"doesn't line up with {words}")
        yield Block(right.line, left.columns + right.columns)
