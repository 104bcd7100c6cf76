"""Recipes are checked, and what users register works like what is built in."""

import numpy as np
import pytest
import spacy
from helpers import AWARD, SAMPLE, summary

from spacy_srl.corpus import read_corpus
from spacy_srl.errors import SrlError
from spacy_srl.features import entity_features
from spacy_srl.labeling.decoders import sequence
from spacy_srl.model.training import check_recipe
from spacy_srl.pipeline.loading import labeler_of, load_pipeline
from spacy_srl.recipe import Recipe
from spacy_srl.registry import decoder, feature

CHUNKS = {"labeler": "chunks", "classification": ["chunk_word"]}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"smallest_weight": "x"}, "smallest_weight is 'x'"),
        ({"bits": 20.5}, "bits is 20.5"),
        ({"cost": 0}, "cost is 0"),
        ({"trees": "oak"}, "trees is 'oak'.*'predicted' or 'gold'"),
        ({"classification": "path"}, "classification is 'path'"),
        ({"classification": []}, r"classification is \[\]"),
        ({"colour": "red"}, "no setting 'colour'"),
        ({"labeler": "nonsense"}, "no labeler 'nonsense'"),
        ({**CHUNKS, "decoder": "nonsense"}, "no decoder 'nonsense'"),
        ({**CHUNKS, "classification": ["path"]}, "path is no feature of the chunks labeler"),
        ({"classification": ["chunk_word"]}, "no feature of the constituents labeler"),
        ({"candidates": "nodes"}, 'role_guess needs candidates = "proposals"'),
    ],
)
def test_a_bad_setting_is_named(settings, message):
    with pytest.raises(SrlError, match=message):
        check_recipe(Recipe.from_config(settings))


def test_a_custom_feature_and_decoder_train_and_reload(tmp_path):
    calls = []

    @feature
    def width(candidates):
        calls.append(len(candidates.owner))
        return np.minimum(candidates.end - candidates.start, 8)

    @decoder(sequences=True)
    def viterbi(candidates, chances, labels, model):
        assert model.counts
        return sequence(candidates, chances, labels, model)

    nlp = load_pipeline()
    recipe = Recipe(classification=["role_scores", "width"], decoder="viterbi", bits=12)
    labeler_of(nlp).fit(list(read_corpus(SAMPLE / "train.jsonl")), recipe)
    expected = summary(nlp(AWARD))
    nlp.to_disk(tmp_path)
    calls.clear()
    assert summary(spacy.load(tmp_path)(AWARD)) == expected
    assert calls and expected[0][2]


def test_a_feature_says_itself_that_it_needs_entities():
    @feature(entities=True)
    def opens_a_name(candidates):
        return candidates.forest.entities[candidates.start] != ""

    assert entity_features(Recipe(classification=["path", "opens_a_name"])) == ["opens_a_name"]
