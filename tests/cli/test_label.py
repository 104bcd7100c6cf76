import csv
import json
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest
import spacy
from spacy.tokens import Doc, DocBin

from spacy_srl.batch import job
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


def test_render_draws_text_and_gold():
    run("render", "a.txt", "-o", "page.html", "--title", "<b>")
    page = Path("page.html").read_text("utf-8")
    assert "throw.01" in page and "<title>&lt;b&gt;" in page
    run("label", "a.txt", "-o", "gold.conll")
    run("render", "gold.conll", "--gold", "-o", "page.html")
    assert ">predicted<" in Path("page.html").read_text("utf-8")
