import io
import json
import tarfile

import pytest
from corpus_strategies import SAMPLES

from spacy_srl.corpus import Report, read_corpus
from spacy_srl.corpus.ewt import read_ewt
from spacy_srl.scoring import Counts, score_propositions

PROPS = (SAMPLES / "mill.props").read_text("utf-8")


def pack(path, files):
    with tarfile.open(path, "w:gz") as archive:
        for name, text in files.items():
            member = tarfile.TarInfo(f"any-top/{name}")
            member.size = len(text.encode())
            archive.addfile(member, io.BytesIO(text.encode()))


def unpack(archive, folder):
    with tarfile.open(archive) as opened:
        opened.extractall(folder, filter="data")


@pytest.fixture
def assets(tmp_path):
    skeleton = (SAMPLES / "mill.gold_skel").read_text("utf-8")
    files = {f"data/google/ewt/tales/00/{name}.xml.gold_skel": skeleton for name in "abc"}
    for split, name in {"train": "a.xml", "dev": "b.xml.conllu", "test": "c.xml"}.items():
        files[f"docs/evaluation/ewt.{split}.txt"] = f"tales/00/{name}\n"
    pack(
        tmp_path / "propbank-release.tar.gz",
        files | {"data/ontonotes/a.gold_skel": "ragged\nlines here"},
    )

    def line(position, form, lemma="_", misc="_"):
        return "\t".join([str(position), form, lemma, *"______", misc]) + "\n"

    contracted = line("1-2", "won't", misc="SpaceAfter=No") + line(1, "wo", "will") + line(2, "n't")
    conllu = "\n".join(
        [
            "# text = too short\n" + line(1, "x"),
            contracted + line("2.1", "elided") + line(3, "!"),
            "".join(line(position, "w") for position in range(1, 7)),
        ]
    )
    sources = {"a": conllu, "b": conllu, "c": line(1, "x"), "d": conllu}
    files = {f"not-to-release/sources/tales/{k}.xml.conllu": text for k, text in sources.items()}
    pack(tmp_path / "UD_English-EWT.tar.gz", files)
    return tmp_path


@pytest.mark.parametrize("name", ["a.spacy", "a.jsonl", "a.conll.gz"])
def test_convert(cli, name, tmp_path):
    inputs = SAMPLES / "mill.prop", SAMPLES / "own.jsonl"
    code, output = cli("convert", *inputs, tmp_path / name, "--documents", "mi*")
    assert code == 0
    assert "Dropped 3 sentences" in output and "3 sentences, 20 words, 4 predicates" in output
    expected = [sentence.propositions for sentence in read_corpus(inputs[0])]
    assert [sentence.propositions for sentence in read_corpus(tmp_path / name)] == expected


def test_convert_writes_props(cli, tmp_path):
    cli("convert", SAMPLES / "mill.prop", tmp_path / "a.props")
    assert (tmp_path / "a.props").read_text().split() == PROPS.split()


def test_a_failed_conversion_leaves_the_output_alone(cli, tmp_path):
    (tmp_path / "bad.jsonl").write_text("{")
    (tmp_path / "out.jsonl").write_text("old")
    code, _ = cli("convert", SAMPLES / "mill.prop", tmp_path / "bad.jsonl", tmp_path / "out.jsonl")
    assert "bad.jsonl, line 1" in code
    assert "an input" in cli("convert", tmp_path / "out.jsonl", tmp_path / "out.jsonl")[0]
    assert "must end in" in cli("convert", SAMPLES / "mill.prop", tmp_path / "out.csv")[0]
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {
        "bad.jsonl": "{",
        "out.jsonl": "old",
    }


def test_output_inside_the_input_folder_is_not_read_again(cli, tmp_path):
    (tmp_path / "mill.conll").write_bytes((SAMPLES / "mill.conll").read_bytes())
    assert cli("convert", tmp_path, tmp_path / "all.jsonl")[0] == 0
    assert "3 sentences, 20 words" in cli("convert", tmp_path, tmp_path / "all.jsonl")[1]


