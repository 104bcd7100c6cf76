import gzip
import re
import shutil
import subprocess
import sys
from collections import Counter

import pytest
from corpus_strategies import SAMPLES, sentences
from hypothesis import given
from hypothesis import strategies as st

from spacy_srl.corpus import Report, read_corpus
from spacy_srl.corpus.conll_writer import format_conll
from spacy_srl.corpus.faults import MALFORMED
from spacy_srl.corpus.formats import COLUMN_FORMATS, writer_for
from spacy_srl.corpus.selection import document_filter
from spacy_srl.errors import InputError, SrlError
from spacy_srl.records import Bracket, Proposition, Role, Sentence

WITH_TREES = [
    "mill.prop",
    "prop.txt",
    "mill.gold_skel",
    "mill.gold_conll",
    "mill.v4_gold_conll",
    "mill.conll",
]
WORDS = [
    ["The", "miller", "who", "sang", "turned", "the", "café", "down", "to", "rest", "."],
    ["(", "1/2", ")"],
    ["Flour", ",", "she", "said", ",", "burns"],
]
SUBJECT = Role("ARG0", 0, 4)
PROPOSITIONS = [
    Proposition(3, "sing.01", (Role("ARG0", 0, 2), Role("R-ARG0", 2, 3)), (), "VBD"),
    Proposition(
        4, "turn_down.07", (SUBJECT, Role("ARG1", 5, 7), Role("ARGM-PRP", 8, 10)), (7,), "VBD"
    ),
    Proposition(9, "rest.01", (SUBJECT,), (), "VB"),
    Proposition(
        3, "say.01", (Role("ARG1", 0, 2), Role("ARG0", 2, 3), Role("C-ARG1", 4, 6)), (), "VBD"
    ),
]


def read(path, report=None, **options):
    return list(read_corpus(path, report, treebank=SAMPLES, **options))


def all_propositions(corpus):
    return [each for sentence in corpus for each in sentence.propositions]


def edited(name, folder, old, new):
    text = (SAMPLES / name).read_text("utf-8")
    assert old in text
    (folder / name).write_text(text.replace(old, new, 1), "utf-8")
    return folder / name


@pytest.mark.parametrize("name", WITH_TREES)
def test_every_format_gives_the_same_sentences(name):
    corpus = read(SAMPLES / name)
    assert [sentence.words for sentence in corpus] == WORDS
    assert all_propositions(corpus) == PROPOSITIONS
    assert {sentence.document for sentence in corpus} == {"mill"}
    assert corpus[1].tree == (("-LRB-", "CD", "-RRB-"), (Bracket("NP", 0, 3),))
    labels = [bracket.label for bracket in corpus[0].tree.brackets]
    assert " ".join(labels) == "S NP NP SBAR WHNP S VP VP NP PRT S VP VP"


@pytest.mark.parametrize("name", WITH_TREES)
def test_gzip_bom_crlf_tabs_and_no_ending_change_nothing(name, tmp_path):
    text = (SAMPLES / name).read_text("utf-8").replace("  ", "\t").replace("\n", "\r\n")
    (tmp_path / "mill.gz").write_bytes(gzip.compress(text.rstrip().encode("utf-8-sig")))
    assert read(tmp_path / "mill.gz") == read(SAMPLES / name)


def test_no_break_spaces_pad_columns_or_stay_in_a_word(tmp_path):
    text = (SAMPLES / "mill.conll").read_text("utf-8")
    (tmp_path / "mill.conll").write_text(text.replace(" ", "\xa0"), "utf-8")
    assert read(tmp_path / "mill.conll") == read(SAMPLES / "mill.conll")
    assert read(edited("mill.conll", tmp_path, "café", "ca\xa0fé"))[0].words[6] == "ca\xa0fé"


def test_entities():
    assert read(SAMPLES / "mill.v4_gold_conll")[0].entities[:3] == ["PERSON", "PERSON", ""]
    assert read(SAMPLES / "mill.v4_gold_conll")[2].entities[:2] == ["PRODUCT", ""]
    assert read(SAMPLES / "mill.conll")[0].entities[:3] == ["", "PERSON", ""]


