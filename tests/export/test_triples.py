import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from labeled_trees import ANN, BIKE, DECISION, DECISION_FRAMES, TOM, clause, labeled

from spacy_srl import argument_rows, frame_rows, triples
from spacy_srl.export import TRIPLE_COLUMNS

SELL = f"(VP (VB sell) {BIKE})"
SOLD = f"(VP (VBD sold) {BIKE})"
SALE = "sold sell.01; ARG0 Tom; ARG1 the bike"


def facts(tree, *frames, has_tree=True):
    rows = triples(labeled(tree, *frames, has_tree=has_tree))
    return [" | ".join([r["subject"], r["relation"], r["object"], *r["rest"]]) for r in rows]


@pytest.mark.parametrize("has_tree", [True, False])
def test_a_row(has_tree):
    tree = clause(ANN, f"(VP (VBD did) (RB not) (VP (VB sell) {BIKE} (PP (IN to) {TOM})))")
    frame = "sell sell.01; ARG0 Ann; ARGM-NEG not; ARG1 the bike; ARG2 to Tom"
    doc = labeled(tree, frame, has_tree=has_tree)
    (row,) = triples(doc, ids=["ad"])
    assert tuple(row) == TRIPLE_COLUMNS
    assert list(row.values())[:11] == [
        *("ad", 0, "Ann", "did not sell", "the bike", ["to Tom"]),
        *("not", None, 0.81, "sell.01", "sell"),
    ]
    for part in ("subject", "relation", "object"):
        assert doc.text[row[f"{part}_start_char"] : row[f"{part}_end_char"]] == row[part]


@pytest.mark.parametrize("has_tree", [True, False])
def test_a_preposition_joins_the_relation_and_conjuncts_are_split(has_tree):
    tree = clause(BIKE, f"(VP (VBD was) (VP (VBN sold) (PP (IN by) (NP {ANN} (CC and) {TOM}))))")
    assert facts(tree, "sold sell.01; ARG1 the bike; ARG0 by Ann and Tom", has_tree=has_tree) == [
        "the bike | was sold by | Ann",
        "the bike | was sold by | Tom",
    ]


@pytest.mark.parametrize(("joint", "verb"), [("or", "left leave.11"), ("and", "met meet.03")])
def test_conjuncts_stay_together_where_the_fact_is_not_true_of_each(joint, verb):
    word = verb.split()[0]
    tree = clause(f"(NP {ANN} (CC {joint}) {TOM})", f"(VP (VBD {word}))")
    assert facts(tree, f"{verb}; ARG0 Ann {joint} Tom") == [f"Ann {joint} Tom | {word} | "]


def test_a_relative_pronoun_gives_way_to_its_noun():
    subject = f"(NP {TOM} (, ,) (SBAR (WHNP (WP who)) (S {SOLD})) (, ,))"
    left = "left leave.11; ARG0 Tom , who sold the bike ,"
    assert facts(clause(subject, "(VP (VBD left))"), f"{SALE}; R-ARG0 who", left) == [
        "Tom | sold | the bike",
        "Tom | left | ",
    ]


def test_a_bare_passive_gets_its_be():
    subject = f"(NP (NP (NNS bikes)) (VP (VBN sold) (PP (IN by) {TOM})))"
    assert facts(clause(subject, "(VP (VBD broke))"), "sold sell.01; ARG1 bikes; ARG0 by Tom") == [
        "bikes | were sold by | Tom"
    ]


@pytest.mark.parametrize(
    ("first", "second", "apposition"),
    [
        (TOM, "(NP (DT the) (NN mayor))", ["Tom | is | the mayor"]),
        ("(NP (DT the) (NN mayor))", TOM, ["Tom | is | the mayor"]),
        ("(NP (DT a) (NN plan))", "(NP (DT a) (JJ bold) (NN plan))", []),
        ("(NP (NNP Paris))", "(NP (NNP Texas))", []),
    ],
)
def test_appositions(first, second, apposition):
    tree = clause(f"(NP {first} (, ,) {second} (, ,))", SOLD)
    assert facts(tree, f"sold sell.01; ARG0 {labeled(tree)[:-4].text}")[:-1] == apposition


@pytest.mark.parametrize("has_tree", [True, False])
def test_a_light_verb_has_its_nouns_agent(has_tree):
    assert facts(DECISION, *DECISION_FRAMES, has_tree=has_tree) == ["The board | made | a decision"]
    assert triples(labeled(DECISION, *DECISION_FRAMES))[0]["roleset"] == "decide.01"


def test_a_chain_of_verbs_is_one_relation():
    tree = clause(ANN, f"(VP (VBD refused) (S (VP (TO to) {SELL})))")
    frames = (
        "refused refuse.01; ARG0 Ann; ARG1 to sell the bike",
        "sell sell.01; ARG0 Ann; ARG1 the bike",
    )
    assert facts(tree, *frames) == ["Ann | refused to sell | the bike"]


@pytest.mark.parametrize(
    ("verb", "contexts"), [("said say.01", [None, "Ann said"]), ("denied deny.01", [None])]
)
def test_what_is_reported_is_a_fact_and_what_is_denied_is_not(verb, contexts):
    tree = clause(ANN, f"(VP (VBD {verb.split()[0]}) (SBAR (S {TOM} {SOLD})))")
    doc = labeled(tree, f"{verb}; ARG0 Ann; ARG1 Tom sold the bike", SALE)
    assert [row["context"] for row in triples(doc)] == contexts


@pytest.mark.parametrize(
    ("opener", "expected"),
    [
        ("if", ["Ann | left | town | if Tom sold the bike"]),
        ("although", ["Ann | left | town", "Tom | sold | the bike"]),
    ],
)
def test_a_condition_stays_with_its_clause(opener, expected):
    tree = clause(ANN, f"(VP (VBD left) (NP (NN town)) (SBAR (IN {opener}) (S {TOM} {SOLD})))")
    left = f"left leave.11; ARG0 Ann; ARG1 town; ARGM-ADV {opener} Tom sold the bike"
    assert facts(tree, left, SALE) == expected


def test_a_question_states_nothing():
    tree = f"(TOP (SQ (VBD Did) {ANN} {SELL} (. ?)))"
    assert facts(tree, "sell sell.01; ARG0 Ann; ARG1 the bike") == []


def test_a_fronted_denial_is_in_the_relation():
    tree = f"(TOP (SINV (PP (IN In) (NP (DT no) (NN case))) (MD may) {ANN} {SELL} (. .)))"
    frame = "sell sell.01; ARGM-ADV In no case; ARGM-MOD may; ARG0 Ann; ARG1 the bike"
    assert facts(tree, frame) == ["Ann | in no case may sell | the bike"]


WORDS = (
    """Ann the mayor bikes sold is was has to not no and or , ( ) " ? by of who that if said
made decision able going both re-elected DON'T""".split()
    + ["\n", "\n\n- ", " "]
)


@given(st.lists(st.sampled_from(WORDS), max_size=25))
def test_any_text_exports(nlp, words):
    doc = nlp(" ".join(words))
    for row in triples(doc):
        assert row["subject"] and row["relation"] and 0 <= row["score"] <= 1
        assert row["subject"].split()[0] in doc.text[row["subject_start_char"] :]
    json.dumps([frame_rows(doc, heads=True), argument_rows(doc)])
    for argument in (each for frame in doc._.srl for each in frame):
        inner = [*argument.content_heads, *(t for span in argument.conjuncts for t in span)]
        assert all(argument.span.start <= token.i < argument.span.end for token in inner)