@pytest.mark.parametrize("inputs", [["e/a.jsonl"], ["e"], ["e/a.conll", "e/a.spacy"]])
def test_a_forgotten_output_costs_no_corpus(cli, inputs, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("a.jsonl", "a.conll", "a.spacy"):
        cli("convert", SAMPLES / "mill.prop", f"e/{name}")
    last = tmp_path / "e" / "z.jsonl"
    last.write_bytes(own := (SAMPLES / "own.jsonl").read_bytes())
    assert "--force" in cli("convert", *inputs, last)[0] and last.read_bytes() == own
    assert cli("convert", *inputs, last, "--force")[0] == 0 and last.read_bytes() != own


def test_other_commands_spare_a_user_s_corpus(cli, assets):
    mine = assets / "out" / "dev.spacy"
    mine.parent.mkdir()
    mine.write_bytes(b"mine")
    assert "dev.spacy is not" in cli("convert-splits", assets, mine.parent, "--no-check")[0]
    assert "is an input" in cli("evaluate", mine.parent, "--output", mine)[0]
    assert mine.read_bytes() == b"mine"


def test_convert_ewt(cli, assets):
    code, _ = cli("convert-splits", assets, assets / "out")
    assert "spacy project assets" in code and not (assets / "out").exists()
    code, output = cli("convert-splits", assets, assets / "out", "--no-check")
    assert code == 0
    assert all(f"Dropped {n}:" in output for n in ("1 document", "2 sentences", "3 sentences"))
    first, second = read_corpus(assets / "out" / "dev.spacy")
    assert (first.words, first.spaces) == (["wo", "n't", "!"], [False, False, True])
    assert (first.lemmas, first.document) == (["will", "n't", "!"], "b")
    assert second.propositions[0].roleset == "say.01"


@pytest.mark.parametrize("damage", ["missing", "a web page", "cut short", "other files"])
def test_a_bad_asset_names_the_command(cli, assets, damage):
    path = assets / "UD_English-EWT.tar.gz"
    if damage == "missing":
        path.unlink()
    elif damage == "other files":
        pack(path, {"README": ""})
    else:
        path.write_bytes(path.read_bytes()[:150] if damage == "cut short" else b"404: Not Found")
    code, _ = cli("convert-splits", assets, assets / "out")
    assert path.name in code and "spacy project assets" in code


@pytest.mark.parametrize(
    ("old", "new", "counts"),
    [("A0", "ARG0", (8, 0, 0)), ("R-A0", "R-A1", (7, 1, 1)), ("say", "tell", (6, 0, 2))],
)
def test_score(cli, old, new, counts, tmp_path):
    (tmp_path / "a").write_text(PROPS.replace(old, new))
    _, output = cli("score", SAMPLES / "mill.props", tmp_path / "a", "--json")
    assert json.loads(output)["overall"] == Counts(*counts).to_dict()


def test_score_takes_other_formats(cli):
    _, output = cli("score", SAMPLES / "mill.prop", SAMPLES / "mill.props", "--json")
    assert json.loads(output)["overall"] == Counts(8, 0, 0).to_dict()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (PROPS + "\n-\n", "ends after 3 sentences"),
        ("-\n\n" + PROPS, "line 1: sentence 1 has 1 words"),
    ],
    ids=["longer", "shifted"],
)
def test_score_refuses_files_that_do_not_line_up(cli, text, cause, tmp_path):
    (tmp_path / "a.props").write_text(text)
    assert cause in cli("score", SAMPLES / "mill.props", tmp_path / "a.props")[0]


def test_score_prints_what_the_official_scorer_prints(cli, corpora, tmp_path):
    unpack(corpora / "scorer.tar.gz", tmp_path)
    folder = tmp_path / "scorer"
    expected = (folder / "expected.txt").read_text()
    assert cli("score", folder / "gold.props", folder / "predicted.props") == (0, expected)


def test_the_real_ewt(corpora):
    report = Report()
    splits = read_ewt(
        corpora / "propbank-release.tar.gz", corpora / "UD_English-EWT.tar.gz", report
    )
    assert [len(each) for each in splits.values()] == [12_515, 1_940, 2_058]
    assert sum(len(sentence.propositions) for sentence in splits["train"]) == 40_391
    assert (report.dropped("sentence"), report.dropped("document")) == (66, 29)


def test_pointers_and_skeletons_agree_on_masc(corpora, tmp_path):
    unpack(corpora / "masc.tar.gz", tmp_path)
    masc = tmp_path / "masc"
    skeletons, pointers = (
        list(read_corpus(masc / "skeleton", treebank=masc / "treebank", format=format))
        for format in ("gold_skel", "prop")
    )
    scores = score_propositions(
        *([each.propositions for each in side] for side in (skeletons, pointers))
    )
    assert (scores.overall, scores.predicates) == (Counts(10_693, 0, 0), Counts(4_774, 2, 0))
    assert (scores.verb.f, scores.roleset_accuracy) == (100, 100)
    assert sum(a.tree == b.tree for a, b in zip(skeletons, pointers, strict=True)) == 1_726
    assert sum(len(sentence.propositions) for sentence in read_corpus(masc / "test")) == 6_625


def test_the_wall_street_journal_sample(nltk_data):
    report = Report()
    annotations, trees = nltk_data / "corpora/propbank/prop.txt", nltk_data / "corpora/treebank"
    corpus = list(read_corpus(annotations, report, treebank=trees))
    kept = sum(len(sentence.propositions) for sentence in corpus)
    assert (kept, kept + report.dropped("proposition")) == (9_338, 112_917)
