import re
import sys
from html import unescape
from itertools import count, islice
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_srl import SrlError, render, stream_page
from spacy_srl.frames import store_propositions
from spacy_srl.records import Proposition, Role
from spacy_srl.visualize import COLOURS

NLP = spacy.blank("en")
NLP.add_pipe("sentencizer")
TEXT = "Hello there. She didn't try to leave."
TRY = Proposition(
    6, "try.01", (Role("ARG0", 3, 4, 0.75), Role("ARGM-NEG", 5, 6), Role("ARG1", 7, 9))
)
LEAVE = Proposition(8, "leave.11", (Role("ARG0", 3, 4),))
MARKUP = "\"'><img src=x onerror=alert(1)>&amp;"


@pytest.fixture(autouse=True)
def no_frame_files(monkeypatch):
    monkeypatch.setattr("spacy_srl.rolesets.descriptions.find_roleset", lambda roleset: None)


def labeled(*propositions):
    doc = NLP(TEXT)
    store_propositions(doc, propositions)
    return doc


def full_of_markup():
    doc = Doc(NLP.vocab, [MARKUP] * 4 + ["x" * 300], sent_starts=[1, 1, 0, 0, 0])
    store_propositions(doc, [Proposition(1, MARKUP, (Role(MARKUP, 3, 5),))])
    return doc


def texts(html, name):
    return [unescape(text) for text in re.findall(f'class="{name}"[^>]*>([^<]*)', html)]


def lines(html):
    bare = re.sub(r'<sup class="srl-label">[^<]*', "", html)
    found = re.findall(r'<div class="spans">(.*?)</div>', bare, flags=re.S)
    return [unescape(re.sub("<[^>]*>", "", line)) for line in found]


def test_one_row_a_predicate_without_auxiliaries():
    html = render(labeled(Proposition(4, "do.01"), TRY, LEAVE))
    assert texts(html, "srl-roleset") == ["try.01", "leave.11"]
    assert texts(html, "srl-plain") == ["Hello there."]
    assert lines(html) == ["She didn't try to leave."] * 2
    assert texts(html, "srl-label") == ["ARG0", "ARGM-NEG", "V", "ARG1", "ARG0", "V"]
    assert html.count(COLOURS["ARG0"]) == 2
    assert 'title="ARG0: agent\nconfidence: 0.75"' in html


def test_other_empty_frames_are_shown():
    assert texts(render(labeled(Proposition(8, "leave.11"))), "srl-roleset") == ["leave.11"]


def test_descriptions_in_labels():
    assert "ARGM-NEG · negation" in texts(render(labeled(TRY), descriptions=True), "srl-label")


def test_span_shows_its_predicates_in_their_whole_sentence():
    html = render(labeled(TRY, LEAVE)[7:9])
    assert (texts(html, "srl-roleset"), lines(html)) == (["leave.11"], ["She didn't try to leave."])


def test_overlapping_labels_get_another_line():
    html = render(labeled(Proposition(6, "try.01", (Role("ARG1", 5, 9),))))
    assert (len(lines(html)), texts(html, "srl-label")) == (2, ["ARG1", "V"])


def test_gold_beside_predicted_marks_differences():
    predicted = TRY._replace(roleset="try.02", roles=(Role("ARG0", 3, 4), Role("ARG1", 8, 9)))
    html = render(labeled(predicted), gold=labeled(TRY, LEAVE))
    assert texts(html, "srl-side") == ["gold", "predicted: ≠ try.02", "gold", "predicted: no frame"]
    assert texts(html, "srl-label")[:7] == [
        *("ARG0", "≠ ARGM-NEG", "V", "≠ ARG1"),
        *("ARG0", "V", "≠ ARG1"),
    ]


def test_gold_may_be_tokenized_differently():
    gold = labeled(TRY)
    with gold.retokenize() as retokenizer:
        retokenizer.merge(gold[0:2])
    html = render(labeled(TRY), gold=gold)
    assert (len(lines(html)), "≠" in html) == (2, False)


