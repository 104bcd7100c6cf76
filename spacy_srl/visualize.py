"""Frames as HTML in displaCy's span style: sentence by sentence, one row a predicate.

displaCy's own renderer has no hover text, leaves labels unescaped and lets a long label cover
the next one, so the markup is ours.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from html import escape
from itertools import zip_longest

from spacy.tokens import Doc, Span
from spacy.util import is_in_jupyter

from .doc.context import sentences_of
from .errors import SrlError
from .frames import Frame, frames_of
from .labels import base_label
from .records import Role
from .rolesets.descriptions import describe_role, verbnet_role

Source = Doc | Span

# Light enough for black labels. Colour is never the only cue: each span shows its label.
COLOURS = {
    "ARG0": "#77aadd",
    "ARG1": "#ee8866",
    "ARG2": "#44bb99",
    "ARG3": "#ccaaee",
    "ARG4": "#d9b38c",
    "ARGM-TMP": "#eedd88",
    "ARGM-LOC": "#bbcc33",
    "ARGM-MNR": "#99ddff",
    "ARGM-NEG": "#ffaabb",
}
_STYLE = """<style>
.srl{font:16px/1.3 system-ui,sans-serif;overflow-wrap:anywhere;text-align:left}
.srl-sentence{padding:.6em 0}
.srl-sentence+.srl-sentence{border-top:1px solid #888a}
.srl-frame{display:flex;flex-wrap:wrap;align-items:baseline;column-gap:1em}
.srl-frame+.srl-frame{margin-top:.5em;padding-top:.4em;border-top:1px dotted #8885}
.srl-roleset{flex:0 0 8.5em;font:600 .875em/1.6 ui-monospace,monospace}
.srl-row{flex:1 1 22em;min-width:0}
.srl .spans{line-height:1.9}
.srl-side{font-size:.75em;opacity:.75}
.srl-plain{opacity:.75}
.srl-span{--bar:#c8c8c8;--ink:#000;font-weight:600;border-bottom:4px solid var(--bar)}
.srl-verb{--bar:#666;--ink:#fff}
.srl-first{display:inline-grid;justify-items:start;line-height:1.3;max-width:100%}
.srl-label{grid-row:2;padding:2px 4px;border-radius:0 0 3px 3px;background:var(--bar);
color:var(--ink);font-size:.65em;font-weight:700;line-height:1.2;user-select:none}
.srl-differs{border-bottom-style:dashed;background:#ff44442b}
</style>"""
_PAGE_START = """<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>{title}</title></head>
<body style="max-width:75em;margin:0 auto;padding:.5em 1em">
"""


def render(
    docs: Source | Iterable[Source],
    *,
    gold: Source | Iterable[Source] | None = None,
    page: bool = False,
    jupyter: bool | None = None,
    descriptions: bool = False,
    title: str = "Semantic roles",
) -> str | None:
    """Draw the frames of a Doc, a Span or several, and return the HTML.

    gold: the same texts with reference frames, drawn beside the predicted ones.
    page: make a whole page, with `title`, instead of a fragment.
    jupyter: show the view and return None. By default, a fragment is shown in a notebook.
    descriptions: put each role's description in its label, as well as on hover.
    """
    if page:
        html = "".join(stream_page(docs, gold=gold, descriptions=descriptions, title=title))
    else:
        html = "".join(_fragment(docs, gold, descriptions))
    if jupyter or (jupyter is None and not page and is_in_jupyter()):
        from IPython.display import HTML, display

        display(HTML(html))
        return None
    return html


def stream_page(
    docs: Source | Iterable[Source],
    *,
    gold: Source | Iterable[Source] | None = None,
    descriptions: bool = False,
    title: str = "Semantic roles",
) -> Iterator[str]:
    """The page of `render(page=True)` in pieces, reading one Doc at a time."""
    yield _PAGE_START.format(title=escape(title))
    yield from _fragment(docs, gold, descriptions)
    yield "</body></html>\n"


def _fragment(
    docs: Source | Iterable[Source], gold: Source | Iterable[Source] | None, descriptions: bool
) -> Iterator[str]:
    # The last two classes keep a notebook's MathJax off dollar signs.
    yield f'{_STYLE}\n<div class="srl tex2jax_ignore mathjax_ignore">\n'
    references = () if gold is None else _each(gold)
    for number, (source, reference) in enumerate(zip_longest(_each(docs), references), 1):
        if source is None or (gold is not None and reference is None):
            raise SrlError("`gold` must have as many Docs as there are to draw")
        if reference is not None and reference.text.rstrip() != source.text.rstrip():
            raise SrlError(f"Doc {number} and its gold Doc have different texts")
        yield from _sentences(source, reference, descriptions)
    yield "</div>\n"


def _each(sources: Source | Iterable[Source]) -> Iterator[Source]:
    for source in [sources] if isinstance(sources, (Doc, Span, str)) else sources:
        if not isinstance(source, (Doc, Span)):
            raise TypeError(f"expected a Doc, a Span or several, but got a {type(source).__name__}")
        yield source


def _sentences(source: Source, gold: Source | None, descriptions: bool) -> Iterator[str]:
    # Frames pair up by character offset, since the two sides may be tokenized differently.
    predicted, expected = _by_offset(source), {} if gold is None else _by_offset(gold)
    offsets = sorted(predicted.keys() | expected.keys())
    done = 0
    for sentence in sentences_of(source):
        until = bisect_left(offsets, sentence.end_char - source[0].idx)
        rows = []
        for offset in offsets[done:until]:
            for frame, reference in zip_longest(
                predicted.get(offset, ()), expected.get(offset, ())
            ):
                if all(side is None or side.is_auxiliary for side in (frame, reference)):
                    continue
                if gold is None:
                    rows.append(_frame(frame, descriptions))
                else:
                    rows.append(_comparison(frame, reference, descriptions))
        done = until
        if not rows and sentence.text.strip():
            rows.append(f'<div class="srl-plain">{escape(sentence.text)}</div>')
        if rows:
            yield f'<div class="srl-sentence">{"".join(rows)}</div>\n'


def _by_offset(source: Source) -> dict[int, list[Frame]]:
    frames: dict[int, list[Frame]] = {}
    for frame in frames_of(source):
        frames.setdefault(frame.predicate.idx - source[0].idx, []).append(frame)
    return frames


def _frame(frame: Frame, descriptions: bool) -> str:
    row = f'<div class="srl-row">{_lines(frame, descriptions)}</div>'
    return f'<div class="srl-frame">{_heading(frame)}{row}</div>'


def _comparison(predicted: Frame | None, gold: Frame | None, descriptions: bool) -> str:
    heading = gold or predicted
    assert heading is not None
    rows = []
    for side, frame, other in (("gold", gold, predicted), ("predicted", predicted, gold)):
        if frame is None:
            caption, lines = f"{side}: no frame", ""
        else:
            agreed = {_identity(other, piece) for piece in other.pieces} if other else set()
            differing = [piece for piece in frame.pieces if _identity(frame, piece) not in agreed]
            caption = side if frame.roleset == heading.roleset else f"{side}: ≠ {frame.roleset}"
            lines = _lines(frame, descriptions, differing, scored=frame is predicted)
        caption = f'<div class="srl-side">{escape(caption)}</div>'
        rows.append(f'<div class="srl-row">{caption}{lines}</div>')
    pair = f'<div class="srl-row srl-frame">{"".join(rows)}</div>'
    return f'<div class="srl-frame">{_heading(heading)}{pair}</div>'


def _identity(frame: Frame, piece: Role) -> tuple[str, int, int]:
    span, origin = frame.doc[piece.start : piece.end], frame.predicate.idx
    return piece.label, span.start_char - origin, span.end_char - origin


def _heading(frame: Frame) -> str:
    meaning, name = escape(frame.description or ""), escape(frame.roleset or frame.predicate_text)
    return f'<div class="srl-roleset" role="heading" aria-level="3" title="{meaning}">{name}</div>'


def _lanes(pieces: list[Role]) -> list[list[Role]]:
    """Pieces in as few lines as keep them apart: one, unless someone's labels overlap."""
    lanes: list[list[Role]] = []
    for piece in pieces:
        free = next((lane for lane in lanes if lane[-1].end <= piece.start), None)
        if free is None:
            lanes.append([piece])
        else:
            free.append(piece)
    return lanes


def _lines(
    frame: Frame, descriptions: bool, differing: Iterable[Role] = (), scored: bool = True
) -> str:
    doc, sentence = frame.doc, frame.sentence
    text, origin = sentence.text, sentence.start_char
    opening = "" if sentence[0].is_sent_start else "… "
    closing = "" if sentence.end == len(doc) or doc[sentence.end].is_sent_start else " …"
    html = []
    for lane in _lanes(frame.pieces):
        html.append(f'<div class="spans">{opening}')
        done = 0
        for piece in lane:
            span = doc[piece.start : piece.end]
            html.append(escape(text[done : span.start_char - origin]))
            html.append(_mark(frame, piece, descriptions, piece in differing, scored))
            done = span.end_char - origin
        html.append(f"{escape(text[done:])}{closing}</div>")
    return "".join(html)


def _mark(frame: Frame, piece: Role, descriptions: bool, differs: bool, scored: bool) -> str:
    role, label = base_label(piece.label), piece.label
    if role == "V":
        hover = ": ".join(filter(None, (frame.roleset, frame.description)))
    else:
        description = describe_role(frame.roleset, label)
        verbnet = verbnet_role(frame.roleset, label)
        hover = f"{label}: {description}"
        hover += f"\nVerbNet: {verbnet}" if verbnet else ""
        hover += f"\nconfidence: {piece.score:.2f}" if scored else ""
        label += f" · {description}" if descriptions and description != label else ""
    classes = "srl-span" + " srl-verb" * (role == "V") + " srl-differs" * differs
    colour = f' style="--bar:{COLOURS[role]}"' if role in COLOURS else ""
    # The label shares a box with the opening words, so labels can't collide. Words about as wide
    # as the label leave no gap before the rest, which wraps freely.
    text = frame.doc[piece.start : piece.end].text
    label = "≠ " * differs + label
    cut = (text + " ").find(" ", min(len(label) + 1, len(text)))
    return (
        f'<span class="{classes}"{colour} title="{escape(hover)}"><span class="srl-first">'
        f'<span class="srl-label">{escape(label)}</span>{escape(text[:cut])}</span>'
        f"{escape(text[cut:])}</span>"
    )
