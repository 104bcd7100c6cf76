"""Docs with given trees and frames, so that no test hangs on a prediction."""

import numpy as np
import spacy
from helpers import predicates_of, sentence_of
from spacy.tokens import Doc

from spacy_srl.candidates.constituents import cover
from spacy_srl.frames import store_propositions
from spacy_srl.labeling.labeler import collect_roles
from spacy_srl.model.srl_model import pack_trees
from spacy_srl.records import Proposition

VOCAB = spacy.blank("en").vocab


def labeled(bracketed, *frames, has_tree=True):
    """Each frame reads "sold sell.01; ARG0 Ann; ARG1 the bike", with the words' first match."""
    sentence = sentence_of(bracketed)
    words, propositions = sentence.words, []
    for frame in frames:
        heading, *arguments = (part.split() for part in frame.split(";"))
        position = words.index(heading[0])
        predicates = predicates_of([sentence], [position])
        roles = _roles(predicates, words, arguments)
        if not has_tree:
            roles = tuple(role._replace(head=-1, object_start=-1, object_head=-1) for role in roles)
        parse = pack_trees(predicates.forest)[0] if has_tree else None
        tag = sentence.tree.tags[position]
        propositions.append(Proposition(position, heading[1], roles, tag=tag, parse=parse))
    doc = Doc(VOCAB, words)
    store_propositions(doc, propositions)
    return doc


def _roles(predicates, words, arguments):
    found = []
    for label, *text in arguments:
        start = next(i for i in range(len(words)) if words[i : i + len(text)] == text)
        found.append((start, start + len(text), label))
    if not found:
        return ()
    starts, ends, labels = zip(*sorted(found), strict=True)
    starts, ends = np.array(starts), np.array(ends)
    nodes = cover(predicates.forest, starts, ends)[0]
    owners, scores = np.zeros(len(found), int), np.full(len(found), 0.9)
    return tuple(collect_roles(predicates, owners, labels, starts, ends, scores, nodes, {})[0])


def clause(subject, rest):
    """A sentence from the brackets of its subject and of what follows."""
    return f"(TOP (S {subject} {rest} (. .)))"


ANN, TOM, BIKE = "(NP (NNP Ann))", "(NP (NNP Tom))", "(NP (DT the) (NN bike))"
BOARD = "(NP (DT The) (NN board))"
DECISION = clause(BOARD, "(VP (VBD made) (NP (DT a) (NN decision)))")
DECISION_FRAMES = (
    "made make.LV; ARGM-PRR decision",
    "decision decide.01; ARG0 The board; ARGM-LVB made",
)
