"""Text as it comes gives the right frames."""

import textwrap

import pytest
from helpers import AWARD, AWARD_ROLES, frame, roles
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_srl.text.normalize import normalize
from spacy_srl.text.sentences import sentence_starts

SPACINGS = {
    "double spaces": AWARD.replace(" ", "  "),
    "tabs": AWARD.replace(" ", "\t"),
    "CRLF": AWARD.replace(" ", "\r\n"),
    "no-break spaces": AWARD.replace(" ", "\xa0"),
    "hard-wrapped": textwrap.fill(AWARD, 20),
    "double-spaced lines": AWARD.replace(" her", "\n\nher"),
    "zero-width after words": AWARD.replace(" ", "\u200b "),
    "zero-width on its own": AWARD.replace(" ", " \u200b "),
    "inside words": AWARD.replace("mit", "\xadmit").replace("ward", "\u200dward"),
    "byte-order mark": f"\ufeff{AWARD}",
    "padded": f" \n {AWARD} \n\n",
    "no final stop": AWARD[:-1],
}


def plain(found):
    return [(label, " ".join(normalize(text).split())) for label, text in found]


@pytest.mark.parametrize("trained", [False, True], ids=["blank", "en_core_web_sm"])
@pytest.mark.parametrize("text", SPACINGS.values(), ids=SPACINGS)
def test_spacing_changes_no_frame(nlp, request, text, trained):
    doc = nlp(request.getfixturevalue("small_english")(text) if trained else text)
    first = doc._.srl[0]
    assert first.roleset == "give.01"
    assert plain((a.label, a.span.text) for a in first.arguments) == AWARD_ROLES
    for argument in first.arguments:
        span = argument.span
        assert text[span.start_char : span.end_char] == span.text == span.text.strip()


@pytest.mark.parametrize("case", [str.upper, str.lower])
def test_case_changes_no_frame(nlp, case):
    assert roles(nlp(case(AWARD)), case("gave")) == [(a, case(b)) for a, b in AWARD_ROLES]


@pytest.mark.parametrize(
    ("text", "word", "expected"),
    [
        ("“She didn’t sign it,” he said.", "sign", "ARG0 She|ARGM-NEG n’t|ARG1 it"),
        ("“She didn’t sign it,” he said.", "said", "ARG1 She didn’t sign it|ARG0 he"),
        ("SHE DIDN'T SIGN IT.", "SIGN", "ARG0 SHE|ARGM-NEG DIDN'T|ARG1 IT"),
        ("Ann opened the shop — nobody came.", "opened", "ARG0 Ann|ARG1 the shop"),
        ("Ann (our vet) opened a shop.", "opened", "ARG0 Ann (our vet)|ARG1 a shop"),
        ("We loved the pizza 😍🍕", "loved", "ARG0 We|ARG1 the pizza"),
        (
            "I read https://example.com/a?b=1 today.",
            "read",
            "ARG0 I|ARG1 https://example.com/a?b=1|ARGM-TMP today",
        ),
        ("The rooms are small.", "are", "ARG1 The rooms|ARG2 small"),
        (
            "He went to the store to buy milk.",
            "went",
            "ARG0 He|ARG4 to the store|ARGM-PRP to buy milk",
        ),
        ("He went to the store to buy milk.", "buy", "ARG0 He|ARG1 milk"),
        ("Maria washed and dried the dishes.", "washed", "ARG0 Maria|ARG1 the dishes"),
        ("Maria washed and dried the dishes.", "dried", "ARG0 Maria|ARG1 the dishes"),
        (
            "The man who sold us the car left.",
            "sold",
            "ARG0 The man|R-ARG0 who|ARG2 us|ARG1 the car",
        ),
        ("The window was broken by the boys.", "broken", "ARG1 The window|ARG0 by the boys"),
        ("What did Sam buy?", "buy", "ARG1 What|ARG0 Sam"),
        ("His decision to resign surprised us.", "decision", "ARG0 His|ARG1 to resign"),
    ],
)
def test_constructions(nlp, text, word, expected):
    assert "|".join(map(" ".join, roles(nlp(text), word))) == expected


