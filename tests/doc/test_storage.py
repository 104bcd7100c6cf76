import pickle

import numpy as np
import pytest
import spacy
from helpers import ROOT
from hypothesis import given
from hypothesis import strategies as st
from spacy.language import Language
from spacy.tokens import Doc, DocBin

from spacy_srl.errors import SrlError
from spacy_srl.frames import load_propositions, store_propositions
from spacy_srl.records import Parse, Proposition, Role

NLP = spacy.blank("en")
OFFER = "The old man turned the offer down in early May."
TURNED = Proposition(
    3,
    "turn_down.02",
    (Role("ARG0", 0, 3, 0.9, 2), Role("ARG1", 4, 6, 0.8, 5), Role("ARGM-TMP", 7, 10, 0.7, 7, 8, 9)),
    (6,),
    "VBD",
)


@Language.component("test_storage_offer")
def add_offer_frame(doc):
    store_propositions(doc, [TURNED])
    return doc


@pytest.fixture
def doc():
    return add_offer_frame(NLP(OFFER))


def shown(source):
    return [repr(frame) for frame in source._.srl]


def through_docbin(doc):
    data = DocBin(docs=[doc], store_user_data=True).to_bytes()
    return next(DocBin().from_bytes(data).get_docs(spacy.blank("en").vocab))


@st.composite
def labeled_docs(draw):
    """Few distinct words, so that a moved frame often lands on a repeat of its predicate."""
    words = draw(st.lists(st.sampled_from(["a", "b", "ab", "é😀", "\n"]), min_size=1, max_size=12))
    flags = st.lists(st.booleans(), min_size=len(words), max_size=len(words))
    doc = Doc(NLP.vocab, words, draw(flags), sent_starts=[True, *draw(flags)[1:]])
    propositions = []
    for sentence in doc.sents:
        position = st.integers(sentence.start, sentence.end - 1)
        places = tuple(sorted(draw(st.lists(position, min_size=1))))
        parse = draw(st.sampled_from([None, Parse(b"tree", places)]))
        for predicate in sorted(draw(st.lists(position, max_size=3))):
            roles = []
            for first, last in map(
                sorted, draw(st.lists(st.tuples(position, position), max_size=3))
            ):
                inside = st.sampled_from([-1, *range(first, last + 1)])
                score, heads = draw(st.floats(0, 1)), draw(st.tuples(inside, inside, inside))
                roles.append(Role(f"ARG{len(roles)}", first, last + 1, score, *heads))
            particles = tuple(draw(st.lists(position, max_size=1)))
            roleset = f"word.{len(propositions)}"
            details = particles, "VB", "word", parse
            propositions.append(Proposition(predicate, roleset, tuple(roles), *details))
    store_propositions(doc, propositions)
    return doc, propositions


@given(labeled_docs())
def test_every_copy_is_lossless(labeled):
    doc, propositions = labeled
    copies = [
        doc,
        doc.copy(),
        through_docbin(doc),
        Doc(NLP.vocab).from_bytes(doc.to_bytes()),
        pickle.loads(pickle.dumps(doc)),
        doc[:].as_doc(copy_user_data=True),
    ]
    for copy in copies:
        assert load_propositions(copy) == propositions


@given(st.lists(labeled_docs(), min_size=1, max_size=3), st.booleans())
def test_joined_docs_keep_their_frames(labeled, ensure_whitespace):
    docs = [doc for doc, _ in labeled]
    joined = Doc.from_docs(docs, ensure_whitespace=ensure_whitespace)
    assert shown(joined) == [frame for doc in docs for frame in shown(doc)]


@given(labeled_docs(), st.data())
def test_slice_keeps_exactly_what_lies_inside(labeled, data):
    doc, propositions = labeled
    start = data.draw(st.integers(0, len(doc) - 1))
    end = data.draw(st.integers(start + 1, len(doc)))
    found = load_propositions(doc[start:end].as_doc(copy_user_data=True))
    assert [(p.predicate + start, [r.label for r in p.roles]) for p in found] == [
        (p.predicate, [r.label for r in p.roles if start <= r.start and r.end <= end])
        for p in propositions
        if start <= p.predicate < end
    ]


@given(labeled_docs(), st.data())
def test_merge_keeps_exactly_what_still_lines_up(labeled, data):
    doc, _ = labeled
    before = {
        (frame.roleset, frame.predicate.i, a.label, a.start_char, a.end_char)
        for frame in doc._.srl
        for a in frame
    }
    start = data.draw(st.integers(0, len(doc) - 1))
    end = data.draw(st.integers(start + 1, len(doc)))
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[start:end])
    after = {(f.roleset, a.label, a.start_char, a.end_char) for f in doc._.srl for a in f}
    assert after == {
        (roleset, label, left, right)
        for roleset, predicate, label, left, right in before
        if (end - start == 1 or not start <= predicate < end) and doc.char_span(left, right)
    }


