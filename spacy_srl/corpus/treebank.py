"""Penn Treebank brackets: reading and writing trees, with or without their traces."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import takewhile
from pathlib import Path, PurePosixPath

from ..errors import InputError, Malformed, located, quoted
from ..records import Bracket, Tree
from ..text.normalize import BRACKET_ESCAPES
from .sources import MAX_SENTENCE_WORDS, ending, plain_name, read_lines

# Treebank trees are at most about 40 deep.
MAX_DEPTH = 500
_MAX_NODES = 4 * MAX_SENTENCE_WORDS
TRACE_TAG = "-NONE-"
TREE_ENDINGS = (".mrg", ".parse", ".tree")
ROOT_LABELS = ("", "TOP", "ROOT", "S1")

_ESCAPE = re.compile(r"-[LR][RSC]B-|\\[/*]|^/[.?-]$")
_TREE_TOKEN = re.compile(r"[()]|[^() \t\r\n]+")


def unescape_word(word: str) -> str:
    """The real characters of a treebank token: `(` for `-LRB-`, `1/2` for `1\\/2`."""
    return _ESCAPE.sub(lambda match: BRACKET_ESCAPES.get(match[0], match[0][1:]), word)


def escape_word(word: str) -> str:
    """A word as one field of a tree or of a column file."""
    return re.sub(r"\s", "_", word).replace("(", "-LRB-").replace(")", "-RRB-") or "_"


@lru_cache(maxsize=4096)
def category(label: str) -> str:
    """A node's label without function tags and indices: `NP` for `NP-SBJ=1`."""
    return re.split(r"[-=|]", label, maxsplit=1)[0] or label


@dataclass(slots=True)
class Node:
    """A node as the treebank has it. `start` and `end` count real words, so a trace is empty."""

    label: str
    parent: Node | None
    start: int
    end: int = -1
    # Set on the part-of-speech nodes only.
    word: str | None = None


@dataclass
class FullTree:
    """A tree with its traces and function tags, which PropBank's pointers count."""

    nodes: list[Node] = field(default_factory=list)
    terminals: list[Node] = field(default_factory=list)
    words: list[str] = field(default_factory=list)

    def plain(self) -> Tree:
        """The tree without traces, function tags or a root node."""
        tags = (node.label for node in self.terminals if node.label != TRACE_TAG)
        phrases = (node for node in self.nodes if node.word is None and node.end > node.start)
        return plain_tree(tags, [Bracket(node.label, node.start, node.end) for node in phrases])


def plain_tree(tags: Iterable[str], brackets: Sequence[Bracket]) -> Tree:
    """Make a Tree from brackets in preorder that may have a root node and function tags."""
    if brackets and brackets[0].label in ROOT_LABELS:
        brackets = brackets[1:]
    plain = (Bracket(category(label), start, end) for label, start, end in brackets if label)
    return Tree(tuple(tags), tuple(plain))


def parse_trees(lines: Iterable[str]) -> Iterator[FullTree]:
    """Yield the trees in bracketed text, however it is broken into lines."""
    tree, current, depth, opened_at, previous = FullTree(), None, 0, 0, ""
    for offset, line in enumerate(lines):
        # The LDC's files may start with a copyright box drawn with `*x*`.
        if current is None and line.startswith("*x"):
            continue
        for token in _TREE_TOKEN.findall(line):
            if token == "(":
                if current is None:
                    opened_at = offset
                elif current.word is not None:
                    raise Malformed(f"no ')' after the word {quoted(current.word)}", offset)
                elif previous != "(" and not current.label and current.parent:
                    raise Malformed("the tree that starts here is never closed", opened_at)
                depth += 1
                if depth > MAX_DEPTH:
                    raise Malformed(f"the tree is nested over {MAX_DEPTH} deep", offset)
                if len(tree.nodes) > _MAX_NODES:
                    raise Malformed("the tree that starts here is too large", opened_at)
                current = Node("", current, len(tree.words))
                tree.nodes.append(current)
            elif current is None:
                raise Malformed(f"{quoted(token)} is outside any tree", offset)
            elif token == ")":
                if current is tree.nodes[-1] and current.word is None:
                    raise Malformed(f"the bracket {quoted(current.label)} has no word", offset)
                current.end = len(tree.words)
                current, depth = current.parent, depth - 1
                if current is None:
                    yield tree
                    tree = FullTree()
            elif previous == "(":
                current.label = token
            elif current is tree.nodes[-1] and current.word is None:
                current.word = token
                tree.terminals.append(current)
                if current.label != TRACE_TAG:
                    tree.words.append(unescape_word(token))
            else:
                raise Malformed(f"the word {quoted(token)} has no tag of its own", offset)
            previous = token
    if current is not None:
        raise Malformed("the tree that starts here is never closed", opened_at)


def read_trees(path: Path) -> list[FullTree]:
    """The trees of a file, which must have some."""
    with located(path, 1):
        trees = list(parse_trees(line for _, line in read_lines(path)))
    if not trees:
        raise InputError(path, None, "holds no trees")
    return trees


class Treebank:
    """The tree files of a folder, found by the name of their document."""

    def __init__(self, path: Path, subfolders: bool = True) -> None:
        if not path.exists():
            raise InputError(path, None, "no such treebank folder")
        self.missing_reason = f"its document has no tree file in {path}; see --treebank"
        self._files: dict[str, list[Path]] = {}
        for file in sorted(path.glob("**/*" if subfolders else "*")) if path.is_dir() else [path]:
            if ending(file) in TREE_ENDINGS:
                self._files.setdefault(_document_key(plain_name(file)), []).append(file)

    def trees(self, document: str) -> list[FullTree] | None:
        """The trees of `wsj/00/wsj_0001.mrg` or of `wsj_0001`, or None if it has no file."""
        name = PurePosixPath(document)
        files = self._files.get(_document_key(name.name))
        if not files:
            return None

        def shared_folders(file: Path) -> int:
            pairs = zip(reversed(file.parent.parts), reversed(name.parent.parts), strict=False)
            return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))

        best, *others = sorted(files, key=shared_folders, reverse=True)
        if others and shared_folders(others[0]) == shared_folders(best):
            raise InputError(best, None, f"{others[0]} has the same name; give only one's folder")
        return read_trees(best)


def _document_key(name: str) -> str:
    return re.sub(r"(\.xml)?(\.mrg|\.parse|\.tree)?$", "", name.lower())


def format_tree(tree: Tree, words: Sequence[str]) -> str:
    """One line of brackets: `(TOP (S (NP (PRP She)) (VP (VBD left))))`."""
    parts = [
        f"({escape_word(tag)} {escape_word(word)})"
        for tag, word in zip(tree.tags, words, strict=True)
    ]
    for label, start, end in reversed(tree.brackets):
        parts[start] = f"({label} {parts[start]}"
        parts[end - 1] += ")"
    return f"(TOP {' '.join(parts)})"
