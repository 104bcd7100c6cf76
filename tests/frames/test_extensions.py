import json
import subprocess
import sys

import pytest
from labeled_trees import ANN, BIKE, VOCAB, clause, labeled
from spacy.matcher import DependencyMatcher, Matcher
from spacy.tokens import Doc

import spacy_srl


@pytest.fixture
def doc():
    return labeled(clause(ANN, f"(VP (VBD sold) {BIKE})"), "sold sell.01; ARG0 Ann; ARG1 the bike")


def test_to_json_gives_plain_data_that_from_json_reads(doc):
    data = json.loads(json.dumps(doc.to_json(underscore=["srl"])))
    assert data["_"]["srl"] == [doc._.srl[0].to_dict() | {"tag": "VBD"}]
    assert spacy_srl.triples(Doc(VOCAB).from_json(data)) == spacy_srl.triples(doc)


def test_matchers_see_rolesets(doc):
    matcher = Matcher(VOCAB)
    matcher.add("sale", [[{"_": {"roleset": "sell.01"}}]])
    assert [span.text for span in matcher(doc, as_spans=True)] == ["sold"]
    for token in doc:
        token.head, token.dep_ = doc[1], "nsubj" if token.i == 0 else "dep"
    verb = {"RIGHT_ID": "verb", "RIGHT_ATTRS": {"_": {"roleset": {"IN": ["sell.01"]}}}}
    subject = {"LEFT_ID": "verb", "REL_OP": ">", "RIGHT_ID": "s", "RIGHT_ATTRS": {"DEP": "nsubj"}}
    by_dependency = DependencyMatcher(VOCAB)
    by_dependency.add("seller", [[verb, subject]])
    assert [tokens for _, tokens in by_dependency(doc)] == [[1, 0]]


def test_setting_a_slices_frames_drops_those_of_other_sentences(doc):
    part = Doc.from_docs([doc] * 50)[5:10].as_doc(copy_user_data=True)
    part._.srl = part._.srl
    assert (len(part.user_data), repr(part._.srl)) == (len(doc.user_data), repr(doc._.srl))


def test_every_listed_name_is_there_after_a_plain_import():
    code = "import spacy_srl as s; s.export.FRAME_COLUMNS; print(*filter(s.__all__.count, dir(s)))"
    listed = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert listed == spacy_srl.__all__
    assert all(getattr(spacy_srl, name).__doc__ for name in listed)


@pytest.mark.parametrize("name", ["Argument", "Frame", "FrameFilter", "Predictor"])
def test_public_members_have_docstrings(name):
    members = vars(getattr(spacy_srl, name)).items()
    methods = [(key, each) for key, each in members if callable(each) or type(each) is property]
    assert [key for key, each in methods if key[0] != "_" and not each.__doc__] == []
