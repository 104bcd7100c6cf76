"""Frames as text for people, and users' text made harmless to a terminal."""

from __future__ import annotations

import re
from itertools import pairwise
from typing import TYPE_CHECKING

from ..labels import base_label

if TYPE_CHECKING:
    from ..export import DocExport

# Control characters but tab and line feed, line separators, and marks that reorder text.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_BOLD, _DIM = "1", "2"
# ANSI codes for the colours of the HTML view.
_COLOURS = {"ARG0": "34", "ARG1": "31", "ARG2": "32", "ARG3": "35", "ARG4": "35"}
_MODIFIER_COLOUR = "33"


def neutralized(text: str) -> str:
    r"""`text` with each control character spelled out, as JSON would: `\u001b`."""
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def one_line(text: str) -> str:
    """`text` without line breaks or control characters."""
    return text if text.isprintable() else neutralized(" ".join(text.split()))


def terminal_view(export: DocExport, heading: bool, colour: bool, brief: bool) -> str:
    """Each sentence, and under it its frames, bar auxiliaries, one argument a line.

    A `brief` view leaves out the sentences that have no frame to show.
    """

    def paint(text: str, code: str) -> str:
        return f"\x1b[{code}m{text}\x1b[0m" if colour else text

    data = export.data
    sentences = [[one_line(data.text(*edges).strip())] for edges in pairwise(data.edges)]
    for frame in export.selected():
        if frame.is_auxiliary:
            continue
        lines = sentences[data.sentence_index(frame.proposition.predicate)]
        lines.append(
            f"  {paint(one_line(frame.predicate_text), _BOLD)} ({one_line(frame.roleset)})"
        )
        for argument in frame.whole_arguments:
            label = argument.label.ljust(10)
            if colour:
                label = paint(label, _COLOURS.get(base_label(argument.label), _MODIFIER_COLOUR))
            lines.append(f"    {label} {one_line(data.argument_text(argument))}")
    if brief and not (sentences := [lines for lines in sentences if len(lines) > 1]):
        return ""
    title = paint(f"# {one_line(str(export.name))}", _DIM) + "\n" if heading else ""
    return title + "".join("\n".join(lines) + "\n\n" for lines in sentences if lines[0])
