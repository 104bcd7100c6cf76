import csv
import gzip
import io
import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_srl.batch import json_input
from spacy_srl.batch.inputs import Inputs
from spacy_srl.batch.messages import MAX_RECORD_CHARACTERS, InputRecord
from spacy_srl.batch.paragraphs import pieces_of
from spacy_srl.batch.readers import Reader
from spacy_srl.batch.workers import in_order
from spacy_srl.errors import Malformed
from spacy_srl.util.cpus import allowed_cpus


def records(content, format, name="in", **settings):
    return list(Reader(name, **settings).read(io.BufferedReader(io.BytesIO(content)), format))


def read(content, format, name="in", **settings):
    items = records(content, format, name, **settings)
    return [
        (item.id, item.content) if isinstance(item, InputRecord) else item.line for item in items
    ]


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


@given(st.lists(st.text('a ,;"\n').map("{}x".format)), st.sampled_from(",;\t"))
def test_tables_are_read_back(texts, delimiter):
    rows = [(str(number), text) for number, text in enumerate(texts)]
    table = io.StringIO()
    csv.writer(table, delimiter=delimiter).writerows([["A title"], ["ID", "Text"], *rows])
    assert read(table.getvalue().encode("utf-8-sig"), "csv") == rows


@pytest.mark.parametrize(
    "texts",
    [
        ['"We will win.', "Tom sold his bike.", 'I know it."'],
        ['"Yes," he said.', '"No."', 'A 5" nail.'],
        [*["Plain."] * 20_000, '"Open.', 'Closed."'],
    ],
    ids=["closed later", "dialogue", "late"],
)
@pytest.mark.parametrize("row", ["{0}\t{1}\n", "{1}\t{0}\r\n", "{0}\t{1}\tx\n"])
def test_quotes_in_an_unquoted_table_are_text(texts, row):
    rows = [(str(number), text) for number, text in enumerate(texts)]
    table = "".join(row.format(*cells) for cells in [("id", "text"), *rows])
    assert read(table.encode(), "csv") == rows


def test_one_column_with_a_quote_over_several_lines():
    table = b'text\n"We will win.\nI know it."\n'
    assert read(table, "csv", "a.csv") == [("a.csv:2", "We will win.\nI know it.")]
    with pytest.raises(Malformed, match="one cell or several"):
        read(table, "csv", "a.tsv")


@pytest.mark.parametrize(
    "table",
    [
        b"id,type,body\n1,image,Ann sent a photo.\n2,text,Tom sold his bike.",
        b"type;body\ntext;Tom left.",
        b'id,body\n1,"A long\ntext\nindeed"',
    ],
)
def test_a_data_cell_is_no_header(table):
    with pytest.raises(Malformed, match="has no column 'text'"):
        read(table, "csv")


def test_spaces_belong_to_a_cell_unless_the_header_has_them_too():
    assert read(b"Sales, May\nid,text\n1,  Tom left.", "csv") == [("1", "  Tom left.")]
    assert read(b'id, text\n1, "Tom, too"', "csv") == [("1", "Tom, too")]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize("format", ["jsonl", None])
def test_json_in_each_encoding(encoding, format):
    assert read('{"id": 1, "text": "Zoë’s"}'.encode(encoding), format) == [(1, "Zoë’s")]


@given(st.lists(st.text(max_size=5), max_size=30), st.booleans(), st.sampled_from([None, 1]))
def test_json_arrays_are_read_back(texts, as_objects, indent):
    items = [{"text": text} for text in texts] if as_objects else texts
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(json_input, "MAX_RECORD_CHARACTERS", 90)
        found = read(json.dumps(items, indent=indent).encode(), "jsonl")
    assert found == [(f"in:{number}", text) for number, text in enumerate(texts, 1)]


def test_faults_in_an_array_have_lines():
    assert read(b'["a",\n3,\n{"text":\n"b"},\n{oops}]', "jsonl") == [
        ("in:1", "a"),
        2,
        ("in:3", "b"),
        5,
    ]
    assert read(b'["a",\n', "jsonl") == [("in:1", "a"), 2]


def test_other_fields_are_kept():
    (row,) = records(b"a,id,a,text,,\n1,2,3,Hi.,4,", "csv")
    assert row.fields == {"a_1": "1", "a_3": "3", "column_5": "4"}
    (item,) = records(b'{"id": 1, "text": "Hi.", "a": [NaN]}', "jsonl")
    assert item.fields == {"a": [None]}


def test_bad_rows_lose_no_others():
    table = b'id,text\n1,"open\n2,Good.\n3,one,more\n4,caf\x81\n5\n6,Fine.\n'
    assert read(table, "csv") == [2, ("2", "Good."), 4, 5, 6, ("6", "Fine.")]


def test_bad_json_lines_lose_no_others():
    long = b'{"text": "' + b"a" * 2 * MAX_RECORD_CHARACTERS + b'"}'
    lines = [b'{"text": 1}', b"{oops", long, b"[" * 9999, b'{"id": 0, "sentence": "Hi."}']
    assert read(b"\n".join(lines), "jsonl") == [1, 2, 3, 4, (0, "Hi.")]


def test_a_folder_is_read_in_order_past_a_bad_file(tmp_path):
    (tmp_path / "a.txt").write_text("Ann sang.", "utf-16-le")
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
