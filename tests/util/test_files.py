import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
import spacy
from helpers import ROOT, SAMPLE

from spacy_srl.errors import SrlError
from spacy_srl.pipeline.loading import labeler_of, load_pipeline, pipeline_from
from spacy_srl.util import files
from spacy_srl.util.files import check_replaceable, replacing

posix = pytest.mark.skipif(os.name != "posix", reason="needs links, modes and signals")
STORED = ROOT / "tests" / "stored" / "model-1"


@pytest.fixture(autouse=True)
def inside(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def tiny():
    return load_pipeline(STORED)


def write_folder(path, **contents):
    with replacing(Path(path)) as draft:
        draft.mkdir()
        for name, text in contents.items():
            (draft / name).write_text(text)


def contents(folder):
    return {path.name: path.read_text() for path in Path(folder).glob("[!.]*")}


@pytest.mark.parametrize("platform", [sys.platform, "darwin"])
def test_our_folder_is_replaced_until_someone_changes_it(monkeypatch, platform):
    write_folder("out", a="1", b="2")
    monkeypatch.setattr(files.sys, "platform", platform)
    write_folder("out", a="3")
    assert contents("out") == {"a": "3"} and os.listdir() == ["out"]
    for name in "ba":
        Path("out", name).write_text("mine")
        with pytest.raises(SrlError, match=f"such as '{name}'"):
            write_folder("out", c="4")
    assert contents("out") == {"a": "mine", "b": "mine"}


def test_a_file_that_arrives_during_the_work_is_kept():
    write_folder("out", a="1")
    with pytest.raises(SrlError, match="notes"), replacing(Path("out")) as draft:
        draft.mkdir()
        Path("out/notes").write_text("mine")
    assert contents("out") == {"a": "1", "notes": "mine"}


@posix
def test_links_permissions_and_the_working_folder_stay():
    write_folder("real", a="1")
    Path("file").write_text("old")
    for name, mode in {"real": 0o700, "real/a": 0o640, "file": 0o600}.items():
        os.chmod(name, mode)
    os.symlink("real", "link")
    os.symlink("file", "alias")
    write_folder("link", a="2")
    with replacing(Path("alias")) as draft:
        draft.write_text("new")
    assert contents("real") == {"a": "2"} and Path("file").read_text() == "new"
    os.chdir("real")
    write_folder(".", a="3")
    assert contents(".") == contents("../link") == {"a": "3"}
    assert [os.stat(name).st_mode & 0o777 for name in (".", "a", "../file")] == [
        0o700,
        0o640,
        0o600,
    ]


def test_what_cannot_be_written_is_refused_at_once(monkeypatch):
    Path("file").write_text("")
    for path, settings, cause in [
        ("file/below/out", {}, "is not a folder"),
        ("file", {"is_folder": True}, "is a file"),
        (".", {"is_folder": False}, "is a folder"),
        (".", {"inputs": [Path("file")]}, "holds one"),
    ]:
        with pytest.raises(SrlError, match=cause):
            check_replaceable(Path(path), **settings)
    # Root may write anywhere.
    monkeypatch.setattr(os, "access", lambda *_: False)
    with pytest.raises(SrlError, match="read-only"), replacing(Path("new")):
        pytest.fail("the work began")


@posix
@pytest.mark.parametrize("stop", ["SIGTERM", "SIGKILL"])
def test_a_stopped_writer_s_draft_is_removed_and_a_running_one_s_is_not(stop):
    script = """
import pathlib, time, typer
from spacy_srl.util.command import run_app
from spacy_srl.util.files import replacing
app = typer.Typer()
@app.command()
def write():
    with replacing(pathlib.Path("out")) as draft:
        draft.write_text("half")
        print(draft, flush=True)
        time.sleep(60)
run_app(app)
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as process:
        draft = Path(process.stdout.readline().decode().strip())
        write_folder("other", a="1")
        assert draft.read_text() == "half"
        process.send_signal(getattr(signal, stop))
    if stop == "SIGKILL":
        write_folder("other", a="2")
    assert os.listdir() == ["other"]


def test_ctrl_c_while_the_old_folder_is_removed_leaves_no_draft(monkeypatch):
    write_folder("out", a="1")

    def interrupt(*_, **__):
        monkeypatch.setattr(shutil, "rmtree", original)
        raise KeyboardInterrupt

    original = shutil.rmtree
    monkeypatch.setattr(shutil, "rmtree", interrupt)
    with pytest.raises(KeyboardInterrupt):
        write_folder("out", a="2")
    assert os.listdir() == ["out"] and contents("out") == {"a": "2"}


def test_to_disk_replaces_only_a_model(tiny):
    shutil.copytree(STORED, "model")
    labeler_of(tiny).to_disk("model")
    assert not list(Path("model").glob(".*"))
    Path("theirs").mkdir()
    Path("theirs/model.json").write_text(json.dumps({"format": "layers-model"}))
    Path("model/svm/notes.txt").write_text("mine")
    for folder in ("theirs", "model"):
        with pytest.raises(SrlError, match="name another folder"):
            labeler_of(tiny).to_disk(folder)


def test_train_keeps_a_user_s_component(tiny, cli):
    tiny.to_disk("plain")
    check_replaceable(Path("plain"))
    nlp = spacy.load("plain")
    nlp.add_pipe("entity_ruler", "ner").add_patterns([{"label": "X", "pattern": "x"}])
    nlp.to_disk("plain")
    assert "such as 'ner/" in cli("train", SAMPLE / "dev.jsonl", "plain")[0]


def test_a_copied_stock_component_is_ours_until_it_is_changed(small_english):
    nlp, _ = pipeline_from(ROOT / "configs" / "pradhan2004.cfg")
    labeler_of(nlp).from_disk(STORED)
    nlp.to_disk("model")
    check_replaceable(Path("model"))
    nlp.get_pipe("ner").add_label("MINE")
    nlp.to_disk("model")
    with pytest.raises(SrlError, match="such as 'ner/"):
        check_replaceable(Path("model"))
