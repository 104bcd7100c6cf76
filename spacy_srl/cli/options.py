"""The options that several commands share."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, cast

import typer

if TYPE_CHECKING:
    from ..frames.filters import FilterOptions

Files = Annotated[
    list[Path] | None,
    typer.Argument(help="Files or folders, gzipped or not. Without any, standard input."),
]
Model = Annotated[Path | None, typer.Option(help="Your model or pipeline, not the bundled one.")]
InputFormat = Annotated[
    str | None,
    typer.Option(help="text, markdown, jsonl, csv or docbin. By default, by the file's ending."),
]
Lines = Annotated[
    bool, typer.Option("--lines", help="In text, each line is a record, not each paragraph.")
]
LineBreaks = Annotated[
    str | None,
    typer.Option(help="auto, split (every line is a sentence) or ignore (no line break ends one)."),
]
Column = Annotated[
    str | None, typer.Option(help='The CSV column or JSON field with the text, if not "text".')
]
Encoding = Annotated[
    str | None, typer.Option(help="The inputs', if not UTF-8, UTF-16 or Windows-1252.")
]
Treebank = Annotated[
    Path | None, typer.Option(help="The folder of trees for pointers and skeletons.")
]
Quiet = Annotated[bool, typer.Option("--quiet", "-q", help="Show no progress.")]
Lemmas = Annotated[list[str] | None, typer.Option(help="Only these predicates, such as buy,sell.")]
Rolesets = Annotated[list[str] | None, typer.Option(help="Only these senses, such as buy.01.")]
Pos = Annotated[list[str] | None, typer.Option(help="Only these: verb, noun, adjective, adverb.")]
MinScore = Annotated[float | None, typer.Option(help="Leave out what scores less, from 0 to 1.")]
SkipEmpty = Annotated[
    bool, typer.Option("--skip-empty", help="Leave out frames with no arguments.")
]


def filters(
    lemmas: Lemmas, rolesets: Rolesets, pos: Pos, min_score: MinScore, skip_empty: SkipEmpty
) -> FilterOptions:
    """The filters that were given, checked. A list's option may be repeated, or hold commas."""
    given: dict[str, Any] = {"min_score": min_score, "skip_empty": skip_empty}
    for name, values in {"lemmas": lemmas, "rolesets": rolesets, "pos": pos}.items():
        given[name] = [part.strip() for value in values or () for part in value.split(",")]
    chosen = cast("FilterOptions", {name: value for name, value in given.items() if value})
    if chosen:
        from ..frames import FrameFilter

        FrameFilter(**chosen)
    return chosen