def test_a_split_phrasal_verb(nlp):
    doc = nlp("She turned the offer down.")
    assert frame(doc, "turned").roleset.startswith("turn_down.")
    assert [token.text for token in frame(doc, "turned").particles] == ["down"]
    assert roles(doc, "turned") == [("ARG0", "She"), ("ARG1", "the offer")]


@pytest.mark.parametrize(
    ("word", "roleset"),
    [("blorfed", "blorf.01"), ("frobnicated", "frobnicate.01"), ("actioned", "action.01")],
)
def test_an_unknown_verb_gets_a_roleset_of_its_own(nlp, word, roleset):
    doc = nlp(f"They {word} the request.")
    assert frame(doc, word).roleset == roleset
    assert roles(doc, word) == [("ARG0", "They"), ("ARG1", "the request")]


def test_a_noun_used_as_a_verb_does_not_borrow_its_roleset(nlp):
    assert frame(nlp("We will action the request."), "action").roleset == "action.01"


@pytest.mark.parametrize("text", ["", " ", "\n\n", "\u200b", "The red door.", "?!", "[SEP]"])
def test_nothing_to_label(nlp, text):
    assert nlp(text)._.srl == []


def test_a_run_with_no_break_is_labeled_to_its_end(nlp):
    doc = nlp("the baker sold a loaf and " * 500)
    sold = [each for each in doc._.srl if each.predicate.text == "sold"]
    assert [each.predicate.i for each in sold] == list(range(2, 3000, 6))
    for each in (sold[0], sold[250], sold[-1]):
        found = [(a.label, a.span.start - each.predicate.i) for a in each.arguments]
        assert found == [("ARG0", -2), ("ARG1", 1)]


def test_a_huge_token_is_harmless(nlp):
    doc = nlp(Doc(nlp.vocab, ["Ann", "deleted", "x" * 1_000_000, "today"]))
    assert [(a.label, a.span.start) for a in frame(doc, "deleted").arguments] == [
        ("ARG0", 0),
        ("ARG1", 2),
        ("ARGM-TMP", 3),
    ]


def test_more_sub_words_than_the_encoder_has_positions(nlp):
    doc = nlp(Doc(nlp.vocab, ["they", "sell", "phenylpropanolaminohydrochloride"] * 53))
    assert [each.predicate.i for each in doc._.srl] == list(range(1, 159, 3))


PIECES = [
    "she",
    "gave",
    "it",
    "up",
    "DON'T",
    "New York",
    ".",
    '"',
    "\n\n",
    " ",
    "\u200b",
    "é\u200b.",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(min_size=1, max_size=4), max_size=25))
def test_any_tokens_give_sound_frames(nlp, words):
    for each in nlp(Doc(nlp.vocab, words))._.srl:
        free = 0
        for span in (argument.span for argument in each.arguments):
            assert free <= span.start and not span.start <= each.predicate.i < span.end
            assert not span[0].is_space and not span[-1].is_space
            free = span.end


@pytest.mark.parametrize(
    "marked",
    [
        "It rained . | we left",
        "We met dr . lee there .",
        "They live in the U.S. | They like it .",
        "The U.S. Senate met .",
        "Wait ... what ? | No ! ! | Stop",
        'He said " go . " | She went .',
        '" I agree . " said Ann .',
        "( It broke . ) | Nobody cared .",
    ],
)
def test_sentence_splitting(marked):
    words = marked.replace(" |", "").split()
    bars = [i for i, word in enumerate(marked.split()) if word == "|"]
    expected = [0, *(place - count for count, place in enumerate(bars))]
    assert sentence_starts(words, [True] * len(words)) == expected
