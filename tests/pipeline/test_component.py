import os
import pickle
import subprocess
import sys
from importlib.metadata import distribution

import numpy as np
import pytest
import spacy
from helpers import AWARD, AWARD_ROLES, SAMPLE, frame, roles, summary
from spacy.tokens import Doc, DocBin

from spacy_srl.corpus import read_corpus
from spacy_srl.errors import SrlError

TEXTS = [" ".join(sentence.words) for sentence in read_corpus(SAMPLE / "train.jsonl")]
ATTRIBUTES = ["ORTH", "SPACY", "TAG", "POS", "LEMMA", "MORPH", "HEAD", "DEP", "ENT_IOB", "ENT_TYPE"]


def test_the_main_example(nlp):
    doc = nlp(AWARD)
    assert frame(doc, "gave").roleset == "give.01"
    assert roles(doc, "gave") == AWARD_ROLES
    for argument in frame(doc, "gave").arguments:
        assert argument.span.label_ == argument.label
        assert 0 < argument.score <= 1


def test_a_plain_sentence_gets_sure_scores(nlp):
    arguments = frame(nlp("She sent him a letter on Monday."), "sent").arguments
    assert len(arguments) == 4
    assert all(0.5 < argument.score <= 1 for argument in arguments)


def test_heads_come_from_the_tree(nlp):
    arguments = frame(nlp("The baker's old van stopped in the narrow street."), "stopped").arguments
    assert [argument.head.text for argument in arguments] == ["van", "in"]


def test_given_predicates(nlp):
    doc = nlp.make_doc("She  sang and he danced.")
    assert nlp.get_pipe("srl_svm")(doc, predicates=[5, 5]) is doc
    assert [each.predicate.text for each in doc._.srl] == ["danced"]
    assert roles(doc, "danced") == [("ARG0", "he")]
    assert nlp.get_pipe("srl_svm")(doc, predicates=[])._.srl == []


@pytest.mark.parametrize("position", [-1, 7, 1, "2"])
def test_a_given_predicate_must_be_a_word(nlp, position):
    with pytest.raises(SrlError, match="predicate"):
        nlp.get_pipe("srl_svm")(nlp.make_doc("She  sang and he danced."), predicates=[position])


def test_frames_do_not_depend_on_the_batch(nlp):
    texts = [*TEXTS, "", " ".join(TEXTS[:20]).replace(" .", " ,"), "Go"]
    alone = [summary(nlp(text)) for text in texts]
    assert [summary(doc) for doc in nlp.pipe(texts)] == alone
    assert [summary(doc) for doc in nlp.pipe(texts[::-1], batch_size=7)] == alone[::-1]


@pytest.mark.parametrize("threads", [1, 0])
def test_processes_forked_after_use_agree(nlp, threads):
    other = spacy.blank("en")
    other.add_pipe("srl_svm", config={"threads": threads})
    expected = [summary(doc) for doc in nlp.pipe(TEXTS)]
    assert [summary(doc) for doc in other.pipe(TEXTS)] == expected
    assert [summary(doc) for doc in other.pipe(TEXTS, n_process=2, batch_size=10)] == expected


def test_the_pipeline_pickles_for_spawned_processes():
    nlp = spacy.blank("en")
    nlp.add_pipe("srl_svm").from_bytes(nlp.get_pipe("srl_svm").to_bytes())
    expected = summary(nlp(AWARD))
    assert summary(pickle.loads(pickle.dumps(nlp))(AWARD)) == expected


def test_frames_survive_a_docbin(nlp):
    doc = nlp(AWARD)
    stored = DocBin(store_user_data=True, docs=[doc]).to_bytes()
    (loaded,) = DocBin().from_bytes(stored).get_docs(spacy.blank("en").vocab)
    assert summary(loaded) == summary(doc) != []


