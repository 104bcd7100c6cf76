"""Trees, head rules and each paper's features, on small trees with known answers."""

import numpy as np
import pytest
from helpers import predicates_of, sentence_of
from hypothesis import given
from hypothesis import strategies as st

from spacy_srl.candidates.chunks import chunk_sequences
from spacy_srl.candidates.constituents import cover, node_candidates
from spacy_srl.candidates.paths import ACTIVE, PASSIVE
from spacy_srl.features import extract
from spacy_srl.features.clusters import cluster_verbs
from spacy_srl.labeling.chunk_labeler import gold_tags
from spacy_srl.records import Role
from spacy_srl.registry import features
from spacy_srl.syntax.categories import NAMES, NUMBER
from spacy_srl.syntax.forest import hashes, plant
from spacy_srl.syntax.forest import mix as mix_arrays

GIVE = """(TOP (S (NP (DT The) (NN baker)) (VP (VBZ has) (VP (VBN given) (NP (PRP Ann))
    (NP (DT a) (ADJP (RB very) (JJ warm)) (NN loaf)) (PP (IN on) (NP (NNP Monday))))) (. .)))"""
WORDS = sentence_of(GIVE).words


def value(name, text):
    """A feature's value for the candidate of "given" that covers `text`."""
    sentence = sentence_of(GIVE)
    sentence.entities = [{"Ann": "PERSON", "Monday": "DATE"}.get(word, "") for word in WORDS]
    # The sentence before it checks that no feature reaches across.
    found = node_candidates(predicates_of([sentence_of("(S (VP (VB Go)))"), sentence], [4]))
    texts = [" ".join(WORDS[a - 1 : b - 1]) for a, b in zip(found.start, found.end, strict=True)]
    return features.get(name)(found)[texts.index(text)]


def mix(first, second):
    """Python's own integers would not wrap around."""
    return mix_arrays(np.array([first]), second)[0]


def chain(*labels):
    total = 0
    for label in labels:
        total = mix(total, NUMBER[label])
    return total


@pytest.mark.parametrize(
    ("name", "text", "word"),
    [
        ("predicate", "Ann", "given"),
        ("sense", "Ann", "given.01"),
        ("head_word", "The baker", "baker"),
        ("head_word", "on Monday", "on"),
        ("pp_noun_head", "on Monday", "monday"),
        ("first_word", "a very warm loaf", "a"),
        ("last_word", "a very warm loaf", "loaf"),
        ("parent_head", "Ann", "given"),
        ("left_sibling_head", "on Monday", "loaf"),
        ("right_sibling_head", "The baker", "has"),
    ],
)
def test_word_features(name, text, word):
    assert value(name, text) == hashes([word])[0]


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("phrase_type", "on Monday", NUMBER["PP"]),
        ("head_pos", "a very warm loaf", NUMBER["NN"]),
        ("pp_noun_pos", "on Monday", NUMBER["NNP"]),
        ("pp_noun_pos", "Ann", 0),
        ("first_pos", "The baker", NUMBER["DT"]),
        ("last_pos", "very warm", NUMBER["JJ"]),
        ("parent_phrase", "The baker", NUMBER["S"] + 1),
        ("left_sibling_phrase", "The baker", 1),
        ("right_sibling_head_pos", "on Monday", 0),
        ("position", "The baker", 1),
        ("position", "Ann", 2),
        ("tree_distance", "The baker", -4),
        ("tree_distance", "Monday", 3),
        ("ordinal_position", "Ann", 2 * 256 + NUMBER["NP"]),
        ("ordinal_position", "a very warm loaf", 4 * 256 + NUMBER["NP"]),
        ("ordinal_position", "Monday", 6 * 256 + NUMBER["NP"]),
        ("temporal_cue_words", "on Monday", True),
        ("temporal_cue_words", "a very warm loaf", False),
        ("named_entities", "on Monday", [0, 0, 0, 0, 0, 0, 1]),
        ("named_entities", "Ann", [1, 0, 0, 0, 0, 0, 0]),
    ],
)
def test_tree_features(name, text, expected):
    assert np.array_equal(value(name, text), expected)


def test_paths():
    assert value("partial_path", "The baker") == chain("NP", "S")
    assert value("path", "The baker") == mix(chain("NP", "S"), chain("VBN", "VP", "VP"))
    assert value("path", "Monday") == mix(chain("NP", "PP", "VP"), chain("VBN"))
    rule = NUMBER["VP"]
    for child in ("VBN", "NP", "NP", "PP"):
        rule = mix(rule, NUMBER[child])
    assert value("subcategorization", "Ann") == rule


