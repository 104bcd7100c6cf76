import pytest
from labeled_trees import ANN, BIKE, DECISION, DECISION_FRAMES, VOCAB, clause, labeled
from spacy.tokens import Doc

import spacy_srl
from spacy_srl import SrlError, argument_rows, frame_dicts, frame_rows, to_span_group, triples
from spacy_srl.frames import store_propositions
from spacy_srl.records import Proposition, Role


@pytest.fixture
def doc():
    doc = Doc(VOCAB, "Ann sold bikes . Tom did not pay up the price".split())
    paid = Role("ARG0", 4, 5, 0.9), Role("ARGM-NEG", 6, 7, 0.5), Role("ARG1", 9, 11, 0.6)
    store_propositions(
        doc,
        [
            Proposition(1, "sell.01", (Role("ARG0", 0, 1), Role("ARG1", 2, 3)), tag="VBD"),
            Proposition(7, "pay_up.04", paid, (8,), "VB"),
            Proposition(10, "price.01", tag="NN"),
        ],
    )
    return doc


def test_passive_and_active_give_the_same_heads():
    dogs, cats = "(NP (JJ big) (NNS dogs))", "(NP (NNS cats))"
    active = labeled(
        clause("(NP (NNS Dogs))", f"(VP (VBD chased) {cats})"),
        "chased chase.01; ARG0 Dogs; ARG1 cats",
    )
    passive = labeled(
        clause("(NP (NNS Cats))", f"(VP (VBD were) (VP (VBN chased) (PP (IN by) {dogs})))"),
        "chased chase.01; ARG0 by big dogs; ARG1 Cats",
    )
    rows = frame_rows([active, passive], heads=True)
    assert [(r["ARG0"], r["lemma"], r["ARG1"]) for r in rows] == [("dogs", "chase", "cats")] * 2


def test_a_name_keeps_its_capital():
    doc = labeled(clause(ANN, f"(VP (VBD sold) {BIKE})"), "sold sell.01; ARG0 Ann")
    assert frame_rows(doc, heads=True)[0]["ARG0"] == "Ann"


@pytest.mark.parametrize("filters", [{}, {"pos": "verb"}, {"lemmas": "decision"}])
def test_a_light_verb_and_its_noun_are_one_row(filters):
    (row,) = frame_rows(labeled(DECISION, *DECISION_FRAMES), **filters)
    assert (row["ARG0"], row["roleset"]) == ("The board", "decide.01")


@pytest.mark.parametrize("export", [frame_dicts, frame_rows, argument_rows, triples])
@pytest.mark.parametrize(
    ("filters", "rolesets"),
    [
        ({"lemmas": "Pay up"}, {"pay_up.04"}),
        ({"lemmas": iter([])}, set()),
        ({"rolesets": ["sell.01", "buy.01"]}, {"sell.01"}),
        ({"pos": "verb"}, {"sell.01", "pay_up.04"}),
        ({"skip_empty": True}, {"sell.01", "pay_up.04"}),
        ({"pos": "noun", "skip_empty": True}, set()),
    ],
)
def test_every_export_takes_the_filters(doc, export, filters, rolesets):
    assert {row["roleset"] for row in export(doc, **filters)} == rolesets


def test_min_score(doc):
    assert [row["text"] for row in argument_rows(doc, min_score=0.8)] == ["Ann", "bikes", "Tom"]
    assert [row["lemma"] for row in frame_rows(doc, min_score=0.8)] == ["sell", "price"]
    assert [row["lemma"] for row in triples(doc, min_score=0.8)] == ["sell"]
    (paid,) = frame_dicts(doc, min_score=0.8, lemmas="pay_up")
    assert [each["label"] for each in paid["arguments"]] == ["ARG0", "ARGM-NEG"]
    assert [span.text for span in to_span_group(doc, lemmas="sell")] == ["Ann", "sold", "bikes"]


@pytest.mark.parametrize(
    ("filters", "cause"),
    [
        ({"pos": "VBD"}, "choose from verb"),
        ({"rolesets": "sell"}, "filter by lemmas"),
        ({"min_score": 80}, "from 0 to 1"),
    ],
)
def test_a_filter_that_could_match_nothing_is_refused(filters, cause):
    with pytest.raises(SrlError, match=cause):
        spacy_srl.FrameFilter(**filters)
