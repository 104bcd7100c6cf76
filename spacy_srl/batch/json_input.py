"""The items of a JSON array, one at a time, so that the file may have any size."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import TextIO

from ..errors import Malformed
from .messages import MAX_RECORD_CHARACTERS

# An array, or an object that is spread over several lines.
JSON_START = re.compile(rb"\s*(\[|\{[ \t]*[\r\n])")

_SPACE = re.compile(r"[\s\ufeff]*")
_SPACE_OR_COMMA = re.compile(r"[\s,]*")
_find_value = json.JSONDecoder().raw_decode


def json_items(file: TextIO) -> Iterator[tuple[int, str | Malformed]]:
    """The line and the source of each array's item and each value outside an array.

    A fault ends the items, since nothing shows where the next one starts.
    """
    buffer, position, line = "", 0, 1
    in_array = False
    while True:
        if len(buffer) - position <= MAX_RECORD_CHARACTERS:
            if more := file.read(2 * MAX_RECORD_CHARACTERS):
                buffer, position = buffer[position:] + more, 0
            elif position == len(buffer):
                break
        gap = (_SPACE_OR_COMMA if in_array else _SPACE).match(buffer, position)
        if gap and gap[0]:
            end = gap.end()
        elif buffer[position] == ("]" if in_array else "["):
            in_array, end = not in_array, position + 1
        else:
            try:
                _, end = _find_value(buffer, position)
            except (ValueError, RecursionError) as error:
                line += buffer.count("\n", position, getattr(error, "pos", position))
                cause = f"not JSON ({getattr(error, 'msg', 'too deep or too long')})"
                limit = f"an item of over {MAX_RECORD_CHARACTERS:,} characters"
                yield line, Malformed(f"{cause}, or {limit}; the rest of the file is not read")
                return
            yield line, buffer[position:end]
        line += buffer.count("\n", position, end)
        position = end
    if in_array:
        yield line, Malformed("the array is not closed: the file may be cut short")
