"""The frames of documents with headings, lists and Markdown."""

import io

import pytest
import spacy
from helpers import AWARD, AWARD_ROLES, frame, roles, summary
from hypothesis import given
from hypothesis import strategies as st
from spacy.training import Example

from spacy_srl.batch.paragraphs import pieces_of

CLAUSE = "The Supplier shall not:\n\n(a) disclose the data;\n\n(b) sell the software."


def pipeline(**config):
    nlp = spacy.blank("en")
    nlp.add_pipe("srl_svm", config=config)
    return nlp


@pytest.fixture(params=["blank", "en_core_web_sm"])
def label(request, nlp):
    before = str if request.param == "blank" else request.getfixturevalue("small_english")
    return lambda text: nlp(before(text))


def test_an_item_has_the_subject_modal_and_negation_of_its_stem(label):
    doc = label(CLAUSE)
    stem = [("ARG0", "The Supplier"), ("ARGM-MOD", "shall"), ("ARGM-NEG", "not")]
    assert roles(doc, "disclose") == [*stem, ("ARG1", "the data")]
    assert roles(doc, "sell") == [*stem, ("ARG1", "the software")]
    assert frame(doc, "sell").is_negated


def test_a_verb_in_a_stem_has_one_frame_for_all_items(nlp):
    doc = nlp("The kit includes:\n- a cable;\n- a charger.")
    assert [text for _, text in roles(doc, "includes")] == ["The kit", "a cable", "a charger"]
    assert len(doc[2]._.srl) == 1


def test_headings_and_items_are_kept_apart(label):
    assert roles(label(f"PRIZE WINNER NAMED\n{AWARD}"), "gave") == AWARD_ROLES
    doc = label("1. Drain the tank\n2. Replace the filter")
    assert roles(doc, "Drain") == [("ARG1", "the tank")]


def test_a_parsers_boundaries_stay(nlp, small_english):
    doc = small_english(f"PRIZE WINNER NAMED\n{AWARD}\n{CLAUSE}")
    before = [token.is_sent_start for token in doc]
    assert [token.is_sent_start for token in nlp(doc)] == before


def test_a_hyphenated_verb_is_one_predicate(nlp):
    doc = nlp("The voters re-elected the mayor.")
    (found,) = doc._.srl
    assert (found.roleset, found.predicate_text) == ("reelect.01", "re-elected")
    assert roles(doc, "elected") == [("ARG0", "The voters"), ("ARG1", "the mayor")]
    (chosen,) = nlp.get_pipe("srl_svm")(doc, predicates=[2])._.srl
    assert (chosen.predicate.i, chosen.predicate_text) == (2, "re-elected")


def test_code_has_no_frames(nlp):
    doc = nlp("```\nprint the file\n```\nAnn ran `delete all files` today.")
    assert [each.predicate.text for each in doc._.srl] == ["ran"]
    assert ("ARG1", "delete all files") in roles(doc, "ran")


@pytest.mark.parametrize("is_parsed", [False, True])
def test_known_markdown_keeps_links_out_of_spans(request, is_parsed):
    text = "**Ann** wrote [the guide](docs/guide.md). She left."
    doc = pipeline(markdown=True)(
        request.getfixturevalue("small_english")(text) if is_parsed else text
    )
    assert doc.text == text
    assert roles(doc, "wrote") == [("ARG0", "Ann"), ("ARG1", "the guide")]
    assert list(doc.sents)[-1].text == "She left."


def test_the_line_breaks_setting():
    text = "The cook opened\nthe door."
    assert len(list(pipeline(line_breaks="split")(text).sents)) == 2
    assert ("ARG1", "the door") in roles(pipeline(line_breaks="ignore")(text), "opened")


def test_labeling_again_gives_the_same_frames(nlp):
    doc = nlp(f"# Terms\n{CLAUSE} The govt. re-opened it.\n- Ann left")
    once = summary(doc)
    assert summary(nlp(doc)) == once


def test_the_pieces_of_a_long_file_give_the_frames_of_the_whole(nlp):
    def placed(doc, origin=0):
        return [
            (origin + each.predicate.idx, [(a.label, a.text) for a in each.arguments])
            for each in doc._.srl
        ]

    long_paragraph = f"Dr. Lee wrote to {'x' * 600} at 5 p.m. She left.\n" * 35
    code = "```\nrun it\n\nstop it\n```"
    text = "\n\n".join(["Prizes", AWARD.replace(" her", "\n\nher"), CLAUSE, code, long_paragraph])
    pieces = list(pieces_of(io.StringIO(text, newline="")))
    assert len(pieces) == 5
    apart = [found for piece in pieces for found in placed(nlp(piece.text), piece.start_char)]
    assert apart == placed(nlp(text))


def test_the_scorer_is_a_setting(nlp):
    examples = [Example(nlp(AWARD), nlp(AWARD))]
    assert nlp.get_pipe("srl_svm").score(examples)["srl_f"] == 1
    spacy.registry.scorers.register("count.v1", func=lambda: lambda found, **_: {"n": len(found)})
    assert pipeline(scorer={"@scorers": "count.v1"}).get_pipe("srl_svm").score(examples) == {"n": 1}


def test_a_failed_batch_goes_to_the_error_handler(monkeypatch):
    nlp, failures = pipeline(), []
    component = nlp.get_pipe("srl_svm")
    predict = component.predict
    monkeypatch.setattr(
        component, "predict", lambda docs, *rest: predict(docs, *rest) if len(docs[0]) else 1 / 0
    )
    with pytest.raises(ZeroDivisionError):
        list(nlp.pipe([""]))
    nlp.set_error_handler(lambda name, _, docs, error: failures.append((name, len(docs))))
    assert [doc.text for doc in nlp.pipe(["", AWARD], batch_size=1)] == [AWARD]
    assert failures == [("srl_svm", 1)]


LABELERS = {markdown: pipeline(markdown=markdown) for markdown in (False, True)}
SCRAPS = [*"`*|[]\n.-", "`a b`", "](x)", "![", "Ann ", "re-", "sold ", "it ", "must not:\n", "(a) "]


@given(st.lists(st.sampled_from(SCRAPS), max_size=30).map("".join), st.booleans())
def test_any_layout_gives_sound_frames(text, markdown):
    doc = LABELERS[markdown](text)
    assert doc.text == text
    for each in doc._.srl:
        free = 0
        for span in (argument.span for argument in each.arguments):
            assert free <= span.start < span.end and each.predicate not in span
            free = span.end