@pytest.mark.parametrize("gold", [[], [NLP(TEXT)] * 2, [NLP("Other words.")]])
def test_gold_must_match(gold):
    with pytest.raises(SrlError, match="gold"):
        render([labeled(TRY)], gold=gold)


def test_text_is_refused_and_empty_docs_are_not():
    with pytest.raises(TypeError, match="got a str"):
        render(TEXT)
    assert 'class="srl-sentence"' not in render([NLP(""), NLP("\n"), NLP(TEXT)[2:2]])


def test_everything_is_escaped():
    doc = full_of_markup()
    html = render(doc, gold=doc, page=True, title=MARKUP, descriptions=True)
    assert "<img" not in html
    assert texts(html, "srl-roleset") == texts(html, "srl-plain") == [MARKUP]


def test_page_streams_from_an_endless_iterator():
    endless = (labeled(TRY) for _ in count())
    assert "try.01" in "".join(islice(stream_page(endless), 8))


@pytest.mark.parametrize("layout", ["prose", "rows"])
def test_size_is_linear_without_sentence_boundaries(layout):
    def size(words):
        doc = Doc(NLP.vocab, ["go"] * words)
        store_propositions(doc, [Proposition(i, "go.02") for i in range(0, words, 5)])
        return len(render(doc, layout=layout))

    assert size(5000) < 11 * size(500)


def test_notebook_shows_the_view_inline(monkeypatch):
    shown = []
    monkeypatch.setitem(sys.modules, "IPython", SimpleNamespace())
    monkeypatch.setitem(
        sys.modules, "IPython.display", SimpleNamespace(HTML=str, display=shown.append)
    )
    monkeypatch.setattr("spacy_srl.visualize.page.is_in_jupyter", lambda: True)
    doc = labeled(TRY)
    assert render(doc) is None
    assert shown == [render(doc, jupyter=False)]
    assert render(doc, page=True).startswith("<!DOCTYPE html>")


def paragraphs(html):
    """The prose's paragraphs, less all that is hidden. Parsing them checks the nesting."""
    found = [ElementTree.fromstring(each) for each in re.findall("<p .*?</p>", html, flags=re.S)]
    for paragraph in found:
        for hidden in paragraph.findall(".//*[@hidden='hidden']"):
            tail = hidden.tail
            hidden.clear()
            hidden.tail = tail
    return found


def text_of(element):
    return "".join(element.itertext())


def prose(docs, **options):
    return [text_of(each) for each in paragraphs(render(docs, layout="prose", **options))]


def rolesets(html):
    return texts(html, "srl-roleset") + re.findall("<strong>(.*?)</strong>", html)


@pytest.mark.parametrize(
    ("docs", "options", "layout"),
    [
        ([TEXT], {}, "rows"),
        (["One.", "", "Two.\n\n"], {}, "rows"),
        ([TEXT + " Bye."], {}, "prose"),
        (["One.", "Two.", "Three."], {}, "prose"),
        (["go " * 201], {}, "prose"),
        ([TEXT], {"layout": "prose"}, "prose"),
        ([TEXT] * 2, {"layout": "rows"}, "rows"),
        ([TEXT] * 2, {"gold": [NLP(TEXT)] * 2}, "rows"),
    ],
)
def test_layout(docs, options, layout):
    assert f'<div class="srl srl-{layout} ' in render(NLP.pipe(docs), **options)


def test_a_doc_is_drawn_before_the_next_is_read():
    def short_lived():
        for _ in range(3):
            doc = labeled(TRY)
            yield doc
            doc.user_data.clear()

    assert rolesets(render(short_lived())) == ["try.01"] * 3


@pytest.mark.parametrize(
    "options", [{"layout": "table"}, {"layout": "prose", "gold": []}, {"pos": "verbs"}]
)
def test_bad_options_are_refused_before_any_output(options):
    with pytest.raises(SrlError, match="layout|pos"):
        stream_page([], **options)


