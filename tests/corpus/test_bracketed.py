from dataclasses import replace

import pytest
from corpus_strategies import SAMPLES, sentences
from hypothesis import given
from hypothesis import strategies as st

from spacy_srl.corpus import Report, read_corpus
from spacy_srl.corpus.bracketed import format_bracketed, write_bracketed
from spacy_srl.errors import InputError, SrlError
from spacy_srl.records import Proposition, Role, Sentence

SOLD = "[ARG0: The baker] [V: sold] [ARG1: a loaf] and left."
LEFT = "[ARG0: The baker] sold a loaf and [V: left]."
ODD_WORDS = st.text("ab.01 #[]:\\|u'-V\n", min_size=1, max_size=5).filter(str.strip) | (
    st.sampled_from(["[V:", "sell.01", "don't", "e-mail", "\\u0041", "#", "\ufeff", "'m"])
)


@pytest.fixture
def read(tmp_path):
    def read(*lines, report=None):
        (tmp_path / "a.frames").write_text("\n".join(lines), "utf-8")
        return list(read_corpus(tmp_path / "a.frames", report))

    return read


def test_the_lines_as_people_see_them():
    first = next(read_corpus(SAMPLES / "mill.gold_conll"))
    first.spaces = [True] * 9 + [False, True]
    assert format_bracketed(first, "mill:1").splitlines()[:3] == [
        "# mill:1",
        "[ARG0: The miller] [R-ARG0: who] [V: sang] turned the café down to rest."
        "  # sang: sing.01 VBD",
        "[ARG0: The miller who sang] [V: turned] [ARG1: the café] [C-V: down] [ARGM-PRP: to rest]."
        "  # turned: turn_down.07 VBD",
    ]


@given(corpus=st.lists(sentences(), min_size=1, max_size=4), data=st.data())
def test_round_trip(corpus, data, tmp_path_factory):
    for sentence in corpus:
        sentence.words = [data.draw(st.just(word) | ODD_WORDS) for word in sentence.words]
        names = st.sampled_from(["", "mill.01", "VBD"]) | ODD_WORDS
        sentence.propositions = [
            each._replace(roleset=data.draw(names), tag=data.draw(names))
            for each in sentence.propositions
        ]
    corpus.append(replace(corpus[0], propositions=[]))
    corpus.append(corpus[0])
    path = tmp_path_factory.getbasetemp() / "a.frames"
    write_bracketed(corpus, path)
    for before, after in zip(corpus, read_corpus(path), strict=True):
        assert (after.words, after.propositions) == (before.words, before.propositions)
        assert after.spaces[:-1] == (before.spaces or [True] * len(before.words))[:-1]


@pytest.mark.parametrize(
    "lines",
    [
        [SOLD, LEFT, "Hello."],
        [LEFT, "", SOLD, "", "", "Hello.", ""],
        [SOLD, "Hello.", "", f"  {LEFT}  ", "# checked", f"# {SOLD}"],
        ["The baker sold a loaf and left.", SOLD, SOLD, LEFT + "  # unsure", "Hello."],
        [SOLD, LEFT, "", "The baker sold a loaf and left.", "", "Hello."],
        [SOLD, "[ a0 :The baker ]sold  a loaf and [v:left] .", "Hello."],
    ],
)
def test_lines_with_the_same_text_are_one_sentence(read, lines):
    baker, hello = read(*lines)
    assert baker.words == "The baker sold a loaf and left .".split()
    assert baker.propositions == [
        Proposition(2, "", (Role("ARG0", 0, 2), Role("ARG1", 3, 5))),
        Proposition(6, "", (Role("ARG0", 0, 2),)),
    ]
    assert hello == Sentence(["Hello", "."], [False, False])


def test_a_block_that_repeats_a_predicate_is_another_sentence(read):
    assert [len(each.propositions) for each in read(SOLD, "", SOLD, LEFT)] == [1, 2]


@pytest.mark.parametrize(
    ("lines", "note"),
    [
        ([SOLD, LEFT.replace("loaf", "laof")], "nearly that of the line above"),
        ([SOLD, "", SOLD.replace("ARG1", "ARG2")], "with other roles"),
    ],
)
def test_likely_slips_are_reported(read, lines, note):
    report = Report()
    assert len(read(*lines, report=report)) == 2
    (line,) = report.lines()
    assert note in line and f"line {len(lines)}" in line


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("[A0: I] [V: 'm] [A1: [ sic ] here] .", "I 'm [ sic ] here ."),
        ("[A0: I] do[AM-NEG: n't] [V: know]", "I do n't know"),
        ("#1: [V: press] # at [10:30]", "# 1 : press # at [ 10:30 ]"),
        (r"[V: See] C:\users", r"See C:\users"),
        (r"[A1: anti\|]war [V: talk]", "anti war talk"),
        ("[A0: Tom][V: left]", "Tom left"),
    ],
)
def test_typed_text_keeps_its_own_marks(read, line, words):
    (sentence,) = read(line)
    assert sentence.words == words.split()


def test_own_labels_particles_and_notes(read):
    report = Report()
    lines = ["[quitter: Al] [V: gave up] # give_up.07", "Al [V: ran] and hid  # hid: hide.01 VBD"]
    gave, ran = read(*lines, report=report)
    assert gave.propositions == [Proposition(1, "give_up.07", (Role("quitter", 0, 1),), (2,))]
    assert ran.propositions == [Proposition(1, "")]
    assert report.dropped("roleset") == 1


def test_white_space_tokens_become_spaces():
    frame = Proposition(3, "", (Role("ARG0", 0, 3),))
    sentence = Sentence([" ", "Al", "\n", "ran"], [False] * 4, [frame])
    assert format_bracketed(sentence) == "[ARG0: Al] [V: ran]\n\n"


def test_overlapping_roles_are_refused():
    with pytest.raises(SrlError, match="overlapping"):
        format_bracketed(Sentence(["a", "b"], None, [Proposition(0, "", (Role("ARG0", 0, 2),))]))


def test_saved_as_txt_alone_or_in_a_folder(tmp_path):
    (tmp_path / "mine.txt").write_text(f"Hello.\n{SOLD}\n", "utf-8")
    (tmp_path / "readme.txt").write_text("My labels.", "utf-8")
    assert len(list(read_corpus(tmp_path / "mine.txt"))) == len(list(read_corpus(tmp_path))) == 2


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("[ARG0: Tom [V: left]", "ARG0: is not closed before"),
        ("[V: Go] [ARG4: home", "ARG4: is never closed"),
        ("Tom] [V: left]", "column 4 closes nothing"),
        ("[Tom [V: left]", "never closed"),
        ("[ARG0 Tom] [V: left]", "label and a colon"),
        ("[the leaver: Tom] [V: left]", "one-word label"),
        ("[V: Go] [ Note : now ]", "bracket of the text"),
        ("[ARG0: Tom] left", "no predicate"),
        ("Tom [V: came] and [V: left]", "a line for each"),
        ("[ARG0: ] [V: left]", "has no words"),
        ("[ARG0: The bak]er [V: left]", "cuts a word after 'bak'"),
        (SOLD.replace("ARG1", "ARG2"), "line 1 has another frame for 'sold'"),
    ],
)
def test_mistakes_are_named(read, line, cause):
    with pytest.raises(InputError, match=cause) as error:
        read(SOLD, line)
    assert error.value.line == 2
