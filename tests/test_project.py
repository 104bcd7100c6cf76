"""The spaCy project, run offline on the sample corpus."""

import json
import shutil
import subprocess
import sys

import pytest
import spacy
from helpers import AWARD, AWARD_ROLES, ROOT, SAMPLE, roles

ARCHIVES = ("propbank-release.tar.gz", "UD_English-EWT.tar.gz", "propbank-frames.tar.gz")
ON_SAMPLE = (".", "--vars.source", "assets/sample")


@pytest.fixture
def project(tmp_path):
    shutil.copy(ROOT / "project.yml", tmp_path)
    shutil.copytree(ROOT / "configs", tmp_path / "configs")
    shutil.copytree(SAMPLE, tmp_path / "assets" / "sample")
    return tmp_path


def run_spacy(project, *arguments, succeeds=True):
    command = [sys.executable, "-m", "spacy", *arguments]
    result = subprocess.run(command, cwd=project, capture_output=True, text=True)
    assert (result.returncode == 0) == succeeds, result.stdout + result.stderr
    return result.stdout + result.stderr


def test_the_whole_workflow(project):
    run_spacy(project, "project", "run", "all", *ON_SAMPLE)
    assert roles(spacy.load(project / "training" / "model-best")(AWARD), "gave") == AWARD_ROLES
    ours = json.loads((project / "metrics" / "end_to_end.json").read_text())
    assert ours["overall"]["f"] > 80
    assert "give.01" in (project / "metrics" / "view.html").read_text(encoding="utf-8")
    (archive,) = project.glob("packages/*/dist/*.tar.gz")
    shutil.unpack_archive(archive, project / "unpacked")
    (pipeline,) = project.glob("unpacked/*/en_srl/en_srl-*")
    assert roles(spacy.load(pipeline)(AWARD), "gave") == AWARD_ROLES
    run_spacy(project, "evaluate", str(pipeline), "corpus/test.spacy", "--output", "stock.json")
    stock = json.loads((project / "stock.json").read_text())
    assert 100 * stock["srl_f"] == pytest.approx(ours["overall"]["f"])


def test_a_paper_s_recipe_trains_beside_a_frozen_ner(project, small_english):
    run_spacy(
        project, "project", "run", "train", *ON_SAMPLE, "--vars.config", "configs/pradhan2004.cfg"
    )
    trained = spacy.load(project / "training" / "model-best")
    assert trained.pipe_names == ["ner", "srl_svm"]
    assert roles(trained("The baker sold a loaf."), "sold") == [
        ("ARG0", "The baker"),
        ("ARG1", "a loaf"),
    ]


def test_a_missing_asset_names_the_command(project):
    assert "spacy project assets" in run_spacy(project, "project", "run", "train", succeeds=False)


def test_archives_that_are_there_are_left_alone(project):
    for name in ARCHIVES:
        (project / "assets" / name).write_text("already here")
    run_spacy(project, "project", "assets")
    assert {(project / "assets" / name).read_text() for name in ARCHIVES} == {"already here"}
