"""Training, storing and loading the sentence splitter."""

from random import Random

from spacy_srl.text.splitter import Splitter, bundled_splitter
from spacy_srl.text.training import __main__ as training
from spacy_srl.text.training import layouts
from spacy_srl.text.training.ewt import read_documents


def test_saving_changes_no_decision(tmp_path):
    text = "Notes\nDr. Ito left at 5 p.m. We stayed... and waited. Why?"
    bundled_splitter().save(tmp_path / "copy.npz")
    assert (
        Splitter.load(tmp_path / "copy.npz").starts(text) == bundled_splitter().starts(text) != []
    )


def test_marks_become_offsets():
    assert layouts.unmarked(f"{layouts.START}Hi. {layouts.START}Go.") == ("Hi. Go.", {4})


def test_a_short_training_run_learns_to_split(corpora, monkeypatch):
    documents = read_documents(corpora / "UD_English-EWT.tar.gz")["dev"].values()
    paragraphs = [paragraph for document in documents for paragraph in document]
    monkeypatch.setattr(layouts, "_ROUNDS", 50)
    first, second = (list(layouts.generate(paragraphs, Random(0))) for _ in range(2))
    assert first == second
    assert training.train(paragraphs).starts("We liked the food. The staff were kind.") == [19]
