import pytest
import spacy
from corpus_strategies import SAMPLES
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from spacy_srl.corpus import Report, docbin, read_corpus
from spacy_srl.corpus.docbin import gold_sentences, sentences_to_doc, sentences_to_docs
from spacy_srl.errors import InputError, SrlError
from spacy_srl.frames import load_propositions, store_propositions
from spacy_srl.pipeline.corpus_reader import create_reader
from spacy_srl.records import Proposition, Role


@pytest.fixture
def corpus():
    return list(read_corpus(SAMPLES / "mill.v4_gold_conll"))


def test_the_doc_has_the_gold_annotation(corpus):
    doc = sentences_to_doc(Vocab(), corpus)
    assert [sentence.start for sentence in doc.sents] == [0, 11, 14]
    assert doc[3].tag_ == "VBD"
    assert [(each.text, each.label_) for each in doc.ents] == [
        ("The miller", "PERSON"),
        ("Flour", "PRODUCT"),
    ]
    assert load_propositions(doc)[-1].roles[1] == Role("ARG0", 16, 17)


def test_a_long_document_is_cut_at_sentence_ends(corpus, monkeypatch):
    monkeypatch.setattr(docbin, "MAX_DOC_WORDS", 10)
    assert [len(doc) for doc in sentences_to_docs(Vocab(), corpus)] == [11, 9]


@pytest.mark.parametrize(("starts", "lengths"), [(None, [6]), ([True, False] * 3, [2, 4])])
def test_a_role_across_a_boundary_joins_its_sentences(starts, lengths):
    doc = Doc(Vocab(), list("abcdef"), sent_starts=starts)
    store_propositions(doc, [Proposition(2, "c.01", (Role("ARG1", 3, 5, 0.5, 4),))])
    found = gold_sentences(doc)
    assert [len(sentence.words) for sentence in found] == lengths
    (role,) = found[-1].propositions[0].roles
    assert (found[-1].words[role.start : role.end], found[-1].words[role.head]) == (["d", "e"], "e")


def test_a_tree_whose_tokens_changed_is_dropped_and_counted(corpus):
    doc = sentences_to_doc(Vocab(), corpus)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[-2:])
    report = Report()
    trees = [sentence.tree for sentence in gold_sentences(doc, report)]
    assert trees == [corpus[0].tree, corpus[1].tree, None]
    assert report.dropped("tree") == 1


def test_a_newer_format_and_missing_user_data_are_refused(corpus, tmp_path):
    doc = sentences_to_doc(Vocab(), corpus)
    doc.user_data[docbin.KEY] = (docbin.VERSION + 1, "anything")
    for user_data, cause in (True, "upgrade"), (False, "store_user_data"):
        DocBin(docs=[doc], store_user_data=user_data).to_disk(tmp_path / "a.spacy")
        with pytest.raises(InputError, match=cause):
            list(read_corpus(tmp_path / "a.spacy"))


def test_an_oversized_docbin_is_refused(corpus, tmp_path, monkeypatch):
    docbin.write_docbin(corpus, tmp_path / "a.spacy")
    monkeypatch.setattr(docbin, "MAX_UNPACKED_BYTES", 100)
    with pytest.raises(InputError, match="unpacks to over 100"):
        list(read_corpus(tmp_path / "a.spacy"))


def test_examples_give_away_only_tokens_and_sentences(corpus):
    nlp = spacy.blank("en")
    (example,) = create_reader(SAMPLES / "mill.v4_gold_conll")(nlp)
    assert gold_sentences(example.reference) == corpus
    assert [[token.text for token in each] for each in example.predicted.sents] == [
        sentence.words for sentence in corpus
    ]
    assert not example.predicted.user_data
    assert not any(map(example.predicted.has_annotation, ["TAG", "LEMMA", "ENT_IOB"]))
    with pytest.raises(SrlError, match="paths.train"):
        list(create_reader(None)(nlp))
