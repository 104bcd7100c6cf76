import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_srl.errors import SrlError
from spacy_srl.util import decoding
from spacy_srl.util.decoding import UNDECODED, open_text

TEXT = "Plain.\r\n“Zoë’s café” took £5 – or €6…\nThe end"


def read(content, encoding=None, **settings):
    return open_text(
        io.BufferedReader(io.BytesIO(content)), encoding, newline="", **settings
    ).read()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text", [TEXT, "“Café”", "…", "Man¡¦s ¡§plan¡¨", "", "Plain.\n" * 30_000 + TEXT], ids=len
)
def test_each_usual_encoding_gives_the_same_text(encoding, text):
    assert read(text.encode(encoding)) == text


def test_files_joined_from_two_encodings():
    line = TEXT + "\n"
    assert read(line.encode() + line.encode("cp1252") + line.encode()) == 3 * line


@given(st.text().map("a{}".format), st.sampled_from(["utf-8", "utf-16"]), st.integers(2, 9))
def test_no_block_s_edge_breaks_a_character(text, encoding, size):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(decoding, "_BLOCK_BYTES", size)
        assert read(text.encode(encoding)) == text


def test_other_encodings_must_be_named():
    text = "Ťapka ate a šiška."
    assert read(text.encode("cp1250"), "cp1250") == text
    for content in (text.encode("cp1250"), "Cut".encode("utf-16")[:-1]):
        assert UNDECODED.search(read(content, errors="surrogateescape"))
        with pytest.raises(UnicodeDecodeError):
            read(content)
    with pytest.raises(SrlError, match="unknown encoding"):
        read(b"", "hex")
