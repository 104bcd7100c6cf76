"""PropBank's pointers into treebank trees: `prop.txt` of PropBank I, and today's `.prop`.

`5:1` is the node one above terminal 5, traces counted. `*` joins the members of a trace chain,
and `,` and `;` the pieces of a split argument.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from ..errors import Malformed, quoted
from ..labels import build_proposition, runs
from ..records import Proposition, Role, Sentence
from .faults import Faults
from .report import Report
from .selection import NOT_CHOSEN
from .sources import read_lines
from .treebank import TRACE_TAG, FullTree, Node, Treebank

_NUMBER = "[0-9]{1,9}"
# File, sentence, terminal, annotator, frame file (not in PropBank I), roleset, inflection.
LINE_START = re.compile(
    rf"\s*(\S+)\s+({_NUMBER})\s+({_NUMBER})\s+\S+\s+(\S+\s+)?(\S+\.\w+)\s+[a-z3-]{{5}}(?=\s|$)"
)
_ARGUMENT = re.compile(
    rf"({_NUMBER}:{_NUMBER}(?:[*,;]{_NUMBER}:{_NUMBER})*)-(rel|LINK-\w+|ARG[0-9AM](?:-\S+)?)",
    re.IGNORECASE,
)
# A line costs its pointers times its sentence's words. The longest published line has 136.
_MAX_POINTERS = 500
_MAX_WORDS = 2_000
_OWNED_BY_VERB = -1


class Annotation(NamedTuple):
    """One line. Each argument is its label and the (terminal, height) of its nodes."""

    line: int
    sentence: int
    terminal: int
    roleset: str
    arguments: list[tuple[str, list[tuple[int, int]]]]
    # PropBank I doesn't mark relative clauses with LINK-SLC.
    marks_links: bool


class Unusable(Exception):
    """A well-formed line that doesn't fit its tree."""


def read_pointers(
    path: Path, treebank: Treebank, report: Report, wanted: Callable[[str], bool]
) -> Iterator[Sentence]:
    """Yield every sentence of each wanted document, whether or not it has a proposition."""
    by_file = defaultdict(list)
    with Faults(path, report, "proposition") as faults:
        for number, line in read_lines(path):
            if line.strip():
                with faults.unit_at(number):
                    file, annotation = _parse_line(number, line)
                    by_file[file].append(annotation)
    for file, lines in by_file.items():
        document = PurePosixPath(file).stem
        trees = treebank.trees(file) if wanted(document) else None
        if trees is None:
            reason = treebank.missing_reason if wanted(document) else NOT_CHOSEN
            report.drop("proposition", reason, document, len(lines))
            continue
        found: defaultdict[int, dict[int, Proposition]] = defaultdict(dict)
        for annotation in lines:
            place = f"{path}, line {annotation.line}"
            try:
                if annotation.sentence >= len(trees):
                    raise Unusable("the tree file has no such sentence")
                proposition = _proposition(annotation, trees[annotation.sentence], report, place)
                if proposition.predicate in found[annotation.sentence]:
                    raise Unusable("an earlier line has the same predicate")
                found[annotation.sentence][proposition.predicate] = proposition
            except Unusable as fault:
                report.drop("proposition", str(fault), place)
        for number, tree in enumerate(trees):
            if tree.words:
                propositions = sorted(found[number].values())
                yield Sentence(tree.words, None, propositions, tree.plain(), document=document)
            else:
                report.drop("sentence", "it has only traces", f"{document}, sentence {number}")


def _parse_line(number: int, line: str) -> tuple[str, Annotation]:
    start = LINE_START.match(line)
    if not start:
        raise Malformed(
            "doesn't start with file, sentence, terminal, annotator, roleset, inflection"
        )
    if line.count(":") > _MAX_POINTERS:
        raise Malformed(f"has over {_MAX_POINTERS} pointers")
    arguments = []
    for field in line[start.end() :].split():
        match = _ARGUMENT.fullmatch(field)
        if not match:
            raise Malformed(f"{quoted(field)} is not an argument such as 0:2*5:0-ARG1")
        numbers = [int(each) for each in re.split("[:*,;]", match[1])]
        arguments.append((_label(match[2]), list(zip(numbers[::2], numbers[1::2], strict=True))))
    if all(label != "V" for label, _ in arguments):
        raise Malformed("has no pointer labelled rel")
    file, sentence, terminal, frame_file, roleset = start.groups()
    return file, Annotation(
        number, int(sentence), int(terminal), roleset, arguments, bool(frame_file)
    )


