"""Training on a user's labels: a few corrections, or a label set of their own."""

import subprocess
import sys

import pytest
import spacy
from helpers import AWARD, AWARD_ROLES, SAMPLE, roles

from spacy_srl.corpus import read_corpus
from spacy_srl.model.general_english import propbank_twins, unlabeled_frames, uses_propbank
from spacy_srl.records import Proposition, Role, Sentence

STORY = (SAMPLE / "story.txt").read_text(encoding="utf-8")
DEALS = [("Ann", "a kite"), ("The school", "new desks"), ("Tom", "two tickets"), ("We", "bread")]


def write_deals(path, buyer, goods, shop):
    """Only the buying is labeled, and not the leaving."""
    lines = [
        f"[{buyer}: {who}] [V: {verb}] [{goods}: {what}] [{shop}: at the market] and left."
        for who, what in DEALS
        for verb in ("bought", "ordered")
    ]
    path.write_text("\n".join(lines), encoding="utf-8")
    return path


def train(*arguments):
    command = [sys.executable, "-m", "spacy_srl", "train", *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stderr


def predicates(doc):
    return {frame.predicate.i for frame in doc._.srl}


def test_a_few_corrections_are_learned_and_the_other_frames_stay(nlp, tmp_path):
    labels = write_deals(tmp_path / "deals.frames", "ARG0", "ARG1", "ARG2")
    assert "Keeping the bundled model's other frames" in train(labels, tmp_path / "model")
    trained = spacy.load(tmp_path / "model")
    doc = trained("Sue bought a lamp at the market and left.")
    assert roles(doc, "bought")[-1] == ("ARG2", "at the market")
    assert roles(doc, "left") == [("ARG0", "Sue")]
    assert roles(trained(AWARD), "gave") == AWARD_ROLES
    assert predicates(trained(STORY)) == predicates(nlp(STORY))


@pytest.mark.parametrize(
    ("names", "options"),
    [(("BUYER", "GOODS", "SHOP"), []), (("ARG0", "ARG1", "ARG2"), ["--no-keep-other-frames"])],
)
def test_a_label_set_of_one_s_own_gives_only_that(tmp_path, names, options):
    labels = write_deals(tmp_path / "deals.frames", *names)
    assert "Learning only the frames in your labels" in train(labels, tmp_path / "m", *options)
    (frame,) = spacy.load(tmp_path / "m")("Sue bought a lamp at the market and left.")._.srl
    assert tuple(argument.label for argument in frame) == names


def test_a_tuned_model_labels_without_torch(tmp_path):
    pytest.importorskip("benepar")
    labels = write_deals(tmp_path / "deals.frames", "BUYER", "GOODS", "SHOP")
    train(labels, tmp_path / "model", "--tune")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["deals.frames", "model"]
    code = f"""
import sys
sys.modules["torch"] = None
import spacy
nlp = spacy.load({str(tmp_path / "model")!r})
print(nlp.get_pipe("srl_svm").srl_model.parser.roles)
print(nlp("My uncle bought three goats at the fair and left.")._.srl)
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).splitlines() == [
        "['BUYER', 'GOODS', 'SHOP']",
        "[buy.01('bought', BUYER='My uncle', GOODS='three goats', SHOP='at the fair')]",
    ]


def test_tuning_says_which_extra_it_needs(tmp_path):
    hidden = "import sys; sys.modules['benepar'] = None; from spacy_srl.cli import main; main()"
    arguments = ["train", SAMPLE / "train.jsonl", tmp_path / "model", "--tune"]
    result = subprocess.run([sys.executable, "-c", hidden, *arguments], capture_output=True)
    assert result.returncode == 1 and b'pip install ".[benepar]"' in result.stderr


def test_a_deleted_frame_stays_deleted_in_a_corpus_that_is_labeled_in_full():
    sentences = list(read_corpus(SAMPLE / "train.jsonl"))
    found = [list(sentence.propositions) for sentence in sentences]
    sentences[0].propositions = []
    assert unlabeled_frames(sentences, found)[0] == []
    assert unlabeled_frames(sentences[:2], found[:2]) == [found[0], []]


def test_own_labels_are_told_from_propbank_s_and_matched_to_them():
    def sentence(*labels):
        spans = tuple(Role(label, i, i + 1) for i, label in enumerate(labels))
        return Sentence(["a", "b", "c"], propositions=[Proposition(2, "", spans)])

    own, propbank = sentence("WHO", "WHEN"), sentence("R-ARG0", "ARGM-TMP")
    assert uses_propbank([propbank, propbank, own]) and not uses_propbank([own])
    assert propbank_twins([own], [propbank.propositions]) == {"WHO": "R-ARG0", "WHEN": "ARGM-TMP"}
