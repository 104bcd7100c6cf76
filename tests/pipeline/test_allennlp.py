import pytest

from spacy_srl import Predictor, SrlError
from spacy_srl.util.bundled import BUNDLED

SENTENCE = "The boy threw a stone."


@pytest.fixture(scope="module")
def predictor():
    return Predictor()


def test_the_result_has_allennlps_shape(predictor):
    verb = {
        "verb": "threw",
        "description": "[ARG0: The boy] [V: threw] [ARG1: a stone] .",
        "tags": ["B-ARG0", "I-ARG0", "B-V", "B-ARG1", "I-ARG1", "O"],
        "roleset": "throw.01",
    }
    words = ["The", "boy", "threw", "a", "stone", "."]
    assert predictor.predict(sentence=SENTENCE) == {"words": words, "verbs": [verb]}


def test_every_way_in_agrees(predictor):
    result = predictor.predict(SENTENCE)
    assert predictor.predict(" The  boy\r\nthrew\ta stone.\n") == result
    assert predictor.predict_tokenized(tokenized_sentence=result["words"]) == result
    batch = predictor.predict_batch_json([{"sentence": ""}, {"sentence": SENTENCE}])
    assert batch == [{"words": [], "verbs": []}, result]
    assert Predictor.from_path(BUNDLED, cuda_device=0).predict(SENTENCE) == result


def test_modals_and_auxiliaries_have_entries_and_nouns_do_not(predictor):
    verbs = predictor.predict("She could not have approved the decision. He left.")["verbs"]
    assert [verb["verb"] for verb in verbs] == ["could", "have", "approved", "left"]
    assert (set(verbs[0]["tags"]), verbs[0]["roleset"]) == ({"O", "B-V"}, None)
    assert verbs[2]["tags"][:3] == ["B-ARG0", "B-ARGM-MOD", "B-ARGM-NEG"]


@pytest.mark.parametrize("path", ["srl-bert.tar.gz", "https://example.invalid/srl"])
def test_an_allennlp_archive_is_explained(path):
    with pytest.raises(SrlError, match="AllenNLP archive or a URL"):
        Predictor.from_path(path)


def test_wrong_inputs_are_named(predictor):
    with pytest.raises(SrlError, match="sentence"):
        predictor.predict_json({"text": SENTENCE})
    with pytest.raises(SrlError, match="list of strings"):
        predictor.predict_tokenized(SENTENCE)


def test_a_light_verb_has_its_nouns_agent(predictor):
    (verb,) = predictor.predict("The board made a decision.")["verbs"]
    assert verb["description"].startswith("[ARG0: The board] [V: made]")


def test_a_published_models_address_gives_the_bundled_one(predictor):
    address = "https://example.invalid/openie-model.2020.03.26.tar.gz"
    with pytest.warns(UserWarning, match="bundled model in place of openie-model"):
        other = Predictor.from_path(address, cuda_device=-1, overrides={"model.dropout": 0})
    assert other.predict_batch_json([{"sentence": SENTENCE}]) == [predictor.predict(SENTENCE)]


def test_make_srl_string():
    tags = ["B-ARG0", "I-ARG0", "B-V", "O", "B-ARG1", "I-ARG1"]
    assert Predictor.make_srl_string("abcdef", tags) == "[ARG0: a b] [V: c] d [ARG1: e f]"


def test_a_whole_document_is_refused(predictor):
    for text in (SENTENCE * 10_000, "go " * 5_001):
        with pytest.raises(SrlError, match=r"at most .* nlp\(text\)"):
            predictor.predict(text)
    with pytest.raises(SrlError, match="5,001 words"):
        predictor.predict_tokenized(["go"] * 5_001)
