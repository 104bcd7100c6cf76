"""The papers' page, on a corpus so regular that its figures can be worked out by hand."""

import shutil
from dataclasses import replace
from itertools import product

import pytest
from helpers import ROOT

from spacy_srl.corpus.docbin import write_docbin
from spacy_srl.papers import published
from spacy_srl.papers.__main__ import main
from spacy_srl.papers.experiments import FinishedTables, sections
from spacy_srl.papers.material import BUNDLED_PARSER, Material
from spacy_srl.papers.tasks import Bench, System
from spacy_srl.records import Bracket, Proposition, Role, Sentence, Tree

TREE = Tree(
    ("DT", "NN", "VBD", "DT", "NN", "."),
    (Bracket("S", 0, 6), Bracket("NP", 0, 2), Bracket("VP", 2, 5), Bracket("NP", 3, 5)),
)
ROLESETS = {"painted": "paint.01", "washed": "wash.01"}


def sentence(subject, verb, thing, object_label="ARG1"):
    roles = (Role("ARG0", 0, 2), Role(object_label, 3, 5))
    return Sentence(
        ["The", subject, verb, "the", thing, "."],
        propositions=[Proposition(2, ROLESETS[verb], roles, tag="VBD")],
        tree=TREE,
    )


TRAIN = [
    sentence(*words)
    for words in product(["girl", "farmer", "cook", "man"], ROLESETS, ["door", "car", "wall"])
]
# Of ten arguments, one has a label that training never shows, and a head word that it lacks.
TEST = [*TRAIN[:4], sentence("girl", "washed", "fence", "ARG2")]


@pytest.fixture(scope="module")
def configs(tmp_path_factory, small_english):
    folder = tmp_path_factory.mktemp("configs")
    for name in ("pradhan2004.cfg", "mitsumori2005.cfg"):
        text = (ROOT / "configs" / name).read_text()
        (folder / name).write_text(text.replace("bits = 24", "bits = 14"))
    return folder


@pytest.fixture(scope="module")
def material(configs):
    return Material({"train": TRAIN, "dev": TRAIN, "test": TEST}, configs, BUNDLED_PARSER)


def table_under(page, title):
    return page.split(f"### {title}")[1].split("###")[0]


def test_the_page_has_computed_figures(configs, tmp_path, monkeypatch):
    rows = [row for row in published.ADDED_FEATURES if row[0] in ("", "sense", "named_entities")]
    monkeypatch.setattr(published, "ADDED_FEATURES", rows)
    for name, sentences in {"train": TRAIN, "dev": TRAIN[:2], "test": TEST}.items():
        write_docbin(sentences, tmp_path / f"{name}.spacy")
    output, work = tmp_path / "papers.md", tmp_path / "work"
    settings = {"configs": configs, "work": work, "out_of_domain": str(tmp_path / "dev.spacy")}

    main(tmp_path, output, gold_only=True, **settings)
    assert not output.exists()
    (finished,) = work.glob("kernel-against-svc.*.md")
    finished.write_text("Finished earlier")
    main(tmp_path, output, **settings)

    page = output.read_text(encoding="utf-8")
    assert "Finished earlier" in page and not any(work.iterdir())
    best = table_under(page, "Table 6")
    assert "| All: identification | 100.0 (95.2) | 100.0 (92.5) | 100.0 (93.8) |" in best
    assert "| All: classification |  |  |  | 90.0 (91.0) |" in best
    assert "| All: both | 90.0 (88.9) | 90.0 (84.6) | 90.0 (86.7) |" in best
    assert "| + `named_entities` | 90.0 (88.1) |  |  |  |" in table_under(page, "Table 4")
    assert "| `head_word` | 90.0 (93.0) |" in table_under(page, "Tables 16 and 17")
    assert "| Test, gold trees | 90.0 | 90.0 | 90.0 |" in table_under(page, "Table 2: overall")
    for number in (1, 2, 3, 5, 7, 9, 10, 15):
        assert f"### Table {number}:" in page
    assert "come from the bundled parser" in page and "## Departures from the papers" in page


def test_a_system_without_verb_clusters_leaves_them_for_the_next(material):
    bench = Bench(material.groundwork("train"))
    System(bench, ["path"]).both_tasks(bench.train, "independent")
    assert all(batch.clusters.keys() == {"paint", "wash"} for batch in bench.train.batches)


def test_a_change_outdates_only_the_tables_that_depend_on_it(material, tmp_path, monkeypatch):
    def files():
        finished = FinishedTables(tmp_path, material)
        return {finished.path(each) for part in sections(material).values() for each in part}

    def outdated_by(name, value):
        before = files()
        monkeypatch.setattr(material, name, value)
        return {path.name.split(".")[0] for path in before - files()}

    chunks = {"mitsumori-2-overall", "mitsumori-3-left-out-features"}
    parser = shutil.copytree(BUNDLED_PARSER, tmp_path / "parser")
    assert outdated_by("parser", parser) == set()
    retrained = shutil.copytree(parser, tmp_path / "retrained")
    (retrained / "encoder.onnx").write_bytes(b"other weights")
    predicted = {"pradhan-7-15-predicted-trees", "pradhan-16-17-coverage"}
    assert outdated_by("parser", retrained) == predicted | chunks
    assert outdated_by("corpora", {**material.corpora, "dev": TEST}) == chunks
    assert outdated_by("mitsumori", replace(material.mitsumori, cost=1.0)) == chunks
