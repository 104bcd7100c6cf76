"""JSON Lines: one sentence a line, for users' own labels. It holds all of a Sentence."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from ..files import replacing
from ..records import Proposition, Role, Sentence
from .sources import read_lines
from .treebank import format_tree, parse_trees


def sentence_to_dict(sentence: Sentence) -> dict[str, Any]:
    record = {
        "document": sentence.document or None,
        "words": sentence.words,
        "spaces": sentence.spaces,
        "lemmas": sentence.lemmas,
        "entities": sentence.entities,
        "tree": format_tree(sentence.tree, sentence.words) if sentence.tree else None,
        "frames": [_frame_to_dict(proposition) for proposition in sentence.propositions],
    }
    return {key: value for key, value in record.items() if value is not None}


def _frame_to_dict(proposition: Proposition) -> dict[str, Any]:
    frame = _without_defaults(proposition)
    frame.pop("roles", None)
    return {**frame, "arguments": [_without_defaults(role) for role in proposition.roles]}


def _without_defaults(record: Proposition | Role) -> dict[str, Any]:
    defaults = record._field_defaults
    return {key: value for key, value in record._asdict().items() if value != defaults.get(key)}


def write_jsonl(sentences: Iterable[Sentence], path: Path) -> None:
    with replacing(path) as draft, draft.open("w", encoding="utf-8") as file:
        for sentence in sentences:
            file.write(json.dumps(sentence_to_dict(sentence), ensure_ascii=False) + "\n")


def read_jsonl(path: Path) -> Iterator[Sentence]:
    for _, line in read_lines(path):
        record = json.loads(line)
        yield Sentence(
            record["words"],
            record.get("spaces"),
            [
                Proposition(
                    frame["predicate"],
                    frame["roleset"],
                    tuple(Role(**role) for role in frame["arguments"]),
                    tuple(frame.get("particles", ())),
                    frame.get("tag", ""),
                )
                for frame in record["frames"]
            ],
            next(parse_trees([record["tree"]])).plain() if "tree" in record else None,
            record.get("lemmas"),
            record.get("entities"),
            record.get("document", ""),
        )
