"""What the labeler's tree says about a frame: heads, conjuncts, verb groups and appositions."""

from __future__ import annotations

from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from spacy.tokens import Doc

from ..records import Parse, Proposition, Role, Stretch
from .tree import PackedTree
from .words import AUXILIARIES, NOT, QUANTITIES, SEMI_MODALS, plain

# The first token and the end.

CLAUSES = frozenset({"S", "SBAR", "SBARQ", "SINV", "SQ", "VP"})
PUNCTUATION = frozenset(", . : `` '' -LRB- -RRB- HYPH NFP".split())
_NOUN_PHRASES = frozenset({"NP", "NML", "NX", "WHNP"})
_PREPOSITIONAL = frozenset({"PP", "WHPP"})
_OBJECTS = CLAUSES | _NOUN_PHRASES | _PREPOSITIONAL | {"ADJP", "ADVP", "UCP"}
_CONJUNCTIONS = frozenset({"CC", "CONJP"})
_SEPARATORS = _CONJUNCTIONS | {",", ":"}
_CORRELATIVES = frozenset({"both", "either", "neither"})
_QUANTIFIER_TAGS = frozenset({"CD", "DT", "JJ", "JJR", "JJS", "PDT", "RB", "RBR", "RBS"})
_HOLDS_AUXILIARIES = frozenset({"VP", "SQ", "SINV"})
_REMARKS = frozenset({"ADVP", "PP", "PRN", "SBAR", "VP"})
_NEED_AUXILIARY = ("VB", "VBG", "VBN")
_OPENS_ASIDE = frozenset({",", ":", "PRN", "-LRB-"})
# In tokens.
_LONGEST_WORD = 20
_NAME_TAGS = frozenset({"NNP", "NNPS", "CD", ",", "."})


class Aside(NamedTuple):
    """A remark on a noun phrase that the sentence could do without."""

    host: Stretch
    # The remark runs from the host's end to here.
    end: int
    # In an apposition, the noun phrase that renames the host.
    renaming: Stretch | None


