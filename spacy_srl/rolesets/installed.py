"""The folder of PropBank's frame files: where it is, filling it, and finding a roleset in it."""

from __future__ import annotations

import json
import os
import re
import sys
import warnings
from collections.abc import Iterable
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import InputError, SrlError
from ..util.files import replacing
from ..util.ownership import FRAMES_INDEX

if TYPE_CHECKING:
    from ..corpus.frame_files import Roleset

SETTING = "SPACY_SRL_FRAMES"
_ROLESET_ID = re.compile(rb"""<roleset\b[^>]*?\bid\s*=\s*["']\s*([^"'\s]+)""")
_PLAIN_NAME = re.compile(r"\w[\w.+'-]{0,200}")
# The published files are under 30 MB.
_MAX_UNPACKED_BYTES = 500_000_000


def frame_folder() -> Path:
    """The folder that `SPACY_SRL_FRAMES` names, or else the one in the user's data folder."""
    return _current().path


def use_frame_files(folder: Path | str) -> None:
    """Take descriptions from `folder`, in this process and in those that it starts."""
    path = Path(folder).expanduser().absolute()
    if not _files_in(path):
        raise InputError(folder, None, "not a folder of frame files (*.xml or frames/*.xml)")
    os.environ[SETTING] = str(path)
    _open.cache_clear()


def find_roleset(roleset: str) -> Roleset | None:
    """A roleset without its examples, or None if there are no frame files or they lack it."""
    return _current().find(roleset)


def install_archive(archive: Path, folder: Path) -> int:
    """Make `folder` hold an archive's frame files and licence, and count their rolesets."""
    from ..corpus.frame_files import is_frame_file
    from ..corpus.sources import read_archive

    with replacing(folder.resolve()) as draft:
        draft.mkdir()
        size = 0
        members = read_archive(archive, lambda name: is_frame_file(name) or name.name == "LICENSE")
        # Only a file's last name is used, so nothing can land outside the folder.
        for name, content in members:
            size += len(content)
            if size > _MAX_UNPACKED_BYTES:
                raise InputError(archive, None, f"unpacks to over {_MAX_UNPACKED_BYTES:,} bytes")
            if _PLAIN_NAME.fullmatch(name.name):
                (draft / name.name).write_bytes(content)
        index = _scan(draft.glob("*.xml"))
        if not index:
            raise InputError(archive, None, "holds no frame files (frames/*.xml)")
        contents = {"files": sorted(os.listdir(draft)), "rolesets": index}
        (draft / FRAMES_INDEX).write_text(json.dumps(contents), encoding="utf-8")
    _open.cache_clear()
    return len(index)


def _read_index(folder: Path) -> Any:
    try:
        return json.loads((folder / FRAMES_INDEX).read_bytes())["rolesets"]
    except (ValueError, LookupError, TypeError):
        raise InputError(
            folder / FRAMES_INDEX, None, "damaged; remove its folder and download again"
        ) from None


def _scan(files: Iterable[Path]) -> dict[str, str]:
    return {
        roleset.decode(errors="replace"): file.name
        for file in sorted(files)
        for roleset in _ROLESET_ID.findall(file.read_bytes())
    }


def _files_in(folder: Path) -> list[Path]:
    # Every pipeline imports this module, and few need the corpus readers.
    from ..corpus.frame_files import find_frame_files

    return find_frame_files(folder)


def _default_folder() -> str:
    if sys.platform == "win32":
        data = os.environ.get("LOCALAPPDATA") or "~/AppData/Local"
    elif sys.platform == "darwin":
        data = "~/Library/Application Support"
    else:
        data = os.environ.get("XDG_DATA_HOME") or "~/.local/share"
    return f"{data}/spacy_srl/propbank-frames"


class _FrameFolder:
    """Reads a file when one of its rolesets is first asked for."""

    def __init__(self, path: str, is_setting: bool) -> None:
        self.path = Path(os.path.expanduser(path)).absolute()
        self._is_setting = is_setting
        self._found: dict[str, Roleset | None] = {}
        self._is_there = False
        self._read = cache(self._parse)

    def find(self, roleset: str) -> Roleset | None:
        # A missing default folder is looked for each time: a notebook may outlive the download.
        self._is_there = self._is_there or self._is_setting or os.path.isdir(self.path)
        if self._is_there and roleset not in self._found:
            # Most files are named after the lemma, but `like.01` is in `liken.xml`.
            likely = re.split(r"[._]", roleset)[0] + ".xml"
            name = likely if roleset in self._read(likely) else self._index.get(roleset, "")
            self._found[roleset] = self._read(name).get(roleset)
        return self._found.get(roleset)

    @cached_property
    def _files(self) -> Path | None:
        try:
            files = next((file.parent for file in _files_in(self.path)), None)
        except OSError:
            files = None
        if files is None:
            _warn(f"{self.path} holds no frame files")
        return files

    @cached_property
    def _index(self) -> dict[str, str]:
        if self._files is None:
            return {}
        try:
            if (self._files / FRAMES_INDEX).exists():
                return _read_index(self._files)
            return _scan(_files_in(self._files))
        except (OSError, SrlError) as error:
            _warn(f"can't list the rolesets in {self._files} ({error})")
            return {}

    def _parse(self, name: str) -> dict[str, Roleset]:
        from ..corpus.frame_files import parse_frame_file

        if not (self._files and _PLAIN_NAME.fullmatch(name) and os.path.isfile(self._files / name)):
            return {}
        try:
            rolesets = parse_frame_file(self._files / name)
        except (OSError, SrlError) as error:
            _warn(str(error))
            return {}
        return {roleset.id: roleset._replace(examples=()) for roleset in rolesets}


def _warn(cause: str) -> None:
    warnings.warn(f"{cause}; using generic role names", stacklevel=2)


_open = cache(_FrameFolder)


def _current() -> _FrameFolder:
    setting = os.environ.get(SETTING)
    return _open(setting or _default_folder(), bool(setting))
