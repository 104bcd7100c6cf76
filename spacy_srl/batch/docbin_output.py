"""One DocBin from many parcels' Docs, in flat memory.

`DocBin.to_bytes` needs every Doc at once. Its documented format is a compressed msgpack map whose
values are all byte strings or lists, so each parcel's share of them can simply be appended.
"""

from __future__ import annotations

import struct
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from tempfile import TemporaryFile
from typing import TYPE_CHECKING, NamedTuple

from ..errors import SrlError

if TYPE_CHECKING:
    from spacy.tokens import Doc

_BYTE_STRINGS = ("tokens", "spaces", "lengths")
_LISTS = ("strings", "cats", "flags", "span_groups", "user_data")
# msgpack's header for a byte string or a list: a mark, and a length of 32 bits.
_HEADER = struct.Struct(">BI")
_BYTE_STRING_MARK, _LIST_MARK = 0xC6, 0xDD
_MAX_LENGTH = 2**32 - 1
_FASTEST_COMPRESSION = 1
_BLOCK_BYTES = 1 << 20


class Share(NamedTuple):
    """A parcel's share of one of the map's values: so many bytes, or so many packed items."""

    length: int
    content: bytes


def docbin_shares(docs: Sequence[Doc]) -> dict[str, Share]:
    """What `docs` add to each of a DocBin's values."""
    import numpy as np
    from spacy.tokens import DocBin
    from srsly.msgpack import Packer

    # DocBin would make a packer for each Doc's user data, which takes longer than all else here.
    pack = Packer(use_bin_type=True).pack
    docbin = DocBin(docs=docs)
    lists = {name: getattr(docbin, name) for name in _LISTS}
    lists["strings"] = sorted(docbin.strings)
    lists["user_data"] = [pack(doc.user_data) for doc in docs]
    lengths = np.array([len(doc) for doc in docs], np.int32)
    shares = {}
    for name, arrays in zip(_BYTE_STRINGS, (docbin.tokens, docbin.spaces, [lengths]), strict=True):
        content = b"".join(array.tobytes() for array in arrays)
        shares[name] = Share(len(content), content)
    for name, items in lists.items():
        shares[name] = Share(len(items), b"".join(map(pack, items)))
    return shares


def joined_docbin(parcels: Iterable[dict[str, Share]]) -> Iterator[bytes]:
    """The bytes of the DocBin with all the parcels' Docs."""
    compressor = zlib.compressobj(_FASTEST_COMPRESSION)
    yield from map(compressor.compress, _packed_map(parcels))
    yield compressor.flush()


def _packed_map(parcels: Iterable[dict[str, Share]]) -> Iterator[bytes]:
    from spacy.tokens import DocBin
    from srsly.msgpack import Packer

    with ExitStack() as stack:
        spools = {name: stack.enter_context(TemporaryFile()) for name in _BYTE_STRINGS + _LISTS}
        lengths: Counter[str] = Counter()
        for shares in parcels:
            for name, share in shares.items():
                spools[name].write(share.content)
                lengths[name] += share.length
            if max(lengths.values()) > _MAX_LENGTH:
                raise SrlError("too many tokens for one DocBin: name a folder with --output")
        packer, empty = Packer(use_bin_type=True), DocBin()
        settings = {"version": empty.version, "attrs": empty.attrs}
        yield packer.pack_map_header(len(settings) + len(spools))
        yield from (packer.pack(name) + packer.pack(value) for name, value in settings.items())
        for name, spool in spools.items():
            mark = _LIST_MARK if name in _LISTS else _BYTE_STRING_MARK
            yield packer.pack(name) + _HEADER.pack(mark, lengths[name])
            spool.seek(0)
            yield from iter(partial(spool.read, _BLOCK_BYTES), b"")
