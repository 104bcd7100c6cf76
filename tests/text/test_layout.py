"""Sentences, lists and Markdown, as the model is given them."""

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from spacy_srl.doc.words import DocText
from spacy_srl.errors import SrlError
from spacy_srl.text.code_blocks import mark_code
from spacy_srl.text.markup import hide_marks
from spacy_srl.text.pieces import read_text
from spacy_srl.text.settings import LINE_BREAKS, TextSettings

tokenize = spacy.blank("en").make_doc


def read(text, **settings):
    sentences = DocText(tokenize(text), settings=TextSettings(**settings)).sentences
    return " ¦ ".join(" ".join(sentence.words) for sentence in sentences)


@pytest.mark.parametrize(
    "marked",
    [
        "TEXON BUYS STAKE IN RIVAL\n  ¦Texon Industries said it bought shares.",
        "Shipping and Returns\n¦Couriers deliver parcels daily.",
        "Why we switched\n\n¦macOS broke our build.",
        "The man who had been working for the last ten years at General\nMotors bought a farm.",
        "The assn. elected a chair. ¦Gen. Ortiz met John F. Kennedy.",
        "We woke at 5 a.m. ¦Jim made coffee.",
        '"Can we go?" Ben asked. ¦"Stop!" ¦Ben dropped the bag.',
        "Steps:\n¦1. Open the lid\n¦2. Pour the water",
        "# Title\n¦**Bold** text. ¦*More* text.\n\n¦```\ncode\n```\n¦The end.",
        "You may not:\n(a) run;\n(b) hide.\n\n¦We may.",
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_the_doc_is_given_these_sentences(marked, line_end):
    marked = marked.replace("\n", line_end)
    doc = DocText(tokenize(marked.replace("¦", ""))).doc
    assert [each.text.strip() for each in doc.sents] == [s.strip() for s in marked.split("¦")]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("- Sift flour\n- Add eggs", "Sift flour ¦ Add eggs"),
        ("A. Use a distinct title.", "Use a distinct title ."),
        ("J. Brown wrote it.", "J. Brown wrote it ."),
        ("1.5 million came.", "1.5 million came ."),
        ("2.1 Fees are due.", "Fees are due ."),
        ("We keep (a) cats and (b) dogs.", "We keep cats and dogs ."),
        ("See clauses (a) and (b) below.", "See clauses ( a ) and ( b ) below ."),
        ("Features:\n- Runs anywhere", "Features : ¦ Runs anywhere"),
        ("Ann must not:\n- Run\n- Hide", "Ann must not run ¦ Ann must not hide"),
        ("Ann must not:\nrun; or\nhide.", "Ann must not run ¦ Ann must not hide ."),
        ("Ann must not do the following:\n1. Run.", "Ann must not run ."),
        (
            "Ann shall:\n(a) pay; and\n(b) not:\n  (i) run; or\n  (ii) hide;\n(c) wait.",
            "Ann shall pay ¦ Ann shall not run ¦ Ann shall not hide ¦ Ann shall wait .",
        ),
        ("Read [the guide](https://a.org/b_(c)) ![logo](a.png) now.", "Read the guide now ."),
        ("![`a b`](c.png) Use x`y z` here.", "Use Foo here ."),
        ("`a`. It ran.", "Foo . ¦ It ran ."),
        ("Call `os.walk(top)` **twice**.", "Call Foo twice ."),
        ("Type `show w' and `show c'.", "Type ' show w ' and ' show c ' ."),
        ("a|b\n-|-\nCats|Dogs", "a ¦ b ¦ Cats ¦ Dogs"),
        ("> Cats sleep in\n> boxes.", "Cats sleep in boxes ."),
        ("Cats\n~~~~\nThey purr.\n\nDogs\n~~~~", "Cats ¦ They purr . ¦ Dogs"),
        ("```\n\nNothing closes this.", "Nothing closes this ."),
        ("We re-ran my_test - twice!!", "We re-ran my_test - twice !!"),
        ("It stopped.--I left- alone", "It stopped . -- ¦ I left - alone"),
        ("The govt. raised it.", "The govt. raised it ."),
    ],
)
def test_what_the_model_reads(text, expected):
    assert read(text) == expected


@pytest.mark.parametrize("gap", [" ", "\n", "\n\n", "\r\n\r\n", "\n    "])
def test_a_stem_reaches_its_items_whatever_the_line_breaks(gap):
    text = gap.join(["Ann shall not:", "(a) run;", "(b) hide; or", "(c) sing."])
    assert read(text) == "Ann shall not run ¦ Ann shall not hide ¦ Ann shall not sing ."


def test_line_breaks_can_be_settled():
    text = "WEATHER\nIt fell on the\nroof. It froze.\n\nWe left"
    assert (
        read(text, line_breaks="split") == "WEATHER ¦ It fell on the ¦ roof . It froze . ¦ We left"
    )
    assert read("Send it to the\n\nWater Board.", line_breaks="ignore").count("¦") == 0
    with pytest.raises(SrlError, match="auto, split, ignore"):
        TextSettings("never")


def test_only_known_markdown_has_indented_code():
    text = "---\ntitle: Notes\n---\nRun this:\n\n    make all\n\n1. Wait\n\n    It ends."
    assert read(text, markdown=True) == "Run this : ¦ Wait ¦ It ends ."
    assert "make all" in read(text)


BLOCKS = ["Text", "# Title", "- item", "1. item", "    indented", "```\nx\n\ny\n```", "~~~\nx\n~~~"]


@given(st.lists(st.sampled_from(BLOCKS), max_size=8))
def test_code_blocks_are_commonmarks(blocks):
    parser = pytest.importorskip("markdown_it").MarkdownIt()
    text = "\n\n".join(blocks)
    lines = text.splitlines(keepends=True)
    code = [token.map for token in parser.parse(text) if token.type in ("fence", "code_block")]
    expected = {number for span in code for number in range(*span) if lines[number].strip()}
    marked = enumerate(mark_code(lines, markdown=True))
    assert {number for number, (line, is_code) in marked if is_code and line.strip()} == expected


SCRAPS = [*"ab A.:;`*_|#>-[]()\n\r\0", "\n\n", "(a) ", "(b) ", "must not", "&amp;", "<p>", "```"]
texts = st.lists(st.sampled_from(SCRAPS), max_size=40).map("".join)


@given(texts, st.sampled_from(LINE_BREAKS), st.booleans())
def test_offsets_stay_in_the_text_and_in_order(text, line_breaks, markdown):
    settings = TextSettings(line_breaks, markdown)
    split = read_text(text, settings)
    assert len(split.visible) == len(hide_marks(text).text) == len(text)
    edges = [edge for stretch in split.segments for edge in (stretch.start, stretch.end)]
    assert edges == sorted(edges) and split.openings == sorted(split.openings)
    assert all(all(each.words) for each in DocText(tokenize(text), settings=settings).sentences)
