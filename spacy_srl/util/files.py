"""Writing files and folders so that nothing is lost, whenever the writer is stopped."""

from __future__ import annotations

import ctypes
import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

from ..errors import SrlError
from .ownership import claim, foreign_files

_SCRATCH_PREFIX = ".partial-"
# Inside a scratch folder: the lock that its writer holds, and the folder for the draft.
_LOCK, _DRAFTS = "lock", "drafts"
# Linux's constants for renameat2.
_AT_FDCWD, _RENAME_EXCHANGE = -100, 2


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft path, and on success put the file or folder written there in place of `path`.

    At every instant `path` holds the whole of the old content or of the new. Links are followed
    and permissions kept. A target that `check_replaceable` refuses is refused on entry.
    """
    if _is_stream(path):
        yield path
        return
    check_replaceable(path)
    target = Path(os.path.realpath(path))
    target.parent.mkdir(parents=True, exist_ok=True)
    with _scratch_folder(target.parent) as scratch:
        # Writers tell the format by the name.
        draft = scratch / os.path.basename(os.path.abspath(path))
        yield draft
        # Someone may have put a file there in the meantime.
        check_replaceable(path, is_folder=draft.is_dir())
        if draft.is_dir():
            claim(draft)
        for written in (draft, *draft.rglob("*")):
            _flush(written)
            _copy_permissions(target / written.relative_to(draft), written)
        if target.is_dir():
            _replace_folder(target, draft)
        else:
            draft.replace(target)


def check_replaceable(
    path: Path, *, is_folder: bool | None = None, inputs: Iterable[Path] = ()
) -> None:
    """Refuse an output that can't be written, or whose writing would destroy someone's files.

    A named file may be overwritten. A folder may hold nothing but what spacy_srl wrote.

    Args:
        is_folder: Whether a folder or a file will be written, if that is known.
        inputs: What the work reads, which the output must neither be nor hold.
    """
    if _is_stream(path) and not is_folder:
        return
    target = Path(os.path.realpath(path))
    parent = next(folder for folder in (*target.parents, target) if folder.exists())
    if not parent.is_dir():
        raise SrlError(f"can't write {path}: {parent} is not a folder")
    if not all(os.access(place, os.W_OK) for place in (parent, target) if place.exists()):
        raise SrlError(f"can't write {path}: it or its folder is read-only")
    if not target.exists():
        return
    for source in filter(os.path.exists, inputs):
        if source.samefile(target) or source.resolve().is_relative_to(target):
            raise SrlError(f"the output {path} is an input, or holds one: name another")
    if is_folder is not None and is_folder != target.is_dir():
        found, wanted = ("file", "folder") if is_folder else ("folder", "file")
        raise SrlError(f"{path} is a {found}: name a {wanted}")
    if os.path.ismount(target):
        raise SrlError(f"{path} is a mount point, which can't be replaced: name a path inside it")
    if target.is_dir() and (foreign := foreign_files(target)):
        raise SrlError(
            f"{path} holds other files than spacy_srl wrote, such as {foreign[0]!r}: "
            "name another folder"
        )


def remove_leftovers(folder: Path) -> None:
    """Delete the drafts that killed writers have left in `folder`."""
    from filelock import FileLock

    # The drafts' folder is made under the lock, so one whose lock is free has no writer.
    for drafts in list(folder.glob(f"{_SCRATCH_PREFIX}*/{_DRAFTS}")):
        with suppress(OSError):
            with FileLock(drafts.parent / _LOCK, timeout=0):
                shutil.rmtree(drafts, ignore_errors=True)
            shutil.rmtree(drafts.parent)


def _is_stream(path: Path) -> bool:
    """A device or a pipe, such as /dev/null, is written to and not replaced."""
    return path.exists() and not path.is_file() and not path.is_dir()


@contextmanager
def _scratch_folder(parent: Path) -> Iterator[Path]:
    # Most programs that import this module write nothing.
    from filelock import FileLock

    remove_leftovers(parent)
    # Named before it is made, and removed twice, since Ctrl-C may come in the middle of either.
    scratch = parent / f"{_SCRATCH_PREFIX}{uuid4().hex}"
    try:
        scratch.mkdir(mode=0o700)
        with FileLock(scratch / _LOCK):
            (scratch / _DRAFTS).mkdir()
            yield scratch / _DRAFTS
    finally:
        try:
            shutil.rmtree(scratch, ignore_errors=True)
        finally:
            shutil.rmtree(scratch, ignore_errors=True)


def _flush(path: Path) -> None:
    """Without this, a power cut could keep the renaming and lose the content."""
    if path.is_file():
        with path.open("ab") as file:
            os.fsync(file.fileno())


def _copy_permissions(old: Path, new: Path) -> None:
    if old.exists() and old.is_dir() == new.is_dir():
        if sys.platform != "win32":
            status = old.stat()
            # Anyone may keep a group that they are in, but only root another owner.
            with suppress(OSError):
                os.chown(new, -1, status.st_gid)
                os.chown(new, status.st_uid, -1)
        # Some file systems have no permissions.
        with suppress(PermissionError):
            shutil.copymode(old, new)


def _replace_folder(target: Path, draft: Path) -> None:
    is_working_folder = target.samefile(os.curdir)
    _exchange(target, draft)
    if is_working_folder:
        # The user's shell is still in the old folder, so that is refilled and put back.
        for old in draft.iterdir():
            old.replace(draft.with_name(f"{draft.name}-{old.name}"))
        shutil.copytree(target, draft, dirs_exist_ok=True)
        _exchange(target, draft)


def _exchange(target: Path, draft: Path) -> None:
    """Swap two folders: in one step on Linux, and elsewhere by way of a visible name."""
    swap = getattr(ctypes.CDLL(None), "renameat2", None) if sys.platform == "linux" else None
    if swap and swap(_AT_FDCWD, bytes(target), _AT_FDCWD, bytes(draft), _RENAME_EXCHANGE) == 0:
        return
    # Outside the scratch folder, so that a kill between the steps leaves it to be found.
    aside = target.with_name(f"{target.name}.old-{os.getpid()}")
    try:
        target.rename(aside)
        draft.rename(target)
    finally:
        if aside.exists():
            aside.rename(draft if target.exists() else target)
