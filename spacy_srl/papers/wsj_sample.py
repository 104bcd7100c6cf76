"""PropBank I, the papers' corpus, on the part of the Wall Street Journal that NLTK has."""

from __future__ import annotations

from pathlib import Path

from ..corpus import Report, read_corpus
from ..corpus.selection import document_filter
from ..errors import SrlError
from ..records import Sentence

# Below NLTK's data folder.
POINTERS = Path("corpora/propbank/prop.txt")
TREES = Path("corpora/treebank/combined")
DOCUMENTS = {"wsj_train": "wsj_0001..0159", "wsj_test": "wsj_0160..0199"}


def read_wsj_sample(nltk_data: Path, report: Report | None = None) -> dict[str, list[Sentence]]:
    """The sentences of each split in `DOCUMENTS`."""
    pointers, trees = nltk_data / POINTERS, nltk_data / TREES
    for path in (pointers, trees):
        if not path.exists():
            raise SrlError(f"{path} is missing: download NLTK's propbank and treebank, unzipped")
    both = ",".join(DOCUMENTS.values())
    sentences = list(read_corpus(pointers, report, treebank=trees, documents=both))
    filters = {name: document_filter(documents) for name, documents in DOCUMENTS.items()}
    return {
        name: [sentence for sentence in sentences if is_wanted(sentence.document)]
        for name, is_wanted in filters.items()
    }
