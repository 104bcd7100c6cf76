"""Walking a packed constituency tree."""

from __future__ import annotations

from bisect import bisect_left

from ..records import Parse
from ..syntax.categories import NAMES

_RUNS = 4


class PackedTree:
    """A `Parse`, read in place. Nodes are numbers in preorder, and node 0 is the root.

    `starts`, `ends` and `heads` count the tree's words, which `places` turns into tokens.
    """

    def __init__(self, parse: Parse) -> None:
        nodes, self.places = parse
        size = len(nodes) // _RUNS
        self.labels = [NAMES[category] for category in nodes[:size]]
        self.starts = nodes[size : 2 * size]
        self.ends = nodes[2 * size : 3 * size]
        self.heads = nodes[3 * size :]

    def word_of(self, token: int) -> int:
        """The first word in a token or, if it has none, the last before it."""
        word = bisect_left(self.places, token)
        return word if self.places[word : word + 1] == (token,) else max(word - 1, 0)

    def leaf(self, word: int) -> int:
        """The node of a word's tag."""
        return self.starts.rfind(word)

    def tag(self, word: int) -> str:
        """A word's Penn Treebank tag."""
        return self.labels[self.starts.rfind(word)]

    def parent(self, node: int) -> int:
        """The phrase above a node. The root is its own."""
        start, ends = self.starts[node], self.ends
        above = node - 1
        while above > 0 and ends[above] <= start:
            above -= 1
        return max(above, 0)

    def children(self, node: int) -> list[int]:
        """The nodes directly under a phrase, or none for a tag."""
        starts, ends = self.starts, self.ends
        child, end = node + 1, ends[node]
        if child == len(starts) or starts[child] >= end:
            return []
        found = [child]
        while ends[child] < end:
            child = starts.find(ends[child], child)
            found.append(child)
        return found

    def cover(self, start: int, end: int) -> list[int]:
        """The fewest nodes that make up a stretch of tokens."""
        starts, ends = self.starts, self.ends
        word, last = bisect_left(self.places, start), bisect_left(self.places, end)
        found = []
        while word < last:
            node = starts.find(word, 1)
            while ends[node] > last:
                node += 1
            found.append(node)
            word = ends[node]
        return found
