import os
from pathlib import Path

import pytest
from hypothesis import settings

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
