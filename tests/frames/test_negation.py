import re

import pytest
from labeled_trees import VOCAB
from spacy.tokens import Doc

from spacy_srl import frame_rows
from spacy_srl.frames import store_propositions
from spacy_srl.records import Proposition, Role


def framed(marked):
    """The Doc of "[ARG0 Ann] {left}"."""
    words, roles = [], []
    for label, inside, verb, word in re.findall(r"\[(\S+) ([^]]*)\]|\{(\w+)\}|(\S+)", marked):
        start = len(words)
        words += (inside or verb or word).split()
        if label:
            roles.append(Role(label, start, len(words)))
        if verb:
            predicate = start
    doc = Doc(VOCAB, words)
    store_propositions(doc, [Proposition(predicate, "do.02", tuple(roles), tag="VBD")])
    return doc


@pytest.mark.parametrize(
    ("marked", "words"),
    [
        ("[ARG0 Ann] did [ARGM-NEG n't] {go}", "n't"),
        ("[ARG0 Nobody] {went}", "Nobody"),
        ("[ARG0 None of the tenants] may {go}", "None"),
        ("[ARG0 Neither firm] {went}", "Neither"),
        ("[ARG0 Not one guest] {went}", "Not"),
        ("[ARG0 Ann] {signed} [ARG1 nothing]", "nothing"),
        ("[ARG1 It] was {signed} [ARG0 by no one]", "by no one"),
        ("[ARGM-TMP At no stage] did [ARG0 Ann] {go}", "At no stage"),
        ("[ARGM-LOC Nowhere] does [ARG0 it] {say} so", "Nowhere"),
        ("[ARG0 Ann] shall [ARGM-ADV under no circumstances] {go}", "under no circumstances"),
        ("[ARG0 Ann] [ARGM-TMP no longer] {goes}", "no"),
        ("[ARG0 Ann] neither came nor {went}", "nor"),
        ("[ARG0 Ann] [ARGM-NEG not] only {went} but ran", None),
        ("[ARG0 A boy with no hat] {went}", None),
        ("[ARG0 No fewer than six boys] {went}", None),
        ("[ARG0 Ann] {ate} [ARG1 nothing but rice]", None),
        ("[ARG0 No boy] [R-ARG0 who] {went} came back", None),
        ("[ARG1 Nothing] [ARG0 Ann] {said} was true", None),
        ("[ARGM-MNR With no warning] , [ARG0 Ann] {went}", None),
        ("[ARG0 Ann] {went} [ARGM-TMP in no time]", None),
        ("[ARG0 No . 7] {won}", None),
    ],
)
def test_negation(marked, words):
    doc = framed(marked)
    assert doc._.srl[0].is_negated == (words is not None)
    assert frame_rows(doc)[0]["negation"] == words
