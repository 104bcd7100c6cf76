"""The default triples on CaRB, by its official scorer, and their cost beside `nlp.pipe`.

Takes a checkout of github.com/dair-iitd/CaRB. Its scorer needs docopt, ipdb and nltk, with
NLTK's stopwords.
"""

from __future__ import annotations

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import spacy

import spacy_srl

from .measuring import seconds, show

_TIMINGS = 3
# The scorer imports a module that scikit-learn has since renamed, and never uses it.
_RUN_SCORER = (
    "import runpy, sys, sklearn.preprocessing;"
    "sys.modules['sklearn.preprocessing.data'] = sklearn.preprocessing;"
    "runpy.run_path('carb.py', run_name='__main__')"
)


def tabbed_line(sentence: str, triple: dict) -> str:
    """The scorer's format: sentence, score, relation, subject and the other arguments."""
    arguments = filter(None, [triple["subject"], triple["object"], *triple["rest"]])
    return "\t".join([sentence, str(triple["score"]), triple["relation"], *arguments]) + "\n"


def official_score(checkout: Path, split: str, lines: list[str]) -> str:
    """What the scorer prints."""
    with tempfile.TemporaryDirectory() as scratch:
        found, curve = Path(scratch, "triples.tsv"), Path(scratch, "curve.tsv")
        found.write_text("".join(lines), encoding="utf-8")
        options = f"--gold=data/gold/{split}.tsv", f"--tabbed={found}", f"--out={curve}"
        command = [sys.executable, "-X", "utf8", "-c", _RUN_SCORER, *options]
        return subprocess.check_output(command, cwd=checkout, text=True).strip()


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.carb", description=__doc__)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--split", choices=("dev", "test"), default="dev")
    options = parser.parse_args()
    text = (options.checkout / "data" / f"{options.split}.txt").read_text(encoding="utf-8")
    sentences = list(filter(None, map(str.strip, text.splitlines())))

    nlp = spacy.blank("en")
    nlp.add_pipe("srl_svm")
    docs = list(nlp.pipe(sentences))
    lines = [tabbed_line(row["doc"], row) for row in spacy_srl.triples(docs, ids=sentences)]
    print(f"{len(lines):,} triples from {len(sentences):,} sentences")
    print(official_score(options.checkout, options.split, lines))

    labeling = min(seconds(lambda: list(nlp.pipe(sentences))) for _ in range(_TIMINGS))
    extracting = min(seconds(lambda: spacy_srl.triples(docs)) for _ in range(_TIMINGS))
    show("Raw text to triples, against nlp.pipe", 1 + extracting / labeling, "times")


if __name__ == "__main__":
    main()