def _label(label: str) -> str:
    """Drop the preposition or function of `ARG2-to`, `ARG2-EXT` and `ARGM-with`."""
    name, _, feature = label.partition("-")
    name = name.upper()
    if name == "REL":
        return "V"
    kept = re.fullmatch("[A-Z]{3}", feature) and (name in ("ARGM", "LINK") or feature == "DSP")
    return f"{name}-{feature}" if kept else name


def _node(tree: FullTree, terminal: int, height: int) -> Node:
    node = tree.terminals[terminal] if terminal < len(tree.terminals) else None
    while node and height:
        node, height = node.parent, height - 1
    if node is None:
        raise Unusable("a pointer is outside its tree")
    return node


def _proposition(annotation: Annotation, tree: FullTree, report: Report, place: str) -> Proposition:
    if len(tree.words) > _MAX_WORDS:
        raise Unusable(f"its sentence has over {_MAX_WORDS:,} words")
    predicate = _node(tree, annotation.terminal, 0)
    arguments = [
        (label, [_node(tree, *pointer) for pointer in pointers])
        for label, pointers in annotation.arguments
    ]
    linked = {id(node) for label, nodes in arguments if label == "LINK-SLC" for node in nodes}
    verb = {i for label, nodes in arguments if label == "V" for i in _words(nodes)}
    if predicate.label == TRACE_TAG or predicate.start not in verb:
        raise Unusable("its predicate is a trace, or is not among its rel pointers")

    claims: list[tuple[str, list[Node]]] = []
    for label, nodes in arguments:
        if label == "V" or label.startswith("LINK"):
            continue
        spoken = [node for node in nodes if node.end > node.start]
        if not spoken:
            report.drop("argument", "it is only a trace", place)
            continue
        pronouns = [
            node
            for node in spoken
            if (id(node) in linked if annotation.marks_links else _opens_clause(node))
            and node.label.startswith("WH")
        ]
        rest = [node for node in spoken if all(node is not pronoun for pronoun in pronouns)]
        claims += [(f"R-{label}", pronouns), (label, rest)] if rest else [(label, pronouns)]
    spans = [Role("V", start, end) for start, end in runs(verb)]
    spans += _without_overlaps(claims, verb, report, place)
    return build_proposition(predicate.start, annotation.roleset, spans, predicate.label)


def _opens_clause(node: Node) -> bool:
    return node.parent is not None and node.parent.label.partition("-")[0] == "SBAR"


def _words(nodes: list[Node]) -> set[int]:
    return {i for node in nodes for i in range(node.start, node.end)}


def _without_overlaps(
    claims: list[tuple[str, list[Node]]], verb: set[int], report: Report, place: str
) -> Iterator[Role]:
    """Give each word to the smallest node over it, so a quotation goes around "he said"."""
    owner = dict.fromkeys(verb, _OWNED_BY_VERB)
    nodes = [(node, index) for index, (_, claimed) in enumerate(claims) for node in claimed]
    for node, index in sorted(nodes, key=lambda pair: pair[0].end - pair[0].start):
        for i in range(node.start, node.end):
            owner.setdefault(i, index)
    for index, (label, claimed) in enumerate(claims):
        wanted = _words(claimed)
        kept = [i for i in wanted if owner[i] == index]
        if len(kept) < len(wanted):
            if kept:
                report.mend("argument", "cut around the predicate or argument inside it", place)
            else:
                report.drop("argument", "another argument or the predicate has its words", place)
        for piece, (start, end) in enumerate(runs(kept)):
            yield Role(f"C-{label}" if piece else label, start, end)
