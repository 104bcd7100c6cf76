import json
import os
import re
import shutil
import subprocess
import sys
from html import unescape
from itertools import count, islice
from types import SimpleNamespace

import pytest
import spacy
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
    bare = re.sub(r'<span class="srl-label">[^<]*', "", html)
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
    assert "try.01" in "".join(islice(stream_page(endless), 5))


def test_size_is_linear_without_sentence_boundaries():
    def size(words):
        doc = Doc(NLP.vocab, ["go"] * words)
        store_propositions(doc, [Proposition(i, "go.02") for i in range(0, words, 5)])
        return len(render(doc))

    assert size(5000) < 11 * size(500)


def test_notebook_shows_the_view_inline(monkeypatch):
    shown = []
    monkeypatch.setitem(sys.modules, "IPython", SimpleNamespace())
    monkeypatch.setitem(
        sys.modules, "IPython.display", SimpleNamespace(HTML=str, display=shown.append)
    )
    monkeypatch.setattr("spacy_srl.visualize.is_in_jupyter", lambda: True)
    doc = labeled(TRY)
    assert render(doc) is None
    assert shown == [render(doc, jupyter=False)]
    assert render(doc, page=True).startswith("<!DOCTYPE html>")


MEASURE = """<script>onload = () => {
  const page = frames[0].document;
  const boxes = [...page.querySelectorAll(".srl-label")].map(e => e.getBoundingClientRect());
  const overlap = (a, b) =>
    a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom && b.top < a.bottom;
  document.body.textContent = JSON.stringify({
    labels: boxes.filter(box => box.width > 0).length,
    collisions: boxes.filter((a, i) => boxes.slice(0, i).some(b => overlap(a, b))).length,
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    loaders: page.querySelectorAll("script, link, [src], [href]").length,
    bar: frames[0].getComputedStyle(page.querySelector(".srl-span")).borderBottomColor,
  });
}</script>"""


@pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not on PATH")
@pytest.mark.parametrize("width", [320, 1200])
def test_layout_in_chromium(tmp_path, width):
    docs = [labeled(TRY, LEAVE), full_of_markup()]
    (tmp_path / "view.html").write_text(render(docs, gold=docs, page=True), encoding="utf-8")
    # The page allows no script, so a page around it takes the measurements.
    outer = tmp_path / "outer.html"
    outer.write_text(f'<iframe src="view.html" width="{width}" height="900"></iframe>{MEASURE}')
    flags = """--headless --disable-gpu --disable-quic --no-first-run --disable-sync --dump-dom
        --disable-background-networking --disable-component-update --allow-file-access-from-files"""
    command = ["chromium", *flags.split(), f"--user-data-dir={tmp_path / 'profile'}"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        command.append("--no-sandbox")
    dom = subprocess.run([*command, outer.as_uri()], capture_output=True, text=True, timeout=120)
    assert json.loads(re.search("<body>(.*)</body>", dom.stdout)[1]) == {
        "labels": 16,
        "collisions": 0,
        "overflow": 0,
        "loaders": 0,
        "bar": "rgb(119, 170, 221)",
    }
