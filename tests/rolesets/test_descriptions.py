import io
import shutil
import tarfile
import threading
import warnings
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
import spacy
from typer.testing import CliRunner

from spacy_srl import SrlError, describe_role, render, use_frame_files
from spacy_srl.cli import build_app, download_frames
from spacy_srl.frames import store_propositions
from spacy_srl.records import Proposition, Role
from spacy_srl.rolesets import installed
from spacy_srl.rolesets.descriptions import describe_roleset, verbnet_role

LOB = b"""<frameset><predicate lemma="lob">
<roleset id="lob.01" name="throw &lt;high&gt;"><roles>
  <role n="0" descr="one who &quot;lobs&quot;"><rolelinks>
    <rolelink resource="VerbNet" version="verbnet3.4">agent</rolelink></rolelinks></role>
  <role n="1" descr="what flies"/><role n="2" descr=""/>
</roles></roleset>
<roleset name="pass lazily" id="chuck.07"><roles><role n="1" descr="what is passed"/></roles>
</roleset></predicate></frameset>"""


def archive_of(files):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w:gz") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return data.getvalue()


ARCHIVE = archive_of({"top/frames/lob.xml": LOB, "top/LICENSE": b"terms", "top/README.md": b"hi"})


@pytest.fixture(autouse=True)
def default(monkeypatch, tmp_path):
    path = tmp_path / "data" / "frames"
    monkeypatch.setenv("SPACY_SRL_FRAMES", "")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(installed, "_default_folder", lambda: str(path))
    return path


@pytest.fixture
def folder(tmp_path):
    path = tmp_path / "checkout"
    (path / "frames").mkdir(parents=True)
    (path / "frames" / "lob.xml").write_bytes(LOB)
    return path


