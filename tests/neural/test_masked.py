"""Frames that are stored without their words."""

import io
import tarfile
import zipfile

import pytest
from helpers import ROOT
from hypothesis import given
from hypothesis import strategies as st

from spacy_srl.corpus import read_corpus
from spacy_srl.corpus.jsonl import write_jsonl
from spacy_srl.errors import InputError, SrlError
from spacy_srl.neural.masked import MASK, SOURCES, letters_of, masked, unmasked_sentences
from spacy_srl.records import Proposition, Role, Sentence

LABELS = ROOT / "assets" / "model_labelled"
WORDS = ['"', "Bees", "do", "n't", "sleep", ".", '"']
SENTENCE = Sentence(WORDS, propositions=[Proposition(4, "sleep.01", (Role("ARG0", 1, 2),))])


def tables(sentence):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for split in ("train", "dev", "test"):
            archive.writestr(f"annot.{split}.csv", f'id,sentence\n1,"{sentence}"\n')
    return stream.getvalue()


def write_archive(folder, name, member, content):
    entry = tarfile.TarInfo(f"{name}-0/{member}")
    entry.size = len(content)
    with tarfile.open(folder / f"{name}.tar.gz", "w:gz") as archive:
        archive.addfile(entry, io.BytesIO(content))


@pytest.fixture
def folder(tmp_path):
    typed = "\ufeffA title\r\nWasps do. “Bees don’t\nsleep.” Fine.".encode()
    write_archive(tmp_path, "OneStopEnglishCorpus", "Texts/Adv-Txt/bees.txt", typed)
    write_archive(tmp_path, "site-policy", "Policies/terms/bees.md", typed)
    write_archive(tmp_path, "QANom", "qanom_dataset.zip", tables("`` Bees do n't sleep . ''"))
    for name, read_texts in SOURCES.items():
        letters = letters_of(read_texts(tmp_path / f"{name}.tar.gz"))
        write_jsonl([masked(SENTENCE, letters)], tmp_path / f"{name}.jsonl.gz")
    return tmp_path


def test_every_source_gives_the_words_back(folder):
    found = [(each.words, each.propositions) for each in unmasked_sentences(folder, folder)]
    assert found == [(WORDS, SENTENCE.propositions)] * len(SOURCES)


def test_a_changed_source_is_refused(folder):
    write_archive(folder, "site-policy", "Policies/terms/bees.md", b"Bees sleep all winter long.")
    with pytest.raises(InputError, match="site-policy.jsonl.gz.*1.*other words"):
        list(unmasked_sentences(folder, folder))


def test_a_missing_source_names_the_command(folder):
    (folder / "QANom.tar.gz").unlink()
    with pytest.raises(SrlError, match="QANom.tar.gz.*assets --extra"):
        list(unmasked_sentences(folder, folder))


@given(st.lists(st.text("ab’é.", min_size=1)), st.sampled_from([" ", "\n", "\xa0", "\r\n\t"]))
def test_white_space_has_no_say_in_the_letters(words, gap):
    assert letters_of([gap.join(words)]) == letters_of(words) == "".join(words).replace("’", "'")


@pytest.mark.parametrize("name", SOURCES)
def test_the_stored_labels_hold_no_text(name):
    sentences = read_corpus(LABELS / f"{name}.jsonl.gz")
    assert {letter for each in sentences for word in each.words for letter in word} == {MASK}
