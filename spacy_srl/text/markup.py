"""Hiding Markdown's marks, and the HTML that comes with them, without moving any character."""

from __future__ import annotations

import html
import re
from typing import NamedTuple

from .normalize import INVISIBLE

# Stands in for each character of a mark. Like every invisible character, it reaches no model.
HIDDEN = "\0"
# White space at which a sentence must end.
BREAK = "\u2029"
# Stands in for a piece of inline code. To the splitter, a digit says least about its neighbours.
_CODE = "0"

_OTHER_LINE_END = re.compile("[\r\v\f\x85\u2028]")
_ANY_MARK = re.compile(r"[`*_~<>\[|#\\&=]|---")
# A backtick also opens a quotation in `old-fashioned' text, which the closer's edges rule out.
_CODE_SPAN = re.compile(
    r"(?<![`\\])(`{1,3})(?!`)( ?)([^\s`].{0,300}?)(?<!\s)\2(?<!`)\1(?!`|\w\w\w)", re.S
)
_QUOTE_MARKS = re.compile(r"^[ \t\0]*(?:>[ \t]?)+", re.MULTILINE)
_RULER = re.compile(r"^[ \t]*(?:[-=*_~#+|:`][ \t]*){3,}$", re.MULTILINE)
_HEADING = re.compile(r"(?<![^\n\u2029])([ \t\0]*#{1,6}[ \t])(.*\n?)")
_TABLE_RULER = re.compile(r"^(?=.*\|)(?=.*-)[ \t:|-]+$", re.MULTILINE)
_LINE = re.compile(r".+\n?")
_CELL_EDGE = re.compile(r"(?<!\\)\|")
_TARGET = r"(?:\((?:[^()\s]|\([^()\s]*\)){0,2000}(?: +\"[^\"\n]*\")?\)|\[(?!\d+\])[^\[\]\n]*\])"
_LINK = re.compile(rf"\[([^\[\]]*)\](?:{_TARGET}|(?<=\D\])\[\d+\])")
_ATTRIBUTES = r"(?:\s[^<>]*)?/?>"
_BLOCK_TAG = re.compile(
    rf"</?(?:p|div|h[1-6]|[uod]l|li|d[td]|table|t[rdh]|thead|tbody|[bh]r|blockquote|details"
    rf"|summary|center|pre){_ATTRIBUTES}"
)
_UNREAD = re.compile(
    rf"!\[[^\[\]]*\]{_TARGET}"  # an image
    r"|\[\^\w+\]:?|\[![A-Z]+\]"  # a footnote's mark, or an alert's
    r"|<!--[^<>]*-->"
    rf"|</?(?:[abisu]|abbr|font|ins|del|mark|em|strong|code|kbd|tt|span|su[bp]"
    rf"|img|picture|source|small){_ATTRIBUTES}"
)
_LINK_DEFINITION = re.compile(r"^ *\[[^\[\]\n]+\]: +\S+(?: +[\"'(].*)? *$", re.MULTILINE)
_EMPHASIS = re.compile(
    r"(?=[*_~\\])(?:(?<![\w*\\])(?:[*_]{1,3}|~~)(?=[^\s*_~])"
    r"|(?<=[^\s*_~\\])(?:[*_]{1,3}|~~)(?![\w*~])"
    r"|\\(?=[*_`#|\[\]<>()\n]))"  # An escape.
)
_ENTITY = re.compile(r"&(?:[a-z]{2,8}|#\d{2,5});")


class Unmarked(NamedTuple):
    """A text of the same length, whose lines end in line feeds, and where its inline code was."""

    text: str
    code: list[tuple[int, int]]


def hide_marks(text: str) -> Unmarked:
    """Put HIDDEN in place of marks, and BREAK around headings and table cells.

    >>> hide_marks("See **the [guide](a.md)**.").text.replace(HIDDEN, "")
    'See the guide.'
    """
    if not text.isprintable():
        text = _OTHER_LINE_END.sub("\n", INVISIBLE.sub(HIDDEN, text).replace("\r\n", " \n"))
    code: list[tuple[int, int]] = []
    if not _ANY_MARK.search(text):
        return Unmarked(text, code)

    def hide_code(span: re.Match[str]) -> str:
        code.append(span.span(3))
        return (HIDDEN * (span.start(3) - span.start()) + _CODE).ljust(len(span[0]), HIDDEN)

    # Each step is skipped without its character, which saves most of the time.
    if "`" in text:
        text = _CODE_SPAN.sub(hide_code, text)
    if ">" in text:
        text = _QUOTE_MARKS.sub(lambda marks: " " * len(marks[0]), text)
    if "[" in text or "<" in text:
        text = _BLOCK_TAG.sub(_breaks, _LINK_DEFINITION.sub(_breaks, text))
        text = _LINK.sub(_link_text, _UNREAD.sub(_hidden, text))
    is_table = "|" in text and bool(_TABLE_RULER.search(text))
    text = _RULER.sub(_breaks, text)
    if "|" in text:
        text = _LINE.sub(lambda line: _cells(line[0], is_table), text)
    if "#" in text:
        text = _HEADING.sub(_heading, text)
    if "&" in text:
        text = _ENTITY.sub(lambda name: html.unescape(name[0]).ljust(len(name[0]), HIDDEN), text)
    # Code inside an image or a tag has been hidden since.
    code = [(start, end) for start, end in code if text[start] == _CODE]
    return Unmarked(_EMPHASIS.sub(_hidden, text), code)


def _hidden(mark: re.Match[str]) -> str:
    return HIDDEN * len(mark[0])


def _breaks(mark: re.Match[str]) -> str:
    return BREAK * len(mark[0])


def _link_text(link: re.Match[str]) -> str:
    return (HIDDEN + link[1]).ljust(len(link[0]), HIDDEN)


def _cells(line: str, is_table: bool) -> str:
    is_row = is_table or line.lstrip().startswith("|")
    if not is_row or "|" not in line:
        return line
    return _CELL_EDGE.sub(BREAK, line).replace("\n", BREAK)


def _heading(heading: re.Match[str]) -> str:
    marks, title = heading.groups()
    return BREAK * len(marks) + title.rstrip("# \n").ljust(len(title), BREAK)
