"""project.yml as weasel reads it, here and on Windows."""

import pytest
from helpers import ROOT
from weasel.cli.assets import convert_asset_url
from weasel.util import commands, load_project_config


@pytest.fixture
def project(tmp_path):
    # Loading makes the project's folders.
    (tmp_path / "project.yml").write_bytes((ROOT / "project.yml").read_bytes())
    return load_project_config(tmp_path)


def scripts(project):
    return [line for command in project["commands"] for line in command["script"]]


def test_weasel_leaves_the_addresses_alone(project):
    addresses = [asset["url"] for asset in project["assets"]]
    assert addresses and list(map(convert_asset_url, addresses)) == addresses


def test_windows_splits_every_command_the_same(project, monkeypatch):
    expected = list(map(commands.split_command, scripts(project)))
    monkeypatch.setattr(commands, "is_windows", True)
    assert list(map(commands.split_command, scripts(project))) == expected


@pytest.mark.parametrize("name", ["train-teacher", "shard-text", "refine"])
def test_every_evaluation_set_is_held_out_by_default(project, name):
    (command,) = (each for each in project["commands"] if each["name"] == name)
    cases = [path.relative_to(ROOT).as_posix() for path in ROOT.glob("benchmarks/cases/*")]
    built = [f"corpus/evaluation/{n}" for n in ("masc.spacy", "news.spacy", "other_sentences.txt")]
    for path in ["corpus/dev.spacy", "corpus/test.spacy", *built, *cases]:
        assert f"--held-out {path}" in command["script"][0]
    steps = project["workflows"]["bundled"]
    assert steps.index("evaluation-sets") < steps.index(name)
