import csv
import errno
import json
import os
import subprocess
import sys
import time
import zlib
from pathlib import Path

import pytest
import spacy
from helpers import SAMPLE
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from spacy_srl.batch import job, runs
from spacy_srl.batch.own_output import is_own_output
from spacy_srl.batch.shards import locked
from spacy_srl.batch.writers import ENDING_OF_FORMAT
from spacy_srl.cli import build_app
from spacy_srl.corpus import read_corpus
from spacy_srl.errors import SrlError

COMMAND = [sys.executable, "-m", "spacy_srl", "label"]
SHARDED = ["many.jsonl", "--shard-size", "300", "-o"]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.txt").write_bytes(b"Hello.\r\n\r\nThe boy threw\r\na stone.\r\n")
    records = ({"id": n, "text": f"The farmer sold {n} goats in May."} for n in range(800))
    Path("many.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))


def run(*arguments):
    build_app(("label", "render"))(list(arguments), standalone_mode=False)


def shards(folder):
    return {file.name: file.read_bytes() for file in sorted(Path(folder).glob("part-*"))}


def wait_for_shard(process, folder):
    while not shards(folder):
        assert process.poll() is None
        time.sleep(0.005)


def test_standard_input_gives_a_plain_view_without_control_characters():
    text = b"The boy threw a stone.\n\nRed \x1b[31m"
    shown = subprocess.run(COMMAND, input=text, capture_output=True, check=True).stdout.decode()
    assert "  threw (throw.01)\n    ARG0       The boy\n    ARG1       a stone\n" in shown
    assert "\x1b" not in shown and "\\u001b" in shown


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_a_terminal_gets_colour():
    screen, terminal = os.openpty()
    subprocess.run(
        [*COMMAND, "a.txt"],
        stdout=terminal,
        env=os.environ | {"TERM": "xterm", "NO_COLOR": ""},
        check=True,
    )
    assert b"\x1b[34mARG0" in os.read(screen, 4096)


@pytest.mark.parametrize("vocabulary", [0, 50_000])
def test_offsets_point_into_the_file(monkeypatch, vocabulary):
    monkeypatch.setattr(job, "_MAX_VOCABULARY", vocabulary)
    run("label", "a.txt", "-o", "out.jsonl")
    record = json.loads(Path("out.jsonl").read_text().splitlines()[1])
    text, arguments = Path("a.txt").read_bytes(), record["frames"][0]["arguments"]
    assert record["id"] == "a.txt:3"
    assert [text[a["start_char"] : a["end_char"]] for a in arguments] == [b"The boy", b"a stone"]


def test_csv_has_no_formulas_and_conll_reads_back():
    Path("in.csv").write_text("key,body\n=1+1,The boy threw a stone.\n")
    run("label", "in.csv", "--column", "body", "--id-column", "key", "-o", "out.csv")
    (row,) = csv.DictReader(Path("out.csv").read_text().splitlines())
    assert (row["doc"], row["ARG0"]) == ("'=1+1", "The boy")
    run("label", "a.txt", "-o", "out.conll.gz")
    sentence = list(read_corpus("out.conll.gz"))[1]
    assert [r[:3] for r in sentence.propositions[0].roles] == [("ARG0", 0, 2), ("ARG1", 3, 5)]


def table(path):
    return list(csv.DictReader(Path(path).read_text("utf-8").splitlines()))


def test_the_input_s_other_fields_are_carried():
    Path("in.csv").write_text("id,text,time,=cost\n@ann,The boy threw a stone.,=now(),-5\n")
    Path("in.jsonl").write_text('{"text": "Ann sold it."}\n{"text": "Tom ate it.", "tags": [1]}\n')
    for name in ("out.csv", "out.jsonl", "out.spacy"):
        run("label", "in.csv", "in.jsonl", "-o", name)
    first, _, last = table("out.csv")
    wanted = {"doc": "'@ann", "line": "2", "input_time": "'=now()", "'=cost": "-5", "tags": ""}
    assert wanted.items() <= first.items()
    assert (last["source"], last["line"], last["tags"]) == ("in.jsonl", "2", "[1]")
    record = json.loads(Path("out.jsonl").read_text().splitlines()[0])
    doc = next(DocBin().from_disk("out.spacy").get_docs(Vocab()))
    assert record["fields"] == doc.user_data["fields"] == {"time": "=now()", "=cost": "-5"}


def test_a_field_that_comes_late_in_a_pipe_is_reported(monkeypatch, capsys):
    Path("in").write_text('{"text": "Ann sold it.", "a": 1}\n{"text": "Tom ate it.", "b": 2}\n')
    monkeypatch.setattr(runs, "_RECORDS_FOR_HEADER", 1)
    with Path("in").open() as file, pytest.raises(SrlError, match="1 fault"):
        monkeypatch.setattr(sys, "stdin", file)
        run("label", "-o", "out.csv")
    assert "line 2: the field 'b'" in capsys.readouterr().err
    assert [row["a"] for row in table("out.csv")] == ["1", ""]


def test_outputs_in_the_input_folder_are_not_labeled_again():
    Path("in").mkdir()
    Path("a.txt").rename("in/a.txt")
    for name in ("r.jsonl", "r.jsonl", "r.spacy", "r.txt", "r.csv.gz", "r.csv", "last.csv"):
        run("label", "in", "-o", f"in/{name}")
    assert [row["predicate"] for row in table("in/last.csv")] == ["threw"]


def test_frames_read_back_and_the_least_certain_can_come_first():
    run("label", str(SAMPLE / "story.txt"), "-o", "story.frames")
    run("label", str(SAMPLE / "story.txt"), "-o", "sorted.frames", "--uncertain-first")
    run("label", str(SAMPLE / "story.txt"), "-o", "story.spacy")
    scored = list(read_corpus("story.spacy"))

    def certainty(sentence):
        return min((role.score for p in sentence.propositions for role in p.roles), default=1)

    def plain(sentences):
        return [
            [
                (p.roleset, [" ".join(s.words[r.start : r.end]).split() for r in p.roles])
                for p in s.propositions
            ]
            for s in sentences
        ]

    assert plain(read_corpus("story.frames")) == plain(scored)
    assert plain(read_corpus("sorted.frames")) == plain(sorted(scored, key=certainty))
    with pytest.raises(SrlError, match="one .frames file"):
        run("label", "a.txt", "-o", "out.csv", "--uncertain-first")


def test_triples_as_csv_and_json_lines():
    run("label", "a.txt", "-o", "out.csv", "-f", "csv-triples")
    run("label", "a.txt", "-o", "out.jsonl", "-f", "jsonl-triples")
    for row in (*table("out.csv"), json.loads(Path("out.jsonl").read_text())):
        assert (row["subject"], row["relation"], row["object"]) == ("The boy", "threw", "a stone")
        assert (int(row["line"]), int(row["subject_start_char"])) == (3, 10)
    assert is_own_output(Path("out.csv")) and is_own_output(Path("out.jsonl"))


@pytest.mark.parametrize("format", ENDING_OF_FORMAT)
def test_filters_work_in_every_format(format):
    Path("two.txt").write_text("The boy threw a stone.\n\nThe farmer sold a goat.")
    run("label", "two.txt", "-o", "out.x", "-f", format, "--lemmas", "buy, sell", "--pos", "verb")
    content = Path("out.x").read_bytes()
    content = zlib.decompress(content) if format == "docbin" else content
    assert b"sell" in content and b"throw" not in content


def test_one_run_at_a_time_writes_to_a_folder():
    with locked(Path("out")), pytest.raises(SrlError, match="another run"):
        run("label", "a.txt", "-o", "out")
    assert not Path("out").exists()


def test_docs_keep_their_annotation():
    vocab = spacy.blank("en").vocab
    words, starts = ["Ann", "visited", "New York", "Tom", "left"], [1, 0, 0, 1, 0]
    doc = Doc(vocab, words, sent_starts=list(map(bool, starts)), ents=["B-PER", *"OOOO"])
    doc.cats, doc.spans["x"], doc.user_data["id"] = {"a": 1.0}, [doc[1:3]], "one"
    DocBin(docs=[doc], store_user_data=True).to_disk("in.spacy")
    run("label", "in.spacy", "-o", "out.spacy")
    (found,) = DocBin().from_disk("out.spacy").get_docs(vocab)
    assert found.to_json() == doc.to_json() and found.user_data["id"] == "one"
    assert found._.srl[0].get("ARG1").text == "New York"


def test_a_bad_record_is_reported_again_on_resuming(capsys):
    Path("in.jsonl").write_text('{"text": "Ann sang."}\n{oops\n{"text": "Tom left."}\n')
    for _ in range(2):
        with pytest.raises(SrlError, match="1 fault"):
            run("label", "in.jsonl", "-o", "out")
        assert "in.jsonl, line 2: not JSON" in capsys.readouterr().err
    assert shards("out")["part-000000.jsonl"].count(b"\n") == 2


def test_inputs_and_earlier_results_are_safe():
    os.link("a.txt", "same.txt")
    for arguments in (["a.txt", "-o", "same.txt"], [".", "-o", "a.txt"], ["a.txt", "-o", "."]):
        with pytest.raises(SrlError, match="input"):
            run("label", *arguments)
    with pytest.raises(SystemExit):
        run("label", "many.jsonl", "--column", "wrong", "-o", "a.txt")
    assert Path("a.txt").read_text().startswith("Hello")


def test_a_killed_run_resumes_unless_something_changed():
    with subprocess.Popen([*COMMAND, *SHARDED, "out", "--jobs", "2"]) as process:
        wait_for_shard(process, "out")
        process.kill()
    assert not Path("out/_SUCCESS").exists()
    run("label", *SHARDED, "out")
    run("label", *SHARDED, "whole")
    assert shards("out") == shards("whole") and Path("out/_SUCCESS").exists()
    lines = b"".join(shards("out").values()).splitlines()
    assert [json.loads(line)["id"] for line in lines] == list(range(800))
    with pytest.raises(SrlError, match="--format has changed"):
        run("label", *SHARDED, "out", "-f", "csv")
    Path("many.jsonl").write_text(Path("many.jsonl").read_text().replace("May", "Mar"))
    with pytest.raises(SrlError, match="input has changed"):
        run("label", *SHARDED, "out")


def test_dask_survives_a_killed_worker():
    distributed = pytest.importorskip("distributed")
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(
        n_workers=0, processes=True, scheduler_kwargs={"dashboard": False}, **local
    ) as cluster:
        address = cluster.scheduler_address
        start = [sys.executable, "-m", "distributed.cli.dask_worker", address, "--nthreads=1"]
        start += ["--host=127.0.0.1", "--dashboard-address=127.0.0.1:0", "--no-dashboard"]
        workers = [subprocess.Popen([*start, "--no-nanny"]) for _ in range(2)]
        try:
            cluster.wait_for_workers(2, timeout=60)
            with subprocess.Popen([*COMMAND, *SHARDED, "out", "--scheduler", address]) as process:
                wait_for_shard(process, "out")
                workers[0].kill()
                assert not Path("out/_SUCCESS").exists()
            assert process.returncode == 0
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()
    run("label", *SHARDED, "whole")
    assert shards("out") == shards("whole")


def test_a_lost_dask_scheduler_gets_one_line():
    distributed = pytest.importorskip("distributed")
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "protocol": "tcp://"}
    with distributed.LocalCluster(n_workers=1, processes=False, **local) as cluster:
        address = cluster.scheduler_address
        command = [*COMMAND, *SHARDED, "out", "-q", "--scheduler", address]
        process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
        wait_for_shard(process, "out")
        cluster.sync(cluster.scheduler.close)
        assert process.communicate()[1] == f"error: lost the Dask scheduler at {address}\n"


def test_an_unreadable_input_stops_a_folder_before_it_starts(cli, monkeypatch):
    original = Path.open

    def refuse(path, *arguments, **settings):
        if path.name == "a.txt":
            raise PermissionError(errno.EACCES, "Permission denied", str(path))
        return original(path, *arguments, **settings)

    monkeypatch.setattr(Path, "open", refuse)
    assert cli("label", "a.txt", "-o", "out")[0] == "error: a.txt: Permission denied"
    assert not Path("out").exists()


def test_render_draws_text_and_gold():
    run("render", "a.txt", "-o", "page.html", "--title", "<b>")
    page = Path("page.html").read_text("utf-8")
    assert "throw.01" in page and "<title>&lt;b&gt;" in page
    run("label", "a.txt", "-o", "gold.conll")
    run("render", "gold.conll", "--gold", "-o", "page.html")
    assert ">predicted<" in Path("page.html").read_text("utf-8")
