import os
import sys
from pathlib import Path

import pytest
import spacy
from hypothesis import settings

from spacy_srl.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


def folder_from(variable):
    if not os.environ.get(variable):
        pytest.skip(f"{variable} is not set")
    return Path(os.environ[variable])


@pytest.fixture(scope="session")
def corpora():
    """The folder with the public corpus archives."""
    return folder_from("SPACY_SRL_CORPORA")


@pytest.fixture(scope="session")
def nltk_data():
    return folder_from("NLTK_DATA")


@pytest.fixture(scope="session")
def nlp():
    """A blank pipeline with the bundled model."""
    nlp = spacy.blank("en")
    nlp.add_pipe("srl_svm")
    return nlp


@pytest.fixture(scope="session")
def small_english():
    return pytest.importorskip("en_core_web_sm").load()


@pytest.fixture
def cli(monkeypatch, capsys):
    """Run a command, and return its error message (or 0) and its output."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["spacy-srl", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, capsys.readouterr().out

    return run
