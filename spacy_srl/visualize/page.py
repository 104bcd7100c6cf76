"""The view as a whole: its options, its layout and the page around it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from html import escape
from importlib.resources import files
from itertools import chain, zip_longest
from typing import TYPE_CHECKING, Literal, get_args

from spacy.util import is_in_jupyter

from ..doc.context import MAX_SENTENCE, sentences_of
from ..errors import SrlError
from ..frames.filters import FilterOptions, FrameFilter
from .prose import HINT, ProseLayout
from .rows import RowLayout
from .subjects import Sources, Subject, subjects_of

if TYPE_CHECKING:
    from typing_extensions import Unpack

Layout = Literal["auto", "prose", "rows"]

_MAX_SENTENCES_IN_ROWS = 2
_STYLE = files(__package__).joinpath("view.css").read_text(encoding="utf-8")
_PAGE_START = """<!DOCTYPE html>
<html lang="en" style="scrollbar-gutter:stable"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>{title}</title></head>
<body style="max-width:75em;margin:0 auto;padding:.5em">
"""
_PAGE_END = "</body></html>\n"


def render(
    docs: Sources,
    *,
    layout: Layout = "auto",
    gold: Sources | None = None,
    page: bool = False,
    jupyter: bool | None = None,
    descriptions: bool = False,
    title: str = "Semantic roles",
    **filters: Unpack[FilterOptions],
) -> str | None:
    """Draw a Doc, a Span, a Frame or several, and return the HTML.

    Args:
        layout: "prose" gives the text once, with a predicate's roles on hover, tap or focus.
            "rows" repeats the sentence for each predicate. "auto" takes rows for a sentence or
            two, and for `gold`.
        gold: The same texts with reference frames, drawn beside the predicted ones.
        page: Make a whole page, with `title`, instead of a fragment.
        jupyter: Show the view and return None. By default, a fragment is shown in a notebook.
        descriptions: In rows, put each role's description in its label, as well as on hover.
        filters: Which frames to draw; see `FrameFilter`.
    """
    parts = _view(docs, layout, gold, descriptions, FrameFilter(**filters))
    html = "".join(_page(parts, title) if page else parts)
    if jupyter or (jupyter is None and not page and is_in_jupyter()):
        from IPython.display import HTML, display

        display(HTML(html))
        return None
    return html


def stream_page(
    docs: Sources,
    *,
    layout: Layout = "auto",
    gold: Sources | None = None,
    descriptions: bool = False,
    title: str = "Semantic roles",
    **filters: Unpack[FilterOptions],
) -> Iterator[str]:
    """The page of `render(page=True)` in pieces, reading one Doc at a time."""
    return _page(_view(docs, layout, gold, descriptions, FrameFilter(**filters)), title)


def _page(parts: Iterable[str], title: str) -> Iterator[str]:
    return chain([_PAGE_START.format(title=escape(title))], parts, [_PAGE_END])


def _view(
    docs: Sources, layout: Layout, gold: Sources | None, descriptions: bool, keep: FrameFilter
) -> Iterator[str]:
    """Check the options at once, and leave the Docs until the pieces are asked for."""
    if layout not in get_args(Layout):
        raise SrlError(f"layout is {layout!r}; choose from {', '.join(get_args(Layout))}")
    subjects, rows, prose = subjects_of(docs), RowLayout(keep, descriptions), ProseLayout(keep)
    if gold is not None:
        if layout == "prose":
            raise SrlError("gold frames are drawn in rows: leave out the layout 'prose'")
        return _as_rows(rows.draw(*pair) for pair in _paired(subjects, subjects_of(gold)))
    if layout == "rows":
        return _as_rows(map(rows.draw, subjects))
    if layout == "prose":
        return _as_prose(map(prose.draw, subjects))
    return _by_length(subjects, rows, prose)


def _by_length(subjects: Iterator[Subject], rows: RowLayout, prose: ProseLayout) -> Iterator[str]:
    """Rows if all the subjects together are short, and otherwise prose."""
    # Until that is known, each is drawn both ways: a Doc from one of spaCy's memory zones may be
    # freed as soon as the next is asked for.
    in_rows: list[Iterable[str]] = []
    in_prose: list[Iterable[str]] = []
    sentences = tokens = 0
    for subject in subjects:
        sentences += sum(1 for sentence in sentences_of(subject.source) if sentence.text.strip())
        tokens += len(subject.source)
        if sentences > _MAX_SENTENCES_IN_ROWS or tokens > MAX_SENTENCE:
            yield from _as_prose(chain(in_prose, map(prose.draw, chain([subject], subjects))))
            return
        in_rows.append(list(rows.draw(subject)))
        in_prose.append(list(prose.draw(subject)))
    yield from _as_rows(in_rows)


def _as_rows(drawings: Iterable[Iterable[str]]) -> Iterator[str]:
    return _fragment("srl-rows", drawings)


def _as_prose(drawings: Iterable[Iterable[str]]) -> Iterator[str]:
    return _fragment("srl-prose", chain([[HINT]], drawings))


def _fragment(layout_class: str, drawings: Iterable[Iterable[str]]) -> Iterator[str]:
    # The last two classes keep a notebook's MathJax off dollar signs.
    classes = f"srl {layout_class} tex2jax_ignore mathjax_ignore"
    yield f'<style>\n{_STYLE}</style>\n<div class="{classes}">\n'
    yield from chain.from_iterable(drawings)
    yield "</div>\n"


def _paired(
    subjects: Iterable[Subject], references: Iterable[Subject]
) -> Iterator[tuple[Subject, Subject]]:
    for number, (subject, reference) in enumerate(zip_longest(subjects, references), 1):
        if subject is None or reference is None:
            raise SrlError("`gold` must have as many Docs as there are to draw")
        if reference.source.text.rstrip() != subject.source.text.rstrip():
            raise SrlError(f"Doc {number} and its gold Doc have different texts")
        yield subject, reference
