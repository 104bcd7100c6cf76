"""Every Python example in the manual runs, and its links lead somewhere."""

import doctest
import importlib
import re

import pytest
from helpers import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_page(page, tmp_path, monkeypatch):
    text = page.read_text(encoding="utf-8")
    for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", text):
        assert (page.parent / target).exists(), target
    monkeypatch.chdir(tmp_path)
    namespace = {"__name__": "__main__"}
    for example in re.findall(r"^```python\n(.*?)^```", text, re.DOTALL | re.MULTILINE):
        if 'load("en_core_web_sm")' in example:
            pytest.importorskip("en_core_web_sm")
        exec(compile(example, str(page), "exec"), namespace)


@pytest.mark.parametrize(
    "name", ["text.normalize", "text.sentences", "rolesets.morphology", "svm.machine"]
)
def test_docstrings(name):
    failed, attempted = doctest.testmod(importlib.import_module(f"spacy_srl.{name}"))
    assert attempted and not failed
