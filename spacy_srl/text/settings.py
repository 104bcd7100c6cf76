"""What a user can say about a text's layout."""

from __future__ import annotations

from dataclasses import dataclass

from ..errors import SrlError

LINE_BREAKS = ("auto", "split", "ignore")


@dataclass(frozen=True)
class TextSettings:
    """How to read a text.

    Args:
        line_breaks: "split" makes every line one sentence, "ignore" reads a line break as a
            space, and "auto" decides at each one.
        markdown: The text is known to be Markdown, so indented blocks are code too.
    """

    line_breaks: str = "auto"
    markdown: bool = False

    def __post_init__(self) -> None:
        if self.line_breaks not in LINE_BREAKS:
            raise SrlError(
                f"line_breaks is {self.line_breaks!r}; choose from {', '.join(LINE_BREAKS)}"
            )


DEFAULT_SETTINGS = TextSettings()
