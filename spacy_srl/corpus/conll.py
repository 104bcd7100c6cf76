"""Reading the column formats: `.gold_conll`, `.gold_skel`, CoNLL-2012 and CoNLL-2005.

Their endings overlap (OntoNotes and PropBank both use `.gold_conll`), so the columns decide
unless the caller names the layout.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice, zip_longest
from pathlib import Path

from ..errors import InputError, Malformed, quoted
from ..labels import UNKNOWN_SENSE, build_proposition
from ..records import Bracket, Proposition, Sentence, Tree
from .columns import Block, find_targets, holds_spans, parse_roles, parse_spans, read_blocks
from .faults import Faults
from .report import Report
from .sources import NumberedLines, document_name, read_lines
from .treebank import escape_word, plain_tree, unescape_word

Cells = Sequence[str]
OnBadColumn = Callable[[Malformed], None]

MASKED_WORD = "[WORD]"
_FILL_IN = "fill in its words with that release's skeleton2conll"
_SENSE = re.compile(rf"-|[0-9]+|LV|{UNKNOWN_SENSE}")
# CoNLL-2005's entity types, as OntoNotes and spaCy's pipelines name them.
_ENTITY_TYPES_2005 = {"PER": "PERSON", "LOC": "LOC", "ORG": "ORG", "MISC": "MISC"}
# OntoNotes' tags in the sentences that it didn't parse.
_NO_TAGS = {"XX", "VERB"}
LAYOUT_NAMES = {"gold_conll": "PropBank", "conll2012": "CoNLL-2012", "conll2005": "CoNLL-2005"}
_SENTENCES_TO_RECOGNISE = 9

# Places in a row of PropBank or CoNLL-2012. The sentence's number is the latter's part number.
_SENTENCE_NUMBER, _POSITION, _PARSE, _WORD_SENSE = 1, 2, 5, 8
_BEFORE_ARGUMENTS_PROPBANK = 8
_BEFORE_ARGUMENTS_2012 = 11
_NUMBER = re.compile("-?[0-9]{1,9}")


def read_columns(path: Path, report: Report, layout: str | None = None) -> Iterator[Sentence]:
    """Yield the sentences of a column file that has its words, or a `.words` file beside it.

    layout: A key of `LAYOUT_NAMES`. Sentences in another layout are then malformed.
    """
    blocks = read_blocks(path, read_lines(path))
    if words := _words_file(path):
        blocks = _pasted(words, path, blocks)
    # The file decides, so that one damaged sentence can't pass for CoNLL-2005.
    opening = list(islice(blocks, _SENTENCES_TO_RECOGNISE))
    is_numbered = 2 * sum(map(has_positions, opening)) >= len(opening)
    document = document_name(path)
    with Faults(path, report) as faults:
        for block in chain(opening, blocks):
            with faults.unit_at(block.line):
                sentence = _sentence(block, is_numbered, layout)
                yield sentence if sentence.document else replace(sentence, document=document)


def read_skeleton(
    path: Path | str, lines: NumberedLines, report: Report
) -> Iterator[tuple[int, int, Sentence]]:
    """Yield each sentence of a `.gold_skel` file after its line and its number in the document.

    Of a sentence with a malformed argument column, only that proposition is dropped.
    """
    with Faults(path, report) as faults:
        for block in read_blocks(path, lines):

            def drop(fault: Malformed, line: int = block.line) -> None:
                place = f"{path}, line {line + fault.offset}: {fault}"
                report.drop("proposition", "its argument column is malformed", place)

            with faults.unit_at(block.line):
                if _is_conll2012(block):
                    raise Malformed(f"a skeleton of CoNLL-2012, not of PropBank: {_FILL_IN}")
                number = block.rows[0][_SENTENCE_NUMBER] if has_positions(block) else ""
                if not (_NUMBER.fullmatch(number) and int(number) >= 0):
                    raise Malformed("not the columns of a PropBank skeleton")
                yield block.line, int(number), _propbank_sentence(block, drop)


def has_positions(block: Block) -> bool:
    """Whether lines start with document, sentence and position, as in all but CoNLL-2005."""
    row = block.rows[0]
    if len(row) <= _POSITION or not _NUMBER.fullmatch(row[_POSITION]):
        return False
    has_parse = len(row) >= _BEFORE_ARGUMENTS_PROPBANK and "*" in row[_PARSE]
    return has_parse or bool(_NUMBER.fullmatch(row[_SENTENCE_NUMBER]))


def split_at_targets(block: Block) -> tuple[Sequence[Cells], Cells, Sequence[Cells]]:
    """CoNLL-2005 columns as those before the targets, the targets, and the arguments."""
    index = len(block.columns) - 1
    while index and holds_spans(block.columns[index]):
        index -= 1
    return block.columns[:index], block.columns[index], block.columns[index + 1 :]


def _sentence(block: Block, is_numbered: bool, layout: str | None) -> Sentence:
    found = "conll2005"
    if is_numbered:
        found = "conll2012" if _is_conll2012(block) else "gold_conll"
    if layout not in (None, found):
        raise Malformed(
            f"not the columns of {LAYOUT_NAMES[layout or found]}, which --format names; "
            f"they look like {LAYOUT_NAMES[found]}'s ({found})"
        )
    readers: dict[str, Callable[[Block], Sentence]] = {
        "gold_conll": _propbank_sentence,
        "conll2012": _conll2012_sentence,
        "conll2005": _conll2005_sentence,
    }
    sentence = readers[found](block)
    if set(sentence.words) == {MASKED_WORD}:
        fix = _FILL_IN if found == "conll2012" else "use --format gold_skel"
        raise Malformed(f"the words are masked as {MASKED_WORD}: {fix}")
    return sentence


def _is_conll2012(block: Block) -> bool:
    columns = block.columns
    return len(columns) > _BEFORE_ARGUMENTS_2012 and not holds_spans(columns[_WORD_SENSE])


def _propbank_sentence(block: Block, on_bad_column: OnBadColumn | None = None) -> Sentence:
    """Columns: document, sentence, position, word, tag, tree, frame file, roleset, arguments."""
    if (width := len(block.columns)) < _BEFORE_ARGUMENTS_PROPBANK:
        raise Malformed(f"{width} columns, where PropBank has {_BEFORE_ARGUMENTS_PROPBANK} or more")
    documents, _, positions, words, tags, parse, _, rolesets, *arguments = block.columns
    _check_positions(positions)
    return Sentence(
        [unescape_word(word) for word in words],
        propositions=_propositions(rolesets, arguments, tags, on_bad_column),
        tree=_tree(tags, parse),
        document=documents[0],
    )


def _conll2012_sentence(block: Block) -> Sentence:
    documents, _, positions, words, tags, parse, lemmas, senses, *rest = block.columns
    _word_senses, _speakers, names, *arguments, _coreference = rest
    _check_positions(positions)
    # A lemma without a frameset belongs to a word sense, not to a predicate.
    rolesets = [
        "-" if sense == "-" else f"{lemma}.{sense}"
        for lemma, sense in zip(lemmas, senses, strict=True)
    ]
    names = tuple(name if "*" in name else name.replace(")", "*)", 1) for name in names)
    return Sentence(
        [unescape_word(word) for word in words],
        propositions=_propositions(rolesets, arguments, tags),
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
    senses: Cells = ["-"] * len(words)
    if layers and all(_SENSE.fullmatch(cell) for cell in layers[-1]):
        senses = layers.pop()
    rolesets = [
        "-" if target == "-" else f"{target}.{UNKNOWN_SENSE if sense == '-' else sense}"
        for target, sense in zip(targets, senses, strict=True)
    ]
    sentence = Sentence([unescape_word(word) for word in words])
    tags: Cells = [""] * len(words)
    after_chunks = False
    for layer in layers:
        if not holds_spans(layer):
            tags = [escape_word(tag) for tag in layer]
            continue
        spans = parse_spans(layer)
        labels = {span.label for span in spans}
        if labels <= _ENTITY_TYPES_2005.keys():
            renamed = [span._replace(label=_ENTITY_TYPES_2005[span.label]) for span in spans]
            sentence.entities = _entities(renamed, len(words))
        elif tags[0] and _covers(spans, words) and not (after_chunks and labels == {"S"}):
            sentence.tree = plain_tree(tags, spans)
        else:
            after_chunks = True
    sentence.propositions = _propositions(rolesets, arguments, tags)
    return sentence


def _check_positions(positions: Cells) -> None:
    for row, position in enumerate(positions):
        if position != str(row):
            raise Malformed(
                f"word number {quoted(position)} where {row} is due: "
                "a line is missing, or a blank line is missing or misplaced",
                row,
            )


def _covers(spans: Sequence[Bracket], words: Cells) -> bool:
    return bool(spans) and (spans[0].start, spans[0].end) == (0, len(words))


def _tree(tags: Cells, parse: Cells) -> Tree | None:
    is_flat = set(tags) <= _NO_TAGS and parse[0].count("(") == 1
    if is_flat or set(parse) <= {"-", "*"}:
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
    rolesets: Cells,
    arguments: Sequence[Cells],
    tags: Cells,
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
            tag = "" if tags[row] in _NO_TAGS else tags[row]
            propositions.append(build_proposition(row, rolesets[row], spans, tag))
    return propositions


def _words_file(path: Path) -> Path | None:
    """The shared task keeps `props/train.02.props.gz` apart from `words/train.02.words.gz`."""
    name = re.sub(r"\.props(\.gz)?$", ".words", path.name)
    folders = (path.parent, path.parent / ".." / "words") if name != path.name else ()
    places = (folder / f"{name}{suffix}" for folder in folders for suffix in ("", ".gz"))
    return next((place for place in places if place.is_file()), None)


def _pasted(words: Path, props: Path, blocks: Iterator[Block]) -> Iterator[Block]:
    for left, right in zip_longest(read_blocks(words, read_lines(words)), blocks):
        if left is None or right is None or len(left.rows) != len(right.rows):
            raise InputError(props, right.line if right else None, f"doesn't line up with {words}")
        yield Block(right.line, [a + b for a, b in zip(left.rows, right.rows, strict=True)])
