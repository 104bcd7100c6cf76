"""The view in Chromium, driven as a reader would."""

import re
import shutil

import pytest
import spacy

from spacy_srl import render
from spacy_srl.frames import store_propositions
from spacy_srl.records import Proposition, Role

sync_api = pytest.importorskip("playwright.sync_api")
pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not on PATH")

FLAGS = """--disable-gpu --disable-quic --no-first-run --disable-sync
    --disable-background-networking --disable-component-update""".split()
NLP = spacy.blank("en")
NLP.add_pipe("sentencizer")
SENTENCE = "I can't go to see the committee that awarded it yesterday."
CROWDED = (Role("ARG0", 0, 1), Role("ARGM-MOD", 1, 2), Role("ARGM-NEG", 2, 3))
FRAMES = [
    Proposition(3, "go.02", (*CROWDED, Role("ARGM-PRP", 4, 12, 0.75))),
    Proposition(5, "see.01", (Role("ARG0", 0, 1), Role("ARG1", 6, 11))),
    Proposition(9, "award.01", (Role("R-ARG0", 8, 9), Role("ARG1", 10, 12))),
]
GO, SEE, AWARD = ["ARG0", "MOD", "NEG", "V", "PRP"], ["ARG0", "V", "ARG1"], ["R-ARG0", "V", "ARG1"]
MARKUP = "\"'></style><img src=x onerror=alert(1)>&amp;"

WORD_POSITIONS = """() => {
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), found = [];
  for (const range = new Range(); walker.nextNode(); ) {
    if (walker.currentNode.parentNode.closest("[hidden]")) continue;
    range.selectNode(walker.currentNode);
    for (const box of range.getClientRects()) found.push(box.x + scrollX, box.y + scrollY);
  }
  return found;
}"""
FAULTS = """elements => {
  const page = document.documentElement, view = page.querySelector(".srl").getBoundingClientRect();
  const boxes = elements.map(each => each.getBoundingClientRect());
  const overlap = (a, b) =>
    a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom && b.top < a.bottom;
  const isCut = a => a.left < view.left || a.right > view.right || a.top < view.top;
  return {
    collisions: boxes.filter((a, i) => boxes.slice(0, i).some(b => overlap(a, b))).length,
    cut: boxes.filter(isCut).length,
    overflow: Math.max(page.scrollWidth - page.clientWidth, 0),
  };
}"""
NO_FAULTS = {"collisions": 0, "cut": 0, "overflow": 0}


@pytest.fixture(scope="module")
def context():
    with sync_api.sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
        yield browser.new_context(has_touch=True, offline=True)


@pytest.fixture
def show(context, tmp_path):
    """Open HTML in a window of some width, and check that it asks for nothing else."""
    page, file, requests = context.new_page(), tmp_path / "view.html", []
    page.on("request", lambda request: requests.append(request.url))

    def open_html(html, width=1200):
        file.write_text(html, encoding="utf-8")
        page.set_viewport_size({"width": width, "height": 700})
        page.goto(file.as_uri())
        return page

    yield open_html
    page.close()
    assert requests == [file.as_uri()]


def labeled(text=SENTENCE, frames=FRAMES):
    doc = NLP(text)
    store_propositions(doc, frames)
    return doc


def prose_page():
    return render([labeled(), labeled()], layout="prose", page=True)


def predicate(page, number):
    return page.locator(".srl-predicate").nth(number)


def labels(page):
    return page.locator(".srl-tag:visible").all_inner_texts()


def test_hover(show):
    page = show(prose_page())
    assert labels(page) == []
    predicate(page, 0).hover()
    assert labels(page) == GO
    note = " ".join(page.locator(".srl-note:visible").inner_text().split())
    assert note.startswith("go.02") and note.endswith("ARGM-PRP purpose 0.75")
    bars = page.locator(".srl-role").evaluate_all(
        "roles => roles.filter(e => getComputedStyle(e).boxShadow.includes('3px')).length"
    )
    assert bars == len(GO)
    page.mouse.move(0, 0)
    assert labels(page) == []


def test_tap(show):
    page = show(prose_page(), width=375)
    predicate(page, 1).tap()
    assert labels(page) == SEE
    predicate(page, 0).tap()
    assert labels(page) == GO
    page.locator(".srl-hint").tap()
    assert labels(page) == []


def test_keyboard(show):
    page = show(prose_page())
    for expected in (GO, SEE, AWARD, GO):
        page.keyboard.press("Tab")
        assert labels(page) == expected


def test_click_holds_a_frame_and_keyboard_beats_a_resting_mouse(show):
    page = show(prose_page())
    predicate(page, 0).click()
    page.mouse.move(0, 0)
    assert labels(page) == GO
    predicate(page, 2).hover()
    assert labels(page) == AWARD
    page.keyboard.press("Tab")
    assert labels(page) == SEE


@pytest.mark.parametrize("width", [320, 1200])
def test_text_stays_still_and_labels_stay_apart(show, width):
    page = show(prose_page(), width)
    positions = page.evaluate(WORD_POSITIONS)
    for _ in FRAMES * 2:
        page.keyboard.press("Tab")
        assert page.evaluate(WORD_POSITIONS) == pytest.approx(positions, abs=0.1)
        shown = page.locator(".srl-tag:visible, .srl-note:visible")
        assert shown.count() > 1
        assert shown.evaluate_all(FAULTS) == NO_FAULTS


def test_height_of_1100_words(show):
    # Twenty paragraphs of 55 words, with about six characters a word, as in speeches and news.
    text = " ".join(["Members of the committee gave their neighbours the award in May."] * 5)
    frames = [Proposition(i + 4, "give.01", (Role("ARG0", i, i + 4),)) for i in range(0, 60, 12)]
    page = show(render([labeled(text, frames)] * 20, page=True))
    assert page.evaluate("document.documentElement.scrollHeight") <= 2500


def test_fragment_in_a_notebook_that_insists_on_hidden(show):
    notebook = "<!DOCTYPE html><meta charset=utf-8><style>[hidden]{display:none!important}</style>"
    page = show(notebook + render(labeled(), layout="prose") * 2)
    predicate(page, 4).hover()
    assert labels(page) == SEE


def test_prose_reads_without_its_style_sheet(show):
    html = re.sub("<style>.*?</style>", "", render(labeled(), layout="prose"), flags=re.S)
    page = show(html)
    assert page.inner_text("body") == SENTENCE
    assert page.locator("u[title]").all_inner_texts() == ["go", "see", "awarded"]


@pytest.mark.parametrize("layout", ["prose", "rows"])
def test_text_stays_text(show, layout):
    doc = labeled(MARKUP, [Proposition(0, MARKUP, (Role(MARKUP, 1, 3),))])
    page = show(render([doc, NLP(MARKUP)], layout=layout))
    assert page.locator("script, link, [src], [href]").count() == 0
    assert MARKUP in page.inner_text("body")


@pytest.mark.parametrize("width", [320, 1200])
def test_rows(show, width):
    docs = [labeled(), labeled("Go " + "x" * 300, [Proposition(0, MARKUP, (Role(MARKUP, 1, 2),))])]
    page = show(render(docs, gold=docs, page=True), width)
    shown = page.locator(".srl-label:visible")
    assert (shown.count(), shown.evaluate_all(FAULTS)) == (26, NO_FAULTS)
    bar = page.locator(".srl-span").first.evaluate("e => getComputedStyle(e).borderBottomColor")
    assert bar == "rgb(119, 170, 221)"
