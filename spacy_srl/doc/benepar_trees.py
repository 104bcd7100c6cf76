"""The trees that the stock benepar component left on a Doc."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import Any

from spacy.tokens import Doc

from ..records import Bracket, Sentence, Tree
from .placing import Places

_BENEPAR: Any = ("._.", "_constituent_data", None, None)


def add_benepar_trees(doc: Doc, sentences: Sequence[Sentence], places: Sequence[Places]) -> None:
    """Give each sentence the brackets that lie in it, unless it is pieced together from a list."""
    parse: Any = doc.user_data.get(_BENEPAR)
    # A Doc that was retokenized since has outgrown its parse.
    if len(getattr(parse, "loc_to_constituent", ())) != len(doc):
        return
    whole = [
        (s, place.firsts) for s, place in zip(sentences, places, strict=True) if not place.seams
    ]
    if not whole:
        return
    ends = [tokens[-1] for _, tokens in whole]
    brackets: list[list[Bracket]] = [[] for _ in whole]
    for start, end, label in zip(parse.starts, parse.ends, parse.labels, strict=True):
        number = bisect_left(ends, start)
        is_last = number + 1 >= len(whole)
        if number < len(whole) and (is_last or end <= whole[number + 1][1][0]):
            tokens = whole[number][1]
            first, last = bisect_left(tokens, start), bisect_right(tokens, end - 1)
            if first < last:
                brackets[number] += [
                    Bracket(name, first, last) for name in parse.label_vocab[label]
                ]
    for (sentence, _), found in zip(whole, brackets, strict=True):
        sentence.tree = Tree((), tuple(found))