class Phrases(PackedTree):
    """One sentence's tree on a Doc. Positions that go in and out count the Doc's tokens."""

    def __init__(self, doc: Doc, parse: Parse) -> None:
        super().__init__(parse)
        self.doc = doc
        self._has_conjunction = not _CONJUNCTIONS.isdisjoint(self.labels)

    def word(self, node: int) -> str:
        """A node's head word, in lower case."""
        return plain(self.doc[self.places[self.heads[node]]])

    def stretch(self, first: int, last: int) -> Stretch:
        """The tokens from one node to another."""
        places, word, end = self.places, self.starts[first], self.ends[last]
        previous = places[word - 1] if word else -1
        return self._first_token(places[word], previous), places[end - 1] + 1

    def _first_token(self, last: int, previous: int) -> int:
        """Where a word starts. One such as "re-elected", or inline code, is placed at its end."""
        doc, start = self.doc, last
        if previous >= last - 1:
            return last
        between = range(last - 1, max(previous, last - _LONGEST_WORD), -1)
        if "`" in doc[last : last + 2].text:
            start = next((i for i in between if "`" in doc[i].text), last)
        while start - 1 in between and not (doc[start - 1].whitespace_ or doc[start - 1].is_space):
            start -= 1
        while start < last and not any(map(str.isalnum, doc[start].text)):
            start += 1
        return start

    def tag_at(self, token: int) -> str:
        """A token's Penn Treebank tag."""
        return self.tag(self.word_of(token))

    def in_question(self, token: int) -> bool:
        """Whether a token's sentence ends in a question mark, with at most a quote after it."""
        return any(self.doc[place].text == "?" for place in self.places[-2:])

    def phrase_of(self, noun: int) -> Stretch:
        """A noun with its determiner and adjectives."""
        leaf = self.leaf(self.word_of(noun))
        above = self.parent(leaf)
        return self.stretch(above if self.labels[above] == "NP" else leaf, leaf)

    def object_start(self, role: Role) -> int:
        """Where the object starts in "to Ann" or "very close to Ann", or else -1."""
        if role.object_start != -1:
            # In "in war and in peace", each conjunct has a preposition of its own.
            is_joint = self.tag_at(role.object_start) in _SEPARATORS
            return -1 if is_joint else role.object_start
        nodes = self.cover(role.start, role.end) if role.end - role.start > 2 else []
        if len(nodes) != 1 or self.labels[nodes[0]] != "ADJP":
            return -1
        children = self.children(nodes[0])
        if [self.labels[child] for child in children].count("PP") != 1:
            return -1
        inside = self.children(children[-1]) if self.labels[children[-1]] == "PP" else []
        return self.stretch(inside[1], inside[1])[0] if len(inside) == 2 else -1

    def content_heads(self, role: Role) -> list[int]:
        """The word that carries a role's meaning or, in a coordination, one for each conjunct."""
        nodes = self.cover(role.start, role.end) if role.end - role.start > 1 else []
        words = self._heads_among(nodes) if nodes else []
        return [self.places[word] for word in words] or [role.start]

    def _heads_among(self, nodes: list[int]) -> list[int]:
        """For a stretch that is one phrase, or several that the parser didn't join."""
        if len(nodes) == 1:
            return self._heads_of(nodes[0])
        if groups := self._coordinated(nodes):
            return [word for group in groups for word in self._heads_among(group)]
        labels = self.labels
        words = [node for node in nodes if labels[node] not in PUNCTUATION] or nodes
        if labels[words[0]] in _NOUN_PHRASES and labels[words[-1]] != "VP":
            is_owner = self.tag(self.ends[words[0]] - 1) == "POS"
            if not is_owner:
                return self._heads_of(words[0])
        verbs = [node for node in words if labels[node].startswith("V")]
        nouns = [node for node in words if labels[node].startswith(("N", "PRP"))]
        phrases = [node for node in words if labels[node] in _OBJECTS]
        is_clause = verbs and (labels[verbs[-1]] == "VP" or verbs[0] == words[0])
        return self._heads_of(verbs[-1] if is_clause else (nouns or phrases[:1] or words)[-1])

    def _heads_of(self, node: int) -> list[int]:
        while children := self.children(node):
            if len(children) == 1:
                node = children[0]
            elif groups := self._coordinated(children):
                return [word for group in groups for word in self._heads_among(group)]
            else:
                node = self._content_child(node, children)
        return [self.starts[node]]

    def _content_child(self, node: int, children: list[int]) -> int:
        labels, label, head = self.labels, self.labels[node], self.heads[node]
        place = 0
        while self.ends[children[place]] <= head:
            place += 1
        chosen = children[place]
        if label in CLAUSES:
            inner = [child for child in children if labels[child] == "VP"]
            if not inner and label != "VP":
                inner = [child for child in children if labels[child] in CLAUSES]
            return inner[0] if inner else chosen
        following = children[place + 1 :]
        if label in _PREPOSITIONAL and labels[chosen] not in _PREPOSITIONAL:
            return next((child for child in following if labels[child] in _OBJECTS), chosen)
        if labels[chosen] == "POS":
            return children[place - 1] if place else chosen
        if label == "NP" and following and labels[following[0]] == "PP":
            is_amount = self.tag(head) in _QUANTIFIER_TAGS or self.word(node) in QUANTITIES
            if is_amount and self.word(following[0]) == "of":
                return following[0]
        return chosen

    def conjuncts(self, start: int, end: int) -> list[Stretch]:
        """The conjuncts of a stretch or of its preposition's object, or none."""
        if not self._has_conjunction:
            return []
        nodes = self.cover(start, end)
        while nodes:
            if groups := self._coordinated(nodes):
                stretches = [self.stretch(group[0], group[-1]) for group in groups]
                stretches[0] = max(stretches[0][0], start), stretches[0][1]
                return [inner for each in stretches for inner in self.conjuncts(*each) or [each]]
            nodes = self._one_level_down(nodes)
        return []

    def _one_level_down(self, nodes: list[int]) -> list[int]:
        """The children of the phrase that modifiers or a preposition lean on."""
        labels = self.labels
        nodes = [node for node in nodes if labels[node] not in PUNCTUATION]
        if len(nodes) > 1 and labels[nodes[0]] in ("IN", "TO"):
            return self.children(nodes[1])
        if len(nodes) == 1:
            return self.children(nodes[0])
        is_modified = nodes and labels[nodes[0]] == "NP" and labels[nodes[-1]] != "VP"
        is_owner = is_modified and self.tag(self.ends[nodes[0]] - 1) == "POS"
        return self.children(nodes[0]) if is_modified and not is_owner else []

    def _coordinated(self, nodes: list[int]) -> list[list[int]]:
        """Sibling nodes as the conjuncts that they make up, or none."""
        if not self._has_conjunction:
            return []
        labels = self.labels
        joints = [node for node in nodes[1:-1] if labels[node] in _CONJUNCTIONS]
        if not joints or any(map(self._is_in_name, joints)):
            return []
        groups: list[list[int]] = [[]]
        for node in nodes:
            if labels[node] in _SEPARATORS:
                groups.append([])
            elif labels[node] not in PUNCTUATION:
                groups[-1].append(node)
        groups = [group for group in groups if group]
        # What follows the last conjunct and a comma is said of them all.
        groups = groups[: sum(group[0] < joints[-1] for group in groups) + 1]
        if groups and labels[groups[0][0]] == "NP":
            # Between nouns, "including tax" is a remark, and no conjunct.
            groups[1:-1] = [group for group in groups[1:-1] if labels[group[0]] not in _REMARKS]
        edges = [self.stretch(group[0], group[-1]) for group in groups]
        # A merged token can't be shared out.
        if len(groups) < 2 or any(one[1] > other[0] for one, other in pairwise(edges)):
            return []
        if labels[groups[0][0]] == "DT" and self.word(groups[0][0]) in _CORRELATIVES:
            groups[0] = groups[0][1:] or groups[0]
        return [] if self._are_modifiers(groups) else groups

    def _is_in_name(self, joint: int) -> bool:
        """As "&" is, and an "and" that an entity recognizer has put inside a name."""
        token = self.doc[self.places[self.heads[joint]]]
        return token.text == "&" or token.ent_iob_ == "I"

    def _are_modifiers(self, groups: list[list[int]]) -> bool:
        """Whether the conjuncts only modify a last noun, as in "oil and gas prices"."""
        first, last = [self.labels[node] for node in groups[0]], groups[-1]
        if not self.labels[last[-1]].startswith("NN") or first[-1] in ("NP", "PP"):
            return False
        if not first[-1].startswith("NN"):
            return first[-1] != "PRP"
        return first[-1] == "NN" and len(last) > 1 and self.labels[last[-2]] == "NN"

    def verb_group(self, proposition: Proposition) -> list[int]:
        """The auxiliaries, modals, "to" and "not" that stand above a verb, in text order."""
        labels, node = self.labels, self.leaf(self.word_of(proposition.predicate))
        found: list[int] = []
        while True:
            above = self.parent(node)
            is_bare_clause = labels[above] == "S" and above + 1 == node
            if is_bare_clause and self._follows_modal(above, proposition):
                found.append(self.places[self.starts[above] - 1])
                above = self.leaf(self.starts[above] - 1)
            elif labels[above] not in _HOLDS_AUXILIARIES:
                # The parser doesn't always mark an inverted clause as one.
                if labels[above] == "S" and not found and proposition.tag in _NEED_AUXILIARY:
                    found = self._auxiliaries_before(node, above)
                return sorted(found)
            elif above + 1 != node:
                found += self._auxiliaries_before(node, above)
            node = above

    def _follows_modal(self, clause: int, proposition: Proposition) -> bool:
        """Whether a clause is the infinitive of "have to", "be going to" or their like."""
        word = self.starts[clause]
        if not word or self.tag(word) != "TO" or not self.tag(word - 1).startswith(("VB", "MD")):
            return False
        token = self.places[word - 1]
        is_labeled = any(role[:2] == ("ARGM-MOD", token) for role in proposition.roles)
        return is_labeled or plain(self.doc[token]) in SEMI_MODALS

    def _auxiliaries_before(self, node: int, above: int) -> list[int]:
        found: list[int] = []
        # In "has and uses", the first verb is no auxiliary.
        is_phrase = self.labels[node] in CLAUSES
        for child in self.children(above):
            if child == node:
                break
            label = self.labels[child]
            is_auxiliary = label.startswith("VB") and is_phrase and self.word(child) in AUXILIARIES
            is_negation = label == "RB" and self.word(child) in NOT
            joins_modals = label == "CC" and self.labels[child + 1] == "MD"
            if is_auxiliary or is_negation or joins_modals or label in ("MD", "TO"):
                found.append(self.places[self.starts[child]])
        return found

    @cached_property
    def asides(self) -> list[Aside]:
        """What commas, dashes or brackets set off after a noun phrase, in text order."""
        labels, found = self.labels, []
        for mark in [node for node, label in enumerate(labels) if label in _OPENS_ASIDE]:
            above = self.parent(mark)
            if labels[above] != "NP" or labels[above + 1] != "NP":
                continue
            noun, children = above + 1, self.children(above)
            kinds = [labels[child] for child in children]
            following = [child for child in children if child > mark]
            if not _CONJUNCTIONS.isdisjoint(kinds) or kinds.count("NP") > 2:
                continue
            if any(labels[child] in _OPENS_ASIDE for child in children if child < mark):
                continue
            host = self.stretch(noun, children[children.index(mark) - 1])
            renaming = None
            if following and labels[following[0]] == "NP":
                if self._is_address(noun, following[0]):
                    continue
                if labels[mark] == ",":
                    renaming = self.stretch(following[0], following[0])
            found.append(Aside(host, self.stretch(above, above)[1], renaming))
        return found

    def _is_address(self, first: int, second: int) -> bool:
        """Whether two noun phrases make one name, as "Paris, Texas" and "May 5, 2001" do."""
        tags = {self.tag(word) for word in range(self.starts[second], self.ends[second])}
        return tags <= _NAME_TAGS and self.tag(self.heads[first]) in _NAME_TAGS
