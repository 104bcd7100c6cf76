import json
import subprocess
import sys

import pandas as pd
import pytest
import spacy
from spacy.tokens import Doc, DocBin

import spacy_srl
from spacy_srl.export import ARGUMENT_COLUMNS, FRAME_COLUMNS
from spacy_srl.frames import store_propositions
from spacy_srl.records import Proposition, Role

NLP = spacy.blank("en")
NLP.add_pipe("sentencizer")


@pytest.fixture(autouse=True)
def no_frame_files(monkeypatch):
    monkeypatch.setattr("spacy_srl.rolesets.descriptions.find_roleset", lambda roleset: None)


@pytest.fixture
def doc():
    doc = NLP("Prices, Ann said, fell. The man who did not turn it down today at noon won.")
    said = (Role("ARG1", 0, 1, 0.9), Role("ARG0", 2, 3, 0.8), Role("C-ARG1", 5, 6, 0.6))
    turn = (
        Role("ARG0", 7, 9),
        Role("R-ARG0", 9, 10),
        Role("ARGM-NEG", 11, 12),
        Role("ARG1", 13, 14),
        Role("ARGM-TMP", 15, 16),
        Role("ARGM-TMP", 16, 18, 0.5, 16, 17, 17),
    )
    store_propositions(
        doc,
        [
            Proposition(3, "say.01", said, tag="VBD"),
            Proposition(10, "do.01", tag="VBD"),
            Proposition(12, "turn_down.02", turn, (14,), "VB"),
        ],
    )
    return doc


def only_argument(doc, role):
    store_propositions(doc, [Proposition(0, "x.01", (role,))])
    return doc._.srl[0].arguments[0]


def test_arguments_are_labeled_spans(doc):
    said = doc._.srl[0]
    assert said.predicate == doc[3]
    assert [(a.label, a.span.label_, a.span.text, a.score) for a in said.arguments] == [
        ("ARG1", "ARG1", "Prices", 0.9),
        ("ARG0", "ARG0", "Ann", 0.8),
        ("C-ARG1", "C-ARG1", "fell", 0.6),
    ]
    assert repr(said) == "say.01('said', ARG1='Prices', ARG0='Ann', C-ARG1='fell')"


def test_lookup_keeps_repeats_and_joins_pieces(doc):
    said, _, turn = doc._.srl
    assert [a.text for a in turn["ARGM-TMP"]] == ["today", "at noon"]
    assert turn["time"] == turn["ARGM-TMP"]
    (quote,) = said["ARG1"]
    assert (quote.text, quote.score, quote.start_char, quote.end_char) == (
        "Prices fell",
        0.6,
        0,
        22,
    )
    assert said.get("C-ARG1").text == "fell"
    assert (said["ARG2"], said.get("ARG2"), "ARG2" in said) == ([], None, False)
    with pytest.raises(TypeError, match="frame.arguments"):
        said[0]


def test_continuation_without_a_base_becomes_the_argument(doc):
    (said,) = doc[2:7].as_doc(copy_user_data=True)._.srl
    assert [repr(a) for a in said.whole_arguments] == ["ARG0='Ann'", "ARG1='fell'"]


def test_antecedent(doc):
    turn = doc._.srl[2]
    assert turn.get("R-ARG0").antecedent.text == "The man"
    assert turn.get("ARG0").antecedent is None


def test_predicate(doc):
    said, did, turn = doc._.srl
    assert (turn.predicate_text, turn.lemma, turn.pos) == ("turn down", "turn_down", "verb")
    assert [frame.is_auxiliary for frame in (said, did, turn)] == [False, True, False]
    assert [frame.is_negated for frame in (said, turn)] == [False, True]
    assert said.sentence.text == "Prices, Ann said, fell."


@pytest.mark.parametrize(("tag", "pos"), [("NNS", "noun"), ("JJR", "adjective"), ("", None)])
def test_part_of_speech(doc, tag, pos):
    store_propositions(doc, [Proposition(0, "price.01", tag=tag)])
    assert doc._.srl[0].pos == pos


def test_span_and_token_give_the_frames_of_their_predicates(doc):
    assert [sentence._.srl for sentence in doc.sents] == [doc._.srl[:1], doc._.srl[1:]]
    assert (doc[3]._.srl, doc[2]._.srl, doc[3:3]._.srl) == (doc._.srl[:1], [], [])
    assert len({*doc._.srl, *doc[3]._.srl}) == 3


