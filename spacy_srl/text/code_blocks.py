"""Which lines are code, or something else that is not meant to be read."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from copy import copy
from itertools import islice, tee

# A block that stays open for longer was never one, except for a fence in known Markdown.
MAX_BLOCK_LINES = 500

_ITEM = r"(?:[-*+]|\d{1,9}[.)]) {1,4}"
_LIST_ITEM = re.compile(rf" *{_ITEM}")
_OPENER = re.compile(
    rf"""[ \t>\ufeff]*(?:{_ITEM.replace(" ", "[ ]")})?
    (?:(?P<fence>`{{3,}}(?!.*`)|~{{3,}})[ ]*(?P<language>\w)?
      |<(?P<element>pre|script|style)\b(?!.*</(?P=element)>)
      |(?P<comment><!--)(?!.*-->))""",
    re.VERBOSE,
)
_FRONT_MATTER = re.compile(r"\ufeff?---\s*$")
_CODE_INDENT = 4


def mark_code(lines: Iterable[str], markdown: bool) -> Iterator[tuple[str, bool]]:
    """Each line, and whether it belongs to a block of code.

    Fenced blocks, HTML's `pre`, `script` and `style` and its comments always count. Indented
    blocks and front matter count only in `markdown`, since plain text is often indented.
    """
    (stream,) = tee(lines, 1)
    closer = None
    indentation = _Indentation()
    for number, line in enumerate(stream):
        if closer:
            yield line, True
            closer = None if closer.match(line) else closer
        elif markdown and indentation.is_code(line):
            yield line, True
        else:
            if markdown and not number and _FRONT_MATTER.match(line):
                closer = _if_found(_FRONT_MATTER, stream)
            elif opener := _OPENER.match(line):
                closer = _closer(opener, stream, markdown)
            yield line, closer is not None


def _closer(opener: re.Match[str], lines: Iterator[str], markdown: bool) -> re.Pattern[str] | None:
    fence = opener["fence"]
    if not fence:
        closing = "-->" if opener["comment"] else f"</{opener['element']}>"
        return _if_found(re.compile(f".*{closing}"), lines)
    closer = re.compile(rf"[ \t>]*{fence[0]}{{{len(fence)},}}\s*$")
    if markdown:
        return closer
    # In plain text, such lines also underline headings and divide sections.
    is_ruler = not opener["language"] and fence not in ("```", "````")
    return None if is_ruler else _if_found(closer, lines)


def _if_found(closer: re.Pattern[str], lines: Iterator[str]) -> re.Pattern[str] | None:
    ahead = islice(copy(lines), MAX_BLOCK_LINES)
    return closer if any(map(closer.match, ahead)) else None


class _Indentation:
    """Follows Markdown's nested lists, inside which code is indented further."""

    def __init__(self) -> None:
        self._margins = [0]
        self._in_paragraph = False

    def is_code(self, line: str) -> bool:
        line = line.expandtabs(_CODE_INDENT)
        text = line.lstrip()
        if not text:
            self._in_paragraph = False
            return False
        indent, item = len(line) - len(text), _LIST_ITEM.match(line)
        while indent < self._margins[-1] and (item or not self._in_paragraph):
            self._margins.pop()
        if indent >= self._margins[-1] + _CODE_INDENT:
            return not self._in_paragraph
        if item:
            self._margins.append(item.end())
        self._in_paragraph = not (text.startswith(("#", "```", "~~~")) or _is_ruler(text))
        return False


def _is_ruler(text: str) -> bool:
    return not text.strip("-=*_ \r\n")
