"""Random sentences for the round-trip tests, and the sample files' place."""

from pathlib import Path

from hypothesis import strategies as st

from spacy_srl.records import Bracket, Proposition, Role, Sentence, Tree

SAMPLES = Path(__file__).parent / "corpus_samples"

LABELS = ["ARG0", "ARG1", "C-ARG1", "R-ARG0", "ARGM-TMP", "ARG1-DSP", "BUYER"]
WORDS = ["oat", "(", ")", "#", "*", "-", "7", "0", "é", "🌾", '"', "a.01", "\\", "(A0*", "#end"]


@st.composite
def brackets(draw, start, end):
    own = [
        Bracket(label, start, end) for label in draw(st.lists(st.sampled_from("SXQ"), max_size=2))
    ]
    if end - start == 1:
        return own
    middle = draw(st.integers(start + 1, end - 1))
    return own + draw(brackets(start, middle)) + draw(brackets(middle, end))


@st.composite
def propositions(draw, predicate, length, tag=""):
    cuts = sorted({0, length, predicate, predicate + 1, *draw(st.sets(st.integers(0, length)))})
    roles, particles = [], []
    for start, end in zip(cuts, cuts[1:], strict=False):
        label = draw(st.sampled_from([*LABELS, "particle", None, None]))
        if start != predicate and label == "particle":
            particles += range(start, end)
        elif start != predicate and label:
            roles.append(Role(label, start, end))
    return Proposition(predicate, "mill.01", tuple(roles), tuple(particles), tag)


@st.composite
def sentences(draw):
    length = draw(st.integers(1, 7))

    def per_word(items):
        return st.lists(st.sampled_from(items), min_size=length, max_size=length)

    tree = None
    if draw(st.booleans()):
        tags = draw(per_word(["NN", "VBD", "-LRB-", "."]))
        tree = Tree(tuple(tags), tuple(draw(brackets(0, length))))
    frames = [
        draw(propositions(predicate, length, tree.tags[predicate] if tree else ""))
        for predicate in sorted(draw(st.sets(st.integers(0, length - 1), max_size=3)))
    ]
    return Sentence(
        draw(per_word(WORDS)),
        draw(st.none() | per_word([True, False])),
        frames,
        tree,
        draw(st.none() | per_word(["oat", "be"])),
        draw(st.none() | per_word(["", "ORG", "DATE"])),
        draw(st.sampled_from(["", "a", "b"])),
    )
