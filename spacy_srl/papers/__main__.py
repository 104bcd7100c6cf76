"""Run every experiment, and write the page that sets our figures beside the papers'."""

from __future__ import annotations

import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated
from zlib import crc32

import typer

from ..corpus import read_corpus
from ..corpus.jsonl import write_jsonl
from ..util.bundled import BUNDLED
from ..util.command import run_app
from ..util.files import replacing
from . import kernel, mitsumori
from .material import Material
from .pradhan import PradhanTables

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)

INTRODUCTION = """\
# The two papers, rerun

`spacy project run papers` writes this page; [training.md](training.md#the-papers) gives the
settings. Each figure is ours, in percent, with the paper's in brackets.

**The corpora differ, so the figures compare only loosely.** Both papers used PropBank I on the Wall
Street Journal. Here the systems learn from `{train}` and are tested on `{test}`{other}.
The project's own corpus is the English Web Treebank, and MASC stands for AQUAINT and for Brown.

- Only verbs count, and their positions are given. Lemmas and senses are predicted, unless a row
  says oracle. Entities come from `en_core_web_sm`.
- Every system is fitted to gold trees. Predicted trees and tags come from {parser}.
- Both tasks together are scored by CoNLL-2005 rules. Core arguments are the numbered ones.
- A star marks a gain over the table's first row that passes a chi-square test of correct against
  wrong answers at p = 0.05.
- With fewer features than the recipe's, C grows so that C times a vector's squared length stays
  the same. The papers used C = 1 throughout."""


@app.command()
def main(
    corpus: Annotated[Path, typer.Argument(help="The folder of train, dev and test.spacy.")],
    page: Path,
    configs: Path = Path("configs"),
    parser: Annotated[str, typer.Option(help="An exported parser, not the bundled one.")] = "",
    out_of_domain: Annotated[str, typer.Option(help="A second test corpus.")] = "",
    nltk_data: Annotated[str, typer.Option(help="Where the WSJ sample is.")] = "",
    work: Annotated[Path, typer.Option(help="Keeps finished tables.")] = Path("metrics/papers"),
) -> None:
    """Rerun both papers. An interrupted run goes on from its last finished table."""
    paths = {name: corpus / f"{name}.spacy" for name in ("train", "dev", "test")}
    paths |= {"other": Path(out_of_domain)} if out_of_domain else {}
    material = Material(paths, configs, Path(parser or BUNDLED / "parser"))
    settings = (paths, parser, material.pradhan, material.mitsumori)
    work /= f"{crc32(repr(settings).encode()):08x}"
    pradhan = PradhanTables(material)
    sections: dict[str, list[Callable[[], str]]] = {
        "Pradhan et al. (2004)": [
            pradhan.baseline,
            pradhan.added_features,
            pradhan.best_system,
            pradhan.left_out_features,
            pradhan.coverage,
            partial(kernel.against_svc, pradhan),
        ],
        "Mitsumori et al. (2005)": [
            partial(mitsumori.overall, material),
            partial(mitsumori.left_out_features, material),
        ],
    }
    parts = [
        INTRODUCTION.format(
            train=paths["train"].as_posix(),
            test=paths["test"].as_posix(),
            other=f", and out of domain on `{paths['other'].as_posix()}`" if out_of_domain else "",
            parser=f"`{Path(parser).as_posix()}`" if parser else "the bundled parser",
        )
    ]
    if nltk_data:
        paths |= _wsj_sample(Path(nltk_data) / "corpora", work)
        title = "The Wall Street Journal sample: files 0001 to 0159 against the rest"
        sections[title] = [partial(mitsumori.wall_street_journal, material)]
    for title, steps in sections.items():
        parts.append(f"## {title}")
        for step in steps:
            done = work / f"{len(parts)}.md"
            if not done.exists():
                _write(step(), done)
            parts.append(done.read_text(encoding="utf-8"))
            typer.echo(parts[-1] + "\n")
    _write("\n\n".join(parts) + "\n", page)
    shutil.rmtree(work)


def _wsj_sample(corpora: Path, work: Path) -> dict[str, Path]:
    paths = {}
    for name, files in {"wsj_train": "wsj_0001..0159", "wsj_test": "wsj_0160..0199"}.items():
        paths[name] = work / f"{name}.jsonl"
        treebank = corpora / "treebank" / "combined"
        sentences = read_corpus(
            corpora / "propbank" / "prop.txt", treebank=treebank, documents=files
        )
        write_jsonl(sentences, paths[name])
    return paths


def _write(text: str, path: Path) -> None:
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    run_app(app)