def test_it_changes_nothing_else_after_a_trained_pipeline(nlp, small_english):
    doc = small_english(f"{AWARD} She thanked them.")
    before = doc.to_array([*ATTRIBUTES, "SENT_START"])
    nlp.get_pipe("srl_svm")(doc)
    assert np.array_equal(doc.to_array([*ATTRIBUTES, "SENT_START"]), before)
    assert not doc.spans
    assert roles(doc, "gave") == AWARD_ROLES


def test_it_only_adds_sentences_to_a_blank_pipeline(nlp):
    text = f"{AWARD} She thanked them."
    doc = nlp(text)
    assert np.array_equal(doc.to_array(ATTRIBUTES), nlp.make_doc(text).to_array(ATTRIBUTES))
    assert [sentence.text for sentence in doc.sents] == [AWARD, "She thanked them."]


def test_tokens_and_boundaries_are_kept(nlp):
    words = ["New York", "won", "Boston", "lost", ".", "badly"]
    doc = nlp(Doc(nlp.vocab, words, sent_starts=[True, False, True, False, False, False]))
    assert [[token.text for token in sentence] for sentence in doc.sents] == [words[:2], words[2:]]
    assert roles(doc, "won") == [("ARG0", "New York")]


def test_running_twice_replaces_the_frames(nlp):
    doc = nlp(AWARD)
    once = summary(doc)
    assert summary(nlp(doc)) == once


def test_merged_entities_before_and_after(nlp):
    text = "Ada Lovelace sent Charles Babbage a letter."
    for label_first in (True, False):
        doc = nlp(text) if label_first else nlp.make_doc(text)
        with doc.retokenize() as retokenizer:
            retokenizer.merge(doc[0:2])
            retokenizer.merge(doc[3:5])
        assert roles(doc if label_first else nlp(doc), "sent") == [
            ("ARG0", "Ada Lovelace"),
            ("ARG2", "Charles Babbage"),
            ("ARG1", "a letter"),
        ]


def test_other_languages_are_refused():
    with pytest.raises(SrlError, match="English only.*'de'"):
        spacy.blank("de").add_pipe("srl_svm")


def test_a_bare_initialize_keeps_the_model():
    nlp = spacy.blank("en")
    nlp.add_pipe("srl_svm")
    nlp.initialize()
    assert roles(nlp(AWARD), "gave") == AWARD_ROLES


def test_entry_points_resolve():
    points = [p for p in distribution("spacy_srl").entry_points if p.group.startswith("spacy_")]
    assert len(points) == 3
    for point in points:
        assert callable(point.load())
    machine = spacy.registry.architectures.get("spacy_srl.PolynomialSVM.v1")(cost=0.5)
    assert machine.attrs["cost"] == 0.5


def run_python(code, **options):
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stderr
    return result.stdout.strip()


def test_labeling_needs_no_import_and_no_heavy_library():
    code = f"""
import sys
sys.modules["torch"] = None
import spacy
nlp = spacy.blank("en")
assert not {{"numba", "onnxruntime"}} & set(sys.modules)
spacy.prefer_gpu()
nlp.add_pipe("srl_svm")
print(nlp({AWARD!r})._.srl[0].roleset)
assert not {{"sklearn", "benepar", "transformers"}} & set(sys.modules)
"""
    assert run_python(code) == "give.01"


def test_labeling_leaves_no_telemetry_identifier(tmp_path):
    environment = {"HOME": str(tmp_path), "PATH": os.environ["PATH"]}
    code = "import spacy; nlp = spacy.blank('en'); nlp.add_pipe('srl_svm'); nlp('We ran.')"
    run_python(code, env=environment)
    assert not [path for path in tmp_path.rglob("*") if "onnxruntime" in str(path).lower()]


def test_kernels_compile_where_nothing_can_be_cached():
    # numba has no cache folder for code that comes from no file, as for a read-only install.
    code = "from spacy_srl.util.compiled import compiled; print(compiled(lambda x: x + 1)(1))"
    assert run_python(code) == "2"
