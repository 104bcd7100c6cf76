"""Building the evaluation sets from small imitations of their sources."""

import gzip
import io
import tarfile

import pytest
from helpers import ROOT
from hypothesis import given
from hypothesis import strategies as st

from spacy_srl.corpus import read_corpus
from spacy_srl.errors import SrlError

MASC_TREES = "PropBankOriginal/MASC-3.0.0/original-annotations/Penn_Treebank"


@pytest.fixture(scope="module")
def sets():
    """The package, which is no part of the installed library."""
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(ROOT)
        import benchmarks.evaluation_sets.__main__
    return benchmarks.evaluation_sets


def trees(*subjects):
    return "".join(f"( (S (NP (NNS {subject})) (VP (VBD slept))) )\n" for subject in subjects)


def skeleton(document, *subject_tags):
    """A sentence for each string of tags: a subject with those tags, and a verb."""
    lines = []
    for number, tags in enumerate(map(str.split, subject_tags)):
        rows = [[tag, "*", "-", "-", "*"] for tag in tags]
        rows[0][1], rows[0][-1] = "(TOP(S(NP*", "(ARG0*"
        rows[-1][1] += ")"
        rows[-1][-1] += ")"
        rows.append(["VBD", "(VP*)))", "sleep", "sleep.01", "(V*)"])
        lines += [f"{document} {number} {i} [WORD] {' '.join(row)}" for i, row in enumerate(rows)]
        lines.append("")
    return "\n".join(lines)


def write_archive(path, files):
    with tarfile.open(path, "w:gz") as archive:
        for name, text in files.items():
            content = gzip.compress(text.encode()) if name.endswith(".gz") else text.encode()
            member = tarfile.TarInfo(f"repository-commit/{name}")
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))


@pytest.fixture
def sources(tmp_path):
    news = "data/ontonotes/nw/wsj"
    skeletons = {
        # Of this document's first four sentences, the selection has all but the third.
        "data/oanc/masc/written/00/20000419_apw_eng-NEW.gold_skel": skeleton("a", *["NNS"] * 4),
        "data/oanc/masc/written/00/unlisted.gold_skel": skeleton("unlisted", "NNS"),
        f"{news}/00/wsj_0019.gold_skel": skeleton("wsj_0019", "NN HYPH NNS", "NNS", "DT NNS"),
        f"{news}/01/wsj_0160.gold_skel": skeleton("wsj_0160", "NNS"),
    }
    write_archive(tmp_path / "propbank-release.tar.gz", skeletons)
    masc = {
        f"{MASC_TREES}/20000419_apw_eng-NEW.mrg.gz": trees("Owls", "Bats", "Cats", "Dogs"),
        f"{MASC_TREES}/unlisted.mrg.gz": trees("Eels"),
        "PropBankNew/PennTreeBank/20000419_apw_eng-NEW.mrg": trees("Others"),
    }
    write_archive(tmp_path / "PropBankNew.tar.gz", masc)
    carb = {"data/dev.txt": "Ants dug .\n\n", "data/test.txt": "Bees flew ."}
    write_archive(tmp_path / "CaRB.tar.gz", carb)
    sample = {
        "treebank/combined/wsj_0019.mrg": trees("Sea-lions", "Seals", "Whales"),
        "treebank/combined/wsj_0160.mrg": trees("Moles"),
        "propbank/prop.txt": "wsj/00/wsj_0019.mrg 1 1 gold sleep.01 ----- 0:1-ARG0 1:0-rel\n"
        "wsj/01/wsj_0160.mrg 0 1 gold sleep.01 ----- 0:1-ARG0 1:0-rel\n",
    }
    for name, text in sample.items():
        path = tmp_path / "corpora" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    return tmp_path


def subjects(path):
    return [
        " ".join(sentence.words[role.start : role.end])
        for sentence in read_corpus(path)
        for proposition in sentence.propositions
        for role in proposition.roles
    ]


def test_each_set_joins_its_sources(sets, sources, capsys):
    output = sources / "sets"
    sets.__main__.main(sources, output, sources, check=False)
    assert subjects(output / "masc.spacy") == ["Owls", "Bats", "Dogs"]
    assert subjects(output / "news.spacy") == ["Sea - lions"]
    assert subjects(output / "wsj_train.spacy") == ["Seals"]
    assert subjects(output / "wsj_test.spacy") == ["Moles"]
    assert (output / "other_sentences.txt").read_text().splitlines() == [
        *(f"{subject} slept" for subject in ("Sea-lions", "Seals", "Whales", "Moles")),
        "Ants dug .",
        "Bees flew .",
    ]
    assert "no tree of its length (first: wsj_0019, sentence 2)" in capsys.readouterr().out


def test_other_counts_are_refused_and_nothing_is_written(sets, sources):
    with pytest.raises(SrlError, match="--no-check"):
        sets.__main__.main(sources, sources / "sets", sources)
    assert not (sources / "sets").exists()


@pytest.mark.parametrize("name", ["CaRB.tar.gz", "corpora/propbank/prop.txt"])
def test_a_missing_source_is_named(sets, sources, name):
    (sources / name).unlink()
    with pytest.raises(SrlError, match=f"{(sources / name).name} is missing"):
        sets.__main__.main(sources, sources / "sets", sources)


def test_another_repository_s_archive_is_named(sets, sources):
    write_archive(sources / "PropBankNew.tar.gz", {"README.md": "Something else"})
    with pytest.raises(SrlError, match=r"PropBankNew.tar.gz.*holds no"):
        sets.__main__.main(sources, sources / "sets", sources)


def test_only_the_hyphens_that_have_a_tag_are_cut_out(sets):
    words = ["co-owned", "--", "up/down", "well-fed-up"]
    tags = "JJ : RB SYM RB RB HYPH JJ".split()
    assert sets.news.cut_at_hyphens(words, tags) == "co-owned -- up / down well - fed-up".split()


@given(
    words=st.lists(st.text("a-/", min_size=1, max_size=6), max_size=5),
    tags=st.lists(st.sampled_from(["NN", "HYPH", "SYM"]), max_size=12),
)
def test_cutting_keeps_every_character(sets, words, tags):
    tokens = sets.news.cut_at_hyphens(words, tags)
    assert all(tokens) and "".join(tokens) == "".join(words)
