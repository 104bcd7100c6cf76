"""The attributes that Docs, Spans and Tokens get under `._`."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from spacy.tokens import Doc, Span, Token

from ..doc.storage import propositions_at, store_propositions
from ..labels import in_text_order
from ..records import Proposition, Role
from .data import FrameData
from .views import Frame, frames_of, roles_of


class _DocFrameList(list):
    """The list of `doc._.srl`, which turns its frames into dicts for `Doc.to_json`.

    spaCy has no hook for this: it takes the getter's list as it is, once srsly has found that to
    be JSON. That check begins by asking for `__call__`, as no ordinary use of a list does.
    """

    def __getattr__(self, name: str) -> Any:
        if name == "__call__" and self and all(isinstance(each, Frame) for each in self):
            data = FrameData(self[0].doc)
            self[:] = [data.frame(frame) | {"tag": frame.tag} for frame in self]
        raise AttributeError(f"'list' object has no attribute {name!r}")


def _doc_frames(doc: Doc) -> list[Frame]:
    return _DocFrameList(frames_of(doc))


def _set_doc_frames(doc: Doc, frames: Iterable[Frame | Mapping[str, Any]]) -> None:
    """Store frames, or the dicts that `Doc.from_json` brings."""
    store_propositions(
        doc, [each.proposition if isinstance(each, Frame) else _from_dict(each) for each in frames]
    )


def _from_dict(frame: Mapping[str, Any]) -> Proposition:
    roles = [
        Role("C-" * bool(number) + each["label"], piece["start"], piece["end"], each["score"])
        for each in frame["arguments"]
        for number, piece in enumerate(each["spans"])
    ]
    particles = tuple(particle["start"] for particle in frame["particles"])
    names = frame.get("tag", ""), frame.get("lemma", "")
    roles = in_text_order(roles)
    return Proposition(frame["start"], frame["roleset"], tuple(roles), particles, *names)


def _roleset(token: Token) -> str:
    # The Matcher can't compare None.
    found = propositions_at(token.doc, [token])
    return found[0].roleset if found else ""


def register_extensions() -> None:
    """Add `._.srl`, `._.srl_roles` and `._.roleset`."""
    Doc.set_extension("srl", getter=_doc_frames, setter=_set_doc_frames, force=True)
    Token.set_extension("roleset", getter=_roleset, force=True)
    for owner in (Span, Token):
        owner.set_extension("srl", getter=frames_of, force=True)
        owner.set_extension("srl_roles", getter=roles_of, force=True)
