"""The work on one parcel, which is the same in this process, in another, or on Dask."""

from __future__ import annotations

import hashlib
import threading
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from functools import lru_cache
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import ModelError, SrlError
from ..rolesets.installed import frame_folder
from ..util.bundled import BUNDLED
from ..util.collector import collector_paused
from .messages import InputRecord, Parcel, Result, StoredDoc
from .writers import Found, OutputStyle, formatted

if TYPE_CHECKING:
    from spacy.tokens import Doc

# spaCy keeps every word that it has seen. Past this many, a parcel's new ones are forgotten.
_MAX_VOCABULARY = 15_000
# A pipeline serves one parcel at a time, and a Dask worker may have several threads.
_LOCK = threading.Lock()
# What one odd record can raise in spaCy or in msgpack.
_RECORD_FAULTS = (ValueError, LookupError, OverflowError)
_BLOCK_BYTES = 1 << 20


@dataclass(frozen=True)
class Job:
    """What a worker needs to know. With `versions`, it must have the very same ones."""

    model: Path | None
    style: OutputStyle
    versions: tuple[tuple[str, str], ...] = ()
    line_breaks: str | None = None


class RecordLabeler:
    """A loaded pipeline that labels records. `line_breaks` overrides its component's."""

    def __init__(self, model: Path | None, line_breaks: str | None = None) -> None:
        from ..pipeline.loading import labeler_of, load_pipeline

        self.nlp = load_pipeline(model)
        self.component = labeler_of(self.nlp)
        if line_breaks:
            self.component.settings = replace(self.component.settings, line_breaks=line_breaks)
        # The component runs last and by itself, since most formats need no frames on the Doc.
        self.nlp.disable_pipe(self.component.name)

    def docs(self, records: Sequence[InputRecord]) -> list[Doc]:
        """A text goes through the pipeline's other components, and a stored Doc stays as it is."""
        made = iter(
            self.nlp.pipe(self._tokenized(r) for r in records if isinstance(r.content, str))
        )
        return [next(made) if isinstance(r.content, str) else self._doc(r.content) for r in records]

    def _tokenized(self, record: InputRecord) -> Doc:
        from ..doc.marks import split_at_marks

        doc = self.nlp.make_doc(str(record.content))
        if record.is_markdown:
            split_at_marks(doc)
        return doc

    def _doc(self, stored: StoredDoc) -> Doc:
        from spacy.tokens import Doc

        doc = Doc(self.nlp.vocab).from_dict(stored.annotation)
        doc.user_data.update(stored.user_data)
        return doc

    def memory_zone(self) -> AbstractContextManager[Any]:
        """Docs that are made inside it must not be used afterwards."""
        # Not from the start, because the tokenizer caches nothing inside a zone.
        return self.nlp.memory_zone() if len(self.nlp.vocab) > _MAX_VOCABULARY else nullcontext()

    def label(self, records: Sequence[InputRecord], job: Job) -> tuple[Any, int]:
        """The records in the job's format, and their number of tokens."""
        with self.memory_zone():
            docs = self.docs(records)
            with collector_paused():
                found = list(map(Found, records, docs, self.component.predict(docs)))
                return formatted(found, job.style), sum(map(len, docs))


def label_parcel(job: Job, parcel: Parcel) -> Result:
    """A record that can't be labeled becomes a fault, and costs no other."""
    with _LOCK:
        labeler = _labeler(job.model, job.versions, job.line_breaks)
        records, faults = parcel.records, list(parcel.faults)
        try:
            content, words = labeler.label(records, job)
        except ModelError:
            raise
        except _RECORD_FAULTS:
            records = [record for record in records if _works(labeler, record, job, faults)]
            content, words = labeler.label(records, job)
        return Result(content, len(records), words, faults)


def _works(labeler: RecordLabeler, record: InputRecord, job: Job, faults: list[str]) -> bool:
    try:
        labeler.label([record], job)
    except _RECORD_FAULTS as error:
        faults.append(str(record.fault(f"can't be labeled: {error}")))
        return False
    return True


@lru_cache(maxsize=1)
def _labeler(
    model: Path | None, wanted: tuple[tuple[str, str], ...], line_breaks: str | None
) -> RecordLabeler:
    for name, ours in set(wanted) - set(versions(model) if wanted else ()):
        raise SrlError(f"a worker has another {name} than this machine, which has {ours}")
    return RecordLabeler(model, line_breaks)


def versions(model: Path | None) -> tuple[tuple[str, str], ...]:
    """Everything beside the input and the options that the output depends on."""

    folder = model or BUNDLED
    if not folder.is_dir():
        raise ModelError(f"the model {folder} is missing: there is no such folder")
    files = sorted(file for file in folder.rglob("[!.]*") if file.is_file())
    return (
        ("model", checksum(files)),
        ("version of spacy_srl", version("spacy_srl")),
        ("set of frame files", "them" if frame_folder().is_dir() else "none"),
    )


def checksum(files: Iterable[Path]) -> str:
    """A short digest of the files' contents."""
    digest = hashlib.sha256()
    for path in files:
        with path.open("rb") as file:
            while block := file.read(_BLOCK_BYTES):
                digest.update(block)
            digest.update(str(file.tell()).encode())
    return digest.hexdigest()[:16]
