"""Fitting, saving and loading models, on the sample corpus."""

import json
import shutil
from dataclasses import replace

import pytest
import spacy
from helpers import AWARD, AWARD_ROLES, ROOT, SAMPLE, roles, summary
from spacy.training import Example

from spacy_srl.corpus import read_corpus
from spacy_srl.corpus.docbin import sentences_to_doc
from spacy_srl.corpus.jsonl import write_jsonl
from spacy_srl.errors import ModelError, SrlError
from spacy_srl.features import entity_features
from spacy_srl.model.evaluation import calibrate, calibration_error, evaluate, predictions
from spacy_srl.model.training import train_model
from spacy_srl.pipeline.loading import labeler_of, load_pipeline, pipeline_from
from spacy_srl.recipe import Recipe
from spacy_srl.records import Proposition, Role
from spacy_srl.syntax.parser import read_parser_folder
from spacy_srl.util.bundled import BUNDLED

PARSER = read_parser_folder(BUNDLED / "parser")


def sample(name="train"):
    return list(read_corpus(SAMPLE / f"{name}.jsonl"))


def recipe_of(name):
    config = spacy.util.load_config(ROOT / "configs" / f"{name}.cfg")
    return Recipe.from_config(config["initialize"]["components"]["srl_svm"]["recipe"])


def test_the_default_config_is_the_bundled_recipe(nlp):
    assert recipe_of("default") == recipe_of("teacher") == Recipe()
    assert labeler_of(nlp).srl_model.recipe == Recipe()


@pytest.mark.parametrize("name", ["default", "trees", "pradhan2004", "mitsumori2005"])
def test_overfit_then_reload(name, tmp_path, request):
    recipe = replace(recipe_of(name), bits=18)
    if entity_features(recipe):
        request.getfixturevalue("small_english")
    nlp, _ = pipeline_from(ROOT / "configs" / f"{name}.cfg")
    sentences = sample()
    labeler_of(nlp).fit(sentences, recipe, dev=SAMPLE / "dev.jsonl", nlp=nlp)
    model, verbs = labeler_of(nlp).srl_model, recipe.predicates == "verbs"
    assert evaluate(model, sentences, gold_trees=True, verbs=verbs).overall.f > 85
    assert {"ARG0", "ARGM-TMP"} < set(labeler_of(nlp).labels)
    nlp.to_disk(tmp_path)
    text = "The baker sold the neighbours a warm loaf on Monday."
    loaded = spacy.load(tmp_path)
    assert summary(loaded(text)) == summary(nlp(text))
    assert [label for label, _ in roles(loaded(text), "sold")] == [a for a, _ in AWARD_ROLES]
    assert [doc._.srl for doc in loaded.pipe(["", "Oh!"])] == [[], []]
    if entity_features(recipe):
        with pytest.raises(SrlError, match=f"{entity_features(recipe)[0]} needs named entities"):
            load_pipeline(tmp_path / "srl_svm")(text)


def test_chunk_output_is_valid_iob2_even_from_a_poor_model():
    features = ["chunk_word", "preceding_labels"]
    recipe = Recipe(labeler="chunks", classification=features, trees="gold", cost=1, bits=10)
    model = train_model(sample(), recipe, PARSER)
    _, found = predictions(model, sample("dev") + sample("test"), gold_trees=True)
    propositions = [proposition for each in found for proposition in each]
    assert any(proposition.roles for proposition in propositions)
    for proposition in propositions:
        words = [word for role in proposition.roles for word in range(role.start, role.end)]
        assert len(words) == len(set(words)) and proposition.predicate not in words


def test_your_own_labels_without_trees(tmp_path, cli):
    renamed = {"ARG0": "DOER", "ARG1": "THING", "ARG2": "OTHER", "ARGM-TMP": "WHEN"}
    sentences = sample()
    for sentence in sentences:
        sentence.tree = None
        sentence.propositions = [
            Proposition(
                p.predicate,
                "",
                tuple(r._replace(label=renamed[r.label]) for r in p.roles if r.label in renamed),
            )
            for p in sentence.propositions
        ]
    write_jsonl(sentences, tmp_path / "own.jsonl")
    assert cli("train", tmp_path / "own.jsonl", tmp_path / "model")[0] == 0
    nlp = spacy.blank("en")
    nlp.add_pipe("srl_svm", config={"model": str(tmp_path / "model")})
    assert roles(nlp(AWARD), "gave") == [(renamed[label], text) for label, text in AWARD_ROLES]
    assert [frame.roleset for frame in nlp("It was sold.")._.srl] == ["be.03", "sell.01"]
    # A saved pipeline has its own copy of the model.
    nlp.to_disk(tmp_path / "saved")
    shutil.rmtree(tmp_path / "model")
    assert summary(spacy.load(tmp_path / "saved")(AWARD)) == summary(nlp(AWARD))