@pytest.mark.parametrize(
    ("tree", "voice"),
    [
        ("(VP (VBD was) (RB not) (VP (VBN seen)))", PASSIVE),
        ("(VP (VBZ has) (VP (VBN been) (VP (VBN seen))))", PASSIVE),
        ("(VP (VBZ has) (VP (VP (VBN come)) (CC and) (VP (VBN seen))))", ACTIVE),
        ("(VP (VBZ has) (NP (NP (NN film)) (VP (VBN seen))))", PASSIVE),
        ("(SQ (VBP Have) (NP (PRP you)) (VP (VBN seen)))", ACTIVE),
        ("(VP (VBZ is) (VP (VBG seen)))", ACTIVE),
    ],
)
def test_voice(tree, voice):
    sentence = sentence_of(tree)
    assert predicates_of([sentence], [sentence.words.index("seen")]).voices.tolist() == [voice]


@pytest.mark.parametrize(
    ("tree", "head"),
    [
        ("(NP (NP (DT the) (NN top)) (PP (IN of) (NP (NN it))))", "top"),
        ("(NP (NN tax) (NNS forms))", "forms"),
        ("(NP (NP (NNS cats)) (CC and) (NP (NNS dogs)))", "cats"),
        ("(NP (NNS cats) (CC and) (NNS dogs))", "cats"),
        ("(NP (NNP Ann) (POS 's))", "'s"),
        ("(SBAR (IN if) (S (NP (PRP it)) (VP (VBZ works))))", "if"),
        ("(ADVP (RB very) (RB soon))", "soon"),
        ("(FRAG (UH yes) (. !))", "yes"),
    ],
)
def test_collins_heads(tree, head):
    sentence = sentence_of(tree)
    assert sentence.words[plant([sentence]).head[2]] == head


leaves = st.sampled_from(["(NN a)", "(VB b)", "(, ,)", "(CC c)"])
trees = st.recursive(
    leaves,
    lambda inner: st.builds(
        lambda label, children: f"({label} {' '.join(children)})",
        st.sampled_from(["NP", "VP", "S", "ADJP"]),
        st.lists(inner, min_size=1, max_size=3),
    ),
    max_leaves=12,
)


@given(st.lists(trees, min_size=1, max_size=3))
def test_a_forest_keeps_its_trees_and_chunks_tile_them(bracketed):
    sentences = [sentence_of(f"(TOP {tree})") for tree in bracketed]
    forest = plant(sentences)
    assert forest.trees() == [sentence.tree for sentence in sentences]
    assert ((forest.start <= forest.head) & (forest.head < forest.end))[1:].all()
    node, pieces = cover(forest, forest.start[1:], forest.end[1:])
    assert (pieces == 1).all() and np.array_equal(forest.end[node], forest.end[1:])
    last = forest.offsets[-1] - 1
    chunks = chunk_sequences(predicates_of(sentences, [last]))
    assert [forest.offsets[-2], *chunks.end] == [*chunks.start, last + 1]


def test_base_phrases_and_their_features():
    chunks = chunk_sequences(predicates_of([sentence_of(GIVE)], [3]))
    texts = [" ".join(WORDS[a:b]) for a, b in zip(chunks.start, chunks.end, strict=True)]
    assert texts == ["The baker", "has", "given", "Ann", "a very warm loaf", "on", "Monday", "."]
    assert [NAMES[kind] for kind in chunks.kind] == "NP VP VP NP NP PP NP <other>".split()
    assert chunks.distance.tolist() == [-2, -1, 0, 1, 2, 3, 4, 5]
    assert features.get("chunk_word")(chunks)[0].tolist() == [
        0,
        0,
        *hashes(["baker", "has", "given"]),
    ]
    assert (features.get("token_depth")(chunks)[:, 2] // 2).tolist() == [1, 1, 0, -1, -1, -1, -2, 2]
    assert features.get("semantic_class")(chunks)[:, 2].tolist() == [0, 0, 0, 0, 0, 0, 3, 0]
    assert chunks.flat_path[4] == mix(mix(NUMBER["VP"], NUMBER["NP"]), NUMBER["NP"])
    gold = [[Role("ARG2", 4, 5), Role("ARG1", 5, 9), Role("ARGM-TMP", 9, 11)]]
    expected = ["", "", "", "B-ARG2", "B-ARG1", "B-ARGM-TMP", "I-ARGM-TMP", ""]
    assert gold_tags(chunks, gold).tolist() == expected


def test_verbs_with_the_same_objects_share_a_cluster():
    food, text = [1, 2, 3], [4, 5, 6]
    objects = {"eat": food, "cook": food, "read": text, "write": text}
    clusters = cluster_verbs([(verb, n) for verb, nouns in objects.items() for n in nouns] * 5, 2)
    assert clusters["eat"] == clusters["cook"] != clusters["read"] == clusters["write"]


def test_an_unknown_feature_is_named():
    found = node_candidates(predicates_of([sentence_of(GIVE)], [3]))
    with pytest.raises(ValueError, match="no feature 'hed_word'.*head_word"):
        extract(["hed_word"], found)
