"""The manual's examples and the docstrings' run, its links lead somewhere, and the API is told."""

import doctest
import importlib
import inspect
import re
import subprocess

import pytest
from helpers import ROOT

import spacy_srl

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
RELEASE = "44c0e72"
RELEASED_PAGES = [
    "README.md",
    *(f"docs/{name}.md" for name in ("allennlp", "architecture", "formats", "training", "usage")),
]
WITH_DOCTESTS = [
    ".".join(path.relative_to(ROOT).with_suffix("").parts)
    for path in sorted((ROOT / "spacy_srl").rglob("*.py"))
    if ">>> " in path.read_text(encoding="utf-8")
]


def run_examples(text, name):
    namespace = {"__name__": "__main__"}
    for example in re.findall(r"^```python\n(.*?)^```", text, re.DOTALL | re.MULTILINE):
        if 'load("en_core_web_sm")' in example:
            pytest.importorskip("en_core_web_sm")
        exec(compile(example, name, "exec"), namespace)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_page(page, tmp_path, monkeypatch):
    text = page.read_text(encoding="utf-8")
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", text, flags=re.DOTALL)
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", prose):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"
    monkeypatch.chdir(tmp_path)
    run_examples(text, str(page))


@pytest.mark.parametrize("page", RELEASED_PAGES)
def test_the_released_manual_s_examples_still_run(page, tmp_path, monkeypatch):
    shown = subprocess.run(["git", "show", f"{RELEASE}:{page}"], cwd=ROOT, capture_output=True)
    if shown.returncode:
        pytest.skip("needs the repository's history")
    monkeypatch.chdir(tmp_path)
    run_examples(shown.stdout.decode(), page)


@pytest.mark.parametrize("name", WITH_DOCTESTS)
def test_doctests(name):
    failed, attempted = doctest.testmod(importlib.import_module(name))
    assert attempted and not failed


@pytest.mark.parametrize("name", spacy_srl.__all__)
def test_every_public_member_has_a_docstring(name):
    public = getattr(spacy_srl, name)
    members = vars(public).items() if inspect.isclass(public) else ()
    described = [m for key, m in members if key[0] != "_" and not inspect.ismemberdescriptor(m)]
    assert all(each.__doc__ for each in (public, *described))
    assert name in dir(spacy_srl)
