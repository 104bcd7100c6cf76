import tarfile

import pytest
from corpus_strategies import SAMPLES

from spacy_srl.corpus import Report, read_corpus
from spacy_srl.corpus.frame_files import parse_frame_file, read_frame_files
from spacy_srl.corpus.jsonl import write_jsonl
from spacy_srl.errors import InputError
from spacy_srl.records import Proposition, Role

GRIND = SAMPLES / "grind.xml"


def test_a_roleset():
    report = Report()
    (roleset,) = parse_frame_file(GRIND, report)
    assert roleset[:3] == ("grind_up.09", "mill finely", (("grind_up", "v"), ("grinding", "n")))
    assert roleset.roles == (
        ("0", "PAG", "one who mills", "agent"),
        ("1", "PPT", "what is milled", ""),
    )
    ((source, sentence),) = roleset.examples
    assert source == "tales traces"
    assert " ".join(sentence.words) == "The miller hoped to grind oats up ( wet ones )"
    roles = Role("ARG0", 0, 2), Role("ARG1", 5, 6), Role("C-ARG1", 7, 11)
    assert sentence.propositions == [Proposition(4, "grind_up.09", roles, (6,))]
    assert report.dropped("example") == 2


def test_an_archive_and_its_folder_agree(tmp_path):
    with tarfile.open(tmp_path / "a.tar.gz", "w:gz") as archive:
        archive.add(GRIND, "any-name/frames/grind.xml")
        archive.add(GRIND, "any-name/other/grind.xml")
    assert list(read_frame_files(tmp_path / "a.tar.gz")) == list(read_frame_files(SAMPLES))
    with pytest.raises(InputError, match="no frame files"):
        list(read_frame_files(tmp_path))


def test_only_an_ill_formed_example_is_forgiven():
    content = GRIND.read_bytes()
    bad_example = content.replace(b">rye</arg>", b">rye</rel>")
    assert parse_frame_file("a.xml", content=bad_example) == parse_frame_file(GRIND)
    with pytest.raises(InputError, match="line 14: not well-formed"):
        parse_frame_file("a.xml", content=content.replace(b"</roles>", b"</role>"))


def test_the_published_frames(corpora, tmp_path):
    report = Report()
    rolesets = list(read_frame_files(corpora / "propbank-frames.tar.gz", report))
    examples = [example.sentence for roleset in rolesets for example in roleset.examples]
    assert (len(rolesets), len(examples), report.dropped("example")) == (11_208, 23_017, 417)
    assert {"check.01", "rend.01"} <= {roleset.id for roleset in rolesets}
    write_jsonl(examples, tmp_path / "examples.jsonl")
    assert '": true' not in (tmp_path / "examples.jsonl").read_text("utf-8")
    assert list(read_corpus(tmp_path / "examples.jsonl")) == examples
