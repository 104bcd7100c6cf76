"""The bundled weights are a checkpoint."""

import json

import pytest

from spacy_srl.syntax.parser import GRAPHS, Parser, read_parser_folder
from spacy_srl.util.bundled import BUNDLED

PARSER = read_parser_folder(BUNDLED / "parser")


def test_they_load_into_torch_and_export_to_the_same_weights(monkeypatch):
    pytest.importorskip("benepar")
    from spacy_srl.neural.from_onnx import _tensors, restore_network
    from spacy_srl.neural.to_onnx import exported_files

    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    again = exported_files(restore_network(*PARSER))
    for name in GRAPHS:
        before, after = _tensors(PARSER.files[name]), _tensors(again[name])
        assert before.keys() == after.keys()
        assert all(before[key].equal(after[key]) for key in before)
    assert json.loads(again["inventory.json"]) == json.loads(PARSER.files["inventory.json"])


def test_letter_case_is_read_unless_all_is_in_capitals():
    encode = Parser(PARSER.files).subwords.encode
    assert encode(["BILL", "DUCKS", "."]) == encode(["bill", "ducks", "."])
    assert encode(["Bill", "ducks", "."]) != encode(["bill", "ducks", "."])
