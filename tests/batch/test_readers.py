import csv
import gzip
import io
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_srl.batch.inputs import Inputs
from spacy_srl.batch.messages import MAX_RECORD_CHARACTERS, Record
from spacy_srl.batch.paragraphs import pieces_of
from spacy_srl.batch.readers import Reader
from spacy_srl.batch.workers import in_order
from spacy_srl.util.cpus import allowed_cpus


def read(content, format):
    items = Reader("in").read(io.BytesIO(content), format, content[:64])
    return [(item.id, item.content) if isinstance(item, Record) else item.line for item in items]


@given(st.text("abA. \n\r\t", max_size=200), st.integers(2, 40))
def test_pieces_point_into_the_text_and_lose_nothing(text, limit):
    pieces = list(pieces_of(io.StringIO(text, newline=""), limit))
    assert "".join("".join(piece.text for piece in pieces).split()) == "".join(text.split())
    for piece in pieces:
        assert text.startswith(piece.text, piece.start_char) and 0 < len(piece.text) <= limit
        before = re.split(r"\r\n|\r|\n", text[: piece.start_char])
        assert (piece.line, piece.column) == (len(before), len(before[-1]) + 1)


@pytest.mark.parametrize("case", [str, str.upper, str.lower])
@pytest.mark.parametrize("wrap", ["\n", "\r\n"])
def test_wrapped_sentences_stay_whole(case, wrap):
    sentence = case(f"Then Mr. Lee sold{wrap}the old mill.")
    for piece in pieces_of(io.StringIO(f"{sentence} " * 50, newline=""), 100):
        assert not piece.text.replace(sentence, "").strip()


@given(st.lists(st.text('a ,;"\n', min_size=1).map("x{}".format)), st.sampled_from(",;\t"))
def test_tables_are_read_back(texts, delimiter):
    rows = [(str(number), text) for number, text in enumerate(texts)]
    table = io.StringIO()
    csv.writer(table, delimiter=delimiter).writerows([["A title"], ["ID", "Text"], *rows])
    assert read(table.getvalue().encode("utf-8-sig"), "csv") == rows


def test_bad_rows_lose_no_others():
    table = b'id,text\n1,"open\n2,Good.\n3,one,more\n4,caf\xe9\n5\n6,Fine.\n'
    assert read(table, "csv") == [2, ("2", "Good."), 4, 5, 6, ("6", "Fine.")]


def test_bad_json_lines_lose_no_others():
    long = b'{"text": "' + b"a" * 2 * MAX_RECORD_CHARACTERS + b'"}'
    lines = [b'{"text": 1}', b"{oops", long, b"[" * 9999, b'{"id": 0, "sentence": "Hi."}']
    assert read(b"\n".join(lines), "jsonl") == [1, 2, 3, 4, (0, "Hi.")]


def test_a_folder_is_read_in_order_past_a_bad_file(tmp_path):
    (tmp_path / "a.txt").write_text("Ann sang.", "utf-16")
    (tmp_path / "b.txt.gz").write_bytes(gzip.compress(b"Tom\0 left."))
    (tmp_path / "c.png").write_bytes(b"")
    inputs = Inputs([tmp_path])
    fault, record = inputs
    assert "not UTF-8" in str(fault) and record.content == "Tom\0 left."
    assert inputs.report.dropped("file") == 1


def test_work_in_flight_and_processes_are_bounded():
    numbers = iter(range(100))
    assert next(in_order(numbers, lambda: 3)) == 0 and next(numbers) == 3
    assert allowed_cpus(10_000) == allowed_cpus(0) < 10_000