def test_reordered_sentences_keep_their_own_frames():
    # Equal lengths put each slice's stray keys right on the other sentences' predicates.
    words = "Ann left town . Bob left home . Cal left early Tom left cash".split()  # noqa: SIM905
    doc = Doc(NLP.vocab, words, sent_starts=[i in (0, 4, 8, 11) for i in range(len(words))])
    store_propositions(
        doc,
        [
            Proposition(1, "leave.11", (Role("ARG0", 0, 1), Role("ARG1", 2, 3))),
            Proposition(5, "leave.11", (Role("ARG0", 4, 5),)),
            Proposition(12, "leave.02"),
        ],
    )
    sentences = list(doc.sents)
    for order in ([1, 0], [3, 2, 1, 0], [0, 2], [2, 0, 0]):
        joined = Doc.from_docs([sentences[i].as_doc(copy_user_data=True) for i in order])
        expected = [frame for i in order for frame in shown(sentences[i])]
        assert shown(joined) == expected
        assert [frame for token in joined for frame in shown(token)] == expected


def test_argument_cut_off_by_a_slice_does_not_land_on_other_text(doc):
    joined = Doc.from_docs([NLP("Our new cat"), doc[3:].as_doc(copy_user_data=True)])
    assert shown(joined) == []


def test_merge_inside_an_argument_moves_its_heads(doc):
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[0:3])
        retokenizer.merge(doc[8:10])
    (frame,) = doc._.srl
    assert frame.get("ARG0").head.text == "The old man"
    assert frame.get("time").object_head.text == "early May"
    assert frame.predicate_text == "turned down"


def test_merging_a_preposition_with_its_object_leaves_no_object(doc):
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[7:9])
    time = doc._.srl[0].get("time")
    assert (time.text, time.object) == ("in early May", None)


def test_split_keeps_arguments_and_drops_a_split_predicate(doc):
    before = shown(doc)
    with doc.retokenize() as retokenizer:
        retokenizer.split(doc[5], ["of", "fer"], heads=[(doc[5], 1), doc[3]])
    assert shown(doc) == before
    with doc.retokenize() as retokenizer:
        retokenizer.split(doc[3], ["turn", "ed"], heads=[(doc[3], 0), (doc[3], 0)])
    assert shown(doc) == []


def test_frames_come_back_from_other_processes():
    nlp = spacy.blank("en")
    nlp.add_pipe("test_storage_offer")
    docs = list(nlp.pipe([OFFER] * 4, n_process=2, batch_size=1))
    assert [load_propositions(doc) for doc in docs] == [[TURNED]] * 4


def test_storing_replaces_frames_and_nothing_else(doc):
    others = {"note": 1, ("._.", "srl_mine", 0, None): 2, (1, 2, 3, 4): 3}
    doc.user_data.update(others)
    store_propositions(doc, [Proposition(5, "offer.01"), Proposition(1, "old.01")])
    assert [p.roleset for p in load_propositions(doc)] == ["old.01", "offer.01"]
    store_propositions(doc, [])
    assert doc.user_data == others


def test_numpy_scalars_are_stored_as_plain_values(doc):
    role = Role(np.str_("ARG0"), np.int32(0), np.int64(3), np.float32(0.5), np.int32(2))
    store_propositions(doc, [Proposition(np.int64(3), "turn.01", (role,))])
    assert load_propositions(through_docbin(doc))[0].roles == (Role("ARG0", 0, 3, 0.5, 2),)


@pytest.mark.parametrize(
    "bad",
    [
        Proposition(11, "x.01"),
        Proposition(-1, "x.01"),
        Proposition(0, "x.01", (Role("ARG0", 2, 2),)),
        Proposition(0, "x.01", (Role("ARG0", 2, 12),)),
    ],
)
@pytest.mark.parametrize("parse", [None, Parse(b"tree", tuple(range(11)))])
def test_bad_positions_are_refused_and_old_frames_stay(doc, bad, parse):
    bad = bad._replace(parse=parse)
    with pytest.raises(SrlError, match="outside the Doc|covers no tokens"):
        store_propositions(doc, [bad])
    assert load_propositions(doc) == [TURNED]


def test_newer_format_says_so(doc):
    doc.user_data["._.", "srl:at:turned", doc[3].idx, None] = (3, {"unknown": "layout"})
    with pytest.raises(SrlError, match="format 3.*upgrade"):
        load_propositions(doc)


def test_empty_doc():
    doc = NLP("")
    store_propositions(doc, [])
    assert doc._.srl == []


@pytest.mark.parametrize("version", [1, 2])
def test_stored_frames_open_whole(version):
    path = ROOT / "tests" / "stored" / f"frames-{version}.spacy"
    (stored,) = DocBin().from_disk(path).get_docs(NLP.vocab)
    for doc in stored, Doc.from_docs([s.as_doc(copy_user_data=True) for s in stored.sents]):
        assert shown(doc) == [
            "buy.01('bought', ARG0='Ann', ARG1='leeks, beans and red onions')",
            "have.01('has')",
            "turn_down.05('turned down', ARG0='Tom', ARGM-NEG='not', ARG1='them')",
        ]
        bought, _, turned = doc._.srl
        assert [head.text for head in bought.get("ARG1").content_heads] == [
            "leeks",
            "beans",
            "onions",
        ]
        assert (turned.lemma, turned.verb_group) == ("turn_down", "has not turned down")
        assert (bought.proposition.parse is not None) == (version == 2)
