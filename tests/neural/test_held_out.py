"""Evaluation text is recognised, however it is cut."""

import pytest
from helpers import ROOT, SAMPLE

from spacy_srl.neural.held_out import HeldOut
from spacy_srl.neural.open_text import cut_sentences

LONG = "We do n't know why the old ferry left the harbour so early ."
HELD_OUT = HeldOut([LONG, "The soup is cold .", "Many thanks ."])


@pytest.mark.parametrize(
    "text",
    [
        "Sadly we don’t know why the old ferry left us",
        "THE OLD FERRY LEFT!",
        "I fear that the soup is cold by now",
    ],
)
def test_a_run_a_fragment_or_a_whole_sentence_repeats(text):
    assert HELD_OUT.repeats(text.split())


@pytest.mark.parametrize("text", ["Many thanks .", "old ferry left", "The old ferry left us", ""])
def test_chance_likeness_does_not(text):
    assert not HELD_OUT.repeats(text.split())


def test_open_text_is_filtered():
    kept = cut_sentences(["The soup is cold! Many thanks. Is the soup warm?"], HELD_OUT)
    assert [sentence.rstrip(" .") for sentence in kept] == ["Many thanks", "Is the soup warm ?"]


def test_corpora_and_cases_are_read():
    cases = ROOT / "benchmarks" / "cases" / "sentences.txt"
    assert HeldOut.from_paths([cases]).repeats("The price controls surprised economists .".split())
    baker = "The baker sold the neighbours a warm loaf on Monday".split()
    assert HeldOut.from_paths([SAMPLE / "train.jsonl"]).repeats(baker)