def test_arguments_that_cannot_be_learned_are_counted():
    sentences = sample()[:1]
    sentences[0].propositions = [Proposition(2, "", (Role("A", 0, 2), Role("B", 4, 6)))]
    with pytest.warns(UserWarning, match="1 of 2 training arguments are no candidates"):
        train_model(sentences, Recipe(), PARSER)


def test_train_overwrites_nothing_but_a_model(tmp_path, cli):
    (tmp_path / "notes.txt").write_text("mine")
    assert "name another folder" in cli("train", SAMPLE / "train.jsonl", tmp_path)[0]
    assert (tmp_path / "notes.txt").read_text() == "mine"


def test_evaluate_prints_the_scorer_s_figures(cli):
    code, output = cli("evaluate", SAMPLE / "test.jsonl", "--json", "--end-to-end")
    scores = json.loads(output)
    wanted = sum(len(p.roles) for sentence in sample("test") for p in sentence.propositions)
    assert code == 0 and scores["overall"]["correct"] + scores["overall"]["missed"] == wanted
    assert scores["overall"]["f"] > 90


def test_spacy_s_scores_compare_docs_with_other_tokens(nlp):
    sentence = sample()[0]
    reference = sentences_to_doc(nlp.vocab, [sentence])
    predicted = nlp.make_doc(reference.text)
    with predicted.retokenize() as retokenizer:
        retokenizer.merge(predicted[0:2])
    scores = nlp.evaluate([Example(predicted, reference)])
    assert scores["srl_f"] == scores["srl_per_type"]["ARG0"]["f"] == 1


def test_calibration_error():
    gold = [[Proposition(0, "", (Role("A", 1, 2), Role("A", 3, 4)))]]
    found = [
        [Proposition(0, "", (Role("A", 1, 2, 0.95), Role("B", 2, 3, 0.95), Role("A", 3, 4, 0.6)))]
    ]
    assert calibration_error(gold, found) == pytest.approx((0.9 + 0.4) / 3)


def test_the_dev_set_chooses_the_role_head_s_say():
    weak = Recipe(classification=["position"], bits=12)
    model = train_model(sample(), weak, PARSER)
    alone = evaluate(model, sample("test")).overall.f
    calibrate(model, sample("dev"))
    assert model.labeler.tables["head"]["share"] > 0
    assert evaluate(model, sample("test")).overall.f > alone + 10


def test_the_role_head_s_say_is_chosen_among_the_shares_given():
    model = train_model(sample(), Recipe(bits=12), PARSER)
    calibrate(model, sample("dev"), shares=[0.3])
    assert model.labeler.tables["head"]["share"] == 0.3


def test_doubt_lowers_every_calibrated_score():
    model = train_model(sample(), Recipe(bits=12), PARSER)

    def scores(doubt):
        calibrate(model, sample("dev"), doubt=doubt)
        _, found = predictions(model, sample("test"))
        return [role.score for frames in found for frame in frames for role in frame.roles]

    assert scores(0.5) == pytest.approx([score / 2 for score in scores(0)], abs=1e-3)


def test_a_corpus_without_arguments_is_refused():
    with pytest.raises(SrlError, match="has a labeled argument"):
        train_model([replace(s, propositions=[]) for s in sample()], Recipe(), PARSER)


STORED = ROOT / "tests" / "stored" / "model-1"


@pytest.mark.parametrize("name", ["model-1", "model-2"])
def test_a_stored_model_gives_the_frames_that_it_gave_then(name):
    expected = json.loads((STORED.parent / f"{name}.json").read_text())
    nlp = load_pipeline(STORED.parent / name)
    assert {text: repr(nlp(text)._.srl) for text in expected} == expected


def test_a_docbin_in_format_1_opens_whole():
    assert list(read_corpus(STORED.parent / "docbin-1.spacy")) == sample()[:3]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("model.json", None, "holds no srl_svm model"),
        ("model.json", b"{", "model.json is not JSON"),
        ("model.json", b"{}", "model.json lacks 'format'"),
        ("model.json", b'{"format": 3}', "has format 3.*upgrade"),
        ("svm/senses.bin", None, "senses.bin is missing"),
        ("parser/encoder.onnx", b"cut short", "encoder.onnx doesn't match its checksum"),
    ],
)
def test_a_bad_model_is_explained(tmp_path, name, content, message):
    folder = shutil.copytree(STORED, tmp_path / "model")
    (folder / name).unlink()
    if content:
        (folder / name).write_bytes(content)
    with pytest.raises(ModelError, match=message):
        spacy.blank("en").add_pipe("srl_svm", config={"model": str(folder)})


def test_a_missing_model_is_explained(tmp_path):
    with pytest.raises(ModelError, match="nowhere is missing"):
        spacy.blank("en").add_pipe("srl_svm", config={"model": str(tmp_path / "nowhere")})
