"""Which files in a folder spacy_srl wrote, and so may delete when it writes the folder again."""

from __future__ import annotations

import filecmp
import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from zlib import crc32

# Holds the checksums of those files of a folder that no index of its own lists.
RECEIPT = ".spacy-srl-files.json"
MODEL_INDEX = "model.json"
# It also saves a scan of every frame file. A new layout gets a new name.
FRAMES_INDEX = "spacy-srl-index-1.json"
# What `nlp.to_disk` writes for a blank pipeline.
_PIPELINE_FILES = (
    *("config.cfg", "meta.json", "tokenizer", "vocab/strings.json", "vocab/lookups.bin"),
    *("vocab/key2row", "vocab/vectors", "vocab/vectors.cfg"),
)
_STOCK_PIPELINE = "en_core_web_sm"
_FILE_MANAGER_LITTER = (".DS_Store", "Thumbs.db")
_BLOCK_BYTES = 1 << 20


def foreign_files(folder: Path) -> list[str]:
    """The files and links in and below `folder` that are someone else's, by relative name."""
    ours = {RECEIPT, *_model_files(folder), *_pipeline_files(folder), *_frame_files(folder)}
    receipt = _read_index(folder / RECEIPT)
    return sorted(
        name
        for name, path in _contents(folder)
        if path.is_symlink()
        or not (name in ours or (name in receipt and receipt[name] == _checksum(path)))
    )


def claim(folder: Path) -> None:
    """Mark all that a newly written folder holds as ours, for as long as it stays unchanged."""
    if receipt := {name: _checksum(folder / name) for name in foreign_files(folder)}:
        (folder / RECEIPT).write_text(json.dumps(receipt, indent=0), encoding="utf-8")


def _contents(folder: Path) -> Iterator[tuple[str, Path]]:
    for path in folder.rglob("*"):
        if (path.is_symlink() or not path.is_dir()) and path.name not in _FILE_MANAGER_LITTER:
            yield path.relative_to(folder).as_posix(), path


def _model_files(folder: Path) -> list[str]:
    index = _read_index(folder / MODEL_INDEX)
    is_ours = {"format", "recipe"} <= index.keys() and isinstance(index.get("checksums"), dict)
    return [MODEL_INDEX, *index["checksums"]] if is_ours else []


def _pipeline_files(folder: Path) -> Iterator[str]:
    """Those of a pipeline as `train` writes it: no word vectors, and no component but ours."""
    meta = _read_index(folder / "meta.json")
    if "spacy_version" not in meta or meta.get("vectors", {}).get("keys"):
        return
    for component in meta.get("components", ()):
        if files := _model_files(folder / component):
            yield from _PIPELINE_FILES
            yield from (f"{component}/{name}" for name in files)
    # spaCy notes here what a config copied from another pipeline, as the papers' recipes do.
    for component in meta.get("_sourced_vectors_hashes", ()):
        yield from _stock_copies(folder, component)


def _stock_copies(folder: Path, component: str) -> Iterator[str]:
    from spacy.util import get_package_path, is_package

    if is_package(_STOCK_PIPELINE):
        for original in get_package_path(_STOCK_PIPELINE).glob(f"*/{component}/*"):
            name = f"{component}/{original.name}"
            if os.path.isfile(folder / name) and filecmp.cmp(folder / name, original, False):
                yield name


def _frame_files(folder: Path) -> list[str]:
    index = _read_index(folder / FRAMES_INDEX)
    return [FRAMES_INDEX, *index["files"]] if "files" in index else []


def _read_index(path: Path) -> dict[str, Any]:
    """A missing or damaged index vouches for nothing."""
    try:
        index = json.loads(path.read_bytes())
    except (OSError, ValueError, RecursionError):
        return {}
    return index if isinstance(index, dict) else {}


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(_BLOCK_BYTES):
            checksum = crc32(block, checksum)
    return checksum
