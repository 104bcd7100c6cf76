"""Run every experiment, and write the page that sets our figures beside the papers'."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from ..corpus import read_corpus
from ..util.command import run_app
from ..util.files import replacing
from . import prose
from .experiments import FinishedTables, sections
from .material import BUNDLED_PARSER, Material
from .wsj_sample import read_wsj_sample

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


@app.command()
def main(
    corpus: Annotated[Path, typer.Argument(help="The folder of train, dev and test.spacy.")],
    page: Annotated[Path, typer.Argument(help="The Markdown file to write.")],
    configs: Annotated[Path, typer.Option(help="Holds the papers' recipes.")] = Path("configs"),
    parser: Annotated[str, typer.Option(help="An exported parser, not the bundled one.")] = "",
    out_of_domain: Annotated[str, typer.Option(help="A second test corpus.")] = "",
    nltk_data: Annotated[str, typer.Option(help="Where the WSJ sample is.")] = "",
    work: Annotated[Path, typer.Option(help="Keeps finished tables.")] = Path("metrics/papers"),
    keep: Annotated[
        bool,
        typer.Option(help="Keep them after the page is written. A change of code goes unseen."),
    ] = False,
    gold_only: Annotated[
        bool, typer.Option(help="Finish the tables that need no parser, and write no page yet.")
    ] = False,
) -> None:
    """Rerun both papers. A finished table is reused while its corpora, recipe and parser stay."""
    paths = {name: corpus / f"{name}.spacy" for name in ("train", "dev", "test")}
    paths |= {"other": Path(out_of_domain)} if out_of_domain else {}
    corpora = {name: list(read_corpus(path)) for name, path in paths.items()}
    corpora |= read_wsj_sample(Path(nltk_data)) if nltk_data else {}
    material = Material(corpora, configs, Path(parser or BUNDLED_PARSER))
    finished = FinishedTables(work, material)
    parts = [
        prose.introduction(
            paths["train"].as_posix(),
            paths["test"].as_posix(),
            out_of_domain and Path(out_of_domain).as_posix(),
            parser and Path(parser).as_posix(),
        )
    ]
    used = []
    for title, experiments in sections(material).items():
        parts.append(f"## {title}")
        for experiment in experiments:
            if gold_only and experiment.needs_parser:
                continue
            path = finished.path(experiment)
            if not path.exists():
                _write(experiment.run(), path)
            used.append(path)
            parts.append(path.read_text(encoding="utf-8"))
            typer.echo(parts[-1] + "\n")
    if gold_only:
        return
    _write("\n\n".join([*parts, prose.departures(material)]) + "\n", page)
    if not keep:
        for path in used:
            path.unlink()


def _write(text: str, path: Path) -> None:
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    run_app(app)