@pytest.mark.parametrize(
    ("text", "head", "after", "after_head"),
    [
        ("the old man", "man", None, None),
        ("the owner of the shop", "owner", None, None),
        ("Ann, who left", "Ann", None, None),
        ("In  the house by the sea", "In", "the house by the sea", "house"),
        ("in", "in", None, None),
    ],
)
def test_heads_without_any_tree(text, head, after, after_head):
    doc = NLP(f"see {text}")
    found = only_argument(doc, Role("ARG1", 1, len(doc))).to_dict()
    assert (found["head"], found["object"], found["object_head"]) == (head, after, after_head)


def test_heads_come_from_the_labeler_and_then_the_dependency_parse():
    words = ["met", "right", "after", "lunch", "today"]
    doc = Doc(NLP.vocab, words, heads=[0, 2, 0, 2, 3], deps=["ROOT", "adv", "prep", "pobj", "np"])
    parsed = only_argument(doc, Role("ARGM-TMP", 1, 5))
    assert (parsed.head, parsed.object, parsed.object_head) == (doc[2], doc[3:5], doc[3])
    stored = only_argument(doc, Role("ARGM-TMP", 1, 5, head=4))
    assert (stored.head, stored.object, stored.object_head) == (doc[4], None, None)


def test_sentence_of_an_endless_run_is_a_window():
    doc = Doc(NLP.vocab, ["word"] * 1000)
    store_propositions(doc, [Proposition(500, "word.01", (Role("ARG0", 495, 500),))])
    assert doc._.srl[0].sentence == doc[485:511]


def test_dicts_are_json_with_true_offsets(doc):
    frames = spacy_srl.frame_dicts(doc)
    assert json.loads(json.dumps(frames)) == frames
    assert [frame["sentence_index"] for frame in frames] == [0, 1, 1]
    assert doc.text[frames[2]["start_char"] : frames[2]["end_char"]] == "turn"
    pieces = frames[0]["arguments"][0]["spans"]
    assert [doc.text[each["start_char"] : each["end_char"]] for each in pieces] == [
        "Prices",
        "fell",
    ]


def test_argument_table(doc):
    table = pd.DataFrame(spacy_srl.argument_rows(iter([NLP(""), doc])))
    assert tuple(table.columns) == ARGUMENT_COLUMNS
    assert (len(table), set(table.doc)) == (8, {1})
    last = table.iloc[-1]
    assert (last.text, last.description, last.object_head, last.score) == (
        "at noon",
        "time",
        "noon",
        0.5,
    )


def test_frame_table(doc):
    table = pd.DataFrame(spacy_srl.frame_rows([doc], ids=["news"])).fillna("")
    assert tuple(table.columns) == FRAME_COLUMNS
    assert table[["doc", "ARG0", "predicate", "ARG1", "negation", "time"]].values.tolist() == [
        ["news", "Ann", "said", "Prices fell", "", ""],
        ["news", "The man", "turn down", "it", "not", "today; at noon"],
    ]


def test_frame_table_keeps_roles_without_a_column(doc):
    only_argument(doc, Role("ARGM-DIS", 2, 3))
    assert spacy_srl.frame_rows(doc)[0]["other"] == "ARGM-DIS: Ann"


def test_export_refuses_text():
    with pytest.raises(TypeError, match="got a str"):
        spacy_srl.frame_rows("Prices fell.")


def test_span_group_survives_a_default_docbin(doc):
    spacy_srl.to_span_group(doc)
    (loaded,) = DocBin(docs=[doc]).get_docs(spacy.blank("en").vocab)
    group = loaded.spans["srl"]
    said = [(s.label_, s.text, s.kb_id_) for s in group if s.id_ == "3"]
    assert said[1:3] == [("ARG0", "Ann", "say.01"), ("V", "said", "say.01")]
    assert group.attrs["scores"][:4] == [0.9, 0.8, 1.0, 0.6]


def test_import_stays_light():
    heavy = "{'numba', 'onnxruntime', 'sklearn', 'spacy_srl.corpus'}"
    code = f"import sys, spacy_srl.frames; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
