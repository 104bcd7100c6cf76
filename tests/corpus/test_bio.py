import json

import pytest
from corpus_strategies import sentences
from hypothesis import given

from spacy_srl import Predictor
from spacy_srl.corpus import Report, read_corpus
from spacy_srl.corpus.bio import parse_bio
from spacy_srl.errors import InputError
from spacy_srl.records import Proposition, Role

WORDS = ["Ada", "Mill", "gave", "up", "/."]
TAGS = ["B-ARG0", "I-ARG0", "B-V", "I-V", "O"]
GAVE_UP = Proposition(2, "", (Role("ARG0", 0, 2),), (3,))
ONTONOTES = {
    "part_id": 0,
    "words": WORDS,
    "pos_tags": [25, 25, 40, 35, 7],
    "parse_tree": "(TOP(S(NP (NNP Ada)  (NNP Mill) )(VP (VBD gave) (PRT (RP up) )) (. /.) ))",
    "predicate_lemmas": [None, "mill", "give", None, None],
    "predicate_framenet_ids": [None, None, "08", None, None],
    "named_entities": [1, 2, 0, 0, 0],
    "srl_frames": [{"verb": "gave", "frames": TAGS}],
}


@pytest.fixture
def read(tmp_path):
    def read(line, report=None):
        (tmp_path / "a.jsonl").write_text(json.dumps(line), "utf-8")
        return list(read_corpus(tmp_path / "a.jsonl", report))

    return read


def predicted(**changes):
    return {"words": WORDS, "verbs": [{"verb": "gave", "tags": TAGS, **changes}]}


@given(sentences())
def test_tags_give_back_their_spans(sentence):
    for proposition in sentence.propositions:
        tags = ["O"] * len(sentence.words)
        for label, start, end, *_ in proposition.roles:
            tags[start:end] = [f"B-{label}"] + [f"I-{label}"] * (end - start - 1)
        assert tuple(parse_bio(tags)) == proposition.roles


def test_a_predictors_output_and_its_descriptions_agree(read, tmp_path):
    result = Predictor().predict("I'm sure that the boy didn't throw a well-made stone.")
    (sentence,) = read(result)
    assert sentence.words == result["words"]
    assert [each.roleset for each in sentence.propositions] == [
        verb["roleset"] or "" for verb in result["verbs"]
    ]
    (tmp_path / "a.txt").write_text("\n".join(verb["description"] for verb in result["verbs"]))
    (described,) = read_corpus(tmp_path / "a.txt")
    assert described.propositions == [each._replace(roleset="") for each in sentence.propositions]


def test_a_verb_without_its_tag(read):
    assert read(predicted())[0].propositions == [GAVE_UP]
    assert read(predicted(tags=["O"] * 5))[0].propositions == [Proposition(2, "")]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"tags": TAGS[1:]}, "4 items for 5 words"),
        ({"tags": None}, "needs its BIO tags"),
        ({"tags": ["ARG0"] * 5}, "not a tag"),
        ({"tags": ["B-ARG0"] * 5}, "no B-V tag"),
        ({"verb": "Ada"}, "B-V is on 'gave'"),
        ({"description": "[ARG1: Ada Mill] [V: gave up] /."}, "disagree"),
    ],
)
def test_mistakes_are_named(read, changes, cause):
    with pytest.raises(InputError, match=f"line 1: .*{cause}"):
        read(predicted(**changes))


def test_ontonotes_by_the_document_or_by_the_sentence(read):
    (sentence,) = read({"document_id": "a", "sentences": [ONTONOTES]})
    assert read({"document_id": "a", **ONTONOTES}) == [sentence]
    assert (sentence.words[-1], sentence.document) == (".", "a")
    assert sentence.propositions == [GAVE_UP._replace(roleset="give.08", tag="VBD")]
    assert sentence.entities == ["PERSON", "PERSON", "", "", ""]
    assert [bracket.label for bracket in sentence.tree.brackets] == ["S", "NP", "VP", "PRT"]


def test_bad_sentences_and_trees_of_ontonotes_are_counted(read):
    bad, report = ONTONOTES | {"words": WORDS[1:]}, Report()
    parts = [ONTONOTES, bad, ONTONOTES | {"parse_tree": None}, ONTONOTES | {"parse_tree": "(("}]
    assert [bool(each.tree) for each in read({"sentences": parts}, report)] == [True, False, False]
    assert report.dropped("sentence") == 1 and report.dropped("tree") >= 1
    with pytest.raises(InputError, match="malformed: 2 of 3"):
        read({"sentences": [ONTONOTES, bad, bad]})
