"""The colour of each role."""

from __future__ import annotations

from ..labels import base_label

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


def colour_attributes(classes: str, label: str) -> str:
    """The `class` and `style` of an element that is drawn in a label's colour."""
    role = base_label(label)
    if role == "V":
        return f'class="{classes} srl-verb"'
    style = f' style="--bar:{COLOURS[role]}"' if role in COLOURS else ""
    return f'class="{classes}"{style}'