@pytest.mark.parametrize("layout", ["prose", "rows"])
def test_filters(layout):
    doc = labeled(Proposition(0, "greet.01", tag="NN"), TRY._replace(tag="VB"), LEAVE)

    def view(**filters):
        return "".join(stream_page(doc, layout=layout, **filters))

    assert rolesets(view(lemmas="try")) == rolesets(view(pos="verb")) == ["try.01"]
    assert rolesets(view(rolesets=["leave.11"])) == ["leave.11"]
    assert rolesets(view(skip_empty=True)) == ["try.01", "leave.11"]
    assert ("0.75" in view(), "0.75" in view(min_score=0.8)) == (True, False)


def test_filters_keep_both_sides_of_a_comparison():
    predicted = labeled(TRY._replace(roleset="try.02"), LEAVE)
    html = render(predicted, gold=labeled(TRY, LEAVE), rolesets="try.01")
    assert texts(html, "srl-side") == ["gold", "predicted: ≠ try.02"]


def test_prose_has_the_text_once_and_no_auxiliaries():
    doc = labeled(Proposition(4, "do.01"), TRY, LEAVE)
    (paragraph,) = paragraphs(render(doc, layout="prose"))
    assert text_of(paragraph) == TEXT
    assert [(each.text, each.get("title")) for each in paragraph.iter("u")] == [
        ("try", "try.01 ARG0: She ARGM-NEG: n't ARG1: to leave"),
        ("leave", "leave.11 ARG0: She"),
    ]


def test_prose_of_a_span_has_its_frames_sentences():
    doc = labeled(TRY, LEAVE)
    assert prose([doc[8:9], doc[1:3], doc[2:2]]) == ["She didn't try to leave.", "there."]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("One.\nTwo.\r\n\r\nThree.\n", ["One.", "Two.", "Three."]),
        ("A\nwrapped\nline.\nMore.\n\nNext.", ["A\nwrapped\nline.\nMore.", "Next."]),
    ],
)
def test_paragraphs(text, expected):
    assert prose(NLP(text)) == expected


def test_prose_is_escaped():
    doc = full_of_markup()
    assert "<img" not in render(doc, layout="prose")
    assert prose(doc) == [doc.text.strip()]


WORDS = list("abcdefghijkl")
POSITIONS = st.integers(0, len(WORDS) - 1)
ROLES = st.builds(lambda i, j: Role("ARG1", min(i, j), max(i, j) + 1), POSITIONS, POSITIONS)
FRAMES = st.builds(lambda i, role: Proposition(i, "go.02", (role,)), POSITIONS, ROLES)


@given(st.lists(FRAMES, max_size=6))
def test_prose_marks_each_role_however_frames_cross(propositions):
    doc = Doc(NLP.vocab, WORDS)
    store_propositions(doc, propositions)
    (paragraph,) = paragraphs(render(doc, layout="prose"))
    assert text_of(paragraph) == doc.text.strip()
    marked = [
        "".join(map(text_of, group.findall(f".//*[@class='srl-role srl-f{number}']")))
        for group in paragraph
        for number in range(len(group.findall(".//*[@tabindex]")))
    ]
    assert marked == [frame.arguments[0].text for frame in doc._.srl]


@pytest.mark.parametrize("layout", ["rows", "prose"])
def test_frames_are_drawn_in_their_sentence(nlp, layout):
    doc = nlp("The mill closed. Ann bought a kite and sold a drum. Tom sang a song.")
    _, bought, sold, _ = doc._.srl[:4]
    alone = render(sold, layout=layout)
    assert "sell.01" in alone and "kite" in alone
    assert not any(text in alone for text in ("buy.01", "mill", "Tom"))
    assert render([sold, bought], layout=layout) == render(sold.sentence, layout=layout)
