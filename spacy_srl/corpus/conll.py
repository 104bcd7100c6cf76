"""The column formats: PropBank's `.gold_conll` and `.gold_skel`, CoNLL-2012 and CoNLL-2005."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

from ..records import Proposition, Sentence, Tree
from .columns import Block, find_targets, parse_roles, parse_spans, read_blocks
from .labels import build_proposition
from .sources import Malformed, located, read_lines
from .treebank import plain_tree, unescape_word

Column = Sequence[str]


def propbank_sentence(block: Block) -> Sentence:
    """Columns: document, sentence, position, word, tag, tree, frame file, roleset, arguments."""
    if len(block.columns) < 8:
        raise Malformed("too few columns")
    documents, _, _, words, tags, parse, _, rolesets, *arguments = block.columns
    return Sentence(
        [unescape_word(word) for word in words],
        propositions=_propositions(rolesets, arguments, tags),
        tree=_tree(tags, parse),
        document=documents[0],
    )


def _tree(tags: Column, parse: Column) -> Tree:
    return plain_tree(tags, parse_spans(parse))


def _propositions(rolesets: Column, arguments: Sequence[Column], tags: Column) -> list[Proposition]:
    return [
        build_proposition(row, rolesets[row], parse_roles(column), tags[row])
        for row, column in zip(find_targets(rolesets, len(arguments)), arguments, strict=True)
    ]


def read_columns(path: Path) -> Iterator[Sentence]:
    for block in read_blocks(path, read_lines(path)):
        with located(path, block.line):
            sentence = propbank_sentence(block)
        yield sentence
