"""What a user gains by training on news, and loses on web text: `python -m benchmarks.tuning`."""

from __future__ import annotations

import random
import tempfile
from pathlib import Path
from typing import Annotated

import typer

from spacy_srl.corpus import read_corpus
from spacy_srl.corpus.jsonl import write_jsonl
from spacy_srl.model.evaluation import evaluate
from spacy_srl.pipeline.loading import labeler_of, load_pipeline

from .measuring import COMMAND, child_seconds

FEW = 300


def main(corpus: Annotated[Path, typer.Argument(help="The project's corpus folder.")]) -> None:
    news = list(read_corpus(corpus / "evaluation" / "wsj_train.spacy"))
    tests = {"news": corpus / "evaluation" / "wsj_test.spacy", "EWT dev": corpus / "dev.spacy"}

    def scores(folder: Path | None) -> str:
        model = labeler_of(load_pipeline(folder)).srl_model
        found = {name: evaluate(model, read_corpus(path)).overall for name, path in tests.items()}
        return ", ".join(f"{name} {counts.f:.1f}" for name, counts in found.items())

    print(f"The bundled model: {scores(None)}", flush=True)
    for sentences in (random.Random(0).sample(news, FEW), news):
        for options in ([], ["--tune"]):
            with tempfile.TemporaryDirectory() as scratch:
                labels, model = Path(scratch, "labels.jsonl"), Path(scratch, "model")
                write_jsonl(sentences, labels)
                seconds = child_seconds(*COMMAND, "train", labels, model, *options)
                title = " ".join([f"{len(sentences):,} sentences", *options])
                print(f"{title}: {scores(model)}, in {seconds:.0f} s", flush=True)


if __name__ == "__main__":
    typer.run(main)