def test_props_take_their_words_from_the_words_file(tmp_path):
    corpus = read(SAMPLES / "mill.props")
    assert [sentence.words for sentence in corpus] == WORDS
    assert corpus[2].propositions == [PROPOSITIONS[3]._replace(roleset="say.XX", tag="")]
    with pytest.raises(InputError, match="needs its .words file"):
        read(shutil.copy(SAMPLES / "mill.props", tmp_path))


def test_chunks_and_clauses_are_not_a_tree(tmp_path):
    (tmp_path / "a").write_text("Dogs * NNS (NP*) (S* - - (A0*)\nbark * VBP (VP*) *) 01 bark (V*)")
    (tmp_path / "b").write_text("Go * VB (VP*) (S*) (S(VP*)) 02 go (V*)")
    assert read(tmp_path / "a")[0].tree is None
    assert read(tmp_path / "b")[0].tree.brackets == (("S", 0, 1), ("VP", 0, 1))


@pytest.mark.parametrize(
    ("name", "old", "new", "line", "cause"),
    [
        ("mill.gold_conll", "(R-ARG0*)", "(R-ARG0*", 3, "never closed"),
        ("mill.gold_conll", "(R-ARG0*)", "", 3, "10 columns"),
        ("mill.gold_conll", "(R-ARG0*)", "*)", 3, "not open"),
        ("mill.gold_conll", "(R-ARG0*)", "B-ARG0", 3, "not a cell"),
        ("mill.gold_conll", "(R-ARG0*)", "(A1(A2*))", 3, "overlap"),
        ("mill.gold_conll", "say.01", "-", 17, "0 predicates but 1 argument column"),
        ("mill.gold_conll", "2  4  ,", "2  5  ,", 21, "a line is missing"),
        ("mill.conll", "(A0*)", "(A\x1b*)", 19, "not a label"),
        ("mill.conll", "(TOP(NP*", "(A" * 600 + "*", 13, "nested over 500"),
        ("mill.prop", "6:1-ARG1", "6-ARG1", 2, "not an argument"),
        ("mill.prop", " 11:0-rel", "", 3, "no pointer labelled rel"),
        ("prop.txt", " 2 3 gold", " gold", 4, "doesn't start with"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_fault_is_dropped_with_its_file_line_and_cause(name, old, new, line, cause, tmp_path):
    path, report = edited(name, tmp_path, old, new), Report()
    corpus = read(path, report)
    (note,) = report.lines(MALFORMED)
    assert note.startswith("Dropped 1 ") and f"{path}, line {line}: " in note and cause in note
    if "prop" in name:
        assert len(all_propositions(corpus)) == 3
    else:
        assert len(corpus) == 2 and all(each in read(SAMPLES / name) for each in corpus)
    with pytest.warns(UserWarning, match=cause):
        read(path)


@pytest.mark.parametrize("name", WITH_TREES)
def test_a_file_that_is_mostly_bad_is_refused(name, tmp_path):
    text = (SAMPLES / name).read_text("utf-8")
    (tmp_path / name).write_text(text.replace("(TOP", "TOP").replace("-rel", "-?"), "utf-8")
    with pytest.raises(InputError, match=r"line \d: .*malformed: [34] of [34]"):
        read(tmp_path / name)


def test_ontonotes_files_with_no_part_number_or_no_parse(tmp_path):
    text = re.sub(r"(?m)^mill +\d+", "mill -1", (SAMPLES / "mill.v4_gold_conll").read_text("utf-8"))
    assert "mill -1" in text
    unparsed = "mill -1 0 Go VERB (TOP* go 02 - - * (V*) -\nmill -1 1 on XX *) - - - - * * -\n"
    (tmp_path / "a.gold_conll").write_text(f"{text}\n{unparsed}", "utf-8")
    for format in (None, "conll2012"):
        *corpus, last = read(tmp_path / "a.gold_conll", format=format)
        assert corpus == read(SAMPLES / "mill.v4_gold_conll")
        assert (last.tree, last.propositions) == (None, [Proposition(0, "go.02")])


@pytest.mark.parametrize("format", COLUMN_FORMATS)
@pytest.mark.parametrize(
    ("name", "own"),
    [*zip(["mill.gold_conll", "mill.v4_gold_conll", "mill.conll"], COLUMN_FORMATS, strict=True)],
)
def test_the_named_format_is_binding(name, own, format):
    if format == own:
        assert all_propositions(read(SAMPLES / name, format=format)) == PROPOSITIONS
    else:
        with pytest.raises(InputError, match=f"--format names.*{own}"):
            read(SAMPLES / name, format=format)


def test_a_line_with_many_pointers(tmp_path):
    path = edited("mill.prop", tmp_path, "6:1-ARG1", ",".join(["6:0", "7:0"] * 70) + "-ARG1")
    assert all_propositions(read(path)) == PROPOSITIONS


@pytest.mark.parametrize("name", ["a", "a.conll", "a.prop", "a.gold_skel"])
@pytest.mark.parametrize(
    ("line", "format"),
    [
        ("# text = Go\n1\tGo\tgo\tVERB\tVB\t_\t0\troot\t_\t_", "CoNLL-U"),
        ("1\tGo\tgo\tVERB\tVB\t_\t0\troot\t_\t_\tgo.02\tV\t_\t_", "CoNLL-U"),
        ("1 Go go go VB VB _ _ 0 0 ROOT ROOT Y go.02 _", "CoNLL-2009"),
        ("tales/00/mill.mrg 0 1 miller 01 1:0-rel 1:0-ARG0", "NomBank"),
    ],
)
def test_other_formats_are_refused_by_name(name, line, format, tmp_path):
    (tmp_path / name).write_text(line)
    with pytest.raises(InputError, match=f"this is {format}"):
        read(tmp_path / name)


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
@pytest.mark.parametrize("name", WITH_TREES)
def test_other_encodings_change_nothing(name, encoding, tmp_path):
    for each in (name, "mill.mrg"):
        (tmp_path / each).write_text((SAMPLES / each).read_text("utf-8"), encoding)
    assert list(read_corpus(tmp_path / name)) == read(SAMPLES / name)


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("(. .)))", "(. .))", 1, "never closed"),
        ("(VBZ burns))))", "(VBZ", 12, "never closed"),
        ("(. .)))", "(. .))))", 8, "outside any tree"),
        ("(RP down)", "(RP)", 6, "has no word"),
        ("(RP down)", "(X " * 100_000, 6, "nested over 500"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_tree_file(old, new, line, cause, tmp_path):
    path = edited("mill.mrg", tmp_path, old, new)
    with pytest.raises(InputError, match=cause) as error:
        list(read_corpus(SAMPLES / "mill.prop", treebank=tmp_path))
    assert (error.value.path, error.value.line) == (path, line)


@pytest.mark.parametrize(
    ("name", "old", "new", "unit", "left"),
    [
        ("mill.prop", "6:1-ARG1", "6:9-ARG1", "proposition", 3),
        ("mill.prop", "mrg 2 3", "mrg 3 3", "proposition", 3),
        ("mill.prop", "mill.mrg 2 3", "other.mrg 2 3", "proposition", 3),
        ("mill.prop", "0:2*9:1-ARG0", "9:1-ARG0", "argument", 4),
        ("mill.gold_skel", "(R-ARG0*)", "(A1(A2*))", "proposition", 3),
        ("mill.gold_skel", "mill  2  0", "mill  1  0", "sentence", 3),
    ],
)
def test_what_does_not_fit_the_trees_is_counted(name, old, new, unit, left, tmp_path):
    report = Report()
    assert len(all_propositions(read(edited(name, tmp_path, old, new), report))) == left
    assert report.dropped(unit) == 1


def test_without_trees_the_error_names_the_option(tmp_path):
    with pytest.raises(InputError, match="--treebank"):
        list(read_corpus(shutil.copy(SAMPLES / "mill.prop", tmp_path)))


def test_tree_files_of_one_name_are_told_apart_by_folder(tmp_path):
    for folder in ("songs/00", "tales/00"):
        (tmp_path / folder).mkdir(parents=True)
        edited("mill.mrg", tmp_path / folder, "Flour", folder[:5])
    assert list(read_corpus(SAMPLES / "mill.prop", treebank=tmp_path))[2].words[0] == "tales"
    with pytest.raises(InputError, match="same name"):
        list(read_corpus(SAMPLES / "mill.gold_skel", treebank=tmp_path))


def test_a_folder_gives_each_document_once(tmp_path):
    for name in ("mill.prop", "mill.gold_skel", "mill.mrg", "grind.xml"):
        shutil.copy(SAMPLES / name, tmp_path)
    (tmp_path / "._mill.prop").write_bytes(b"\xff")
    report = Report()
    assert all_propositions(read_corpus(tmp_path, report)) == PROPOSITIONS
    assert report.dropped("file") == 2


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.conll", "é - -".encode("utf-16-le"), "not UTF-8"),
        ("a.conll.gz", gzip.compress(b"a - -\n" * 99)[:-9], "not a whole gzip"),
        ("a.conll", b"", "no sentences"),
        ("a.spacy", b"text", "not a DocBin"),
        ("a.gold_conll", b"a 0 0 [WORD] NN (TOP*) - -", "masked"),
    ],
    ids=range(5),
)
def test_unreadable_files(name, content, cause, tmp_path):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=cause):
        read(tmp_path / name)


@pytest.mark.parametrize(
    ("patterns", "chosen"),
    [("w_9..10", "w_9 w_10"), ("w_10..", "w_10 w_100"), ("w_1*0, w_2", "w_2 w_10 w_100")],
)
def test_document_patterns(patterns, chosen):
    assert (
        list(filter(document_filter(patterns), ["w_2", "w_9", "w_10", "w_100"])) == chosen.split()
    )


@pytest.mark.parametrize("name", ["a.jsonl", "a.jsonl.gz", "a.spacy"])
@given(corpus=st.lists(sentences(), min_size=1, max_size=4))
def test_lossless_round_trip(name, corpus, tmp_path_factory):
    path = tmp_path_factory.getbasetemp() / name
    writer_for(path)(corpus, path)
    assert read(path) == corpus


@given(corpus=st.lists(sentences(), min_size=1, max_size=4))
def test_columns_keep_words_trees_and_propositions(corpus, tmp_path_factory):
    path = tmp_path_factory.getbasetemp() / "a.conll"
    writer_for(path)(corpus, path)
    for before, after in zip(corpus, read(path), strict=True):
        assert (after.words, after.tree) == (before.words, before.tree)
        assert after.propositions == before.propositions


def test_columns_refuse_overlapping_roles():
    frame = Proposition(0, "", (Role("ARG0", 1, 3), Role("ARG1", 2, 3)))
    with pytest.raises(SrlError, match="overlapping"):
        format_conll(Sentence(["a", "b", "c"], propositions=[frame]))


@pytest.mark.parametrize("name", [*WITH_TREES, "own.jsonl", "own.frames"])
@given(
    start=st.integers(0, 1500),
    removed=st.integers(0, 9),
    added=st.text('()*-:,"{[]#0 \n', max_size=3),
)
def test_a_damaged_file_is_read_or_refused(name, start, removed, added, tmp_path_factory):
    text = (SAMPLES / name).read_text("utf-8")
    start %= len(text)
    path = tmp_path_factory.getbasetemp() / name
    path.write_text(text[:start] + added + text[start + removed :], "utf-8")
    try:
        corpus = read(path, Report())
    except InputError as error:
        assert error.path in (path, str(path))
        return
    for sentence in corpus:
        for proposition in sentence.propositions:
            used = Counter(i for role in proposition.roles for i in range(role.start, role.end))
            assert all(count == 1 and i < len(sentence.words) for i, count in used.items())


def test_plain_readers_do_not_import_spacy():
    code = (
        "import sys, spacy_srl.corpus.ewt, spacy_srl.corpus.frame_files, spacy_srl.cli.score;"
        f"list(spacy_srl.corpus.read_corpus({str(SAMPLES / 'mill.prop')!r}));"
        "print('spacy' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
