"""`python -m benchmarks.evaluation_sets ASSETS OUTPUT --nltk-data DIR`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from spacy_srl.cli.convert import write_with_progress
from spacy_srl.corpus import Report
from spacy_srl.errors import SrlError
from spacy_srl.papers.wsj_sample import TREES, read_wsj_sample
from spacy_srl.records import Sentence
from spacy_srl.util.command import run_app
from spacy_srl.util.files import replacing

from .masc import read_masc
from .news import read_news
from .other_sentences import other_sentences

ARCHIVES = ("propbank-release.tar.gz", "PropBankNew.tar.gz", "CaRB.tar.gz")
# Sentences and predicates at the pinned commits. GitHub doesn't promise stable checksums.
EXPECTED = {
    "masc": (2_293, 6_625),
    "news": (1_675, 5_943),
    "wsj_train": (3_387, 8_134),
    "wsj_test": (518, 1_204),
}

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


@app.command()
def main(
    assets: Annotated[Path, typer.Argument(help=f"The folder with {', '.join(ARCHIVES)}.")],
    output: Annotated[Path, typer.Argument(help="The folder for the sets.")],
    nltk_data: Annotated[Path, typer.Option(help="Holds NLTK's propbank and treebank.")],
    check: Annotated[
        bool, typer.Option(help="Require the counts of the commits that project.yml pins.")
    ] = True,
) -> None:
    """Write masc, news, wsj_train and wsj_test.spacy, and other_sentences.txt."""
    propbank, masc_trees, carb = archives = [assets / name for name in ARCHIVES]
    for archive in archives:
        if not archive.is_file():
            raise SrlError(f"{archive} is missing: run `spacy project assets --extra`")
    report = Report()
    sets = read_wsj_sample(nltk_data, report)
    sets["masc"] = read_masc(propbank, masc_trees, report)
    sets["news"] = read_news(propbank, nltk_data / TREES, report)
    lines = list(other_sentences(nltk_data / TREES, carb))
    if check:
        _check_counts(sets)
    for name, sentences in sets.items():
        path = output / f"{name}.spacy"
        typer.echo(f"Wrote {path}: {write_with_progress(sentences, path)}")
    path = output / "other_sentences.txt"
    with replacing(path) as draft:
        draft.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    typer.echo("\n".join([f"Wrote {path}: {len(lines):,} sentences", *report.lines()]))


def _check_counts(sets: dict[str, list[Sentence]]) -> None:
    for name, sentences in sets.items():
        found = len(sentences), sum(len(sentence.propositions) for sentence in sentences)
        if found != EXPECTED[name]:
            raise SrlError(
                f"the sources give {found} sentences and predicates for {name}, not "
                f"{EXPECTED[name]}. Download them again, or pass --no-check if you chose others"
            )


if __name__ == "__main__":
    run_app(app)