@pytest.fixture(scope="module")
def server():
    bodies = {"/ok": ARCHIVE, "/cut": ARCHIVE[:-9], "/page": b"<html>", "/none": archive_of({})}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if self.path not in bodies:
                return self.send_error(404)
            self.send_response(200)
            length = len(ARCHIVE if self.path == "/cut" else bodies[self.path])
            self.send_header("Content-Length", str(length))
            self.end_headers()
            self.wfile.write(bodies[self.path])

    with HTTPServer(("127.0.0.1", 0), Handler) as running:
        threading.Thread(target=running.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{running.server_port}"
        running.shutdown()


def download(*arguments):
    app = build_app(("download-frames",))
    command = ["download-frames", *map(str, arguments)]
    return CliRunner().invoke(app, command, catch_exceptions=False).stdout


@pytest.mark.parametrize(
    ("label", "name"),
    [
        ("ARG0", "agent"),
        ("C-ARG1-DSP", "theme"),
        ("ARGM-TMP", "time"),
        ("R-ARGM-LOC", "place"),
        ("BUYER", "BUYER"),
    ],
)
def test_generic_names_need_no_files(label, name, default):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert (describe_role("lob.01", label), verbnet_role("lob.01", label)) == (name, None)
    assert not default.parent.exists()


def test_descriptions_from_a_folder(folder):
    use_frame_files(folder)
    assert describe_role("lob.01", "R-ARG1") == "what flies"
    assert describe_role("chuck.07", "ARG1") == "what is passed"
    assert (verbnet_role("lob.01", "ARG0"), verbnet_role("lob.01", "ARG1")) == ("agent", None)
    assert describe_role("lob.01", "ARG2") == "recipient, instrument or attribute"


@pytest.mark.parametrize("roleset", ["lob.99", "", "../frames/lob.01", "a\0b.01", "x" * 999])
def test_unknown_rolesets_get_generic_names(folder, roleset):
    use_frame_files(folder)
    assert (describe_role(roleset, "ARG1"), describe_roleset(roleset)) == ("theme", None)


def test_setting_reaches_frames_and_the_view(folder, monkeypatch):
    monkeypatch.setenv("SPACY_SRL_FRAMES", str(folder / "frames"))
    doc = spacy.blank("en")("Ann lobs")
    store_propositions(doc, [Proposition(1, "lob.01", (Role("ARG0", 0, 1),))])
    (frame,) = doc._.srl
    assert (frame.description, frame.get("ARG0").verbnet) == ("throw <high>", "agent")
    assert "ARG0: one who &quot;lobs&quot;\nVerbNet: agent" in render(doc)
    assert "<high>" not in render(doc)


def test_wrong_folder_is_an_error_in_python_and_a_warning_as_a_setting(tmp_path, monkeypatch):
    with pytest.raises(SrlError, match="not a folder of frame files"):
        use_frame_files(tmp_path / "typo")
    monkeypatch.setenv("SPACY_SRL_FRAMES", str(tmp_path / "typo"))
    with pytest.warns(UserWarning, match="typo holds no frame files"):
        assert describe_role("lob.01", "ARG1") == "theme"


def test_damaged_file_is_a_warning(folder):
    (folder / "frames" / "lob.xml").write_bytes(LOB[:-20])
    use_frame_files(folder)
    with pytest.warns(UserWarning, match="lob.xml, line 8"):
        assert describe_role("lob.01", "ARG1") == "theme"


def test_download_takes_effect_at_once_and_can_be_repeated(server, default):
    assert describe_role("chuck.07", "ARG1") == "theme"
    for _ in range(2):
        assert download(f"{server}/ok") == f"Installed 2 rolesets in {default}\n"
        assert describe_role("chuck.07", "ARG1") == "what is passed"
    assert (default / "LICENSE").read_text() == "terms"


def test_folder_filled_by_another_process_is_noticed(folder, default):
    assert describe_role("lob.01", "ARG1") == "theme"
    shutil.copytree(folder / "frames", default)
    assert describe_role("lob.01", "ARG1") == "what flies"


@pytest.mark.parametrize(
    ("path", "cause"),
    [("gone", "404"), ("cut", "closed early"), ("page", "not a whole"), ("none", "no frame files")],
)
def test_failed_download_leaves_the_old_files(server, default, path, cause):
    download(f"{server}/ok")
    before = sorted(default.parent.rglob("*"))
    with pytest.raises(SrlError, match=f"{server}/{path}.*{cause}"):
        download(f"{server}/{path}")
    assert sorted(default.parent.rglob("*")) == before


@pytest.mark.parametrize(
    ("module", "limit"), [(download_frames, "MAX_BYTES"), (installed, "_MAX_UNPACKED_BYTES")]
)
def test_size_limits(server, default, monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 100)
    with pytest.raises(SrlError, match="over 100 bytes"):
        download(f"{server}/ok")
    assert not default.exists()


def test_local_archive_stays_inside_the_folder(tmp_path):
    archive = tmp_path / "local.tar.gz"
    archive.write_bytes(archive_of({"../frames/lob.xml": LOB}))
    assert "set SPACY_SRL_FRAMES" in download(archive, "--output", tmp_path / "a" / "b")
    assert list(tmp_path.rglob("*.xml")) == [tmp_path / "a" / "b" / "lob.xml"]


def test_someone_elses_folder_is_not_replaced(server, folder):
    with pytest.raises(SrlError, match="holds other files"):
        download(f"{server}/ok", "--output", folder / "frames")
    assert [file.name for file in (folder / "frames").iterdir()] == ["lob.xml"]


def test_added_frame_files_are_not_replaced(server, default):
    download(f"{server}/ok")
    (default / "mine.xml").write_bytes(LOB)
    with pytest.raises(SrlError, match="mine.xml"):
        download(f"{server}/ok")


def test_published_frame_files(corpora):
    download(corpora / "propbank-frames.tar.gz")
    assert describe_role("give.01", "ARG2") == "entity given to"
    assert verbnet_role("give.01", "ARG2") == "recipient"
    # One is in a file of another name, and one in a file that isn't well-formed.
    assert describe_roleset("like.01") and describe_roleset("check.01")


def test_a_frame_has_its_verbnet_classes_and_framenet_frames(folder):
    links = b"""<lexlinks><lexlink class="hurl-1" resource="VerbNet" version="verbnet3.3"/>
    <lexlink class="hurl-1.2" resource="VerbNet" version="verbnet3.4"/>
    <lexlink class="Hurling" resource="FrameNet" version="1.7"/></lexlinks></roleset>"""
    doc = spacy.blank("en")("lob")
    store_propositions(doc, [Proposition(0, "lob.01")])
    (frame,) = doc._.srl
    assert (frame.verbnet, frame.framenet) == ([], [])
    (folder / "frames" / "lob.xml").write_bytes(LOB.replace(b"</roleset>", links, 1))
    use_frame_files(folder)
    assert (frame.verbnet, frame.framenet) == (["hurl-1.2"], ["Hurling"])
